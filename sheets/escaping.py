"""Keeping text in CSV and TSV from being taken for a formula, and reading such text back."""

import re

_SIGN = r"\s*[-+=@＝＋－＠]"
_NUMBER = r"\d[\d.,]*"
# These begin with a sign, but are a number or else no valid formula, so a spreadsheet calculates nothing.
_NO_FORMULA = re.compile(
    rf"""
    -+ | \+
    | [-+][$€£]?{_NUMBER}([eE][-+]?\d+)?%?                # -5, +3.5%, +4930123456
    | [-+]{_NUMBER}%?[ ][\w°$€£][\w°$€£ .,]*              # -5 °C, +20% more
    | \+(?=.*(\d[ ]+[\d(]|\)[ ]*\d))[\d ()./-]+           # +49 30 1234-56: no operator joins two of its parts
    """,
    re.VERBOSE,
)
_ESCAPED = re.compile(rf"""="([^"]*)"\s*|'('*(?:{_SIGN}.*|0\d+\s*))""", re.DOTALL)  # ="007", '007 and '=A1


def escaped(text: str) -> str:
    """Text that only looks escaped is escaped too, so that it reads back the same."""
    is_formula = re.match(_SIGN, text) and not _NO_FORMULA.fullmatch(text)
    return f"'{text}" if is_formula or _ESCAPED.fullmatch(text) else text


def unescaped(cell: str) -> str:
    found = _ESCAPED.fullmatch(cell)
    return (found[1] or found[2] or "") if found else cell
