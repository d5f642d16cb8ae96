"""Runs that have started and have no result yet. Each is a file, locked by the process that runs it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from ..recipes.evidence import step_keys
from ..recipes.recipe import Recipe
from ..recipes.results import NOTHING_SAVED, RunResult
from ..recipes.steps import walk
from .files import write_atomic
from .ledger import DRAFT, SAVED, UNSAVED, Claim


class Started(BaseModel):
    """Enough of a run to give it a result from its claims alone."""

    id: str
    recipe: str
    site: str
    params: dict[str, Any]
    at: datetime
    keys: list[str]  # of its steps, in order
    last: str  # the key of the step that ends it
    dry_run: bool = False

    @classmethod
    def of(cls, recipe: Recipe, site: str, params: dict[str, Any], run_id: str) -> "Started":
        keys = step_keys(recipe)
        ordered, last = [keys[id(step)] for step in walk(recipe.steps)], keys[id(recipe.steps[-1])]
        return cls(
            id=run_id,
            recipe=recipe.name,
            site=site,
            params=params,
            at=datetime.now(UTC),
            keys=ordered,
            last=last,
        )

    def cut_short(self, claims: Sequence[Claim]) -> RunResult:
        at = min([self.at, *(claim.claimed_at for claim in claims)])
        result = partial(
            RunResult,
            id=self.id,
            recipe=self.recipe,
            site=self.site,
            params=self.params,
            started_at=at,
            dry_run=self.dry_run,
        )
        saved = [claim for claim in claims if claim.outcome in SAVED]
        unknown = [
            claim for claim in claims if claim.outcome in (None, "unknown") and claim.step_key != DRAFT
        ]
        already = f" Already saved: {self._steps(saved)}." if saved else ""
        already += " The app may have saved a draft." * any(claim.step_key == DRAFT for claim in claims)
        if saved_nothing(claims):
            return result(
                status="stopped", message=f"{self.recipe} was cut short. {NOTHING_SAVED}", cause="interrupted"
            )
        if unknown:
            message = (
                f"{self.recipe} was cut short while {self._steps(unknown)} was being sent. "
                f"It may or may not have been saved: look in the app before running it again.{already}"
            )
            return result(status="in_doubt", message=message, cause="interrupted", wrote=True)
        if self.last in (claim.step_key for claim in saved if claim.outcome != "altered"):
            checked = all(claim.outcome == "done" for claim in saved)
            return result(status="done", message=f"Ran {self.recipe}.", checked=checked, wrote=True)
        message = f"{self.recipe} was cut short before its last step.{already}"
        return result(status="failed", message=message, cause="interrupted", wrote=True)

    def _steps(self, claims: list[Claim]) -> str:
        named = (
            f"step {self.keys.index(one.step_key) + 1}" if one.step_key in self.keys else "a step"
            for one in claims
        )
        return ", ".join(dict.fromkeys(named))


def saved_nothing(claims: Sequence[Claim]) -> bool:
    return all(claim.outcome in UNSAVED for claim in claims)


class Running:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @contextmanager
    def hold(self, started: Started) -> Iterator[None]:
        """The file stays if the block raises, or its process dies."""
        path = self._folder / f"{uuid4().hex}.json"
        with FileLock(path.with_suffix(".lock")):
            write_atomic(path, started.model_dump_json(), private=True)
            yield
            path.unlink()
        _forget_lock(path)

    def recipes(self) -> set[str]:
        """The names of those that are being run."""
        names = set()
        for path in self._folder.glob("*.json"):
            with suppress(FileNotFoundError, ValidationError):
                names.add(Started.model_validate_json(path.read_bytes()).recipe)
        return names

    def abandoned(self) -> Iterator[Started]:
        """Those that no process has any more. Each is forgotten once the next is asked for."""
        for path in sorted(self._folder.glob("*.json")):
            with suppress(Timeout, FileNotFoundError, ValidationError):
                with FileLock(path.with_suffix(".lock"), blocking=False):
                    yield Started.model_validate_json(path.read_bytes())
                    path.unlink()
                _forget_lock(path)


def _forget_lock(path: Path) -> None:
    with suppress(OSError):  # on Windows another process may be trying it
        path.with_suffix(".lock").unlink(missing_ok=True)
