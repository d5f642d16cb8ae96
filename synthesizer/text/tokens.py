"""A request or an example, cut into words of known sense and stretches that may be values."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from .amounts import AMOUNT, HAN_AMOUNT, MONEY
from .days import DAY
from .lexicon import CJK, Entry, lexicon, stem
from .wording import BLANK, blank, quoted_spans

HOLE = "\ufffc"  # stands for a parameter in an example
Kind = Literal["quoted", "number", "date", "name", "plain", "word", "mark", "hole"]
_LETTER = rf"[^\W{CJK}]"
_PIECE = re.compile(
    rf"(?P<cjk>[{CJK}]+)|(?<=[\w\0{HOLE}])['’]s\b"
    rf"|(?P<word>@?{_LETTER}+(?:(?:[.@/+-]|['’](?!s\b)){_LETTER}+)*)|->|[^\s\0]"
)
_CONTRACTED = re.compile(r"(?:it|that|there|let|what)['’]s\b", re.I)
_KATAKANA = re.compile("[\u30a0-\u30ff]+")
_HIRAGANA = re.compile("[ぁ-ん]+")
_AFTER_A_VERB = re.compile(r"[了掉成为到至给\0]|一?下")
_TYPED: dict[Kind, re.Pattern[str]] = {"date": DAY, "number": AMOUNT}
_LONGEST_PHRASE, _LONGEST_CJK = 3, 12  # words, and characters


@dataclass(frozen=True)
class Token:
    """A `word` is in the lexicon. Any other is a `name` if it is written like one, or else `plain`."""

    start: int
    end: int
    text: str
    kind: Kind
    entry: Entry = field(default_factory=Entry)

    @property
    def sense(self) -> str | None:
        return stem(self.text) if self.kind in ("name", "plain") else self.entry.sense

    @property
    def senses(self) -> frozenset[str]:
        if self.kind == "number":
            return frozenset({"price"} if MONEY.search(self.text) else ())
        return frozenset({stem(self.text)}) if self.kind in ("name", "plain") else self.entry.senses

    @property
    def idle(self) -> bool:
        return self.entry.idle or self.kind == "mark"

    @property
    def is_action(self) -> bool:
        return self.entry.sense in lexicon().actions


def tokens(text: str, whole: Collection[str] = ()) -> list[Token]:
    """`whole` has Chinese and Japanese words to keep in one piece, since no space shows where they end."""
    found = [Token(*span, text[slice(*span)], "quoted") for span in quoted_spans(text)]
    for kind, pattern in _TYPED.items():
        rest = blank(text, [(token.start, token.end) for token in found])
        matches = (match for match in pattern.finditer(rest) if not _is_in_a_name(rest, match))
        found += [Token(*match.span(), match[0], kind) for match in matches]
    rest = blank(text, [(token.start, token.end) for token in found])
    position = 0
    while piece := _PIECE.search(rest, position):
        new = [_word(rest, piece)] if not piece["cjk"] else _mended([*_segment(piece, whole)], rest)
        found += new
        position = new[-1].end
    found.sort(key=lambda token: token.start)
    return [_before_a_number(*pair) for pair in pairwise(found)] + found[-1:]


def _before_a_number(token: Token, following: Token) -> Token:
    """In "ticket number 12", the second word says nothing."""
    is_idle = following.kind == "number" and token.text.casefold() in ("number", "id", "nr")
    return replace(token, kind="word", entry=Entry(idle=True)) if is_idle else token


def _is_in_a_name(text: str, match: re.Match[str]) -> bool:
    """As in "Seven Seas" and "Friday Night Special"."""
    return (
        match[0].istitle()
        and match[0].isalpha()
        and re.match(" [A-Z][a-z]", text[match.end() :][:3]) is not None
    )


def senses_in(text: str) -> set[str]:
    return {sense for token in tokens(text.lower()) for sense in token.senses}


def inner_tokens(text: str) -> list[Token]:
    """Of words from within a sentence, where a capital makes a name."""
    return tokens(f"it {text}")[1:]


def _word(text: str, piece: re.Match[str]) -> Token:
    start, word = piece.start(), piece[0]
    if word == HOLE:
        return Token(*piece.span(), word, "hole")
    opens = not text[max(0, start - 2) : start].strip(" .!?")
    if word == word.lower() or opens or re.fullmatch("I(?:['’].+)?", word):
        ends = [piece.end()]
        while len(ends) < _LONGEST_PHRASE and (
            more := re.match(r" [a-z]+\b(?![.@-]\w)", text[ends[-1] : ends[-1] + 20])
        ):
            ends.append(ends[-1] + more.end())
        if contracted := _CONTRACTED.match(text, start):
            ends = [contracted.end()]
        for end in reversed(ends):
            if entry := lexicon().get(text[start:end]):
                return Token(start, end, text[start:end], "word", entry)
    if not piece["word"]:
        return Token(*piece.span(), word, "mark" if word in ",.;!?()，。、；！？（）-–—" + BLANK else "plain")
    return Token(
        *piece.span(),
        word,
        "plain" if re.fullmatch(r"[^\W\d_]+(?:['’-]\w+)*", word) and word.islower() else "name",
    )


def _segment(match: re.Match[str], whole: Collection[str]) -> Iterator[Token]:
    """The longest known word wins. What lies between known words stays together."""
    run, offset = match[0], match.start()
    position = unknown_from = 0
    while position <= len(run):
        pieces = (run[position:end] for end in range(min(len(run), position + _LONGEST_CJK), position, -1))
        word = next((piece for piece in pieces if _stands_alone(run, position, piece, whole)), "")
        if word or position == len(run):
            if unknown_from < position:
                yield _unknown(run[unknown_from:position], offset + unknown_from)
            if word:
                token, entry = _unknown(word, offset + position), lexicon().exact.get(word)
                yield replace(token, kind="word", entry=entry) if entry else token
            unknown_from = position + len(word)
        position += len(word) or 1


def _mended(found: list[Token], text: str) -> list[Token]:
    """A word of one character is often part of a name: 调 of 空调, は of はさみ."""
    mended: list[Token] = []
    for token, following in zip(found, [*found[1:], None], strict=False):
        before = mended[-1] if mended else None
        if _is_part_of_a_name(before, token, following, text):
            token = Token(token.start, token.end, token.text, "plain")
        if before and before.kind == token.kind == "plain":
            token = replace(mended.pop(), end=token.end, text=before.text + token.text)
        mended.append(token)
    return mended


def _is_part_of_a_name(before: Token | None, token: Token, after: Token | None, text: str) -> bool:
    left, right = (side.text if side and side.kind == "plain" else "" for side in (before, after))
    if len(token.text) > 1 or token.kind != "word" or not (left or right):
        return False
    if _HIRAGANA.fullmatch(token.text):  # a particle neither comes first nor stands within a word
        return not token.start or bool(left and right and _HIRAGANA.fullmatch(left[-1] + right[0]))
    if not token.senses & {*lexicon().actions, "price"} or _AFTER_A_VERB.match(text, token.end):
        return False
    return bool(left) or bool(
        before and (before.entry.before == "object" or (len(before.text) > 1 and before.sense))
    )


def _stands_alone(run: str, position: int, piece: str, whole: Collection[str]) -> bool:
    """ロック is a word, but not within ブロック."""
    if piece not in whole and piece not in lexicon().exact:
        return False
    edges = (run[max(0, position - 1) : position + 1], run[position + len(piece) - 1 :][:2])
    return not any(len(edge) == 2 and _KATAKANA.fullmatch(edge) for edge in edges)


def _unknown(text: str, start: int) -> Token:
    kind = "number" if HAN_AMOUNT.fullmatch(text) else "name" if _KATAKANA.fullmatch(text) else "plain"
    return Token(start, start + len(text), text, kind)
