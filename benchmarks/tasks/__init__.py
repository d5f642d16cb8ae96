"""Tasks that these apps' users really do."""

from . import backoffice, django, jupyterlab, wagtail

TASKS = [task for app in (django, backoffice, wagtail, jupyterlab) for task in app.task.tasks]
