"""What a workbook's sheet shows that its values do not say. Each format has a file that finds it out."""

from dataclasses import dataclass, field

from .grid import MAX_CELLS, Cell, Fault, Unreadable

NOT_CALCULATED = Fault("#NOT CALCULATED")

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
