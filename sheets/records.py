"""A file's rows as JSON, where no parameters say what the columns hold."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from ..recipes.errors import InputError
from ..recipes.params import Param
from ..recipes.values import to_json
from .cells import cell_reader
from .grid import Cell, Code, Line, is_blank
from .reading import TOTAL_LEFT_OUT, is_total, read_rows
from .spellings import number_reader
from .text_files import JSON_SUFFIXES

# Digits that name something: a postcode, a telephone number, a long account number, the part 12E3.
_CODE = re.compile(r"^\s*(0\d|\+)|\d{16}|^\d+[eE]\d+$")


def read_records(path: Path) -> tuple[list[dict[str, Any]], list[str]]:
    """The rows, and notes on what was left out. A column that holds only numbers gives numbers.

    Raises InputError.
    """
    sheet = read_rows(path)
    rows, notes = sheet.rows, []
    if path.suffix.lower() in JSON_SUFFIXES:
        return [{name: _plain(cell) for name, cell in row.cells.items()} for row in rows], notes
    numeric = {name for name in sheet.columns if _holds_numbers([row.cells[name] for row in rows])}
    lines = [Line(row.number, list(row.cells.values())) for row in rows]
    if is_total(lines, [index for index, name in enumerate(sheet.columns) if name in numeric]):
        notes.append(TOTAL_LEFT_OUT.format(rows.pop().number))
    records: list[dict[str, Any]] = [{} for _ in rows]
    for name in sheet.columns:
        param = Param(type="number" if name in numeric else "text")
        cells = [row.cells[name] for row in rows]
        read = cell_reader(param, cells, "." if sheet.delimiter == "," else None, path.parent)
        for row, cell, record in zip(rows, cells, records, strict=True):
            try:
                if is_blank(cell):
                    record[name] = None if name in numeric else ""
                else:
                    value = cell if isinstance(cell, bool) else read(cell)
                    record[name] = None if value is None else to_json(value)
            except ValueError as error:
                raise InputError(f"{path.name}, row {row.number}, {name}: {error}.") from None
    return records, notes


def _holds_numbers(cells: Sequence[Cell]) -> bool:
    filled = [cell for cell in cells if not is_blank(cell)]
    read = number_reader(["0.5"], None)  # either decimal mark will do to tell a number from text
    try:
        return bool(filled) and all(
            isinstance(cell, Decimal)
            or (
                isinstance(cell, str)
                and not isinstance(cell, Code)
                and not _CODE.search(cell)
                and read(cell.strip()) is not None
            )
            for cell in filled
        )
    except ValueError:
        return False


def _plain(cell: Cell) -> Any:
    if isinstance(cell, dict):
        return {name: _plain(value) for name, value in cell.items()}
    if isinstance(cell, list):
        return [*map(_plain, cell)]
    return to_json(cell) if isinstance(cell, Decimal | date) else cell
