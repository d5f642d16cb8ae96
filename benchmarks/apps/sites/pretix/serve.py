"""Serve pretix and its static files on a port. `runserver` would put it in debug mode, which needs Node."""

import sys

from django.conf import settings
from django.core.servers.basehttp import run
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from whitenoise import WhiteNoise

site = WhiteNoise(get_wsgi_application(), root=settings.STATIC_ROOT, prefix=settings.STATIC_URL)
get_resolver().url_patterns  # noqa: B018  # loads the views now, and not during the first request
run("127.0.0.1", int(sys.argv[1]), site, threading=True)
