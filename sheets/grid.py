"""A file's cells before they mean anything, and the limits on their number."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

MAX_ROWS = 100_000
MAX_CELLS = 10_000_000
MAX_MEGABYTES = 50
HEADER_WITHIN = 50  # rows from the top, not counting empty ones
DIGITS_KEPT = 15  # of a number, by every spreadsheet program

Cell = object  # text, a Decimal, a date, a bool or JSON's own types; None where JSON has no such key


class Amount(Decimal):
    """A workbook's number that is shown with more than its digits, as in $1,234.50 or 5 kg."""

    shown: str

    def __new__(cls, number: Decimal, shown: str) -> Self:
        amount = super().__new__(cls, number)
        amount.shown = shown
        return amount


class Code(str):
    """A workbook's number that is shown as a name for something, as in 02134 or (212) 555-1234."""

    number: Decimal

    def __new__(cls, shown: str, number: Decimal) -> Self:
        code = super().__new__(cls, shown)
        code.number = number
        return code


class Fault(str):
    """What a workbook shows in a cell that has no value, in whatever language."""


class Unreadable(Exception):
    """What is wrong with the file, to follow its name."""


@dataclass(frozen=True, slots=True)
class Line:
    number: int  # as a spreadsheet numbers its rows
    cells: Sequence[Cell]


@dataclass(frozen=True)
class Grid:
    """One way to read a file: a sheet of a workbook, or text split at one delimiter."""

    lines: Callable[[], Iterator[Line]]  # without the empty ones
    delimiter: str = ""
    sheet: str = ""
    hidden_rows: frozenset[int] = frozenset()
    starts_with_header: bool = False


def is_blank(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def column_letters(index: int) -> str:
    rest, letter = divmod(index, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + letter)
