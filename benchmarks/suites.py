"""The cases of each benchmark. They depend only on the tasks and fixed seeds."""

from collections.abc import Callable

from . import flows, ladder
from .apps import APPS as TUNED_APPS
from .cases import Case
from .changes import changes
from .tasks import TASKS
from .tasks.task import Task
from .traps import traps


def demonstrations() -> list[Case]:
    return [Case("shown", task, task.shown) for task in TASKS + ladder.TASKS]


def real() -> list[Case]:
    return _with_new_values("real", TASKS)


def _with_new_values(suite: str, tasks: list[Task]) -> list[Case]:
    return [Case(suite, task, v, number=n) for task in tasks for n, v in enumerate(task.others, 1)]


def newer() -> list[Case]:
    return [Case("newer", task, task.others[0], number=1, release="new") for task in TASKS]


APPS = TUNED_APPS | ladder.APPS | flows.APPS
SUITES: dict[str, Callable[[], list[Case]]] = {
    "ladder": lambda: _with_new_values("ladder", ladder.TASKS),
    "real": real,
    "traps": traps,
    "newer": newer,
    "changes": changes,
    "flows": flows.flows,
    "shown": demonstrations,
}
