"""Spreadsheets: rows in, tables out."""

from .options import ReadOptions
from .reading import Row, Sheet, read_rows
from .writing import check_writable, write_outputs, write_table

__all__ = ["ReadOptions", "Row", "Sheet", "check_writable", "read_rows", "write_outputs", "write_table"]
