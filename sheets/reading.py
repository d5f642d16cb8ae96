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
from .columns import Header, column_names, find_header, key_of, match_columns
from .escaping import unescaped
from .grid import MAX_CELLS, MAX_MEGABYTES, MAX_ROWS, Cell, Grid, Line, Unreadable, is_blank
from .text_files import text_grids

PROBLEMS_SHOWN = 50
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_TOTALS = {"total", "totals", "grandtotal", "sum", "summe", "gesamt", "totaal", "totale", "合计", "合計"}

Problem = tuple[int, str]  # the row, and what follows its number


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


def read_rows(
    path: str | Path, params: Mapping[str, Param] | None = None, given: Collection[str] = ()
) -> Sheet:
    """Raises one InputError that lists all that is wrong. Parameters in `given` take no column."""
    path, params = Path(path), params or {}
    try:
        header = find_header(_grids(path), params)
        needs = {name: param.required and param.type != "secret" for name, param in params.items()}
        columns = match_columns(header.line.cells, needs, given)
        lines = _lines_below(header)
    except Unreadable as error:
        raise InputError(f"{path.name}: {error}.") from None
    if header.grid.delimiter:
        secret = {index for name, index in columns.items() if params[name].type == "secret"}
        lines = [_unescaped(line, secret) for line in lines]
    notes = []
    if is_total(lines, [index for name, index in columns.items() if params[name].type == "number"]):
        notes.append(f"Row {lines.pop().number} adds up the others, and is left out.")
    names = column_names(header.line.cells, max(map(_width, [header.line, *lines])))
    problems = _misshapen(header, lines, columns.values())
    unsound = {number for number, _ in problems}
    rows = [
        Row(line.number, dict(zip(names, [*line.cells, *[""] * len(names)], strict=False)), {})
        for line in lines
        if line.number not in unsound
    ]
    matched = {name: names[index] for name, index in columns.items()}
    for name, column in matched.items():
        problems += _read_column(rows, column, name, params[name], header.grid, path.parent)
    if problems:
        raise InputError(_listed(path, problems))
    return Sheet(rows, names, matched, header.grid.delimiter, notes)


def _grids(path: Path) -> list[Grid]:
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
    return text_grids(data, path.suffix.lower())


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
        if abs(sum(parts) - total) < Decimal("0.01"):
            return True
    return False


def _misshapen(header: Header, lines: Sequence[Line], used: Collection[int]) -> list[Problem]:
    """Rows that the person cannot see, and rows that an unquoted delimiter has shifted."""
    grid, named = header.grid, _width(header.line)
    problems = [
        (line.number, ": is hidden; show it or delete it")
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
                (line.number, f": has {len(line.cells)} cells, and the header has {named}; {cure}")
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
            problems.append((row.number, f", {column}: {error}"))
    return problems


def _listed(path: Path, problems: list[Problem]) -> str:
    problems.sort(key=lambda problem: problem[0])
    lines = [f"  row {number}{_clipped(cause)}" for number, cause in problems[:PROBLEMS_SHOWN]]
    more = [f"  and {len(problems) - len(lines):,} more"] if len(problems) > len(lines) else []
    count = "1 problem" if len(problems) == 1 else f"{len(problems):,} problems"
    return "\n".join([f"{path.name} has {count}, so nothing ran:", *lines, *more])


def _clipped(cause: str) -> str:
    cause = cause.replace("\n", " ")
    return cause if len(cause) < 300 else f"{cause[:100]}…{cause[-150:]}"
