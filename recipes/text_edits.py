"""A change to a part of a text, which leaves the rest of it alone."""

import re
from dataclasses import dataclass

# A number or a date is one token, and so is each character of a script that has no spaces.
_TOKEN = re.compile(
    r"\d+(?:[.,:/-]\d+)+|[\u0e00-\u0eff\u2e80-\u9fff]|[^\W\u0e00-\u0eff\u2e80-\u9fff]+|.", re.DOTALL
)
_LABEL = re.compile(r"\w+ ?[:=：] ?$")


@dataclass(frozen=True)
class TextEdit:
    """`lead` and `tail` are the words round it that tell its place."""

    lead: str
    old: str
    new: str
    tail: str


def places_of(part: str, text: str) -> list[int]:
    """Where it stands as whole words."""
    edges = {0, *(token.end() for token in _TOKEN.finditer(text))}
    starts = [found.start() for found in re.finditer(f"(?={re.escape(part)})", text)] if part else []
    return [at for at in starts if at in edges and at + len(part) in edges]


def edit_between(before: str, after: str) -> TextEdit | None:
    """None if no word at either end was kept."""
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    start = _shared(old, new)
    end = len(old) - _shared(old[start:][::-1], new[start:][::-1])
    if old == new or not re.search(r"\w", "".join(old[:start] + old[end:])):
        return None
    label = _LABEL.search("".join(old[max(0, start - 4) : start]))
    first, last = start - (len(_TOKEN.findall(label[0])) if label else 0), end
    while not _tells_place("".join(old[first:last]), before):
        step = max(1, (start - first + last - end) // 4)  # a text that repeats itself needs a long lead
        first, last = (max(0, first - step), last) if first else (first, last + step)
    while 0 < first < start and old[first].isspace():
        first -= 1
    parts = old[first:start], old[start:end], new[start : len(new) - len(old) + end], old[end:last]
    return TextEdit(*map("".join, parts))


def _shared(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def _tells_place(part: str, text: str) -> bool:
    return bool(re.search(r"\w", part)) and len(places_of(part, text)) == 1
