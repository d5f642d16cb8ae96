"""A task: an app's data and habits, what a person does in it, and its cases."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property

from .cases import Case
from .database import Change, Database, Values, Verb
from .fields import Field
from .wires.wire import Wire


class Flow(StrEnum):
    EDIT = auto()  # open a record, fill in its form, press the button
    CREATE = auto()
    ROW = auto()  # press the button in a record's row
    SWITCH = auto()  # turn on the switch in a record's row
    BULK = auto()  # tick some rows, press the button


class Habit(StrEnum):
    """How an app is built. Unlike a quirk, it is the same in the demonstration and in every run."""

    # Any app.
    CARDS = auto()  # the list is not a table
    SEARCH = auto()  # the list is empty until one searches, by POST
    FRAMED = auto()
    UUIDS = auto()
    PLAIN_MARKUP = auto()  # a message has a colour, but no role and no telling class
    NO_MESSAGE = auto()  # a success has none
    RETURNS = auto()  # a save leads back to the list
    WRITE_ONLY = auto()  # what was sent cannot be looked at again
    CHATTER = auto()  # analytics, heartbeats and a session refresh
    CONFIRMS_IN_PAGE = auto()
    CONFIRMS_IN_BROWSER = auto()

    # Classic forms.
    SAME_PAGE = auto()  # a post is answered with a page, not a redirect
    HIDDEN_FIELDS = auto()  # the id and the operation are hidden fields
    LINKS = auto()  # a row's action is a link
    POSTBACKS = auto()  # Web Forms

    # Scripted pages.
    DIALOG = auto()  # a record opens in a dialog, and has no address
    AUTOSAVE = auto()
    WHOLE_RECORD = auto()  # every field is sent, not only the changed ones
    NONCES = auto()  # a request has a clock, a random key and the record's revision
    NO_ECHO = auto()  # the answer does not hold the record
    REFETCHES = auto()  # the record is loaded again after a save
    SERVER_WORDS = auto()  # the message comes with the answer
    TOAST = auto()  # the message goes away
    JOB = auto()  # the work is done in the background, and polled for
    WORKER = auto()
    SHARED_WORKER = auto()


@dataclass(frozen=True)
class Button:
    label: str  # or "icon:NAME"
    operation: str
    verb: Verb = Verb.UPDATE
    # Constants that the request carries, and those that the server knows from the operation.
    sends: Values = field(default_factory=dict)
    sets: Values = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Task:
    name: str
    language: str  # "en", "de", "ja" or "none"
    title: str
    table: str
    fields: tuple[Field, ...]  # the first one names a record
    rows: tuple[tuple[str, ...], ...]
    wire: Wire | None = None  # None for classic forms
    flow: Flow = Flow.EDIT
    habits: tuple[Habit, ...] = ()

    say: str
    # The values of the demonstration and of the runs, by field. A bulk action's names are joined by commas.
    shown: Values
    asked: Values
    ticks: tuple[str, ...] = ()  # the checkboxes that the person turns on
    button: Button
    then: Button | None = None  # the second request of a save

    # What the quirks put in place of the above.
    renamed: str = ""
    lookalike: Button | None = None
    moved: str = ""
    new_default: Values = field(default_factory=dict)
    cases: tuple[Case, ...]

    @property
    def protocol(self) -> str:
        return self.wire.protocol if self.wire else "forms"

    @property
    def key(self) -> str:
        return self.fields[0].name

    @cached_property
    def by_name(self) -> dict[str, Field]:
        return {field.name: field for field in self.fields}

    @property
    def defaults(self) -> Values:
        return {field.name: field.default for field in self.fields}

    @property
    def entered(self) -> list[Field]:
        """The fields that the person enters a value in."""
        return [self.by_name[name] for name in self.shown if name != self.key or self.flow is Flow.CREATE]

    @property
    def start(self) -> str:
        if Habit.FRAMED in self.habits:
            return "/"
        return f"/{self.table}/new" if Habit.WRITE_ONLY in self.habits else f"/{self.table}"

    @property
    def sentence(self) -> str:
        names = " and ".join(self.records(self.shown))
        return self.say.format_map(self.shown | {self.key: names})

    def records(self, values: Mapping[str, str]) -> list[str]:
        return values[self.key].split(",") if self.flow is Flow.BULK else [values[self.key]]

    def wanted(self, values: Mapping[str, str], database: Database) -> list[Change]:
        """The changes that these values ask for, given the data as it was seeded."""
        entered = {field.name: field.parse(values[field.name]) for field in self.entered}
        new = entered | dict.fromkeys(self.ticks, "yes") | self.button.sends | self.button.sets
        if self.button.verb is Verb.CREATE:
            return [Change(Verb.CREATE, None, self.defaults | new)]
        records = [database.find(self.key, name) for name in self.records(values)]
        if self.button.verb is Verb.DELETE:
            return [Change(Verb.DELETE, record) for record in records]
        parts = [new, self.then.sends | self.then.sets] if self.then else [new]
        return [Change(Verb.UPDATE, record, part) for record in records for part in parts]
