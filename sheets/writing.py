"""Writing tables, each file whole or not at all. No text becomes a formula."""

import csv
import io
import json
import re
import uuid
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from ..recipes.errors import InputError
from ..recipes.values import show, to_json
from ..store.files import write_atomic
from .escaping import escaped
from .grid import DIGITS_KEPT
from .long_texts import spread

Table = Sequence[Mapping[str, object]]

SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl")
_MOST_XLSX_ROWS = 1_048_575


def check_writable(path: Path) -> None:
    """Raises InputError, so that no work is done for a file that cannot be written."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path.name} cannot be written: its name must end in {', '.join(SUFFIXES)}.")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file.")
    try:
        folder = next(folder for folder in path.absolute().parents if folder.exists())
        # Not tempfile, which on Windows tries name after name in a folder that refuses it (cpython#66305).
        (probe := folder / f".{uuid.uuid4().hex}.partial").touch(exist_ok=False)
        probe.unlink()
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def is_table(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(row, dict) for row in value)


def write_table(
    path: str | Path,
    rows: Table,
    columns: Sequence[str] = (),
    *,
    delimiter: str = ",",
    more_sheets: Mapping[str, Table] | None = None,
) -> None:
    """In the format that the name says. `columns` come first, and head a table without rows."""
    path = Path(path)
    check_writable(path)
    match path.suffix.lower():
        case ".xlsx":
            data = _xlsx(
                [("Sheet1", rows, columns), *((*sheet, ()) for sheet in (more_sheets or {}).items())]
            )
        case ".json":
            data = _encoded(_json(list(rows), indent=2) + "\n")
        case ".jsonl":
            data = _encoded("".join(_json(row) + "\n" for row in rows))
        case suffix:
            data = _delimited(rows, columns, "\t" if suffix == ".tsv" else delimiter)
    write_atomic(path, data)


def write_outputs(path: Path, outputs: Mapping[str, Any], headers: Mapping[str, Sequence[str]]) -> list[Path]:
    """A run's first table with its single values on every row. Gives the files written.

    Further tables are further sheets of a workbook, or else files beside `path`. `headers` are the
    columns of tables by name, for those that may have no rows.
    """
    if path.suffix.lower() == ".json":
        write_atomic(path, _encoded(_json(outputs, indent=2) + "\n"))
        return [path]
    tables = {
        name: value if is_table(value) else [{name: item} for item in value]
        for name, value in outputs.items()
        if isinstance(value, list)
    }
    first_name = next(iter(tables), "")
    first = tables.pop(first_name, [])
    taken = _columns(first, headers.get(first_name, ()))
    single = {
        f"{name} (value)" if name in taken else name: value
        for name, value in outputs.items()
        if not isinstance(value, list)
    }
    rows = [{**row, **single} for row in first] or [single] * bool(single)
    write_table(path, rows, taken, more_sheets=tables)
    beside = (
        {}
        if path.suffix.lower() == ".xlsx"
        else {path.with_stem(f"{path.stem}.{name}"): name for name in tables}
    )
    for other, name in beside.items():
        write_table(other, tables[name], headers.get(name, ()))
    return [path, *beside]


def _cell_text(value: object) -> str:
    if isinstance(value, str | Decimal | date | bool):
        return show(value)
    return "" if value is None else _json(value)


def _columns(rows: Table, first: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*first, *(name for row in rows for name in row)]))


def _cells(rows: Table, first: Sequence[str]) -> Iterator[Sequence[object]]:
    if columns := _columns(rows, first):
        yield columns
        for row in rows:
            yield [row.get(name) for name in columns]


def _json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent, default=to_json)


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")  # pages can hold half a surrogate pair


def _delimited(rows: Table, columns: Sequence[str], delimiter: str) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(map(_defused, cells) for cells in _cells(rows, columns))
    text = buffer.getvalue()
    # Excel needs the mark to read anything but ASCII; scripts are happier without it.
    return _encoded(text if text.isascii() else f"\ufeff{text}")


def _defused(value: object) -> str:
    return escaped(value) if isinstance(value, str) else _cell_text(value)


def _xlsx(sheets: Sequence[tuple[str, Table, Sequence[str]]]) -> bytes:
    from xlsxwriter import Workbook

    buffer = io.BytesIO()
    with Workbook(buffer, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        bold, titles = book.add_format({"bold": True}), set[str]()
        for name, rows, columns in sheets:
            if len(rows) > _MOST_XLSX_ROWS:
                raise InputError(f"A workbook holds {_MOST_XLSX_ROWS:,} rows to a sheet; write CSV or JSON.")
            title = re.sub(r"\W", " ", name)[:27]
            title += f"-{len(titles)}" if title.lower() in titles else ""
            titles.add(title.lower())
            sheet = book.add_worksheet(title)
            sheet.set_row(0, None, bold)
            sheet.freeze_panes(1, 0)
            table = spread([[*map(_storable, cells)] for cells in _cells(rows, columns)])
            for row, cells in enumerate(table):
                for column, value in enumerate(cells):
                    if _write_cell(sheet, row, column, value):
                        raise InputError(
                            f"Column {column + 1:,} does not fit in a workbook; write CSV or JSON."
                        )
            sheet.autofit(500)
    return buffer.getvalue()


def _storable(value: object) -> object:
    """The value, if a workbook holds it exactly, and else its text."""
    if isinstance(value, bool | float) and abs(value) < 10**DIGITS_KEPT:
        return value
    if isinstance(value, int | Decimal) and abs(value) < 10**DIGITS_KEPT:
        is_exact = len(Decimal(value).normalize().as_tuple().digits) <= DIGITS_KEPT
        return value if is_exact else _cell_text(value)
    return value if isinstance(value, date) and value.year > 1900 else _encoded(_cell_text(value)).decode()


def _write_cell(sheet: Any, row: int, column: int, value: object) -> int:
    """Not 0 if XlsxWriter cut it or left it out."""
    if isinstance(value, bool):
        return sheet.write_boolean(row, column, value)
    if isinstance(value, int | float | Decimal):
        return sheet.write_number(row, column, value)
    if isinstance(value, date):
        return sheet.write_datetime(row, column, value)
    if not (text := str(value or "")):
        return 0
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for markup
        return sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    return sheet.write_string(row, column, text)
