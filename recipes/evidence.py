"""What the demonstration showed about each step: `evidence.json`, beside the recipe."""

import hashlib
import json
from collections import Counter
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from .recipe import Recipe
from .steps import Step
from .template import replace_holes

Fingerprint = dict[str, Any]  # made and scored in the page: see browser/js/locate/fingerprint.js
Purpose = Literal["write", "draft", "read", "background", "login"]


Spelling = Literal["text", "number", "cents", "date", "markup", "letters", "within", "items", "boolean"]
Source = Literal[
    "step",  # a step entered it, or chose the record that it names
    "control",  # the control that was used chose it, as in do=ship
    "form",  # the form held it, and no step changed it
    "derived",  # the form held it, after the page had changed it
    "loaded",  # it came in an answer
    "script",  # from no known source
    "varies",  # a clock, a counter or a token
]
FORMAT = 2


class Origin(BaseModel):
    """The step that a field's value came from, and how the app writes it."""

    step: str  # the `id` of its evidence, or else its key
    slot: str = "text"  # which of the step's texts: see browser/provenance/sources.py
    spelling: Spelling = "text"
    forms: list[tuple[str, str]] = []  # of a date: as entered, and as sent
    rest: str = ""  # digest of what stood round it, or "kept" for the text that it was added to

    @property
    def is_entry(self) -> bool:
        """Otherwise the field names the step's record."""
        return self.slot in ("text", "value")


class RecordedField(BaseModel):
    name: str
    source: Source
    digest: str = ""  # of what the demonstration sent
    origins: list[Origin] = []
    key: str = ""  # its name in the form, or in the answer that brought it
    sure: bool = True  # the source is no coincidence, as a 1 may be


class RecordedRequest(BaseModel):
    """A request that a step caused, and the kind of answer it got. It holds no values."""

    method: str  # WS for a WebSocket message
    endpoint: str  # the path with ids as *, then the operation if its protocol names one
    purpose: Purpose
    naming: dict[str, str] = {}  # the fields that say what it does, with their words
    fields: list[RecordedField] | None = None  # None where they are not known, which is the weaker mode
    opaque: bool = False
    required: bool = True  # a commit is judged by it; not so the analytics beside it
    unprompted: bool = False  # the app also sent it with no step causing it
    carries: dict[str, str] = {}  # parameter -> the field that held it
    status: int | None = None
    redirect: str | None = None  # endpoint of the page it led to
    answer: dict[str, str] = {}  # see browser/provenance/answers.py
    echoes: dict[str, Origin] = {}  # fields of the answer that gave a value back
    delay: float = 0  # seconds between the action and the request
    awaited: bool = False  # answered before the teacher went on

    @property
    def signature(self) -> str:
        return " ".join([self.method, self.endpoint, *self.naming.values()])

    @property
    def is_telling(self) -> bool:
        """Whether its answer is of a kind. A bare 200 is not."""
        return bool(self.redirect or self.answer) or self.status in (201, 204)

    @property
    def enters(self) -> bool:
        """Whether it holds something that a step typed or chose."""
        return bool(self.carries) or any(one.is_entry for one in self.origins)

    @property
    def origins(self) -> list[Origin]:
        return [origin for field in self.fields or [] for origin in field.origins]


class Profile(BaseModel):
    """How the teacher's browser presented itself. Apps read dates and numbers by it."""

    language: str | None = None
    zone: str | None = None
    agent: str | None = None


class RowCell(BaseModel):
    """One text of the row that a step was taken in. A loop over rows is made from these."""

    source: str  # its column's header, or its selector in a card
    text: str
    repeats: bool = False  # a neighbouring row has it too
    is_label: bool = False  # of a button or a field
    cards: str | None = None
    key: Fingerprint = {}


class StepEvidence(BaseModel):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    id: str = ""  # by which an `Origin` names the step, whatever edits do to its key
    element: Fingerprint | None = None
    destination: Fingerprint | None = None  # where a drag ended
    row: list[RowCell] = []
    page: str | None = None  # address at which the step began
    led_to: str | None = None  # address at which it ended, if another
    reveals: bool = False  # it brought up the next step's target
    cue: str | None = None  # late text that the teacher waited for before going on
    cue_after: float = 0
    lag: float = 0  # seconds until the page had changed in answer
    requests: list[RecordedRequest] = Field(
        default=[], validation_alias="exchanges", serialization_alias="exchanges"
    )
    messages: list[str] = []  # templates of what the page said after a commit
    is_late: bool = False  # the last of them came well after the first sign, as a job's result does
    usual: list[str] = []  # other notices that the page showed although the commit worked
    marks: list[str] = []  # digests of short texts that the commit brought, such as a new status
    reads_back: bool = False  # loaded afresh after the commit, the form showed the values
    row_marks: list[str] = []  # those of them that each chosen record's row gained
    drawn: str = ""  # digest of how a commit's control looked, if it has no label
    gone: bool = False  # after the commit, the list no longer had the record
    held: str = ""  # digest of what a field held before the step
    was_blank: bool = False  # so was most of its form, which was for something new
    state: str | None = None  # of a switch or a fold before the step, if the step flipped it
    left_as: tuple[str, str] | None = None  # the name and look that a commit gave its own control
    question: str | None = None  # template of what the dialog round a commit's control asked
    named_by: dict[str, str] = {}  # id of a step that chose a record -> what named that record here
    shows: list[str] = []  # parameters of records that the page showed before a commit
    echoes: list[str] = []  # parameters that the page showed back after a commit
    sent_on_to: str | None = None  # endpoint of another page that a script opened once it was answered
    optional_parts: list[str] = []  # of a list's cards, which only some had
    left_empty: list[str] | None = None  # required fields that a commit went through without
    picture: str | None = None  # file name in the recipe's pictures folder

    @property
    def writes(self) -> list[RecordedRequest]:
        return [one for one in self.requests if one.purpose == "write" and one.required]

    def blank_out(self, name: str) -> None:
        """Let any text stand where the page quoted that parameter."""

        def blanked(text: str) -> str:
            return replace_holes(text, lambda hole: "{*}" if hole.name == name else str(hole))

        self.messages, self.usual = list(map(blanked, self.messages)), list(map(blanked, self.usual))
        self.question = self.question and blanked(self.question)

    @property
    def led_elsewhere(self) -> bool:
        return (
            self.led_to is not None and self.led_to.partition("?")[0] != (self.page or "").partition("?")[0]
        )

    @property
    def proves_commit(self) -> bool:
        """Whether a held request can show that another control does the same."""
        return bool(self.writes) and all(one.fields is not None and not one.opaque for one in self.writes)

    @property
    def can_be_checked(self) -> bool:
        return bool(self.messages or self.echoes or self.marks or self.writes)


class Evidence(BaseModel):
    format: Literal[1, 2] = FORMAT
    profile: Profile = Profile()
    steps: dict[str, StepEvidence] = {}  # by step key
    frames: list[str] = []  # every frame that was seen: one of these is never taken for another
    background: list[str] = []  # "METHOD endpoint" of long polls, which no step waits for


def step_keys(recipe: Recipe) -> dict[int, str]:
    """The key of each step, by the step's `id()`.

    A key is a digest of what the step does, so an edited step has no evidence and a moved one keeps its own.
    """
    seen: Counter[str] = Counter()
    keys = {}
    for step in recipe.all_steps():
        digest = _digest(step)
        seen[digest] += 1
        keys[id(step)] = f"{digest}-{seen[digest]}"
    return keys


def with_known_commits(recipe: Recipe, evidence: Evidence) -> Recipe:
    """A copy, in which each imported step that a run has seen to save is a commit."""
    recipe = recipe.model_copy(deep=True)
    keys = step_keys(recipe)
    for step in filter(recipe.may_commit, recipe.all_steps()):
        step.commit = bool((shown := evidence.steps.get(keys[id(step)])) and shown.writes)
    return recipe


def _digest(step: Step) -> str:
    action = step.model_dump(mode="json", include={step.kind}, exclude_defaults=True)
    return hashlib.sha256(json.dumps(action, sort_keys=True).encode()).hexdigest()[:12]
