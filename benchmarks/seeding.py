"""Dealing seeded cases out over apps and tasks."""

import random
from collections.abc import Callable, Mapping
from dataclasses import replace

from .cases import Case
from .tasks import TASKS

# Turns a plain case into one of its kind, or gives None if the kind does not apply to that task.
Maker = Callable[[Case, random.Random], Case | None]


def deal(suite: str, makers: Mapping[str, Maker], each: Mapping[str, int]) -> list[Case]:
    """For each app and kind, `each[app]` cases that go round the tasks the kind applies to."""
    cases = []
    for app, count in each.items():
        for kind, make in makers.items():
            chance = random.Random(f"{suite} {app} {kind}")
            tasks = [task for task in TASKS if task.app == app]
            chance.shuffle(tasks)
            plain = (Case(suite, task, chance.choice(task.others), kind) for task in tasks * count)
            made = list(filter(None, (make(case, chance) for case in plain)))[:count]
            cases += [replace(case, number=number) for number, case in enumerate(made, 1)]
    return cases


def mutated(case: Case, chance: random.Random, **plan: object) -> Case:
    """A task's controls are learned with its first new values, so a changed page runs with those."""
    return replace(case, values=case.task.others[0], mutation={"seed": chance.randrange(10**6), **plan})
