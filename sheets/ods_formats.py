"""What an ods file shows that its values do not say. It keeps each cell's text beside its value."""

import re
from datetime import timedelta
from itertools import product
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from .grid import Cell, Fault
from .looks import NOT_CALCULATED, Display, Looks, check_rows, check_span

_TABLE, _OFFICE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text")
)
_LIBREOFFICE_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_ERROR = re.compile(r"#.+[!?]|#N/A|Err:\d+")
_DURATION = re.compile(r"PT(\d{1,7})H(\d\d?)M(\d\d?)(?:\.\d+)?S")
_TRUTHS = {"of:=TRUE()": True, "of:=FALSE()": False}


def ods_looks(archive: ZipFile) -> dict[str, Looks]:
    """By sheet."""
    check_rows(archive.open("content.xml"), b"table-row>", (b"text:p>",), "it")
    sheets: dict[str, Looks] = {}
    looks, top, width = Looks(), 0, 0
    for _, element in ElementTree.iterparse(archive.open("content.xml")):
        if element.tag == f"{_TABLE}table":
            sheets[element.get(f"{_TABLE}name", "")] = looks
            looks, top, width = Looks(), 0, 0
        elif element.tag == f"{_TABLE}table-row":
            rows = range(top, top := top + _count(element, "rows-repeated"))
            width = _note_row(looks, element, rows, width)
            element.clear()
    return sheets


def _note_row(looks: Looks, row: Element, rows: range, width: int) -> int:
    """Gives the sheet's width so far."""
    left, is_filled = 0, False
    for cell in row:
        columns = range(left, left := left + _count(cell, "columns-repeated"))
        kind = cell.get(f"{_OFFICE}value-type")
        if not (kind or len(cell) or cell.get(f"{_TABLE}formula")):
            continue
        is_filled, width = True, max(width, left)
        check_span(rows.stop, width)
        text = "\n".join(_text(paragraph) for paragraph in cell.iterfind(f"{_TEXT}p"))
        instead, height = _instead(cell, kind, text), _count(cell, "rows-spanned")
        for place in product(rows, columns):
            if instead is not None:
                looks.cells[place] = instead
            elif kind in ("float", "currency", "percentage"):
                looks.numbers[place] = Display(text, kind == "percentage")
            if height > 1:
                looks.merged_down[place] = place[0] + height - 1
    if is_filled and row.get(f"{_TABLE}visibility") in ("collapse", "filter"):
        looks.hidden_rows.update(index + 1 for index in rows)
    return width


def _instead(cell: Element, kind: str | None, text: str) -> Cell:
    """None where the stored value is the right one."""
    formula = cell.get(f"{_TABLE}formula")
    if cell.get(_LIBREOFFICE_TYPE) == "error" or (formula and _ERROR.fullmatch(text)):
        return Fault(text or "#N/A")
    if formula in _TRUTHS:
        return _TRUTHS[formula]
    # A program that calculates writes a paragraph, even for a formula that gives no text.
    if formula and cell.find(f"{_TEXT}p") is None and cell.get(f"{_OFFICE}value", "0") == "0":
        return NOT_CALCULATED if kind in (None, "float") else None
    if (duration := _DURATION.fullmatch(cell.get(f"{_OFFICE}time-value", ""))) and int(duration[1]) >= 24:
        return timedelta(hours=int(duration[1]), minutes=int(duration[2]), seconds=int(duration[3]))
    return None


def _text(element: Element) -> str:
    parts = ((" " if one.tag == f"{_TEXT}s" else _text(one)) + (one.tail or "") for one in element)
    return (element.text or "") + "".join(parts)


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))
