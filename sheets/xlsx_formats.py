"""What an xlsx file shows that its values do not say."""

from functools import cache, reduce
from itertools import product
from typing import IO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from xlrd.formatting import std_format_strings

from .grid import Fault
from .looks import NOT_CALCULATED, Looks, Place, check_rows, check_span

_YES = ("1", "true")


def xlsx_looks(archive: ZipFile) -> dict[str, Looks]:
    """By sheet."""
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    # A program that cannot calculate stores 0 for each formula, and asks whoever opens the file to do it.
    distrusts_zero = any(
        one.get("fullCalcOnLoad") in _YES or (one.get("calcMode"), one.get("calcOnSave")) == ("manual", "0")
        for one in book.iterfind("{*}calcPr")
    )
    codes = _codes_by_style(archive)
    parts = _sheet_parts(archive, book)
    for name, part in parts.items():
        check_rows(archive.open(part), b"row>", (b"v>", b"is>"), f'the sheet "{name}"')
    return {name: _looks(archive.open(part), codes, distrusts_zero) for name, part in parts.items()}


def _sheet_parts(archive: ZipFile, book: Element) -> dict[str, str]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    return {
        sheet.attrib["name"]: targets[link][1:] if targets[link].startswith("/") else f"xl/{targets[link]}"
        for sheet in book.iterfind("{*}sheets/*")
        for attribute, link in sheet.items()
        if attribute.endswith("}id") and sheet.get("state", "visible") == "visible"
    }


def _codes_by_style(archive: ZipFile) -> dict[str, str]:
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = {str(number): code for number, code in std_format_strings.items()} | {
        one.attrib["numFmtId"]: one.attrib["formatCode"] for one in styles.iterfind("{*}numFmts/*")
    }
    used = [codes.get(style.get("numFmtId", ""), "General") for style in styles.iterfind("{*}cellXfs/*")]
    return {str(index): code for index, code in enumerate(used) if code != "General"}


def _looks(part: IO[bytes], codes: dict[str, str], distrusts_zero: bool) -> Looks:
    looks, number, width = Looks(), 0, 0
    for _, row in ElementTree.iterparse(part):
        if not row.tag.endswith("}row"):
            continue
        number, column = int(row.get("r", number + 1)), -1
        if row.get("hidden") in _YES:
            looks.hidden_rows.add(number)
        for cell in row:
            letters = cell.get("r", "").rstrip("0123456789")
            column = _column_of(letters) if letters else column + 1
            if not len(cell):
                continue
            check_span(number, width := max(width, column + 1))
            place = number - 1, column
            if cell.get("t") == "e":
                looks.cells[place] = Fault(cell.findtext("{*}v") or "#N/A")
            elif _is_not_calculated(cell, distrusts_zero):
                looks.cells |= dict.fromkeys(_filled_by(cell[0], place), NOT_CALCULATED)
            elif cell.get("t", "n") == "n" and (code := codes.get(cell.get("s", "0"))):
                looks.numbers[place] = code
        row.clear()
    return looks


def _is_not_calculated(cell: Element, distrusts_zero: bool) -> bool:
    if not cell[0].tag.endswith("}f"):
        return False
    value = cell.findtext("{*}v")
    if cell.get("t") == "str":  # its result may be no text
        return distrusts_zero and value is None
    return not value or (distrusts_zero and value == "0" and cell.get("t") != "b")


def _filled_by(formula: Element, place: Place) -> list[Place]:
    """An array's formula stands in its first cell only."""
    last = formula.get("ref", "").partition(":")[2]
    if formula.get("t") != "array" or not last:
        return [place]
    letters = last.rstrip("0123456789")
    rows, columns = int(last[len(letters) :]), _column_of(letters) + 1
    check_span(rows, columns)
    return list(product(range(place[0], rows), range(place[1], columns)))


@cache
def _column_of(letters: str) -> int:
    return reduce(lambda index, letter: index * 26 + ord(letter) - ord("A") + 1, letters.upper(), 0) - 1
