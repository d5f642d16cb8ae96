"""Checking recipes with the values that last worked, and what the history says of their health."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from ..executor.specs import RunSpecs
from ..executor.state.spec import RunSpec
from ..recipes.params import Param
from ..recipes.results import RunResult
from ..scheduler.queue.packing import file_params
from ..store.files import write_atomic
from ..store.home import Home

RUNS_SEARCHED = 20
STAND_IN = "Stand-in-4-a-check"  # for a secret or a file that is not kept. A check sends neither


class Health(BaseModel):
    state: Literal["healthy", "broken"]
    message: str
    run: str
    showable: bool
    at: datetime


def check_spec(home: Home, name: str) -> RunSpec:
    """Raises InputError."""
    specs = RunSpecs(home, name, dry_run=True)
    recipe, done = specs.recipe, home.history.list(name, "done", RUNS_SEARCHED)
    last = next((run.params for run in done if not run.dry_run and run.site == recipe.site), None)
    given: dict[str, object] = {}
    for key, param in recipe.params.items():
        if param.optional and key not in (last or {}):
            continue
        if param.type == "secret":
            given[key] = home.secrets.get(recipe.site, recipe.account, key) or STAND_IN
        elif (value := _value_for(param, key, last or {})) is not None:
            given[key] = _with_files(home, value) if key in file_params(recipe) else value
    return replace(specs.of(given), is_check=True)


def health_of(home: Home, name: str) -> Health | None:
    """By its last check, or a later run that was done. None if it has been changed since."""
    changed = datetime.fromtimestamp(home.library.file(name).stat().st_mtime, UTC)
    runs = home.history.list(name, limit=RUNS_SEARCHED)
    run = next((run for run in runs if run.is_check or (run.status == "done" and not run.dry_run)), None)
    if not run or _ended_at(run) < changed.timestamp():
        return None
    state = "healthy" if run.status == "done" else "broken"
    return Health(state=state, message=run.message, run=run.id, showable=run.can_be_shown, at=run.started_at)


def _ended_at(run: RunResult) -> float:
    return run.started_at.timestamp() + run.seconds


def _value_for(param: Param, key: str, last: Mapping[str, object]) -> object:
    with suppress(KeyError, ValueError):  # the parameter is new, or of another kind now
        if param.type != "file":
            param.parse(last[key])
        return last[key]
    return param.shown or (STAND_IN if param.type == "file" else None)


def _with_files(home: Home, value: object) -> object:
    if isinstance(value, list):
        return [_with_files(home, one) for one in value]
    if (path := Path(str(value))).is_absolute() and path.is_file():
        return str(path)
    write_atomic(path := home.drafts / ".checks" / path.name, STAND_IN)
    return str(path)
