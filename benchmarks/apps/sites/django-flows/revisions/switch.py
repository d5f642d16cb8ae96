"""Serves the revision that the file `flow` in the working folder names, or else the stock admin."""

from functools import cache
from pathlib import Path

from django.contrib import admin
from django.urls import path

from .admins import REVISIONS


@cache
def urls(name):
    model, revised = REVISIONS[name]
    site = admin.AdminSite()
    for one, stock in admin.site._registry.items():
        site.register(one, revised if one is model else type(stock))
    return (path("admin/", site.urls),)


def middleware(respond):
    def switch(request):
        flow = Path("flow")
        if flow.exists():
            request.urlconf = urls(flow.read_text())
        return respond(request)

    return switch
