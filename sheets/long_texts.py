"""Text that is too long for a workbook's cell goes on in further columns, and is joined when it is read."""

from collections.abc import Sequence

from .grid import Cell

_LONGEST = 32_767  # Excel counts in UTF-16, where an emoji is two


def spread(rows: Sequence[Sequence[Cell]]) -> Sequence[Sequence[Cell]]:
    """The first row is the header. A column `note` with a long text gains `note (continued 1)` and so on."""
    widths: dict[int, int] = {}
    for row in rows[1:]:
        for column, cell in enumerate(row):
            if (count := len(_pieces(cell))) > widths.get(column, 1):
                widths[column] = count
    if not widths:
        return rows

    def widened(column: int, pieces: list[Cell]) -> list[Cell]:
        return pieces + [None] * (widths.get(column, 1) - len(pieces))

    header = [
        _continued(name, part) if part else name
        for column, name in enumerate(rows[0])
        for part in range(widths.get(column, 1))
    ]
    body = (
        [piece for at, cell in enumerate(row) for piece in widened(at, _pieces(cell))] for row in rows[1:]
    )
    return [header, *body]


def joined(rows: list[list[Cell]]) -> list[list[Cell]]:
    """Undoes `spread`."""
    groups: list[list[int]] = []
    for column, name in enumerate(rows[0] if rows else ()):
        if groups and name == _continued(rows[0][groups[-1][0]], len(groups[-1])):
            groups[-1].append(column)
        else:
            groups.append([column])
    if all(len(group) == 1 for group in groups):
        return rows

    def whole(pieces: list[Cell]) -> Cell:
        return "".join(map(str, pieces)) if any(pieces[1:]) else pieces[0] if pieces else ""

    header = [rows[0][group[0]] for group in groups]
    return [header, *([whole(row[group[0] : group[-1] + 1]) for group in groups] for row in rows[1:])]


def _continued(name: Cell, part: int) -> str:
    return f"{name} (continued {part})"


def _pieces(cell: Cell) -> list[Cell]:
    if not isinstance(cell, str) or 2 * len(cell) <= _LONGEST:
        return [cell]
    pieces: list[Cell] = []
    start = 0
    while start < len(cell):
        units = cell[start : start + _LONGEST].encode("utf-16-le")[: 2 * _LONGEST]
        pieces.append(piece := units.decode("utf-16-le", "ignore"))  # without half an emoji at the end
        start += len(piece)
    return pieces
