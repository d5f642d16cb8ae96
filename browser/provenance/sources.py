"""All that the fields of a request can have come from."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import Any
from urllib.parse import unquote_plus

from pydantic import BaseModel

from ...recipes.target import Target
from ...recipes.template import placeholders
from ...recipes.values import fold
from ..network.bodies import family_of, key_of, leaves, parse_json
from ..network.request import Reply, Request, holds_value
from .spelling import letters

_FIELD_ROLES = ("textbox", "searchbox", "spinbutton", "combobox")
MAX_ANSWERS = 60  # the latest, which are searched for the record


class Context(BaseModel):
    """An element's surroundings just before it was used: see `js/observe/context.js`. It is never stored."""

    field: str = ""  # its own name in the form
    held: str = ""
    chosen: list[str] = []  # the values of its options, or its own as a checkbox
    form: dict[str, str] = {}
    hidden: list[str] = []
    choices: list[str] = []  # the form's lists, checkboxes and radio buttons
    submitter: str = ""  # the name under which it is sent, as a button
    is_named_apart: bool = False  # the form's other buttons are sent under other names
    words: list[str] = []  # in its attributes
    ids: list[str] = []  # in the markup of its row, and not of the rows beside it
    cells: list[str] = []
    titles: dict[str, str] = {}  # heading, page, dialog
    in_popup: bool = False
    question: str = ""
    state: str | None = None
    name: str = ""
    look: str = ""
    lines: list[str] = []  # of the page, with tabs between a row's cells


@dataclass(eq=False)
class Act:
    """One step as it was taken."""

    step: str
    kind: str
    context: Context
    address: str
    # What it entered: "text" has each way in which that was written, and "value" an option's own.
    texts: dict[str, list[str]] = field(default_factory=dict)
    ticked: bool | None = None
    adds: bool = False  # to what the field held
    record: str | None = None  # the name of the one that it chose
    is_option: bool = False  # that record is a value, and not the thing that is changed
    in_row: bool = False
    is_commit: bool = False
    is_repaired: bool = False

    @property
    def enters(self) -> bool:
        return bool(self.texts) or self.ticked is not None

    @property
    def picks(self) -> bool:
        return self.record is not None and not self.is_option

    def tick_row(self) -> None:
        self.ticked, self.in_row, self.is_option = True, True, False


def naming_slot(context: Context, record: str) -> str | None:
    """What names the record: the nearest title round an element, a field, or else the page's text."""
    slots = ("dialog", "heading", "page", "field", "twice", "once")
    return next((slot for slot in slots if names_record(context, slot, record)), None)


def names_record(context: Context, slot: str, record: str) -> bool:
    def mentions(text: str) -> bool:
        return all(holds_value(text, part.strip()) for part in record.split("…") if part.strip())

    if slot == "field":
        return any(
            fold(text) == fold(record) for key, text in context.form.items() if key not in context.hidden
        )
    if slot in ("once", "twice"):  # a list beside the form has it once
        return sum(map(mentions, context.lines)) >= (2 if slot == "twice" else 1)
    return mentions(context.titles.get(slot, ""))


def is_option(target: Target, context: Context) -> bool:
    if target.row is not None and target.role in _FIELD_ROLES:  # a form may be laid out as a table
        return not placeholders(target.row)
    return target.row is None and (
        context.in_popup or target.role in ("option", "radio", "checkbox", "menuitem")
    )


@dataclass
class Sources:
    acts: Sequence[Act]  # the last is the one during which the request was sent
    requests: Sequence[Request]
    until: float
    secrets: Collection[str] = ()

    @property
    def context(self) -> Context:
        return self.acts[-1].context if self.acts else Context()

    @cached_property
    def recent(self) -> Sequence[Act]:
        """Since the last commit."""
        start = max((at + 1 for at, act in enumerate(self.acts[:-1]) if act.is_commit), default=0)
        return self.acts[start:]

    @cached_property
    def _last_choosing(self) -> Sequence[Act]:
        """The recent acts or, on a page that only asks whether to go on, those before it."""
        end = len(self.acts) - len(self.recent)
        if not end or any(act.picks or act.enters for act in self.recent):
            return self.recent
        return Sources(self.acts[:end], (), 0).recent

    @cached_property
    def entries(self) -> list[Act]:
        """Those of the recent acts that filled in the form."""
        return [act for act in self.recent if (act.enters or act.is_option) and not self._narrows_list(act)]

    @cached_property
    def searches(self) -> set[str]:
        """The steps that typed only to find a record."""
        return {act.step for act in self.acts if act.kind == "fill" and self._narrows_list(act)}

    @property
    def pick(self) -> Act | None:
        """The last act that chose a record."""
        return next((act for act in reversed(self.acts) if act.picks), None)

    @property
    def records(self) -> list[str]:
        """Those that the commit is about: the rows that were ticked, or else the last one chosen."""
        picks = [act for act in self.acts if act.picks]
        ticked = [act for act in self._last_choosing if act.in_row and act.ticked]
        return [act.record or "" for act in ticked or picks[-1:]]

    @property
    def is_blank_form(self) -> bool:
        """Whether the steps filled in a form for something new, whose other fields hold only defaults."""
        typed = [act for act in self.entries if act.kind == "fill"]
        return (
            bool(typed)
            and not any(act.context.held for act in typed)
            and not any(act.picks for act in self.acts)
            and not self.searches
        )

    @property
    def has_mostly_blank_form(self) -> bool:
        """Of its fields for text, leaving out those that hold what a step entered."""
        context, entered = (
            self.context,
            {fold(text) for act in self.acts for text in act.texts.get("text", [])},
        )
        texts = [text for key, text in context.form.items() if key not in (*context.hidden, *context.choices)]
        filled = [text for text in texts if text.strip() and fold(text) not in entered]
        return 2 * len(filled) < max(1, len(texts))

    def finds_record(self, act: Act) -> bool:
        """Whether it typed the name of a record that was then chosen, or part of that name."""
        later, typed = self._after(act), fold(next(iter(act.texts.get("text", [])), ""))
        chosen = takewhile(lambda one: one.kind != "fill" and not (one.is_commit and not one.picks), later)
        is_search = act.kind == "fill" and not act.picks and not act.is_commit and bool(typed)
        return is_search and any(typed in fold(one.record or "") for one in chosen)

    def _narrows_list(self, act: Act) -> bool:
        is_left_behind = act.context.field not in self.context.form and act.record is None
        is_emptied = not self.context.form.get(act.context.field) and act.record is None
        return self.finds_record(act) or any(
            (is_left_behind and one.picks) or (is_emptied and _was_opened_by(one, act))
            for one in self._after(act)
        )

    def _after(self, act: Act) -> Sequence[Act]:
        return self.acts[self.acts.index(act) + 1 :]

    @cached_property
    def form_as_loaded(self) -> dict[str, str]:
        form = dict(self.context.form)
        for act in reversed(self.entries):
            form |= {key: text for key, text in act.context.form.items() if key in form}
        return form

    @cached_property
    def loaded(self) -> dict[str, set[str]]:
        """By key, what answers said of the chosen records, and all that they said outside any list."""
        found: dict[str, set[str]] = defaultdict(set)
        records = [one for act in self.acts if act.record for one in self._objects_naming(act.record)]
        for path, text in (leaf for one in records for leaf in leaves(one)):
            found[key_of(path)].add(text)
            for inner, part in leaves(parse_json(text) or {}):  # an editor's document, kept as a text
                found[key_of(inner)].add(part)
        for path, text in (leaf for reply in self._replies for leaf in reply.fields.items()):
            if family_of(path) == path:
                found[key_of(path)].add(text)
        return found

    def was_loaded(self, text: str) -> bool:
        return any(text in texts for texts in self.loaded.values())

    def turns_of(self, step: str) -> list[Act]:
        """A loop may have ticked several rows with one step."""
        choosing = dict.fromkeys([*self._last_choosing, *self.recent])
        ticks = [act for act in choosing if act.step == step and act.ticked and act.record is not None]
        return ticks or [act for act in self.acts if act.step == step][-1:]

    def ids_of(self, act: Act) -> dict[str, list[str]]:
        """What a record may be known by, the surest first."""
        if act not in self._ids:
            ids = {"markup": [*act.context.chosen, *act.context.ids], "name": [act.record or ""]}
            for one in self._objects_naming(act.record or ""):
                for path, text in leaves(one):
                    if path.count(".") < 2 and re.search(r"\d", text) and len(text) < 100:
                        ids.setdefault(f"data:{path}", []).append(text)
            later = self._after(act)
            new = set(address_parts(later[0].address if later else "")) - set(address_parts(act.address))
            ids["address"] = [
                one for one in new if re.search(r"\d", one) or letters(one) == letters(act.record or "")
            ]
            self._ids[act] = ids | {"cell": act.context.cells}
        return self._ids[act]

    @cached_property
    def _ids(self) -> dict[Act, dict[str, list[str]]]:
        return {}

    @cached_property
    def _replies(self) -> list[Reply]:
        given = {reply for one in self.requests if not one.error for reply in one.replies}
        return sorted((one for one in given if one.at <= self.until), key=lambda one: one.at)[-MAX_ANSWERS:]

    def _objects_naming(self, name: str) -> list[Any]:
        return [one for reply in self._replies for one in reply.records.get(fold(name), [])] if name else []


def _was_opened_by(later: Act, search: Act) -> bool:
    """A search box may lead straight to the page of what was typed."""
    typed = letters(next(iter(search.texts.get("text", [])), "")) if search.kind == "fill" else ""
    now, then = (letters(" ".join(address_parts(one.address))) for one in (later, search))
    if typed.isdecimal():  # which any longer number may hold
        return typed in address_parts(later.address) and typed not in address_parts(search.address)
    return (
        bool(typed)
        and typed not in then
        and (typed in now or (now != then and typed == letters(later.context.titles.get("page", ""))))
    )


def address_parts(address: str) -> list[str]:
    """The segments, names and values that follow its site."""
    return [unquote_plus(part) for part in re.split(r"[/?&=#]", address)[3:] if part]
