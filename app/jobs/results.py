"""What a job gives back."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from ...recipes.results import EXIT_CODES, Repair, RunResult, Status

RowStatus = Status | Literal["not_run"]


class Outcome(BaseModel):
    """What is kept of a row's run, since a job can outlast the history."""

    status: RowStatus = "not_run"
    message: str = ""
    id: str | None = None
    outputs: dict[str, Any] = {}
    repairs: list[Repair] = []
    model_calls: int = 0
    checked: bool = False
    wrote: bool = False

    @classmethod
    def of(cls, result: RunResult) -> "Outcome":
        return cls(**{name: getattr(result, name) for name in cls.model_fields})

    def as_run(self, recipe: str, site: str, params: dict[str, Any], started_at: datetime) -> RunResult:
        """For a run that was cut short before it could enter the history."""
        return RunResult(**dict(self), recipe=recipe, site=site, params=params, started_at=started_at)

    @property
    def is_left(self) -> bool:
        """Whether running the row would repeat nothing."""
        return self.status != "done" and not self.wrote


class RowResult(Outcome):
    row: int  # as a spreadsheet numbers it
    params: dict[str, Any]  # secrets are masked
    earlier: bool = False  # it is from an earlier command, and this one did not run it


class JobResult(BaseModel):
    status: Status  # the worst of its rows; one that has not run counts as stopped
    message: str
    recipe: str
    site: str
    file: str
    out: str
    dry_run: bool
    defaults_used: list[str]
    counts: dict[str, int]  # of rows, by status
    rows: list[RowResult]

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.status]
