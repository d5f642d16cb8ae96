"""Reading CSV, TSV, JSON Lines and JSON."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import partial
from typing import Any

from .columns import key_of
from .grid import MAX_CELLS, MAX_MEGABYTES, Cell, Grid, Line, Unreadable, is_blank

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_DELIMITERS = ",;\t|"
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[,;\t]*\r?$', re.IGNORECASE | re.MULTILINE)
_STARTS_LIKE_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
_NOT_SPACE = re.compile(r"[^\s\ufeff]")


def text_grids(data: bytes, suffix: str, encoding: str | None = None) -> list[Grid]:
    """Raises UnicodeDecodeError unless the text is Unicode, or in that encoding."""
    text = _decode(data, encoding)
    if suffix in JSON_SUFFIXES or _STARTS_LIKE_JSON.match(text):
        lines = _json_lines(text)
        return [Grid(lambda: iter(lines), starts_with_header=True)]
    if declared := _DECLARED_DELIMITER.match(text):
        return [Grid(partial(_split, text[declared.end() :], declared[1]), declared[1])]
    return [Grid(partial(_split, text, delimiter), delimiter) for delimiter in _DELIMITERS]


def _decode(data: bytes, encoding: str | None) -> str:
    """Never by a guess among the older encodings, which would put wrong letters into the app."""
    try:
        text = data.decode(encoding or json.detect_encoding(data)).removeprefix("\ufeff")
    except LookupError:
        raise Unreadable(f'"{encoding}" is not an encoding, such as windows-1252 or shift_jis') from None
    if "\0" in text:
        raise Unreadable("it is not a text file or a workbook")
    return text.removesuffix("\x1a")


def _split(text: str, delimiter: str) -> Iterator[Line]:
    csv.field_size_limit(MAX_MEGABYTES * 2**20)
    records = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    number = 0
    try:
        for number, cells in enumerate(records, 1):
            if not all(map(is_blank, cells)):
                yield Line(number, cells)
    except csv.Error as error:
        raise Unreadable(
            f"row {number + 1} has a quotation mark out of place or a cell that never ends ({error}); "
            'inside quotes, write a quotation mark as ""'
        ) from None


def _json_lines(text: str) -> list[Line]:
    """With the keys as a header line."""
    records = list(_json_values(text))
    if len(records) == 1 and (items := _only_list(records[0][1])) is not None:
        records = list(enumerate(items, 1))
    names: dict[str, str] = {}
    keys: dict[str, str] = {}
    rows: list[tuple[int, Mapping[str, Cell]]] = []
    for number, record in records:
        if not isinstance(record, dict):
            raise Unreadable(f'row {number} is not an object such as {{"name": "value"}}')
        for name in record:
            if name not in keys:
                keys[name] = key_of(name) or name
                names.setdefault(keys[name], name)
        row = {keys[name]: "" if value is None else value for name, value in record.items()}
        if len(row) < len(record):
            raise Unreadable(f"row {number} has two keys that differ only in case or spacing")
        rows.append((number, row))
    if len(rows) * len(names) > MAX_CELLS:
        raise Unreadable(f"it has more than the limit of {MAX_CELLS:,} cells")
    lines = [Line(0, list(names.values())), *(Line(at, [row.get(key) for key in names]) for at, row in rows)]
    return [line for line in lines if not all(map(is_blank, line.cells))]


def _only_list(value: object) -> list[Any] | None:
    """The rows of a JSON array, or of a run's outputs that are one table."""
    if isinstance(value, dict) and len(value) == 1:
        [inner] = value.values()
        return inner if isinstance(inner, list) and inner and isinstance(inner[0], dict) else None
    return value if isinstance(value, list) else None


def _json_values(text: str) -> Iterator[tuple[int, object]]:
    decoder = json.JSONDecoder(parse_float=_decimal, parse_constant=_decimal, object_pairs_hook=_object)
    start, end, line = 0, 0, 1
    while found := _NOT_SPACE.search(text, end):
        line, start = line + text.count("\n", start, found.start()), found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise Unreadable(f"line {error.lineno} is not JSON ({error.msg}, column {error.colno})") from None
        except ValueError as error:
            raise Unreadable(f"line {line}: {error}") from None
        except RecursionError:
            raise Unreadable(f"line {line} is nested too deeply") from None
        yield line, value


def _decimal(text: str) -> Decimal:
    if not re.fullmatch(r"-?[\d.]+([eE][+-]?0?\d\d?)?", text):
        raise ValueError(f"{text} is not a number that can be typed")
    return Decimal(text)


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members: dict[str, object] = {}
    for name, value in pairs:
        if name in members:
            raise ValueError(f'the key "{name}" stands twice')
        members[name] = value
    return members
