"""From a file to rows of checked values."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import dropwhile, islice
from pathlib import Path

from ..recipes.errors import InputError
from ..recipes.params import Param
from ..recipes.values import Value
from .cells import cell_reader
from .columns import Header, Unmatched, column_names, find_header, key_of, match_columns
from .escaping import unescaped
from .grid import MAX_CELLS, MAX_MEGABYTES, MAX_ROWS, Cell, Grid, Line, Unreadable, is_blank
from .options import ReadOptions
from .refusals import BadRow, BadRows, NotUnicode, UnmatchedColumns
from .text_files import text_grids

TOTAL_LEFT_OUT = "Row {} adds up the others, and is left out."
_ROUNDING = Decimal("0.01")  # a total differs from the sum of its parts by less
_SAMPLE = 80  # bytes after the first that is not Unicode
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_TOTALS = {"total", "totals", "grandtotal", "sum", "summe", "gesamt", "totaal", "totale", "合计", "合計"}

Problem = tuple[int, str, str]  # the row, the column if it is one cell's, and the cause


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # as a spreadsheet numbers it
    cells: dict[str, Cell]  # by column, as the file has them
    values: dict[str, Value]  # by parameter


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]
    columns: list[str]
    matched: dict[str, str]  # the column of each parameter that has one
    delimiter: str
    notes: list[str]  # on what was left out
    bad_rows: list[BadRow]  # that were to be skipped


def read_rows(
    path: str | Path,
    params: Mapping[str, Param] | None = None,
    given: Collection[str] = (),
    options: ReadOptions | None = None,
) -> Sheet:
    """Raises one InputError that lists all that is wrong. Parameters in `given` take no column."""
    path, params, options = Path(path), params or {}, options or ReadOptions()
    try:
        header = find_header(
            _grids(path, options.encoding), [*params, *filter(None, options.columns.values())]
        )
        columns = _columns(path, header, params, given, options.columns)
        lines = _lines_below(header)
    except Unreadable as error:
        raise InputError(f"{path.name}: {error}.") from None
    if header.grid.delimiter:
        secret = {index for name, index in columns.items() if params[name].type == "secret"}
        lines = [_unescaped(line, secret) for line in lines]
    notes = []
    if is_total(lines, [index for name, index in columns.items() if params[name].type == "number"]):
        notes.append(TOTAL_LEFT_OUT.format(lines.pop().number))
    names = column_names(header.line.cells, max(map(_width, [header.line, *lines])))
    problems = _misshapen(header, lines, columns.values())
    unsound = {number for number, _, _ in problems}
    cells = {line.number: dict(zip(names, [*line.cells, *[""] * len(names)], strict=False)) for line in lines}
    for number, mended in options.cells.items():
        if number not in cells or not mended.keys() <= set(names):
            raise InputError(f"{path.name} has no row {number} with the column {', '.join(mended)}.")
        cells[number] |= mended
    rows = [Row(number, own, {}) for number, own in cells.items() if number not in unsound]
    matched = {name: names[index] for name, index in columns.items()}
    for name, column in matched.items():
        problems += _read_column(rows, column, name, params[name], header.grid, path.parent)
    bad: dict[int, BadRow] = {}
    for number, column, cause in sorted(problems, key=lambda problem: problem[0]):
        bad.setdefault(number, BadRow(number, cells[number], {})).problems[column] = cause
    good = [row for row in rows if row.number not in bad]
    if bad and not (good and options.skip_bad_rows):
        raise BadRows(path.name, [*bad.values()], len(good) * bool(params))
    return Sheet(good, names, matched, header.grid.delimiter, notes, [*bad.values()])


def _columns(
    path: Path, header: Header, params: Mapping[str, Param], given: Collection[str], told: Mapping[str, str]
) -> dict[str, int]:
    needs = {name: param.required and param.type != "secret" for name, param in params.items()}
    try:
        return match_columns(header.line.cells, needs, given, told)
    except Unmatched as error:
        names = column_names(header.line.cells, _width(header.line))
        likely = {name: names[index] for name, index in error.likely.items() if index < len(names)}
        way_on = "To use a column under another name, add --column PARAMETER=HEADING."
        raise UnmatchedColumns(f"{path.name}: {error}. {way_on}", names, likely) from None


def _grids(path: Path, encoding: str | None) -> list[Grid]:
    if not path.is_file():
        raise InputError(f"{path} is not a file." if path.exists() else f"There is no file {path}.")
    if path.stat().st_size > MAX_MEGABYTES * 2**20:
        raise Unreadable(f"it is larger than the limit of {MAX_MEGABYTES} MB; split it")
    try:
        data = path.read_bytes()
    except OSError as error:
        raise Unreadable(f"it cannot be read ({error.strerror})") from None
    if data.startswith(_WORKBOOK_STARTS):
        from .workbooks import workbook_grids

        return workbook_grids(data)
    try:
        return text_grids(data, path.suffix.lower(), encoding)
    except UnicodeDecodeError as error:
        line, start = data.count(b"\n", 0, error.start) + 1, data.rfind(b"\n", 0, error.start) + 1
        raise NotUnicode(
            f"{path.name}: line {line} is not {encoding or 'UTF-8'} text. "
            "If Excel saved it as plain CSV, add --encoding windows-1252, or that of your language. "
            'Or save the file as "CSV UTF-8" or as xlsx.',
            data[start:].partition(b"\n")[0][: error.start - start + _SAMPLE],
        ) from None


def _lines_below(header: Header) -> list[Line]:
    """Without repeats of the header, which joined files and printed pages have."""
    top, cells = header.line.number, _written(header.line)
    below = dropwhile(lambda line: line.number <= top, header.grid.lines())
    lines = list(islice((line for line in below if _written(line) != cells), MAX_ROWS + 1))
    if len(lines) > MAX_ROWS:
        raise Unreadable(f"it has more than the limit of {MAX_ROWS:,} rows; split it")
    if len(lines) * max(len(line.cells) for line in [header.line, *lines]) > MAX_CELLS:
        raise Unreadable(f"it has more than the limit of {MAX_CELLS:,} cells; split it")
    return lines


def _unescaped(line: Line, verbatim: Collection[int]) -> Line:
    cells = [cell if index in verbatim else unescaped(str(cell)) for index, cell in enumerate(line.cells)]
    return Line(line.number, cells)


def _written(line: Line) -> list[str]:
    return [str(cell).strip().lstrip("\ufeff") for cell in line.cells[: _width(line)]]


def _width(line: Line) -> int:
    width = len(line.cells)
    while width and is_blank(line.cells[width - 1]):
        width -= 1
    return width


def is_total(lines: Sequence[Line], number_columns: Sequence[int]) -> bool:
    """Whether the last line is labelled as a total, and is one."""
    if len(lines) < 2 or _TOTALS.isdisjoint(map(key_of, lines[-1].cells)):
        return False
    for index in number_columns:
        cells = [line.cells[index] if index < len(line.cells) else "" for line in lines]
        read = cell_reader(Param(type="number"), cells, ".", Path())
        try:
            *parts, total = (Decimal(str(read(cell))) for cell in cells)
        except ValueError:
            continue
        if abs(sum(parts) - total) < _ROUNDING:
            return True
    return False


def _misshapen(header: Header, lines: Sequence[Line], used: Collection[int]) -> list[Problem]:
    """Rows that the person cannot see, and rows that an unquoted delimiter has shifted."""
    grid, named = header.grid, _width(header.line)
    problems = [
        (line.number, "", "is hidden; show it or delete it")
        for line in lines
        if line.number in grid.hidden_rows
    ]
    # An empty cell too many is harmless, unless it is a last column that was empty and has been pushed out.
    hides_shifts = named - 1 not in used
    usual = max(len(header.line.cells), min((len(line.cells) for line in lines), default=0))
    for line in lines if grid.delimiter else ():
        if _width(line) > named or (hides_shifts and len(line.cells) > usual):
            cure = f"put a value that holds {grid.delimiter!r} in quotation marks"
            problems.append(
                (line.number, "", f"has {len(line.cells)} cells, and the header has {named}; {cure}")
            )
    return problems


def _read_column(
    rows: list[Row], column: str, name: str, param: Param, grid: Grid, folder: Path
) -> list[Problem]:
    usual_point = "." if grid.delimiter == "," or grid.starts_with_header else None
    read = cell_reader(param, [row.cells[column] for row in rows], usual_point, folder)
    problems = []
    for row in rows:
        try:
            if (value := read(row.cells[column])) is not None:
                row.values[name] = value
        except ValueError as error:
            problems.append((row.number, column, str(error)))
    return problems
