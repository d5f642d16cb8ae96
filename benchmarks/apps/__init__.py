"""Real apps, each in an old and a new release."""

from .backoffice import BackOffice
from .base import App
from .django import Django
from .gitea import Gitea
from .jupyterlab import JupyterLab
from .wagtail import Wagtail

APPS: dict[str, type[App]] = {app.name: app for app in (Django, BackOffice, Wagtail, JupyterLab, Gitea)}
HELD_OUT = "gitea"
