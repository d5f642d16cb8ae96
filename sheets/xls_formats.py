"""What an xls file shows that its values do not say."""

import io
import struct

import xlrd
from xlrd.biffh import XLRDError
from xlrd.compdoc import CompDocError

from .grid import Fault, Unreadable
from .looks import HAS_PASSWORD, NO_WORKBOOK, Looks, check_span


def xls_looks(data: bytes) -> dict[str, Looks]:
    """By sheet."""
    try:
        with xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        ) as book:
            codes = [book.format_map[style.format_key].format_str or "General" for style in book.xf_list]
            return {sheet.name: _looks(sheet, codes) for sheet in book.sheets()}
    except (XLRDError, CompDocError, struct.error, AssertionError, LookupError, ValueError) as error:
        if "encrypted" in str(error) or "EncryptedPackage".encode("utf-16-le") in data:
            raise Unreadable(HAS_PASSWORD) from None
        raise Unreadable(f"{NO_WORKBOOK} ({error})") from None


def _looks(sheet: xlrd.sheet.Sheet, codes: list[str]) -> Looks:
    check_span(sheet.nrows, sheet.ncols)
    looks = Looks(hidden_rows={row + 1 for row, one in sheet.rowinfo_map.items() if one.hidden})
    for row in range(sheet.nrows):
        for column, kind in enumerate(sheet.row_types(row)):
            if kind == xlrd.XL_CELL_ERROR:
                error = int(sheet.cell_value(row, column))
                looks.cells[row, column] = Fault(xlrd.error_text_from_code.get(error, "#N/A"))
            elif (
                kind == xlrd.XL_CELL_NUMBER and (code := codes[sheet.cell_xf_index(row, column)]) != "General"
            ):
                looks.numbers[row, column] = code
    return looks
