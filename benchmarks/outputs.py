"""What a task that reads must give. An output's name is the recorder's choice, so only its content counts."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal, InvalidOperation
from pathlib import Path

Wanted = Callable[[object], bool]


def value(wanted: object) -> Wanted:
    return lambda output: _plain(output) == _plain(wanted)


def table(rows: Sequence[Mapping[str, object]]) -> Wanted:
    """Exactly these rows in this order, by their headers. Other columns, such as one of buttons, are free."""

    def fits(output: object) -> bool:
        if not isinstance(output, list) or len(output) != len(rows):
            return False
        pairs = zip(output, rows, strict=True)
        return all(name in got and value(cell)(got[name]) for got, row in pairs for name, cell in row.items())

    return fits


def file_with(text: str) -> Wanted:
    def fits(output: object) -> bool:
        return (
            isinstance(output, str) and Path(output).is_file() and text.encode() in Path(output).read_bytes()
        )

    return fits


def _plain(cell: object) -> object:
    text = " ".join(str("" if cell is None else cell).split())
    try:
        return Decimal(text.removesuffix("%"))  # a percentage is given as its number
    except InvalidOperation:
        return text
