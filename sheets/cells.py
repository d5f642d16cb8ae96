"""From the cells of one column to the values of its parameter."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path

from ..recipes.params import Param
from ..recipes.values import Value
from .grid import Amount, Cell, Code, Fault, is_blank
from .looks import NOT_CALCULATED
from .spellings import date_reader, number_reader

_NO_TEXT = '""'
_FORMULA_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC)!|#{3,})|Err:5\d\d")
_SHORTENED = re.compile(r"-?\d([.,]\d+)?E\+(1[1-9]|[2-9]\d+)")  # as Excel saves 12 digits or more
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff]")
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u202a\u202c"


def cell_reader(
    param: Param, column: Sequence[Cell], usual_point: str | None, folder: Path
) -> Callable[[Cell], Value | None]:
    """`folder` is where the sheet lies. The function gives None for no value, and raises ValueError."""
    texts = (_tidied(cell) for cell in column if isinstance(cell, str) and not isinstance(cell, Code))
    from_text: Callable[[str], object] = str
    if param.type == "number":
        from_text = number_reader(texts, usual_point)
    elif param.type == "date":
        from_text = date_reader(texts)

    def read(cell: Cell) -> Value | None:
        if cell is None and param.optional:
            return None
        if cell is None:
            raise ValueError("is missing")
        if isinstance(cell, Code) and param.type == "number":
            return cell.number
        if isinstance(cell, Amount) and param.type in ("text", "choice"):
            return param.parse(cell.shown)
        if not isinstance(cell, str):
            return cell if isinstance(cell, date) and param.type == "date" else param.parse(cell)
        if is_blank(text := _tidied(cell)):
            return None if param.optional else _blank(param)
        _refuse_damage(text, isinstance(cell, Fault), quoted=param.type != "secret")
        if param.type == "secret":
            return param.parse(cell)
        if param.type == "file":
            with suppress(ValueError):  # not beside the sheet
                return param.parse(folder.absolute() / text)
        if text == _NO_TEXT and param.type in ("text", "list"):
            return param.parse("")
        value = from_text(text)
        return param.parse(value) if isinstance(value, str) else value

    return read


def _tidied(cell: str) -> str:
    return cell.strip().strip(_INVISIBLE).strip().replace("\r\n", "\n").replace("\xa0", " ")


def _blank(param: Param) -> Value:
    """Never the default, which is only what somebody once demonstrated."""
    if param.type not in ("text", "list"):
        raise ValueError("is empty" if param.required else "is empty, which never means the default")
    if param.required:
        raise ValueError("is empty (if no text is meant, put two quotation marks in it)")
    return param.parse("")


def _refuse_damage(text: str, is_fault: bool, quoted: bool) -> None:
    shown = f'"{text}"' if quoted else "it"
    if text == NOT_CALCULATED:
        raise ValueError(
            "is a formula that was never calculated; open the workbook, recalculate it and save it"
        )
    if is_fault or _FORMULA_ERROR.fullmatch(text):
        raise ValueError(f"{shown} is a spreadsheet's error, not a value")
    if _SHORTENED.fullmatch(text):
        raise ValueError(
            f"{shown} is a long number that lost its digits; format the column as text and retype it"
        )
    if found := _NOT_TEXT.search(text):
        raise ValueError(f"holds U+{ord(found[0]):04X}, which is not a character that can be typed")
