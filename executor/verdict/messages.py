"""Whether the page says what it said in the demonstration."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from rapidfuzz import fuzz

from ...browser.network.request import holds_value
from ...browser.vocabulary import sounds_like_refusal
from ...recipes.template import placeholders, render, render_parts
from ...recipes.values import Value, fold, show

SAME_QUESTION = 80  # of 100
REWORDED_QUESTION = 50
PLURAL_WORDS = 2  # that may differ between "1 order was" and "3 orders were"
_QUOTED = re.compile(r"[\"“„«「『].*?[\"”“»」』]|(?<!\w)['‘].*?['’](?!\w)")

Values = Mapping[str, Value]


@dataclass(frozen=True)
class Message:
    text: str
    notice: bool = False
    tone: str = ""


def is_message(text: str, template: str, values: Values) -> bool:
    """The very words, about this run's values. One word more may be a "not"."""
    if not _names_values(text, template, values):
        return False
    now = _plain(text, values)
    parts = [_plain(part, values) for part in render_parts(template, values)]
    pattern = ".{0,80}?".join(re.escape(_as_one(part).replace(" ", "")) for part in parts)
    if re.fullmatch(pattern, _as_one(now).replace(" ", "")):
        return True
    new, old = now.split(), " ".join(parts).split()
    differing = [pair for pair in zip(new, old, strict=False) if pair[0] != pair[1]]
    words = [(now, then) for now, then in differing if {now, then} != {"1", "2"}]
    is_other_number = len(new) == len(old) > 3 and len(words) < len(differing)
    return is_other_number and len(words) <= PLURAL_WORDS and all(now[0] == then[0] for now, then in words)


def asks_the_same(text: str, template: str, values: Values) -> bool:
    """A release may word a question a little differently."""
    if not _names_values(text, template, values):
        return False
    now, then = _plain(text, values), _plain(render(template, values), values)
    return fuzz.ratio(_as_one(now), _as_one(then)) >= SAME_QUESTION and not asks_more(text, template, values)


def asks_more(text: str, template: str, values: Values) -> bool:
    """Whether a question has gained a warning or a number, or has become another."""
    if not set(placeholders(template)) <= set(values):
        return False
    now, then = _plain(text, values), _plain(render(template, values), values)
    sentences = [
        len(re.findall(r"[.?!。？！]+(?:\s|$)|[。？！]", without_values(one, values)))
        for one in (text, render(template, values))
    ]
    has_grown = len(now) > 1.25 * len(then) + 4 or (sentences[0] > sentences[1] and len(now) > len(then) + 4)
    has_number = len(re.findall(r"\d", now)) > len(re.findall(r"\d", then))
    return has_grown or has_number or fuzz.ratio(now, then) < REWORDED_QUESTION


def sounds_bad(text: str, values: Values) -> bool:
    return sounds_like_refusal(without_values(text, values))


def without_values(text: str, values: Values) -> str:
    """A product may be called "Failed Soufflé"."""
    for value in sorted(map(show, values.values()), key=len, reverse=True):
        if len(value) > 2:
            text = re.sub(re.escape(value), "", text, flags=re.IGNORECASE)
    return text


def _names_values(text: str, template: str, values: Values) -> bool:
    return all(
        name in values and (holds_value(text, values[name]) or _is_cut_short(text, values[name]))
        for name in placeholders(template)
    )


def _is_cut_short(text: str, value: Value) -> bool:
    start = fold(show(value))[:20]
    return len(show(value)) > 20 and start in fold(text) and bool(re.search(r"…|\.\.\.", text))


def _plain(text: str, values: Values) -> str:
    """Without values, quoted names and punctuation. A number is 0, 1 or 2, for none, one or more."""
    words = _QUOTED.sub("", fold(without_values(_QUOTED.sub("", text), values)))
    for value in map(show, values.values()):
        words = (
            re.sub(rf"(?<![\w.,]){re.escape(fold(value))}(?![\w])", "", words)
            if value and not value.isdecimal()
            else words
        )
    counted = re.sub(
        r"[a-z#-]*\d[\w.,:/-]*" if words.isascii() else r"\d[\d.,:/-]*",
        lambda found: f" {found[0].rstrip('.,') if found[0].rstrip('.,') in ('0', '1') else 2} ",
        words,
    )
    return " ".join(re.sub(r"[^\w✓✔]", " ", counted).split())


def _as_one(plain: str) -> str:
    """Any number but none is as good as another, and so is a value that was taken out."""
    return re.sub(r"\b[12]\b", "", plain)
