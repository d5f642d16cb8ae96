"""Writing what the teacher pointed at as a step that reads it."""

import re
from datetime import date
from decimal import Decimal
from typing import Any
from urllib.parse import urlsplit

from ...browser.vocabulary import words_of
from ...recipes.cells import infer, typed
from ...recipes.names import plural, unused_name
from ...recipes.params import Param
from ...recipes.template import literal
from ..capture.events import Listed
from ..gestures.merge import Gesture
from ..params.parameters import Mention, Parameters

_NOT_NOUNS = ("list", "index", "admin", "search", "html")
_MARKUP_WORDS = {"div", "span", "p", "b", "td", "li", "strong", "data", "testid", "role", "card", "item"}


class Readings:
    """The outputs of one demonstration, in order."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._names: set[str] = set()

    def value(self, gesture: Gesture) -> dict[str, Any]:
        """What a `read` holds beside its target."""
        event, element = gesture.event, gesture.element
        assert element
        label = element.name.rpartition(" ")[2] if element.role == "css" else element.name
        words = [word for word in words_of(label) if element.role != "css" or word not in _MARKUP_WORDS]
        name = self._claim(self._given_name(event.value) or "_".join(words[:4]) or "value")
        kind, form = infer(label, [event.value])
        meaning = typed(event.value, kind, form)
        mention = Mention(event.value, name=f"outputs.{name}", read_at=event.at, read_on=gesture.page)
        mention.meaning = meaning if isinstance(meaning, Decimal | date) else None
        self._parameters.outputs.append(mention)
        side, between = event.side or "after", _edges(event.whole, event.value)
        return {"as": name, "type": kind, "form": form, "side": side, "between": between}

    def label(self, text: str) -> str:
        """A label that the sentence gives ("the value of Colour") can be asked for by another."""
        parameters, mention = self._parameters, self._parameters.mention_of(text)
        if not mention or mention.read_at:
            return parameters.embedded(text)
        mention.is_label = True
        if not mention.name:
            mention.name = parameters.free_name("label")
            parameters.params[mention.name] = Param(default=text)
        return parameters.hole(mention, text, "label")

    def table(self, gesture: Gesture) -> dict[str, Any]:
        listed, pager = gesture.event.listing, gesture.paged_by
        assert listed
        is_unusual = pager and pager.element and not pager.element.pager
        return {
            "as": self._claim(_noun(listed, gesture.page)),
            "columns": _columns(listed),
            "cards": listed.cards,
            "section": None if listed.alone else self._parameters.embedded(listed.title),
            "frame": gesture.event.frame,
            "next": pager.label if pager and is_unusual else None,
        }

    def _given_name(self, value: str) -> str | None:
        """`--param total=19.50` names what was read, if that is all it is."""
        mention = self._parameters.mention_of(value)
        if not mention or not mention.name or mention.read_at or mention.name in self._parameters.params:
            return None
        self._parameters.mentions.remove(mention)
        return mention.name

    def _claim(self, base: str) -> str:
        name = unused_name(base, self._names)
        self._names.add(name)
        return name


def _edges(whole: str, part: str) -> list[str]:
    """The words on either side of what was selected. A number among them would differ next time."""
    before, found, after = whole.partition(part.strip())
    if not found or not (before + after).strip():
        return []
    lead, trail = re.search(r"(?:[^\s\d]+ ?){0,2} ?$", before), re.match(r" ?[^\s\d]*", after)
    edges = [literal(edge[0]) if edge else "" for edge in (lead, trail)]
    return edges if edges[1] else edges[:1]


def _noun(listed: Listed, page: str) -> str:
    address = urlsplit(page)
    parts = re.findall(
        r"(?<![a-z.])[a-z]{3,}", f"{address.path} {address.fragment}".lower()
    )  # and no extension
    title = words_of(listed.title)
    if 0 < len(title) <= 2:
        return "_".join(title)
    return plural(next((part for part in reversed(parts) if part not in _NOT_NOUNS), "row"))


def _columns(listed: Listed) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    for at, (name, source) in enumerate(zip(listed.names, listed.sources, strict=True)):
        if listed.cards:
            name = unused_name(
                "_".join(word for word in words_of(name) if word not in _MARKUP_WORDS) or "text", columns
            )
        kind, form = infer(name, [row[at] or "" for row in listed.rows])
        columns[name] = {"type": kind, "form": form, "from": source if listed.cards else None}
    return columns
