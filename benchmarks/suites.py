"""The cases of each benchmark. They depend only on the tasks and fixed seeds."""

from collections.abc import Callable

from .cases import Case
from .changes import changes
from .tasks import TASKS
from .traps import traps


def demonstrations() -> list[Case]:
    return [Case("shown", task, task.shown) for task in TASKS]


def real() -> list[Case]:
    return [Case("real", task, v, number=n) for task in TASKS for n, v in enumerate(task.others, 1)]


def newer() -> list[Case]:
    return [Case("newer", task, task.others[0], number=1, release="new") for task in TASKS]


SUITES: dict[str, Callable[[], list[Case]]] = {
    "real": real,
    "traps": traps,
    "newer": newer,
    "changes": changes,
    "shown": demonstrations,
}
