"""What is known of one step, on one pass through it."""

from dataclasses import dataclass, field
from typing import Literal

from ...browser.network.request import Request
from ...browser.pictures import Picture
from ...browser.provenance.sources import Act, Context, Sources
from ...browser.tab import Tab
from ...browser.world import Element
from ...recipes.evidence import RecordedRequest, StepEvidence
from ...recipes.results import StepReport
from ...recipes.steps import Step
from ...recipes.template import render
from ...recipes.values import Value
from ..errors import Stop


class RunValues(dict[str, Value]):
    """The parameters, then secrets and outputs as they come."""

    def __missing__(self, name: str) -> Value:
        raise Stop(f"{{{name}}} has no value here; the step that gives it may have been skipped")


@dataclass
class Entered:
    """What a field held once a step had set it."""

    text: str | None = None
    at: float = 0
    in_editor: bool = False  # a rich or code editor


@dataclass(frozen=True)
class Finding:
    """One way in which a request is not the demonstrated one."""

    # Wrong never leaves, and doubtful only by a person's word. The others stop a repaired control.
    grade: Literal["wrong", "doubtful", "moved", "differs"]
    field: str
    expected: str
    sent: str
    step: str = ""  # whose value moved to another field


@dataclass(eq=False)
class Attempt:
    """A request that a commit's action caused, beside the demonstrated one."""

    request: Request
    taught: RecordedRequest | None
    sources: Sources
    findings: list[Finding] = field(default_factory=list)
    is_new: bool = False  # another operation than the demonstrated one
    may_be_accepted: bool = False  # a person's word would let it go


@dataclass
class CommitState:
    messages_before: set[str] = field(default_factory=set)  # the page's texts before it
    asked_to_sign_in: bool = False  # the page did so before it
    is_undeclared: bool = False  # its step is imported, and is a commit if it now sends what may save
    found_by: str = ""  # the operation that made it one
    has_left: bool = False  # until then, the step had opened a page
    is_open: bool = False  # its request may come now
    released: list[Attempt] = field(default_factory=list)
    held: list[Attempt] = field(default_factory=list)
    passed: list[Attempt] = field(default_factory=list)  # in a check: as demonstrated, and held all the same
    accepted: bool = False  # a person has accepted its control and its operation
    trouble: Exception | None = None  # with its claim
    claimed: bool = False
    confirmed: bool = False  # it went through
    message: str = ""  # what the app said of it


@dataclass(eq=False, kw_only=True)
class StepState:
    step: Step
    report: StepReport
    evidence: StepEvidence | None
    values: RunValues
    began_at_request: int = 0  # how many requests had been made when it began
    tab: Tab = field(init=False)
    element: Element | None = None
    record: str = ""  # the name of the one that it picked
    act: Act = field(init=False)
    iteration: tuple[int, ...] = ()  # the pass of each loop that it is in
    lacks_record: bool = False  # that is why it stopped
    is_substitute: bool = False  # its element was taken for the target by likeness or by the model
    is_proven: bool = False  # that substitute has been shown to do what the target did
    took_detour: bool = False  # to another page
    namesake_pages: int = 0  # later pages of its list on which its record could have a namesake
    passed: int = 0  # items on the pages that were turned to count to its target
    acted_at: float = 0
    acted_on: str = ""  # the address at that moment
    first_request: int = 0  # how many requests had been made by then
    needless: bool = False  # the page was already as the step would make it
    checked: bool = False
    entered: Entered = field(default_factory=Entered)
    commit: CommitState = field(default_factory=CommitState)
    picture: Picture | None = None
    view: object = None  # the same for as long as the page neither changes nor scrolls

    def __post_init__(self) -> None:
        id = self.evidence.id if self.evidence and self.evidence.id else self.report.key
        self.act = Act(id, self.step.kind, Context(), "", is_commit=self.step.commit)

    @property
    def target_element(self) -> Element:
        assert self.element, "only a step with a target has an element"
        return self.element

    def become_commit(self, found_by: str) -> None:
        self.step.commit = self.act.is_commit = self.commit.is_open = True
        self.commit.found_by = found_by

    def render(self, template: str) -> str:
        return render(template, self.values)
