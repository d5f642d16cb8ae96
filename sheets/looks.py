"""What a workbook's sheet shows that its values do not say. Each format has a file that finds it out."""

from dataclasses import dataclass, field
from typing import IO

from .grid import HEADER_WITHIN, MAX_CELLS, MAX_ROWS, Cell, Fault, Unreadable

NOT_CALCULATED = Fault("#NOT CALCULATED")
HAS_PASSWORD = "it has a password; save a copy without one"
NO_WORKBOOK = "it is not a workbook that can be read"

Place = tuple[int, int]  # row and column, from 0


@dataclass(frozen=True, slots=True)
class Display:
    text: str
    is_percent: bool = False  # the number is a hundredth of what is shown


@dataclass
class Looks:
    numbers: dict[Place, str | Display] = field(default_factory=dict)  # a format's code, or what it gave
    cells: dict[Place, Cell] = field(default_factory=dict)  # in place of the stored value, such as an error
    hidden_rows: set[int] = field(default_factory=set)  # from 1
    merged_down: dict[Place, int] = field(default_factory=dict)  # the last row of a merged cell


def check_span(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise Unreadable(f"by row {rows} it spans more than the limit of {MAX_CELLS:,} cells")


def check_rows(part: IO[bytes], row_end: bytes, value_ends: tuple[bytes, ...], what: str) -> None:
    """Counts the rows that hold a value in a sheet's XML, a hundred times sooner than it could be parsed."""
    count, rest = 0, b""
    while piece := part.read(2**20):
        *rows, rest = (rest[-(2**16) :] + piece).split(row_end)
        count += sum(any(end in row for end in value_ends) for row in rows)
        if count > MAX_ROWS + HEADER_WITHIN:
            raise Unreadable(f"{what} has more than the limit of {MAX_ROWS:,} rows; split it")
