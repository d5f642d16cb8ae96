"""A run as it travels to a worker."""

from datetime import UTC, date, datetime
from typing import Any

from pydantic import BaseModel

from ...recipes.results import Cause, RunResult, Status
from ...workflows.library import Workflow
from ..limits import TRIES
from ..relative import fill_in, with_days


class SheetRow(BaseModel):
    sheet: str  # the same for all its rows
    key: str | None = None  # under which its job keeps its outcome, if it does
    attempt: int = 0
    last_message: str = ""


class Payload(BaseModel):
    """The database holds it across upgrades, so fields are only ever added."""

    id: str
    recipe: str
    version: str  # digest of the recipe with its evidence
    site: str
    account: str | None = None
    dry_run: bool = False
    is_check: bool = False
    values: dict[str, str | list[str]] = {}  # neither secrets nor files
    files: dict[str, list[tuple[str, str]]] = {}  # by parameter, each file's name and digest
    sealed: str | None = None  # the secret values that were given
    access: str | None = None  # digest of the sealed stored secrets and login
    shown: dict[str, Any] = {}  # the result's params
    defaults_used: list[str] = []
    relative: dict[str, str] = {}  # values that depend on a schedule's day
    tries: int = TRIES
    row: SheetRow | None = None
    schedule: str | None = None
    then: "Payload | None" = None  # queued if this one ends done
    workflows: dict[str, Workflow] = {}  # in a workflow's run: the one named `recipe`, and those it runs
    recipes: "dict[str, Payload]" = {}  # and their recipes, with no values, by their functions' names
    zone: str | None = None  # of a workflow's clock
    read_only: bool = False  # a workflow's run that may write nothing
    follows: str | None = None  # an earlier run of the workflow, whose writes are not to be repeated
    deliver: list[str] = []  # the ways in which its schedule wants its tables

    @property
    def trigger(self) -> Any:
        return self.shown["input"]

    def triggered_by(self, trigger: Any) -> "Payload":
        return self.model_copy(update={"shown": {"input": trigger}})

    def on(self, day: date) -> "Payload":
        """With its relative values worked out."""
        values = {name: fill_in(text, day) for name, text in self.relative.items()}
        shown = with_days(self.shown, day) if self.workflows else self.shown | values
        changes = {"values": self.values | values, "shown": shown}
        return self.model_copy(update={**changes, "then": self.then and self.then.on(day)})

    def ended(self, status: Status, message: str, cause: Cause | None) -> RunResult:
        """The result of a run that no browser finished."""
        return RunResult(
            id=self.id,
            status=status,
            message=message,
            cause=cause,
            recipe=self.recipe,
            params=self.shown,
            defaults_used=self.defaults_used,
            wrote=status == "in_doubt",
            dry_run=self.dry_run,
            is_check=self.is_check,
            site=self.site,
            started_at=datetime.now(UTC),
            schedule=self.schedule,
            workflow=self.recipe if self.workflows else None,
            follows=self.follows,
        )
