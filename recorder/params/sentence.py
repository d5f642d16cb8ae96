"""Finding demonstrated values in the teacher's sentence."""

import re
from dataclasses import dataclass
from functools import cached_property

from ...recipes.template import Hole, literal
from ...recipes.values import bare_amount, date_readings, fold, moment_readings, number_readings, time_reading

_QUOTED = re.compile(r'"([^"]+)"|“([^”]+)”|「((?:[^「」]|「[^「」]*」)+)」|(?<!\w)[\'‘]([^\'’]+)[\'’](?!\w)')
_NUMBERS = re.compile(r"(?<![\d.,])\d+(?:,\d+){2,}(?![\d,]|\.\d)")
_CALLED = re.compile(r"\b(?:the|an?) ([a-z]{3,}) (?:(?:called|named) )?[\"“'‘]?$", re.IGNORECASE)
_NUMBERED = re.compile(r"\b(?!for |from |with |and |until )([a-z]{3,}) #?$")
_ARTICLE = re.compile(r"\b(the|an?|new|der|die|das|den|eine?n?) $", re.IGNORECASE)
_NAMING = re.compile(r" (?:(?:called|named) )?[\"“„'‘]?")
_CODE = re.compile(r"[\w.-]*[\d@][\w@.-]*(?<![.-])", re.ASCII)
_NAME = re.compile(r"(?<=[^.!?:] )[A-ZÀ-Þ][a-zß-ÿ]+(?: [A-ZÀ-Þ][a-zß-ÿ]+)*")
_GERMAN = re.compile(
    r"\b(der|die|das|den|dem|des|eine?[nmr]?|mit|für|von|zu[mr]?|alle)\b"
)  # nouns have capitals
_SAME_SCRIPT = re.compile("[ァ-ヺー]{2}|[一-鿿]{2}")
_DAY = re.compile(r"\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}")
_MARKUP = re.compile(r"[\n\"`\[\]{}<>|=*]|(?<!\w)'|'(?!\w)|(?<=[^\W\d]):")
_FUNCTION_WORDS = (
    "a",
    "an",
    "the",
    "and",
    "or",
    "as",
    "at",
    "by",
    "for",
    "from",
    "in",
    "of",
    "on",
    "to",
    "with",
)
MAX_SEARCHED = 2000  # characters
_JOINING = r"[0-9A-Za-z_À-ɏͰ-ӿ]"  # Chinese and Japanese put no space round a word


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    text: str

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


def whole_token(text: str) -> re.Pattern[str]:
    """Matches the text, but not as part of a longer word, number, address or file name."""
    body = r"\s+".join(map(re.escape, text.split()))
    before = rf"(?<!{_JOINING})(?<!{_JOINING}[.@/-])" if re.match(_JOINING, text.strip()) else ""
    after = rf"(?!{_JOINING})(?![.@/-]{_JOINING})(?!,\d)" if re.match(_JOINING, text.strip()[-1:]) else ""
    return re.compile(before + body + after, re.IGNORECASE)


def unsigned(text: str) -> str:
    """Without the sign that an app writes before a record's number or a person's name."""
    return text.strip().lstrip("#@№ ")


def is_function_word(text: str) -> bool:
    return text in _FUNCTION_WORDS


def same_value(left: str, right: str) -> bool:
    """Equal as text, as a number (19.5 is 19.50), as a day, or as the digits under a mask."""
    if fold(left) == fold(right):
        return True
    padded = any(re.match(r"0\d", text) for text in (left, right))
    if not padded and number_readings(bare_amount(left)).keys() & number_readings(bare_amount(right)).keys():
        return True
    if date_readings(left).keys() & date_readings(right).keys():
        return True
    if moment_readings(left) & moment_readings(right):
        return True
    if ":" in left + right and time_reading(left) and time_reading(left) == time_reading(right):
        return True
    digits = [re.sub(r"[\s()+./-]", "", text) for text in (left, right)]
    return digits[0] == digits[1] and digits[0].isdigit() and len(digits[0]) >= 7


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def quoted(self) -> list[str]:
        return [next(filter(None, match.groups())) for match in _QUOTED.finditer(self.text)]

    @cached_property
    def likely_values(self) -> list[str]:
        """What is quoted, or written as a code or a name is."""
        names = [] if _GERMAN.search(self.text) else _NAME.findall(self.text)
        return [*self.quoted, *_CODE.findall(self.text), *names]

    def values_within(self, typed: str) -> list[str]:
        """Those of its own that a longer text holds, such as a time's day or a name among markup."""
        if self.find(typed) or len(typed) > MAX_SEARCHED:
            return []
        marked_off = [part.strip() for part in _MARKUP.split(typed) if len(part.strip()) > 1]
        return [
            *(day for day in _DAY.findall(typed) if self.find(day)),
            *(part for part in marked_off if self.spells(part) or (not part.isascii() and part in self.text)),
            *(
                value
                for value in self.likely_values
                if len(value) > 2 and Sentence(f" {typed}").spells(value)
            ),
        ]

    @cached_property
    def _spaced(self) -> str:
        """19,50 is one number, but 3,2,12 lists three."""
        return _NUMBERS.sub(
            lambda run: run[0] if number_readings(run[0]) else run[0].replace(",", ";"), self.text
        )

    def find(self, value: str) -> list[Span]:
        if not value.strip() or len(value) > 2 * len(self.text) + 20:
            return []
        spans = [Span(*match.span(), match[0]) for match in whole_token(value).finditer(self._spaced)]
        if spans or not re.search(r"\d", value):
            return spans
        alike = [span for span in self._numeric_spans if same_value(span.text, value)]
        return (
            [max((span for span in alike if span.start == alike[0].start), key=lambda span: span.end)]
            if alike
            else []
        )

    def spells(self, text: str) -> bool:
        """Whether it has the text with the same capitals, and not just as its first word has one."""
        spans = [span for span in self.find(text) if span.text == text and not self._is_inside_word(span)]
        return any(span.start > 0 or text.upper() == text.lower() for span in spans)

    def is_verb(self, word: str) -> bool:
        """Whether it only opens the sentence, as in "Reply to ticket 11"."""
        is_first = bool(re.match(rf"{re.escape(word)} [a-zß-ÿ]", self.text))
        return is_first and word.isalpha() and len(self.find(word)) == 1

    def _is_inside_word(self, span: Span) -> bool:
        """A Japanese word ends where the script changes."""
        edges = [self.text[max(0, at - 1) : at + 1] for at in (span.start, span.end)]
        return bool(re.search("[ぁ-ん]", self.text)) and any(map(_SAME_SCRIPT.fullmatch, edges))

    @cached_property
    def _numeric_spans(self) -> list[Span]:
        """Runs of up to six words that could be a number, a date or a phone number."""
        words = list(re.finditer(r"[^\s\"“”'$€£¥]*[^\s\"“”'.,;:!?$€£¥%]", self.text))
        runs = [(first.start(), last.end()) for at, first in enumerate(words) for last in words[at : at + 6]]
        return [
            Span(start, end, self.text[start:end])
            for start, end in runs
            if re.search(r"\d", self.text[start:end])
        ]

    def noun_before(self, span: Span) -> str:
        """What it calls a value: "page" in "Delete the page Parking"."""
        before = self.text[: span.start]
        called = _CALLED.search(before) or (span.text.isdecimal() and _NUMBERED.search(before))
        return called[1].lower() if called else ""

    def is_noun_of(self, span: Span, starts: list[int], *, is_label: bool) -> bool:
        """Whether a value begins right after it, at one of those places, or it is "the email of" one.

        Unless it is a label on the page, it must be written as only a common noun is.
        """
        before, is_lower = self.text[: span.start], span.text.islower()
        is_property = (
            is_label and is_lower and before.endswith("the ") and self.text.startswith(" of ", span.end)
        )
        signs = (is_lower, _ARTICLE.search(before) is not None)
        names = any(start > span.end and _NAMING.fullmatch(self.text[span.end : start]) for start in starts)
        is_words = span.text.replace(" ", "").isalpha() if is_lower else span.text.isalpha()
        return is_words and (is_property or (names and (any(signs) if is_label else all(signs))))

    def as_example(self, holes: dict[Span, Hole]) -> str:
        example, position = "", 0
        for span in sorted(holes, key=lambda span: span.start):
            example += literal(self.text[position : span.start]) + str(holes[span])
            position = span.end
        return example + literal(self.text[position:])
