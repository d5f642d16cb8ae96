"""Tasks that these apps' users really do."""

from . import django, jupyterlab, wagtail

TASKS = [task for app in (django, wagtail, jupyterlab) for task in app.task.tasks]
