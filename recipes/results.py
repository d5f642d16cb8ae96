"""What a run gives back. The history stores it, so fields are only ever added."""

import secrets
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

Status = Literal["done", "stopped", "failed", "in_doubt"]
EXIT_CODES = {"done": 0, "stopped": 3, "failed": 4, "in_doubt": 5}
# Why a run is not done. Code decides by this, and never by the words of a message.
Cause = Literal[
    "not_found",  # a control or a record is missing, or out of reach
    "ambiguous",  # several match, and it must be exactly one
    "login",  # the site wants a login that the run cannot give
    "page",  # the page is not as the step needs it in some other way
    "exists",  # a task that creates a record met one of that name
    "held",  # the page tried to send something other than the demonstrated commit
    "question",  # the page asked something that was not taught
    "partial",  # of a commit's several requests, only the first went through
    "altered",  # the app saved a value other than the one given
    "refused",  # the app turned a commit down
    "unconfirmed",  # a commit was sent, and its outcome is unknown
    "browser",  # the browser failed, or the page stopped answering
    "interrupted",  # by a person, or by the end of its process
    "setup",  # something outside the page is missing or broken, such as a file or the model
    "not_tried",  # earlier rows of its sheet halted the job
    "workflow",  # a workflow's code, or one of its calls, ended it
    "agent",  # an agent gave up, or one of its actions ended it
    "resolved",  # it was in doubt, and a person found that it did not finish
    "undelivered",  # a scheduled run was done, and its files did not reach their folder or address
    "taken_up",  # a later run went on from where it stopped
]
# A person may be able to show the way on.
SHOWABLE: tuple[Cause, ...] = ("not_found", "ambiguous", "page", "held", "question", "refused", "resolved")
NOTHING_SAVED = "Nothing was saved."


class Repair(BaseModel):
    """How one step was carried out on a page that had changed."""

    id: str  # the same repair always has the same id
    step: int  # counted from 1 within its block
    block: Literal["login", "steps"] = "steps"
    way: Literal["similarity", "model", "detour", "person"]
    before: str
    after: str


class Difference(BaseModel):
    """One way in which a held request was not the demonstrated one."""

    field: str
    expected: str
    sent: str


class StepReport(BaseModel):
    number: int
    block: Literal["login", "steps"] = "steps"
    key: str  # names the step's evidence
    words: str
    outcome: Literal["done", "repaired", "skipped", "not_finished"]
    iteration: list[int] = []  # the pass of each loop that it is in, from 0
    saved: bool = False  # it is a commit that went through
    led_to: str | None = None  # of the last such in a run that then stopped: where a later run can go on
    note: str = ""
    held: list[Difference] = []
    seconds: float = 0
    picture: str | None = None  # file name in the run's folder
    outline: list[float] | None = None  # the target in it: left, top, width and height, as fractions


class RunResult(BaseModel):
    id: str
    status: Status
    message: str
    cause: Cause | None = None  # None if it is done
    advice: str = ""  # the part of the message that only helps at a terminal
    suspect: str = ""  # an operation that it held back or doubted, which a person may know only to read
    recipe: str
    params: dict[str, Any]  # secrets are masked
    defaults_used: list[str] = []
    outputs: dict[str, Any] = {}
    repairs: list[Repair] = []
    model_calls: int = 0
    checked: bool = False
    wrote: bool = False  # something was, or may have been, saved
    dry_run: bool = False
    is_check: bool = False  # a dry run that asked whether the recipe still works
    site: str
    account: str | None = None  # whose login it used, where that is known
    started_at: datetime
    seconds: float = 0
    steps: list[StepReport] = []
    schedule: str | None = None  # the one that started it
    workflow: str | None = None  # in a workflow's run, its name, which `recipe` then holds too
    follows: str | None = None  # an earlier run of that workflow, whose writes it did not repeat

    @property
    def can_be_shown(self) -> bool:
        return self.cause in SHOWABLE and self.status != "in_doubt" and not self.workflow and bool(self.steps)

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.status]


def new_run_id() -> str:
    return secrets.token_hex(6)
