"""Finding a file's header, and matching its columns to parameters."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice

from ..recipes.values import fold
from .escaping import unescaped
from .grid import HEADER_WITHIN, Cell, Grid, Line, Unreadable, column_letters, is_blank

_ALIKE = 0.75  # "stok" and "stock" are 0.89 alike, "note" and "name" 0.5
_LONGEST_NAME = 100


@dataclass(frozen=True)
class Header:
    grid: Grid
    line: Line
    named: int  # how many parameters it names
    width: int
    ragged: int  # how many of the first rows are wider than it


def key_of(name: Cell) -> str:
    """A column's name without its case, spacing and punctuation."""
    return re.sub(r"[\W_]", "", fold(name)) if isinstance(name, str) else ""


def find_header(grids: Sequence[Grid], params: Collection[str]) -> Header:
    """The line that names the most parameters; among equals the widest, then the first."""
    keys = set(map(key_of, params))
    headers = [header for grid in grids if (header := _best_header(grid, keys))]
    if not headers:
        for grid in grids[:1]:
            next(grid.lines(), None)  # raises what kept its first line from being read
        raise Unreadable("it is empty")
    best = max(headers, key=lambda header: (header.named, header.width, -header.ragged))
    sheets = [f'"{one.grid.sheet}"' for one in headers if one.grid.sheet and one.named == best.named]
    if len(sheets) > 1 and best.named:
        raise Unreadable(
            f"the sheets {', '.join(sheets)} all have these columns; hide all but the one to run"
        )
    return best


def column_names(header: Sequence[Cell], width: int) -> list[str]:
    """A different name for each column, also where the header has none or repeats one."""
    names: dict[str, None] = {}
    for index in range(width):
        cell, letters = header[index] if index < len(header) else "", column_letters(index)
        name = f"column {letters}" if is_blank(cell) else " ".join(unescaped(str(cell)).split())
        names[f"{name} ({letters})" if name in names else name] = None
    return list(names)


class Unmatched(Unreadable):
    def __init__(self, cause: str, likely: Mapping[str, int]) -> None:
        super().__init__(cause)
        self.likely = likely


def match_columns(
    header: Sequence[Cell], needs: Mapping[str, bool], given: Collection[str], told: Mapping[str, str]
) -> dict[str, int]:
    """The column of each parameter that has one. `needs` says which must, and `told` what a person chose."""
    names = {index: str(cell).strip() for index, cell in enumerate(header) if not is_blank(cell)}
    by_key = {key_of(param): param for param in needs if param not in told}
    columns, problems = _as_told(header, needs, given, told)
    for index, name in [one for one in names.items() if one[0] not in columns.values()]:
        param = name if name in by_key.values() else by_key.get(key_of(name))
        if param in columns:
            problems.append(f'the columns "{names[columns[param]]}" and "{name}" both stand for {param}')
        elif param in given:
            problems.append(f'{param} is given both as a value and as the column "{name}"')
        elif param:
            columns[param] = index
    others = {index: name for index, name in names.items() if index not in columns.values()}
    missing, likely = [], dict(columns)
    for param in [param for param in needs if param not in columns and param not in given]:
        near = [index for index, name in others.items() if param not in told and _is_near(name, param)]
        if near:
            likely[param], name = near[0], others[near[0]]
            way_out = "" if needs[param] else f", or give {param}=VALUE if it is something else"
            problems.append(f'the column "{name}" looks like {param}; rename it {param}{way_out}')
        elif needs[param] and not told.get(param):
            missing.append(param)
    if missing or (needs and not columns and not problems):
        seen = ", ".join(f'"{name[:40]}"' for name in islice(names.values(), 12))
        wanted = ", ".join(missing) or " or ".join(needs)
        problems.append(f"no column is headed {wanted} (the header seems to be {seen})")
    if problems:
        raise Unmatched("; ".join(problems), likely)
    return columns


def _as_told(
    header: Sequence[Cell], params: Collection[str], given: Collection[str], told: Mapping[str, str]
) -> tuple[dict[str, int], list[str]]:
    names, columns, problems = column_names(header, len(header)), dict[str, int](), list[str]()
    for param, name in told.items():
        alike = [at for at, one in enumerate(names) if one == name]
        alike = alike or [at for at, one in enumerate(names) if key_of(one) == key_of(name)]
        if param not in params:
            problems.append(f'there is no parameter "{param}" for a column to hold')
        elif name and param in given:
            problems.append(f'{param} is given both as a value and as the column "{name}"')
        elif name and len(alike) != 1:
            problems.append(f'{"several columns are" if alike else "no column is"} headed "{name}"')
        elif name:
            columns[param] = alike[0]
    return columns, problems


def _best_header(grid: Grid, keys: set[str]) -> Header | None:
    top: list[Line] = []
    with suppress(Unreadable):  # at the wrong delimiter; at the right one it is raised again later
        top.extend(islice(grid.lines(), 1 if grid.starts_with_header else HEADER_WITHIN))

    def fit(line: Line) -> tuple[int, int]:
        return len(keys.intersection(map(key_of, line.cells))), sum(not is_blank(cell) for cell in line.cells)

    if not top:
        return None
    line = max(top, key=fit)
    return Header(grid, line, *fit(line), ragged=sum(len(other.cells) > len(line.cells) for other in top))


def _is_near(name: str, param: str) -> bool:
    if len(name) > _LONGEST_NAME:
        return False
    words, wanted = _words(name), _words(param)
    shares_words = bool(words and wanted) and (wanted <= words or words <= wanted)
    return shares_words or SequenceMatcher(None, key_of(name), key_of(param)).ratio() >= _ALIKE


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))))
