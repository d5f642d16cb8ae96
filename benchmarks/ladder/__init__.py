"""Real apps for scoring the first try. Each is a folder with `app.py` and `tasks.py`."""

from importlib import import_module
from pkgutil import iter_modules

from ..apps.base import App
from ..tasks.task import Task

_FOLDERS = [found.name for found in iter_modules(__path__) if found.ispkg]
APPS: dict[str, type[App]] = {name: import_module(f".{name}.app", __name__).APP for name in _FOLDERS}
TASKS: list[Task] = [
    task for name in _FOLDERS for task in import_module(f".{name}.tasks", __name__).task.tasks
]
