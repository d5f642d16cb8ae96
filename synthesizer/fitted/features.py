"""A text as the value finder sees it: its words, and what the recipe and the dialogue say of each."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from rapidfuzz import fuzz

from ...recipes.template import Hole, pieces
from ..profile import Profile
from ..text.amounts import AMOUNT, HAN_AMOUNT
from ..text.days import DAY
from ..text.lexicon import is_cjk, lexicon, stem
from ..text.wording import Span, blank, quoted_spans, unquoted
from .phrases import WORD, phrases, words_of

FOUND_TYPES = ("text", "number", "date", "choice")  # others are asked for one by one
_SLIP = 70  # how alike, out of 100, a word and its correction are
_NAMING = frozenset({"called", "named", "titled"})
_SMALL = frozenset({"the", "a", "an", "of", "to", "is"})


@dataclass(frozen=True)
class Setting:
    """What is open when the words are said."""

    asked: str | None = None
    values: Mapping[str, str] = field(default_factory=dict)
    is_reply: bool = False


@dataclass(frozen=True)
class Word:
    span: Span
    text: str
    shape: str


def shape_of(word: str) -> str:
    if "@" in word[1:]:
        return "email"
    if not word[0].isalnum():
        return "mark"
    if any(map(str.isdigit, word)):
        return "digits" if word.isdigit() else "code"
    return "cjk" if is_cjk(word) else "Title" if word != word.lower() else "lower"


@lru_cache(10_000)
def _sense(word: str) -> str:
    entry = lexicon().get(word)
    return (entry and entry.sense) or stem(word)


class Describer:
    def __init__(self, profile: Profile) -> None:
        self.params = {name: one for name, one in profile.recipe.params.items() if one.type in FOUND_TYPES}
        self.names = {name: name.replace("_", " ").lower() for name in self.params}
        self._profile = profile
        texts = [one for example in profile.taught for one in pieces(example) if isinstance(one, str)]
        self.own = [*dict.fromkeys(word for text in texts for word in words_of(text) if word.isalpha())]
        self._vocabulary = phrases().vocabulary | {*self.own, *words_of(" ".join(self.names.values()))}
        self._senses = {_sense(word) for word in self.own}

    @cached_property
    def surroundings(self) -> dict[str, list[tuple[str, str]]]:
        """The words before and after each parameter in the examples.

        Those after are kept only if they name it.
        """
        found: dict[str, list[tuple[str, str]]] = {name: [] for name in self.params}
        for example in self._profile.examples:
            parts = ["", *pieces(example), ""]
            for before, hole, after in zip(parts, parts[1:], parts[2:], strict=False):
                if isinstance(hole, Hole) and hole.name in found:
                    following = words_of(after) if isinstance(after, str) else []
                    named = [
                        at for at, word in enumerate(following[:2]) if word in self.names[hole.name].split()
                    ]
                    is_last = after is parts[-2] and len(following) == 1 and following[0].isalpha()
                    count = named[0] + 1 if named else int(is_last)
                    cue = before.strip(" \"'“‘") if isinstance(before, str) else ""
                    found[hole.name].append((cue, " ".join(following[:count])))
        return found

    def knows(self, words: list[str]) -> bool:
        return self._vocabulary.issuperset(words)

    def is_called(self, name: str) -> bool:
        cues = {word for cue, _ in self.surroundings[name] for word in words_of(cue)[-1:]}
        return bool(cues & _NAMING) or _sense(self.names[name].split()[-1]) == "name"

    def words(self, text: str) -> list[Word]:
        found = [Word(span, text[slice(*span)], "quoted") for span in quoted_spans(text)]
        kinds = {one.type for one in self.params.values()}
        for kind, pattern in (("date", DAY), ("number", AMOUNT), ("number", HAN_AMOUNT)):
            rest = blank(text, [one.span for one in found])
            matches = pattern.finditer(rest) if kind in kinds else ()
            found += [Word(one.span(), one[0], kind) for one in matches if not _is_a_word(one, rest)]
        rest = blank(text, [one.span for one in found]).replace("\0", " ")
        found += [Word(one.span(), one[0], shape_of(one[0])) for one in WORD.finditer(rest)]
        return sorted(found, key=lambda one: one.span)

    def features(self, words: list[Word], setting: Setting) -> list[list[str]]:
        lowered = [one.text.casefold().replace("’", "'") for one in words]
        known = self._known(lowered, setting)
        own = [self._of_word(words, at, lowered[at], setting) + known[at] for at in range(len(words))]
        named = [[one[6:] for one in marks if one.startswith("names=")] for marks in own]
        is_title = all(one.shape != "lower" or one.text in _SMALL for one in words)
        state = f"asked={setting.asked}" if setting.asked else "reply" if setting.is_reply else "request"
        rows, last_named, opener = [], [], "^"
        for at, (word, marks) in enumerate(zip(words, own, strict=True)):
            shape, identity = marks[:2]
            row = [
                "bias",
                *marks,
                state,
                f"{state}|{shape}",
                f"{state}|title={is_title}|{at == 0}|{len(words) == 1}",
            ]
            for offset in (-2, -1, 1, 2):
                beside = own[at + offset] if 0 <= at + offset < len(own) else ["edge", "edge"]
                row += [f"{offset}:{mark}" for mark in (beside if abs(offset) == 1 else beside[1:])]
            before = [own[at - back][1] if at >= back else "^" for back in (2, 1)]
            row += [f"{before[0]}|{before[1]}", f"{before[1]}|{shape}", f"after {opener}|{shape}"]
            row += [f"last named={name}|{shape}" for name in last_named] + [
                f"last named={name}" for name in last_named
            ]
            row += [f"has {name}|{shape}" for name in setting.values if setting.asked]
            row += [f"old follows|{shape}|{identity}"] * any(
                "current" in one for one in known[at + 2 : at + 5]
            )
            row += [f"{state}|unknown {shape}"] * (identity == "w=?" and "listed" not in marks)
            rows.append(row)
            last_named = named[at] or last_named
            if (
                word.shape in ("lower", "mark")
                and identity != "w=?"
                and lowered[at] not in ("the", "a", "an")
            ):
                opener = identity
        return rows

    def _of_word(self, words: list[Word], at: int, lowered: str, setting: Setting) -> list[str]:
        word = words[at]
        opens = at == 0 or words[at - 1].text in ".!?"
        shape = "Opening" if word.shape == "Title" and opens else "lower" if word.text == "I" else word.shape
        is_ordinary = shape in ("lower", "mark", "Opening", "cjk") or lowered.startswith("i'")
        marks = [shape, f"w={lowered}" if is_ordinary and lowered in self._vocabulary else "w=?"]
        if is_ordinary and shape != "mark":
            sense, entry = _sense(lowered), lexicon().get(lowered)
            marks += ["own"] * (sense in self._senses) + ["listed"] * bool(
                entry or lowered in self._vocabulary
            )
            marks += [
                f"names={name}" for name, said in self.names.items() if sense in map(_sense, said.split())
            ]
        for name, value in setting.values.items():
            parts = words_of(value) if len(lowered) > 2 and word.shape != "quoted" else []
            marks += [f"like={name}"] * any(
                fuzz.ratio(lowered, part) >= _SLIP for part in parts if part not in _SMALL
            )
        return marks

    def _known(self, lowered: list[str], setting: Setting) -> list[list[str]]:
        """Marks the runs of words that are a choice, a value that was seen, or the value so far."""
        marks: list[list[str]] = [[] for _ in lowered]
        stems = [stem(word) for word in lowered]
        current = [(tuple(map(stem, words_of(value))), "current") for value in setting.values.values()]
        for at, first in enumerate(stems):
            for run, mark in (*self._seen.get(first, ()), *current):
                if run and tuple(stems[at : at + len(run)]) == run:
                    for row in marks[at : at + len(run)]:
                        row.append(mark)
        return marks

    @cached_property
    def _seen(self) -> dict[str, list[tuple[tuple[str, ...], str]]]:
        seen: dict[str, list[tuple[tuple[str, ...], str]]] = {}
        for name, param in self.params.items():
            texts = self._profile.values[name] if param.type in ("text", "choice") else []
            for text in texts:
                if run := tuple(map(stem, words_of(text))):
                    seen.setdefault(run[0], []).append((run, f"seen={name}"))
                    seen[run[0]] += [(run[:1], f"part={name}")] * (text in param.choices)
        return seen


def _is_a_word(match: re.Match[str], text: str) -> bool:
    """As in "the other one" and "Seven Seas"."""
    is_pronoun = match[0].casefold() == "one" and not re.fullmatch(
        r"(?:just |only |make it )?one\W*", text, re.I
    )
    in_a_name = match[0].istitle() and match[0].isalpha() and re.match(" [A-Z][a-z]", text[match.end() :])
    return is_pronoun or bool(in_a_name)


def kind_of(text: str) -> str:
    """An address, a code or a number is told from other text by its first word."""
    shape = shape_of((unquoted(text).split() or ["A"])[0])
    return shape if shape in ("email", "code", "digits") else "text"
