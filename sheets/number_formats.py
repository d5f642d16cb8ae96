"""A workbook's numbers as their formats show them. IronCalc renders a format, and no digit is ever lost."""

import operator
import re
from decimal import Decimal
from functools import lru_cache

import ironcalc

from ..recipes.values import numbers_by_mark
from .grid import DIGITS_KEPT, Amount, Cell, Code
from .looks import Display

_DIGITS_SHOWN = 10  # by Excel, in a cell with no format
_NOISE_AFTER = 4  # zeros or nines in a row

_LITERAL = r'"[^"]*"|[\\_*].|\[[^\]]*\]'
_SECTION = re.compile(rf"((?:{_LITERAL}|[^;])*);")
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d+(?:\.\d+)?)\]")
_LOCALE = re.compile(r"\[\$-[^\]]*\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_AROUND_DIGITS = re.compile(r"(\D*)(\d(?:.*\d)?)\D*")


def stored_number(stored: float) -> Decimal | str:
    """Past the digits kept it is text such as 1.23E+15, which is refused as a number that lost digits."""
    short = f"{stored:.{DIGITS_KEPT}G}"
    return short if "E+" in short else _without_noise(Decimal(short))


def _without_noise(number: Decimal) -> Decimal:
    """Binary arithmetic leaves 0.0599999999999454 for 0.06, which is what Excel shows."""
    if not number.is_finite() or len(number.as_tuple().digits) < DIGITS_KEPT - 1:
        return number
    shown = round(number, max(_DIGITS_SHOWN - 1 - max(number.adjusted(), 0), 2)).normalize()
    is_noise = shown and abs(number - shown) < Decimal(10) ** -(_decimals(shown) + _NOISE_AFTER)
    return Decimal(f"{shown:f}") if is_noise else number


class Renderer:
    """A scratch cell, which is given each number and its format."""

    def __init__(self) -> None:
        self._book = ironcalc.create("scratch", "en", "UTC")
        self._style = self._book.get_cell_style(0, 1, 1)

    def display(self, number: Decimal, code: str) -> Display:
        section, has_sign = _section_for(number, code)
        section = re.sub(_LITERAL, lambda found: "" if found[0][0] == "*" else found[0], section)  # a filler
        section = re.sub("(?i)general", f"{0:.{_decimals(number)}f}", section)
        self._book.update_cell_with_number(0, 1, 1, float(abs(number) if has_sign else number))
        self._style["num_fmt"] = section
        self._book.set_cell_style(0, 1, 1, self._style)
        text = self._book.get_formatted_cell_value(0, 1, 1) if section else ""
        return Display("" if text == "#VALUE!" else text, "%" in re.sub(_LITERAL, "", section))


def _section_for(number: Decimal, code: str) -> tuple[str, bool]:
    """The part of the format that applies, and whether it writes the minus in its own way.

    IronCalc would take the first part for every positive number, whatever its condition.
    """
    sections = _sections(code)
    if any(map(_CONDITION.search, sections)):
        for section in sections:
            condition = _CONDITION.search(section)
            if not condition or _COMPARISONS[condition[1]](number, Decimal(condition[2])):
                return _CONDITION.sub("", section), False
        return "", False
    if number < 0 and len(sections) > 1:
        return sections[1], True
    return sections[2 if number == 0 and len(sections) > 2 else 0], False


@lru_cache(maxsize=256)
def _sections(code: str) -> list[str]:
    sections = _SECTION.findall(f"{_LOCALE.sub('', code)};")[:3]
    return [section for section in sections if "@" not in re.sub(_LITERAL, "", section)] or [""]


def as_shown(number: Decimal, display: Display) -> Cell:
    """The bare number where the display rounds it, has an exponent or drops the sign."""
    if display.is_percent:
        return f"{(number * 100).normalize():f}%"
    text = " ".join(display.text.split())
    parts = _AROUND_DIGITS.fullmatch(text)
    if not parts:  # a word such as Yes, or the dash that accountants write for zero
        return Amount(number, text) if re.search(r"[^\W\d]", text) and number else number
    before, digits = parts.groups()
    if re.search(r"\dE[-+]\d", digits) or (number < 0 and not re.search(r"^\D*[-−(]|-$", text)):
        return number
    for point, (value, _) in numbers_by_mark(digits).items():
        is_code = re.match(r"0\d", digits) or (digits.isdecimal() and re.search(r"[^\W\d]", before))
        if value == abs(number) and not is_code:
            is_plain = text.removeprefix("-") == digits and not re.search(rf"[^\d{point}]", digits)
            padded = value.copy_sign(number)
            return padded if is_plain else Amount(number, text)
    is_whole = number >= 0 and not _decimals(number)
    return Code(text, number) if is_whole and f"{number:.0f}" in re.sub(r"\D", "", digits) else number


def _decimals(number: Decimal) -> int:
    return len(f"{number.normalize():f}".partition(".")[2])
