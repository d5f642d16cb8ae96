"""What a model was shown, and so may state. A number or an address that stands nowhere was made up."""

import calendar
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from ...models.quoting import clip
from ...models.tools.loop import Rejected
from ...recipes.values import fold, numbers_by_mark
from ..own_words import words_in

LONGEST_NAME = 6  # words; up to this, a text counts as copied if each of its words is
_SPELLED_OUT = 20_000  # characters of one source in which number words are looked for
_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt")  # whose number words can be read
_NUMBER = re.compile(
    r"(?P<digits>\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*)"
    r" ?(?P<unit>%|(?:percent|per cent|k|thousand|million|billion)\b)?"
)
_AFTERNOON = re.compile(r"\b(\d{1,2})(?:[:.]\d\d)? ?p\.?m\b")
_SCALES = {"k": 10**3, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_IN_TIMES = ("t", "z")  # the letters of ISO 8601
_PERCENT = ("%", "percent", "per cent")
_ADDRESS = re.compile(r"https?://[^\s'\"<>`]*[^\s'\"<>`.,;:!?)/]|[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_LIST_MARK = re.compile(r"^ *\d{1,2}[.)] (?=.*\n *\d{1,2}[.)] )|(?<=\n) *\d{1,2}[.)] ", re.M | re.S)
_MONTHS = {
    name.lower(): n for names in (calendar.month_name, calendar.month_abbr) for n, name in enumerate(names)
}
_NAMED = _MONTHS | {"dozen": 12, "double": 2, "twice": 2, "half": 2, "halve": 2, "triple": 3}
# Halves, decimal places, percentages and units of time: a formula needs no source for these.
_IN_FORMULAS = set(map(Decimal, (0, "0.5", 1, 2, 3, 4, 7, 10, 12, 24, 60, 100, 365, 1000)))


class Grounds:
    def __init__(self) -> None:
        self._numbers: set[Decimal] = set()
        self._results: set[Decimal] = set()  # of sums, which may be rounded
        self._addresses: set[str] = set()
        self._words: set[str] = set()
        self._passages: list[str] = []

    def note(self, value: Any) -> None:
        """Any JSON that the model is shown and did not write itself."""
        self._numbers.update(map(Decimal, _lengths(value)))
        text = "\n".join(map(fold, _texts(value)))
        words = words_in(text)
        self._passages.append(f" {' '.join(words)} ")
        self._words.update(words)
        self._addresses.update(_ADDRESS.findall(text))
        self._numbers.update(Decimal(_NAMED[word]) for word in _NAMED.keys() & set(words))
        self._numbers.update(Decimal(hour) + 12 for hour in _AFTERNOON.findall(text))
        variants = {text, *(_in_digits(text[:_SPELLED_OUT], language, 0) for language in _LANGUAGES)}
        for digits, unit in {found for variant in variants for found in _NUMBER.findall(variant)}:
            self._note_number(digits, unit)

    def note_result(self, number: Decimal) -> None:
        self._numbers.add(abs(number))
        self._results.add(abs(number))

    def require(self, value: Any, advice: str, addresses: bool = True) -> None:
        """Raises Rejected for the numbers and addresses in the JSON that have no grounds."""
        if lacking := [
            *dict.fromkeys(one for text in _texts(value) for one in self._lacking(text, addresses))
        ]:
            listed = clip(", ".join(lacking), 200)
            raise Rejected(
                f"{listed} {'are' if lacking[1:] else 'is'} in neither the task nor a result. {advice}"
            )

    def require_operands(self, operands: list[Decimal]) -> None:
        """Raises Rejected. A sum of made-up numbers, or of constants alone, would be grounds for anything."""
        lacking = [one for one in operands if one not in self._numbers and not self._is_derived(one)]
        made_up = [one for one in lacking if one not in _IN_FORMULAS]
        if made_up or (lacking and len(lacking) == len(operands)):
            raise Rejected(
                f"{(made_up or lacking)[0]} is in neither the task nor a result. Use only given numbers."
            )

    def own_words(self, value: Any) -> list[str]:
        """The texts in the JSON that the model wrote, and did not copy."""
        return [text for text in _texts(value, keys=False) if not self._is_copied(words_in(text))]

    def _note_number(self, digits: str, unit: str) -> None:
        whole = _readings(digits)
        parts = re.split(r"[ ,'’]" if whole else r"\D", digits)  # as in a list, or a date
        self._numbers.update(whole, *map(_readings, parts))
        self._numbers.update(one * _SCALES[unit] for one in whole if unit in _SCALES)
        self._numbers.update(one / 100 for one in whole if unit in _PERCENT)

    def _lacking(self, text: str, addresses: bool) -> Iterator[str]:
        text = "\n".join(map(fold, _LIST_MARK.sub("", text).splitlines()))
        if addresses:
            yield from (one for one in _ADDRESS.findall(text) if one not in self._addresses)
        # "One" and "two" are often no figures, but "two percent" is.
        text = _ADDRESS.sub(" ", text)
        text = re.sub(r"\b(one|two)(?= per ?cent)", lambda word: str(1 + (word[0] == "two")), text)
        for found in _NUMBER.finditer(_in_digits(text, "en", 3)):
            digits, unit = found["digits"], found["unit"] or ""
            readings = _readings(digits, strictly=True)
            parts = re.split(r"[ '’]" if readings else r"\D", digits)
            if not self._has(readings, unit) and not (
                parts[1:] and all(self._has(_readings(one), unit) for one in parts)
            ):
                yield found[0].strip()

    def _has(self, readings: set[Decimal], unit: str) -> bool:
        for number in readings:
            if unit in _SCALES:
                is_known = _rounds_to(number, (one / _SCALES[unit] for one in self._numbers))
            elif unit in _PERCENT:
                shares = (one * 100 for one in self._results)
                is_known = not self._numbers.isdisjoint((number, number / 100)) or _rounds_to(number, shares)
            else:
                is_known = number in (0, 1)
            if is_known or (
                unit not in _SCALES and (number in self._numbers or _rounds_to(number, self._results))
            ):
                return True
        return False

    def _is_derived(self, operand: Decimal) -> bool:
        """A rounded result, or the factor for a given percentage, as 1.19 is for 19%."""
        return abs(operand - 1) * 100 in self._numbers - {0, 100} or _rounds_to(operand, self._results)

    def _is_copied(self, words: list[str]) -> bool:
        if len(words) <= LONGEST_NAME:  # its numbers are checked apart, and it may be in the singular
            rest = (word for word in words if not word.isdecimal() and word not in _IN_TIMES)
            return all(not self._words.isdisjoint((word, f"{word}s", f"{word}es")) for word in rest)
        return any(f" {' '.join(words)} " in passage for passage in self._passages)


def _texts(value: Any, keys: bool = True) -> Iterator[str]:
    """With `keys`, also the keys and the numbers."""
    if isinstance(value, dict):
        value = [*(value if keys else ()), *value.values()]
    if isinstance(value, list):
        for item in value:
            yield from _texts(item, keys)
    elif isinstance(value, str):
        yield value
    elif keys and isinstance(value, int | float) and not isinstance(value, bool):
        yield f"{Decimal(str(value)):f}"


def _lengths(value: Any) -> Iterator[int]:
    """How many rows a list has is a fact too."""
    if isinstance(value, list):
        yield len(value)
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _lengths(item)


def _readings(digits: str, strictly: bool = False) -> set[Decimal]:
    """1.234 in a source may be German. From a model, it is taken as it stands."""
    by_mark = numbers_by_mark(digits.replace("’", "'"))
    if strictly and "." in by_mark:
        return {by_mark["."][0]}
    return {number for number, _ in by_mark.values()}


def _rounds_to(number: Decimal, exact: Iterable[Decimal]) -> bool:
    margin = Decimal(10) ** int(number.as_tuple().exponent) / 2
    return any(abs(one - number) <= margin for one in exact)


def _in_digits(text: str, language: str, threshold: int) -> str:
    from text_to_num import alpha2digit

    return alpha2digit(text.encode(errors="replace").decode(), language, threshold)
