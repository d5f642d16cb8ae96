"""Tasks that these apps' users really do."""

from . import backoffice, django, gitea, jupyterlab, wagtail

TASKS = [task for app in (django, backoffice, wagtail, jupyterlab, gitea) for task in app.task.tasks]
