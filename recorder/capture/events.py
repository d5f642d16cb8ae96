"""What capture writes down. The element's fields are those of `browser/js/record/describe.js`."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from ...browser.network.request import Request
from ...browser.provenance.sources import Context
from ...browser.vocabulary import sounds_like_refusal, sounds_like_success
from ...recipes.evidence import Fingerprint, Profile
from ...recipes.text_edits import TextEdit, edit_between


class _FromPage(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)


class Message(_FromPage):
    text: str
    notice: bool = False
    tone: Literal["error", "success", ""] = ""
    hint: bool = False  # a tooltip
    is_furniture: bool = Field(default=False, exclude=True)  # merely opening a page brings it too

    @property
    def tells_of_success(self) -> bool:
        return self.tone == "success" or sounds_like_success(self.text)

    @property
    def is_alarming(self) -> bool:
        return not self.is_furniture and (
            self.tone == "error" or (self.notice and sounds_like_refusal(self.text))
        )


class Container(_FromPage):
    kind: str
    name: str
    twins: int = 1
    nth: int = 1


class RowText(_FromPage):
    text: str
    column: str | None = None
    inside: bool = False  # part of the element itself
    level: int = 0  # how many ancestors up the two meet
    twins: int = 1  # of the element, in that ancestor
    in_list: bool = False  # that ancestor is a row or a list's item
    repeats: bool = False  # a neighbouring row has it too
    is_label: bool = False  # of a field or a button
    namesakes: int = 1  # rows that have this text and such a field, as a form that is drawn twice does
    key: dict[str, Any] = {}
    part: str | None = None  # its selector within its card


class Position(_FromPage):
    """Where an element is among its like."""

    nth: int
    count: int
    selector: str | None = None  # finds them all, if no role or column does


class Listed(_FromPage):
    """A table or a list of cards that was pointed at."""

    sources: list[str]  # headers, or selectors within a card
    names: list[str]
    rows: list[list[str | None]] = []  # the first of them
    cards: str | None = None
    title: str = ""
    alone: bool = True  # no other list on the page has these columns
    more: bool = False  # it has a next page
    notes: list[str] = []  # what the page said of having nothing, though the list was there

    @property
    def optional_parts(self) -> list[str]:
        return [source for at, source in enumerate(self.sources) if any(row[at] is None for row in self.rows)]


class Cell(_FromPage):
    """The one that an element is in."""

    box: list[float]
    text: str = ""
    in_grid: bool = False  # where a click selects or edits that very cell

    def is_at(self, other: "Cell | None") -> bool:
        return other is not None and all(
            abs(a - b) < 4 for a, b in zip(self.box[:2], other.box, strict=False)
        )


class Described(_FromPage):
    id: str
    role: str
    name: str
    labelled: bool = True  # the name is one that a person sees, not a hint from the markup
    reacts: bool = True
    twins: int = 1  # how many elements answer to this role and name
    twins_in_column: int | None = None
    nth: int = 1
    containers: list[Container] = []
    column: str | None = None
    cell: Cell | None = None
    row_texts: list[RowText] = []
    cards: str | None = None  # selector of the card that it is in, and of those like it
    part: str | None = None  # its own selector there, if it was read
    standing: Position | None = None
    listed: bool = False
    links_by_id: bool = False
    neighbour_links: list[str] = []  # where the links beside it lead
    opens: bool = False
    in_popup: bool = False
    backdrop: bool = False
    consent: bool = False
    pager: bool = False
    secrecy: Literal["password", "new_password", "code"] | None = None
    input_type: str = ""
    numeric: bool = False
    boxed: bool = False
    multiple: bool = False
    options: list[str] = []
    group: str = ""
    passwords: int = 0  # in its form
    empty_required: list[str] = []
    box: list[float] = []
    fingerprint: Fingerprint = {}
    context: Context | None = Field(default=None, exclude=True)  # it may hold tokens

    @property
    def identity(self) -> tuple[object, ...]:
        """The same for one field, even after its page was drawn again."""
        if self.role == "radio" and self.group:
            return ("radio", self.group)
        row = next((text.text for text in self.row_texts if text.in_list and text.column), None)
        return (self.role, self.name, self.nth, self.fingerprint.get("field"), row)

    @property
    def is_field(self) -> bool:
        """Its name is a label, and never a value as a checkbox's may be."""
        return self.role in ("textbox", "searchbox", "spinbutton", "combobox", "listbox", "slider", "file")

    @property
    def takes_typing(self) -> bool:
        return self.input_type not in (
            "",
            "select",
            "checkbox",
            "radio",
            "file",
            "submit",
            "button",
            "image",
            "reset",
        )


class Left(_FromPage):
    """The control that was last pressed, as it is now."""

    name: str
    look: str
    state: str | None


class Event(_FromPage):
    kind: str
    at: float
    tab: int = 1
    frame: str | None = None
    url: str = ""  # the frame's
    page: str = ""  # the tab's
    element: Described | None = None
    destination: Described | None = None
    cell: Described | None = None  # that the element is the editor of
    listing: Listed | None = None
    value: str = ""
    whole: str = ""  # the text of which `value` was selected
    copied: bool = False
    offered: bool = False  # it only stood beside a Copy button that was pressed
    values: list[str] = []
    before: str = ""  # text that the typing added to
    had: str = ""  # text that the field held at first
    retyped: bool = False  # all of that was selected or deleted
    key: str = ""
    newline: bool = False  # Enter in a field of several lines
    leaves_cell: bool = False  # a key in a cell's editor
    keyboard: bool = False
    ticked: bool = True
    right: bool = False
    holding: list[str] = []
    selects: bool = False  # its row, as one of several
    drop: bool = False
    side: Literal["before", "after"] | None = None
    day: str | None = None  # the date clicked in a calendar; empty for its other parts
    canvas: bool = False
    touched: bool = False  # the element that was clicked changed
    messages: list[Message] = []
    links: list[str] = []  # where those of the page lead, once it has loaded or followed one
    accepted: bool = True
    question: str = ""
    since: float = 0  # when a dialog was answered, or where what is undone began
    picture: str | None = None
    request_id: int | None = None
    request: Request | None = None  # as the log has it
    profile: Profile | None = None
    left: Left | None = None
    # Kept only in memory. A demonstration that is recovered from its log runs in the weaker mode.
    lines: list[str] | None = Field(default=None, exclude=True)  # of the whole page
    whole_request: Request | None = Field(default=None, exclude=True)

    def continuing(self, earlier: "Event", before: str) -> "Event":
        """This typing and earlier typing in the same field, as one."""
        retyped = self.retyped or earlier.retyped
        return self.model_copy(update={"before": before, "had": earlier.had, "retyped": retyped})

    @property
    def added(self) -> str:
        """The value without the text that the typing added to."""
        return self.value.removeprefix(self.before).removesuffix(self.before)

    @property
    def edit(self) -> TextEdit | None:
        """The part that was changed, if the rest of the field's text was left standing."""
        return None if self.retyped else edit_between(self.had, self.value)


class Brief(BaseModel):
    """What the teacher said before starting: the first line of a log."""

    name: str
    url: str
    say: str | None = None
    params: dict[str, str] = {}
    also: bool = False  # it is another example of the recipe of that name
