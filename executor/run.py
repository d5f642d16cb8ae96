"""The state of one run, and of the step that it is at."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from ..browser.calls import Call
from ..browser.pictures import Picture
from ..browser.redaction import MASK, Redactor
from ..browser.tab import Tab
from ..browser.window import Window
from ..browser.world import Element
from ..models.gateway import Gateway
from ..recipes.evidence import Evidence, StepEvidence
from ..recipes.recipe import Recipe
from ..recipes.results import StepReport
from ..recipes.steps import Step
from ..recipes.template import render
from ..recipes.values import Value, to_json
from ..store.home import Home
from .endings import Stop
from .onlooker import Onlooker
from .person import Person

if TYPE_CHECKING:
    from .dialogs import Dialogs
    from .fence import Fence
    from .repairs import Repairs

Block = Literal["login", "steps"]


def secret_params(recipe: Recipe) -> set[str]:
    return {name for name, param in recipe.params.items() if param.type == "secret"}


def masked(recipe: Recipe, values: Mapping[str, Value]) -> dict[str, object]:
    """As JSON, without the secrets."""
    secret = secret_params(recipe)
    return {name: MASK if name in secret else to_json(value) for name, value in values.items()}


@dataclass(frozen=True)
class Order:
    """What the caller asked for."""

    recipe: Recipe
    evidence: Evidence
    values: dict[str, Value]
    defaults_used: list[str]
    site: str
    account: str | None
    dry_run: bool = False
    visible: bool = False
    id: str | None = None  # of the run, and so its key in the ledger
    pictures: bool = True  # of each step; a stop always takes one

    @property
    def shown(self) -> dict[str, object]:
        return masked(self.recipe, self.values)


@dataclass(frozen=True)
class Services:
    home: Home
    model: Gateway
    person: Person | None
    progress: Callable[[str], None]


class _Values(dict[str, Value]):
    def __missing__(self, name: str) -> Value:
        raise Stop(f"{{{name}}} has no value here; the step that gives it may have been skipped")


@dataclass(eq=False)
class Run:
    id: str
    order: Order
    services: Services
    keys: dict[int, str]  # each step's key, by id()
    values: dict[str, Value]  # parameters, then secrets and outputs as they come
    redact: Redactor = field(default_factory=Redactor)
    window: Window = field(init=False)
    dialogs: "Dialogs" = field(init=False)
    fence: "Fence" = field(init=False)
    repairs: "Repairs" = field(init=False)
    calls: list[Call] = field(default_factory=list)
    turns: list["Turn"] = field(default_factory=list)
    entries: list["Turn"] = field(default_factory=list)  # fields set since the last commit
    outputs: dict[str, object] = field(default_factory=dict)
    tables: dict[str, list[dict[str, Value]]] = field(default_factory=dict)  # outputs, as they were shown
    remarks: list[str] = field(default_factory=list)  # for the result's message
    records_shown: set[str] = field(default_factory=set)
    ignored: set[str] = field(default_factory=set)  # signatures of requests that no step waits for
    iteration: tuple[int, ...] = ()
    picked_record: bool = False
    paged_to: str | None = None  # the address at which reading left a list on a later page
    signed_in: bool = False  # by this run
    start_at: str | None = None  # a shortcut's address, opened in place of the first step's
    in_hand: bool = False  # a person has the page
    was_handled: bool = False  # and did something in it
    sent_by_hand: list[Call] = field(default_factory=list)  # the writes among what they did

    def __post_init__(self) -> None:
        self.values = _Values(self.values)

    @property
    def onlooker(self) -> Onlooker | None:
        return self.services.person if isinstance(self.services.person, Onlooker) else None

    @property
    def claimed(self) -> list["Turn"]:
        return [turn for turn in self.turns if turn.claimed]

    @property
    def secret_names(self) -> set[str]:
        return secret_params(self.order.recipe)

    @property
    def plain_values(self) -> dict[str, Value]:
        """The parameters that may be shown."""
        return {name: value for name, value in self.order.values.items() if name not in self.secret_names}

    def start_over(self) -> None:
        self.picked_record, self.entries, self.iteration, self.start_at = False, [], (), None

    def evidence_for(self, step: Step) -> StepEvidence | None:
        return self.order.evidence.steps.get(self.keys[id(step)])

    def address(self, demonstrated: str) -> str:
        """An address of the recipe or its evidence, on the site that this run uses."""
        taught_on = self.order.recipe.site
        is_own = demonstrated.startswith(("/", f"{taught_on}/")) or demonstrated == taught_on
        return self.order.site + demonstrated.removeprefix(taught_on) if is_own else demonstrated


@dataclass(eq=False)
class Turn:
    """One step, on one pass through it."""

    run: Run
    step: Step
    after: Step | None
    report: StepReport
    tab: Tab = field(init=False)
    element: Element | None = None
    record: str = ""  # the name of the one that it picked
    began_at_call: int = 0  # how many requests had been made when it began
    first_call: int = 0  # and when it acted
    acted_at: float = 0
    acted_on: str = ""  # the address at that moment
    held: str | None = None  # what its field held once set
    said_before: set[str] = field(default_factory=set)  # the page's texts before its commit
    asked_to_sign_in: bool = False
    set_at: float = 0
    is_editor: bool = False  # its field is a rich or code editor
    passed: int = 0  # items on the pages that were turned to count to its target
    needless: bool = False  # the page was already as the step would make it
    claimed: bool = False
    confirmed: bool = False  # its commit went through
    checked: bool = False
    said: str = ""  # what the app said of its commit
    picture: Picture | None = None
    view: object = None  # the same for as long as the page neither changes nor scrolls

    @property
    def evidence(self) -> StepEvidence | None:
        return self.run.evidence_for(self.step)

    @property
    def previous(self) -> "Turn | None":
        """The last turn that did something."""
        return next((turn for turn in reversed(self.run.turns) if turn is not self and turn.acted_at), None)

    @property
    def calls(self) -> list[Call]:
        return self.run.calls[self.first_call :]

    @property
    def target_element(self) -> Element:
        assert self.element, "only a step with a target has an element"
        return self.element

    def ahead(self) -> "Turn":
        """The next step's turn, for looking only."""
        assert self.after
        turn = Turn(self.run, self.after, None, self.report)
        turn.tab = self.tab
        return turn

    def render(self, template: str) -> str:
        return render(template, self.run.values)

    def remark(self, sentence: str) -> None:
        self.report.note = sentence
        if sentence not in self.run.remarks:
            self.run.remarks.append(sentence)

    def begin_action(self) -> None:
        self.first_call, self.acted_at, self.acted_on = len(self.run.calls), time.time(), self.tab.page.url
        self.run.dialogs.expect(self)
