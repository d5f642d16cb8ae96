"""What a run of a workflow gives back. The journal stores its calls, so fields are only ever added."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from ..recipes.results import EXIT_CODES, Cause, Status
from .action import Wanted
from .values import brief


class CallRecord(BaseModel):
    position: str  # "3" is the third call, and "3.1" the first call of the sub-workflow that it ran
    action: str
    arguments: dict[str, Any]
    line: int = 0
    status: Status | Literal["running", "waiting"] = "running"
    result: Any = None
    message: str = ""  # why it is not done
    wanted: Wanted | None = None  # if that is for want of a grant
    saved_by: str | None = None  # the earlier run whose call this one stands for
    reason: str = ""  # for an agent's decision
    own_words: list[str] = []  # the texts in its result that a model wrote, and did not copy
    run_id: str | None = None  # of a recipe's run
    wrote: bool = False  # something was, or may have been, saved or sent
    model_calls: int = 0
    started_at: datetime
    seconds: float = 0

    @property
    def words(self) -> str:
        shown = (
            f"{name}={brief(value, 40)}" for name, value in self.arguments.items() if value not in (None, [])
        )
        return f"{self.action}({', '.join(shown)})"


class Approval(BaseModel):
    id: str
    run_id: str
    workflow: str
    question: str
    asked_at: datetime


class WorkflowResult(BaseModel):
    id: str
    workflow: str
    status: Status | Literal["queued", "running", "waiting"]
    message: str
    cause: Cause | None = None
    input: Any = None
    outputs: Any = None  # what main returned
    calls: list[CallRecord] = []
    model_calls: int = 0
    wrote: bool = False
    dry_run: bool = False
    approval: Approval | None = None  # that it is waiting for
    started_at: datetime
    seconds: float = 0
    schedule: str | None = None

    @property
    def exit_code(self) -> int:
        """One that has not ended counts as stopped where it is."""
        return EXIT_CODES.get(self.status, EXIT_CODES["failed" if self.wrote else "stopped"])
