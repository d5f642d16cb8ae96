"""Whether a page shows a value as it was given."""

import re
from collections.abc import Collection, Iterable
from decimal import ROUND_DOWN, ROUND_HALF_UP
from typing import Literal

from ...browser.network.request import holds_value
from ...browser.provenance.spelling import letters, numbers
from ...recipes.values import fold

LABEL_LENGTH = 25  # characters that may stand round a value in its cell
MIN_CUT = 6  # characters of a text's start, from which it is that text cut short
_ELLIPSIS = re.compile(r"\s*(…|\.\.\.)$")

Showing = tuple[Literal["same", "altered"], str]


def showing(cells: Iterable[str], given: str, others: Collection[str] = ()) -> Showing | None:
    """`cells` and `others`, the run's other values, are folded."""
    wanted = fold(given)
    cells = [one for one in cells if one == wanted or one not in others]
    if same := showing_whole(cells, given):
        return same
    altered = next((cell for cell in cells if _is_cut(cell, wanted) or _is_rounded(cell, wanted)), None)
    return ("altered", altered) if altered else None


def showing_whole(cells: Collection[str], given: str) -> Showing | None:
    wanted = fold(given)
    same = wanted if wanted in cells else next((cell for cell in cells if _is_value(cell, wanted)), None)
    return ("same", same) if same else None


def _is_value(cell: str, wanted: str) -> bool:
    start = _ELLIPSIS.sub("", cell)
    if cell == wanted or (start != cell and len(start) >= MIN_CUT and wanted.startswith(start)):
        return True
    if re.search(r"[`*_#]|<\w+>", wanted) and letters(cell) in (
        letters(wanted),
        letters(re.sub(r"</?\w+>", "", wanted)),
    ):  # it may be shown formatted
        return True
    # "AUTUMN is in use." speaks of the value, and does not show it stored.
    is_sentence = cell.endswith((".", "!", "。")) and len(cell) > len(wanted) + 6
    return len(cell) <= len(wanted) + LABEL_LENGTH and not is_sentence and holds_value(cell, wanted)


def _is_cut(cell: str, wanted: str) -> bool:
    return len(cell) >= MIN_CUT and wanted.startswith(cell) and not numbers(wanted)


def _is_rounded(cell: str, wanted: str) -> bool:
    if len(cell) + len(wanted) >= 24 or not (asked := numbers(wanted)):
        return False
    return any(
        shown != given and shown in (given.quantize(shown, ROUND_HALF_UP), given.quantize(shown, ROUND_DOWN))
        for shown in numbers(cell)
        for given in asked
        if shown or "." in cell or "," in cell
    )
