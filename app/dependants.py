"""What uses a recipe, and which of those a change to it would break."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from ..recipes.errors import InputError
from ..recipes.recipe import Recipe
from ..scheduler.triggers.schedules import stored_schedules
from ..sheets import read_rows
from ..store.home import Home
from ..workflows.actions.recipes import function_names
from ..workflows.library import WorkflowLibrary

RUNS_SEARCHED = 200


@dataclass(frozen=True)
class Dependant:
    title: str
    gives: frozenset[str] | None  # the parameters; None if any may be given or left out
    mentions: frozenset[str] | None = frozenset()  # words among which are the outputs that it uses
    copy_of: str = ""  # the schedule's name, if it runs a copy of its own


def dependants(home: Home, recipe: Recipe) -> list[Dependant]:
    clients = [Dependant("An MCP client", None, None)] * (home.path / "mcp").exists()
    return [*_schedules(home, recipe), *_workflows(home, recipe), *clients]


def given_params(home: Home, recipe: Recipe) -> set[str]:
    """Those that anything is known to pass."""
    runs = home.history.list(recipe.name, limit=RUNS_SEARCHED)
    passed = {name for run in runs for name in run.params if name not in run.defaults_used}
    return passed.union(
        *(recipe.params if one.gives is None else one.gives for one in dependants(home, recipe))
    )


def users_of(home: Home, name: str) -> list[str]:
    """A sentence for each schedule and workflow that needs the recipe, even if its file is broken."""
    stand_in = Recipe.model_construct(name=name, params={})
    users = [*_schedules(home, stand_in), *_workflows(home, stand_in)]
    checks = [
        entry.schedule.name
        for entry in stored_schedules(home.database)
        if any(task.is_check and task.recipe == name for task in entry.schedule.tasks)
    ]
    titles = [*(one.title for one in users if not one.copy_of), *(f"The schedule {one}" for one in checks)]
    return [f"{title} needs it." for title in dict.fromkeys(titles)]


def affected(home: Home, old: Recipe, new: Recipe, renamed: tuple[str, str] | None = None) -> list[str]:
    """A sentence for each that would not go on as it does. A `renamed` parameter is carried over."""
    found, users = [], dependants(home, old)
    if renamed:
        carried = old.model_copy(
            update={"params": {_new(key, renamed): one for key, one in old.params.items()}}
        )
        found += [
            f"{one.title} may give {renamed[0]}, which would be refused."
            for one in users
            if one.gives is None
        ]
        users = [
            replace(one, gives=one.gives and frozenset(_new(key, renamed) for key in one.gives))
            for one in users
        ]
        old = carried
    for one in users:
        if one.copy_of:
            found.append(
                f"{one.title} runs a copy, and gets no change until `showonce schedule update {one.copy_of}`."
            )
        elif troubles := list(_troubles(one, old, new)):
            found.append(f"{one.title} {'; '.join(troubles)}.")
    return list(dict.fromkeys(found))


def _new(name: str, renamed: tuple[str, str]) -> str:
    return renamed[1] if name == renamed[0] else name


def _troubles(user: Dependant, old: Recipe, new: Recipe) -> Iterator[str]:
    gives, lacks = ("may give", "may leave out") if user.gives is None else ("gives", "leaves out")
    for name in {**old.params, **new.params}:
        was, now = old.params.get(name), new.params.get(name)
        is_given = was is not None and (user.gives is None or name in user.gives)
        is_left_out = not is_given or (user.gives is None and was is not None and not was.required)
        if is_given and not now:
            yield f"{gives} {name}, which would be refused"
        elif was and now and is_given and was.type != now.type and now.type != "text":
            yield f"{gives} {name}, which would have to be a {now.type}"
        elif now and is_left_out and now.required and not (was and was.required):
            yield f"{lacks} {name}, which would be required"
        elif was and now and is_left_out and was.default is not None and now.default != was.default:
            then = "no value" if now.default is None else "another default"
            yield f"{lacks} {name}, which would have {then}"
    before, after = ({name for step in one.all_steps() for name in step.outputs()} for one in (old, new))
    for name in sorted(before - after):
        if user.mentions is None or name in user.mentions:
            yield f"may use the output {name}, which would be gone"


def _schedules(home: Home, recipe: Recipe) -> Iterator[Dependant]:
    for entry in stored_schedules(home.database):
        for task in entry.schedule.tasks:
            if task.recipe != recipe.name or task.is_workflow or task.is_check:
                continue
            gives = {
                *task.values,
                *(name for name, one in recipe.params.items() if task.sealed and one.type == "secret"),
            }
            with suppress(InputError):  # the schedule says so itself
                gives |= (
                    read_rows(task.rows, recipe.params, gives, task.reading).matched.keys()
                    if task.rows
                    else set()
                )
            name = entry.schedule.name
            yield Dependant(f"The schedule {name}", frozenset(gives), copy_of=name * bool(entry.copies))


def _workflows(home: Home, recipe: Recipe) -> Iterator[Dependant]:
    library, function = WorkflowLibrary(home), function_names(home.library.names()).get(recipe.name)
    for name in library.names():
        with suppress(InputError, SyntaxError):  # it is broken already
            nodes = list(ast.walk(ast.parse(library.load(name).source)))
            words = frozenset(
                one.value for one in nodes if isinstance(one, ast.Constant) and isinstance(one.value, str)
            )
            for call in (one for one in nodes if isinstance(one, ast.Call)):
                if isinstance(call.func, ast.Name) and call.func.id == function:
                    keys = [one.arg for one in call.keywords]
                    is_plain = all(keys) and not call.args
                    gives = frozenset(
                        key if key in recipe.params else str(key).removesuffix("_") for key in keys
                    )
                    yield Dependant(f"The workflow {name}", gives if is_plain else None, words)
