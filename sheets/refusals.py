"""The refusals of a file that a person can get past without changing it."""

from dataclasses import dataclass

from ..recipes.errors import InputError
from .grid import Cell

PROBLEMS_SHOWN = 50


@dataclass(frozen=True)
class BadRow:
    number: int
    cells: dict[str, Cell]
    problems: dict[str, str]  # by column; under "" what is wrong with the row as a whole

    @property
    def lines(self) -> list[str]:
        return [
            f"row {self.number}{f', {column}' if column else ''}: {_clipped(cause)}"
            for column, cause in self.problems.items()
        ]


class NotUnicode(InputError):
    """`sample` is the first line that shows it."""

    def __init__(self, message: str, sample: bytes) -> None:
        super().__init__(message)
        self.sample = sample


class UnmatchedColumns(InputError):
    def __init__(self, message: str, columns: list[str], likely: dict[str, str]) -> None:
        super().__init__(message)
        self.columns, self.likely = columns, likely


class BadRows(InputError):
    def __init__(self, file: str, rows: list[BadRow], good: int) -> None:
        lines = [line for row in rows for line in row.lines]
        count = "1 problem" if len(lines) == 1 else f"{len(lines):,} problems"
        more = [f"and {len(lines) - PROBLEMS_SHOWN:,} more"] * (len(lines) > PROBLEMS_SHOWN)
        way_on = "\nTo run the other rows now, add --skip-bad-rows." * bool(good)
        super().__init__(
            "\n  ".join([f"{file} has {count}, so nothing ran:", *lines[:PROBLEMS_SHOWN], *more]) + way_on
        )
        self.rows, self.good = rows, good


def _clipped(cause: str) -> str:
    cause = cause.replace("\n", " ")
    return cause if len(cause) < 300 else f"{cause[:100]}…{cause[-150:]}"
