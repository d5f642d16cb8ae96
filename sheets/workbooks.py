"""Reading xlsx, xls and ods, each cell as the person sees it."""

import io
import zlib
from datetime import datetime, time, timedelta
from decimal import Decimal
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from .grid import MAX_MEGABYTES, Cell, Grid, Line, Unreadable, is_blank
from .long_texts import joined
from .looks import HAS_PASSWORD, NO_WORKBOOK, Looks
from .number_formats import Renderer, as_shown, stored_number
from .ods_formats import ods_looks
from .xls_formats import xls_looks
from .xlsx_formats import xlsx_looks

_UNPACKED_MEGABYTES = 10 * MAX_MEGABYTES


def workbook_grids(data: bytes) -> list[Grid]:
    """One for each sheet that can be seen."""
    looks = _zipped_looks(data) if data.startswith(b"PK") else xls_looks(data)
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            names = [one.name for one in book.sheets_metadata if one.visible == SheetVisibleEnum.Visible]
            return [_grid(book.get_sheet_by_name(name), looks.get(name, Looks())) for name in names]
    except PasswordError:
        raise Unreadable(HAS_PASSWORD) from None
    except CalamineError as error:
        raise Unreadable(f"{NO_WORKBOOK} ({error})") from None


def _zipped_looks(data: bytes) -> dict[str, Looks]:
    """By sheet. It also refuses what would not fit in memory."""
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > _UNPACKED_MEGABYTES * 2**20:
                raise Unreadable(f"unpacked, it is larger than the limit of {_UNPACKED_MEGABYTES} MB")
            parts = archive.namelist()
            if "xl/workbook.xml" in parts:
                return xlsx_looks(archive)
            if "META-INF/manifest.xml" in parts and b"encryption-data" in archive.read(
                "META-INF/manifest.xml"
            ):
                raise Unreadable(HAS_PASSWORD)
            if "content.xml" in parts:
                return ods_looks(archive)
            raise Unreadable(f"{NO_WORKBOOK}; save it as xlsx")
    except (BadZipFile, zlib.error, KeyError, ValueError, ParseError) as error:
        raise Unreadable(f"{NO_WORKBOOK} ({error})") from None


def _grid(sheet: CalamineSheet, looks: Looks) -> Grid:
    rows: list[list[Cell]] = [list(map(_plain, row)) for row in sheet.to_python(skip_empty_area=False)]
    renderer = Renderer()
    for (row, column), form in looks.numbers.items():
        if row < len(rows) and column < len(rows[row]) and isinstance(number := rows[row][column], Decimal):
            rows[row][column] = as_shown(
                number, renderer.display(number, form) if isinstance(form, str) else form
            )
    for (row, column), cell in looks.cells.items():
        rows += [[] for _ in range(row + 1 - len(rows))]
        rows[row] += [""] * (column + 1 - len(rows[row]))
        rows[row][column] = _plain(cell)
    merged = {first: last[0] for first, last in sheet.merged_cell_ranges or ()} | looks.merged_down
    for (top, column), bottom in merged.items():
        for cells in rows[top + 1 : bottom + 1]:
            if column < min(len(cells), len(rows[top])) and not all(map(is_blank, cells)):
                cells[column] = rows[top][column]
    lines = [
        Line(number, cells) for number, cells in enumerate(joined(rows), 1) if not all(map(is_blank, cells))
    ]
    return Grid(lambda: iter(lines), sheet=sheet.name, hidden_rows=frozenset(looks.hidden_rows))


def _plain(cell: object) -> Cell:
    match cell:
        case bool():
            return cell
        case int() | float():
            return stored_number(cell)
        case datetime():
            return cell.date() if cell.time() == time() else f"{cell.date()} {_plain(cell.time())}"
        case time():
            return cell.isoformat("seconds" if cell.second else "minutes")
        case timedelta():
            minutes, seconds = divmod(round(cell.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
        case _:
            return cell
