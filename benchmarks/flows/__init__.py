"""Changes of flow, made on the server, with what a person does where the old recipe stops."""

from ..apps.base import App
from ..cases import Case
from . import django, trac
from .apps import DjangoFlows, TracFlows

APPS: dict[str, type[App]] = {app.name: app for app in (DjangoFlows, TracFlows)}


def flows() -> list[Case]:
    return [*django.flow.cases, *trac.flow.cases]
