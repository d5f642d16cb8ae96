"""The kinds of step. In a file, a step's kind is the key that holds its target."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Union

from pydantic import Discriminator, Field, Tag, model_validator

from .outputs import Asking, Consulting, Extraction, Listing, ListReading, Rows
from .target import (
    Dragging,
    Entry,
    Files,
    Keystroke,
    OutputName,
    Reading,
    Selection,
    Strict,
    Target,
    Tick,
    Typing,
)


class Expect(Strict):
    """What the page newly shows once the step has worked."""

    text: str | None = Field(default=None, description="Part of a new message.")
    url: str | None = Field(default=None, description="Part of the address.")


class Answer(Strict):
    """The answer to one of the browser's own dialogs."""

    kind: Literal["alert", "confirm", "prompt", "beforeunload"]
    accept: bool = True
    value: str | None = Field(default=None, alias="with", description="Text for a prompt.")
    asks: str | None = Field(default=None, description="The question. A different one stops the run.")


class Window(Strict):
    """The tab or frame of an imported step, as the DevTools Recorder knows it."""

    address: str | None = Field(default=None, description="Of another tab, or of a frame of another site.")
    frames: list[Annotated[int, Field(ge=0)]] = Field(
        default=[], description="The way into its frames: the place of each among its siblings, from 0."
    )


class BaseStep(Strict):
    kind: ClassVar[str]
    only_reads: ClassVar[bool] = False  # it does nothing to the page
    sets_field: ClassVar[bool] = False  # its value is compared in a commit's request, and read back
    needs_pointer: ClassVar[bool] = True  # its target must be uncovered

    commit: bool = Field(default=False, description="This step changes something in the app.")
    expect: Expect | None = None
    optional: bool = Field(default=False, description="Skip the step when its target is absent.")
    tab: int = Field(default=1, ge=1, description="Which of the open tabs, oldest first.")
    window: Window | None = Field(default=None, description="In place of tab and frame.")
    dialogs: list[Answer] = []
    download: str | None = Field(
        default=None, description="Name of the output for the file this step downloads."
    )

    @property
    def action(self) -> Any:
        """What stands under the step's own key."""
        return getattr(self, self.kind)

    @property
    def target(self) -> Target | None:
        return self.action if isinstance(self.action, Target) else None

    def children(self) -> Sequence["Step"]:
        return ()

    def templates(self) -> list[str]:
        """Every text of this step, without its children's, that may hold parameters."""
        own = self.target.templates() if self.target else self._own_templates()
        expected = [self.expect.text, self.expect.url] if self.expect else []
        answers = [text for answer in self.dialogs for text in (answer.value, answer.asks)]
        return [*own, *filter(None, expected + answers)]

    def outputs(self) -> list[str]:
        """The names of the outputs that this step makes."""
        made = self.action.output if isinstance(self.action, Reading | ListReading | Asking) else None
        return [name for name in (made, self.download) if name]

    def _own_templates(self) -> list[str]:
        return self.action.templates() if isinstance(self.action, Listing | Consulting) else []


class Open(BaseStep):
    kind = "open"
    open: str = Field(description="A path on the recipe's site, or a whole http(s) address.")

    @model_validator(mode="after")
    def _web_address(self) -> "Open":
        if not self.open.startswith(("/", "http://", "https://")):
            raise ValueError(f'"{self.open}" must start with /, http:// or https://')
        return self

    def _own_templates(self) -> list[str]:
        return [self.open]


class Go(BaseStep):
    kind = "go"
    go: Literal["back", "forward", "reload"]


class Click(BaseStep):
    kind = "click"
    click: Target
    holding: list[Literal["Alt", "ControlOrMeta", "Shift"]] = []
    selects: bool = Field(default=False, description="It adds its row to those that were just selected.")


class DoubleClick(BaseStep):
    kind = "double_click"
    double_click: Target


class RightClick(BaseStep):
    kind = "right_click"
    right_click: Target


class Hover(BaseStep):
    kind = "hover"
    hover: Target


class Fill(BaseStep):
    kind = "fill"
    sets_field = True
    fill: Typing


class Select(BaseStep):
    kind = "select"
    needs_pointer = False
    sets_field = True
    select: Selection


class Check(BaseStep):
    kind = "check"
    sets_field = True
    check: Tick


class Press(BaseStep):
    kind = "press"
    needs_pointer = False
    press: Keystroke | str = Field(description="A key such as Enter or Control+s, alone or with a target.")


class Upload(BaseStep):
    kind = "upload"
    needs_pointer = False
    upload: Files


class Drag(BaseStep):
    kind = "drag"
    drag: Dragging


class Slide(BaseStep):
    kind = "slide"
    slide: Entry


class PickDay(BaseStep):
    kind = "pick_day"
    pick_day: str = Field(description="The date to choose in the calendar that is open.")

    def _own_templates(self) -> list[str]:
        return [self.pick_day]


class Read(BaseStep):
    kind = "read"
    needs_pointer = False
    only_reads = True
    read: Reading


class ReadList(BaseStep):
    kind = "read_list"
    only_reads = True
    read_list: ListReading


class Ask(BaseStep):
    kind = "ask"
    only_reads = True
    ask: Asking


class Extract(BaseStep):
    kind = "extract"
    only_reads = True
    extract: Extraction

    def outputs(self) -> list[str]:
        return [self.extract.output] if self.extract.output else list(self.extract.fields)


class ForEach(BaseStep):
    kind = "for_each"
    only_reads = True
    for_each: str | Rows = Field(description="A list parameter, outputs.TABLE, or the rows that match.")
    item: str = Field(default="item", alias="as")
    collect: OutputName | None = Field(
        default=None, description="Gather what each pass reads into a table of this name."
    )
    steps: list["Step"] = Field(min_length=1)

    def children(self) -> Sequence["Step"]:
        return self.steps

    def outputs(self) -> list[str]:
        return [self.collect] if self.collect else []

    def _own_templates(self) -> list[str]:
        return [f"{{{self.for_each}}}"] if isinstance(self.for_each, str) else self.for_each.templates()


class Condition(Strict):
    """Either a value that passes every test (with none: true, or not empty), or what the page shows."""

    value: str | None = None
    equals: str | None = Field(default=None, alias="is")
    contains: str | None = None
    above: str | None = Field(default=None, description="A number or a date.")
    below: str | None = None
    shows: Target | None = None
    negated: bool = Field(default=False, alias="not", description="Holds when the rest does not.")

    @property
    def tests(self) -> dict[str, str]:
        tests = {"is": self.equals, "contains": self.contains, "is above": self.above, "is below": self.below}
        return {test: text for test, text in tests.items() if text is not None}

    @model_validator(mode="after")
    def _one_test(self) -> "Condition":
        if (self.value is None) == (self.shows is None):
            raise ValueError("a condition needs either value or shows")
        if self.shows and self.tests:
            raise ValueError("is, contains, above and below test a value, not what the page shows")
        return self


class When(BaseStep):
    kind = "when"
    only_reads = True
    when: Condition
    steps: list["Step"] = Field(min_length=1)
    otherwise: list["Step"] = []

    def children(self) -> Sequence["Step"]:
        return [*self.steps, *self.otherwise]

    def _own_templates(self) -> list[str]:
        shown = self.when.shows.templates() if self.when.shows else []
        return [*shown, *filter(None, [self.when.value, *self.when.tests.values()])]


KINDS = {kind.kind: kind for kind in BaseStep.__subclasses__()}


def _kind_of(step: Any) -> str | None:
    if isinstance(step, BaseStep):
        return step.kind
    return next((key for key in step if key in KINDS), None) if isinstance(step, dict) else None


_ANY_KIND = Annotated[
    Union[tuple(Annotated[kind, Tag(key)] for key, kind in KINDS.items())],  # noqa: UP007
    Discriminator(
        _kind_of,
        custom_error_type="step_kind",
        custom_error_message=f"a step starts with one of {', '.join(KINDS)}",
    ),
]
if TYPE_CHECKING:
    Step = BaseStep
else:
    Step = _ANY_KIND


def walk(steps: Sequence[Step]) -> Iterator[Step]:
    """Every step, parents before their children. A step's number is its place in this order."""
    for step in steps:
        yield step
        yield from walk(step.children())


def selects_row(step: Step) -> bool:
    return isinstance(step, Click) and step.selects
