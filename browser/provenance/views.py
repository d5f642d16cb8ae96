"""A page as its lines of text, and what is new in one against another."""

from collections import Counter
from collections.abc import Sequence

from ...recipes.values import fold
from .spelling import digest

BUTTON = "▢"  # begins the line that holds a button's name
MAX_MARK = 60  # characters

View = Sequence[str]  # a row of a table is one line, with tabs between its cells


def cells_of(view: View) -> list[str]:
    return [text for line in view for cell in line.split("\t") if (text := fold(cell))]


def row_of(view: View, record: str | None) -> View:
    """The record's own line, if the page has a table with one."""
    rows = [line for line in view if "\t" in line and record and fold(record) in cells_of([line])]
    return rows if len(rows) == 1 and len(cells_of(rows)) > 1 else []


def new_cells(before: View, after: View, record: str | None = None) -> list[str]:
    """Those that stand more often than before: in the record's row, if both have it."""
    rows = row_of(before, record), row_of(after, record)
    old, new = rows if all(rows) else (before, after)
    return list(Counter(cells_of(new)) - Counter(cells_of(old)))


def unmarked_rows(view: View, records: Sequence[str], marks: Sequence[str]) -> list[str]:
    """Those of the records that have a row without these marks."""
    rows = {record: row_of(view, record) for record in records}
    return [record for record, row in rows.items() if row and not set(marks) <= set(marks_of(cells_of(row)))]


def button_mark(name: str) -> str:
    return digest(fold(BUTTON + name))


def marks_of(cells: Sequence[str]) -> list[str]:
    """Numbers and times differ from run to run, so texts with digits mark nothing."""
    return [digest(text) for text in cells if len(text) < MAX_MARK and not any(map(str.isdigit, text))]
