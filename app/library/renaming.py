"""Giving a recipe or a parameter another name, in all that uses it."""

import ast
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

from ...recipes.errors import InputError
from ...recipes.results import RunResult
from ...scheduler.queue.encryption import decrypt, encrypt
from ...scheduler.queue.queue import Queue
from ...scheduler.triggers.schedule import Task
from ...sheets import read_rows
from ...store.files import move
from ...store.home import Home
from ...workflows.actions.recipes import argument_name, function_names
from ...workflows.library import WorkflowLibrary
from ..queueing.schedules import schedules_of
from ..workflows.triggers import renew_copies

Edit = tuple[int, int, str, str]  # a line, the byte in it, the name that stands there, and the new one


def rename_recipe(home: Home, old: str, new: str) -> list[str]:
    """Says what was changed with it. Both names work until the last moment, so a crash breaks nothing."""
    library = home.library
    library.load(old)
    library.require_free(new, but=old)
    require_idle(home, old)
    if new in WorkflowLibrary(home).names():
        raise InputError(f"There is a workflow {new}, and its runs would be mixed with the recipe's.")
    before = function_names(library.names())
    after = function_names(new if name == old else name for name in before)
    functions = {function: after[new if name == old else name] for name, function in before.items()}
    sources = _edited_workflows(home, lambda tree: _function_edits(tree, functions))
    library.copy(old, new, with_versions=True)
    home.repairs.put_back(home.repairs.list(old), new)
    changed = _change_tasks(home, old, lambda task: task.model_copy(update={"recipe": new}))
    changed += _save_workflows(home, sources)
    home.history.rewrite(old, lambda run: run.model_copy(update={"recipe": new}))
    home.jobs.rename(old, new)
    if (sheets := home.path / "uploads" / "jobs" / old).exists() and not sheets.with_name(new).exists():
        move(sheets, sheets.with_name(new))
    library.remove(old)
    home.repairs.forget(old)
    return changed + ["MCP clients see it under its new name."] * (home.path / "mcp").exists()


def require_idle(home: Home, name: str) -> None:
    home.history.add_abandoned()
    if name in home.history.running.recipes() or Queue(home).waiting(name, limit=1):
        raise InputError(f"A run of {name} has not ended, so nothing was changed. Wait for it, or cancel it.")


def renaming_param(home: Home, name: str, old: str, new: str) -> Callable[[], list[str]]:
    """Call it before the recipe is saved, and what it gives afterwards. That says what it changed."""
    require_idle(home, name)
    params, function = home.library.load(name).params, function_names(home.library.names())[name]
    arguments = (argument_name(old), argument_name(new))
    sources = _edited_workflows(home, lambda tree: _keyword_edits(tree, function, *arguments))

    def renamed(by_name: Mapping[str, object]) -> dict[str, object]:
        return {new if key == old else key: value for key, value in by_name.items()}

    def in_task(task: Task) -> Task:
        columns = dict(task.reading.columns)
        with suppress(InputError):  # its heading has the old name
            matched = read_rows(task.rows, params, task.values, task.reading).matched if task.rows else {}
            columns |= {old: matched[old]} if old in matched else {}
        changes = {
            "values": renamed(task.values),
            "relative": [*renamed(dict.fromkeys(task.relative))],
            "sealed": task.sealed and encrypt(home, renamed(decrypt(home, task.sealed))),
            "reading": task.reading.model_copy(update={"columns": renamed(columns)}),
        }
        return task.model_copy(update=changes)

    def in_run(run: RunResult) -> RunResult:
        used = [*renamed(dict.fromkeys(run.defaults_used))]
        return run.model_copy(update={"params": renamed(run.params), "defaults_used": used})

    def carry_over() -> list[str]:
        home.history.rewrite(name, in_run)
        return _change_tasks(home, name, in_task, forget_rows=True) + _save_workflows(home, sources)

    return carry_over


def _change_tasks(
    home: Home, name: str, change: Callable[[Task], Task], forget_rows: bool = False
) -> list[str]:
    schedules, changed = schedules_of(home), []
    for entry in schedules.all():
        schedule = entry.schedule
        tasks = [change(one) if one.recipe == name and not one.is_workflow else one for one in schedule.tasks]
        if tasks != schedule.tasks:
            # A copy still has the old names, by which its rows are known.
            schedules.amend(
                schedule.model_copy(update={"tasks": tasks}), forget_rows=forget_rows and not entry.copies
            )
            changed.append(f"The schedule {schedule.name} follows.")
    return changed


def _edited_workflows(home: Home, edits_in: Callable[[ast.Module], Iterator[Edit]]) -> dict[str, str]:
    library, sources = WorkflowLibrary(home), dict[str, str]()
    for name in library.names():
        try:
            source = library.load(name).source
            tree = ast.parse(source)
        except (InputError, SyntaxError):  # it is broken already
            continue
        try:
            edits = sorted(edits_in(tree), reverse=True)
        except ValueError as error:
            raise InputError(f"The workflow {name} {error}, so nothing was renamed.") from None
        lines = source.encode().splitlines(keepends=True)
        for number, at, old, new in edits:
            line = lines[number - 1]
            lines[number - 1] = line[:at] + new.encode() + line[at + len(old.encode()) :]
        sources |= {name: b"".join(lines).decode()} if edits else {}
    return sources


def _function_edits(tree: ast.Module, functions: Mapping[str, str]) -> Iterator[Edit]:
    names = [one for one in ast.walk(tree) if isinstance(one, ast.Name)]
    own = {one.id for one in names if isinstance(one.ctx, ast.Store)}
    own |= {getattr(one, "arg", None) for one in ast.walk(tree) if isinstance(one, ast.arg)}
    own |= {one.name for one in ast.walk(tree) if isinstance(one, ast.FunctionDef | ast.AsyncFunctionDef)}
    for one in names:
        if (new := functions.get(one.id, one.id)) != one.id and one.id not in own:
            if new in own:
                raise ValueError(f"has something of its own that is called {new}")
            yield one.lineno, one.col_offset, one.id, new


def _keyword_edits(tree: ast.Module, function: str, old: str, new: str) -> Iterator[Edit]:
    for call in (one for one in ast.walk(tree) if isinstance(one, ast.Call)):
        if isinstance(call.func, ast.Name) and call.func.id == function:
            yield from ((one.lineno, one.col_offset, old, new) for one in call.keywords if one.arg == old)


def _save_workflows(home: Home, sources: Mapping[str, str]) -> list[str]:
    for name, source in sources.items():
        WorkflowLibrary(home).save(name, source, (), (), ())
        renew_copies(home, name)
    return [f"The workflow {name} follows." for name in sources]
