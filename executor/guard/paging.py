"""Knowing the request by which a list's page is turned, though no demonstration showed it."""

import re
from collections.abc import Collection

from ...browser.network.bodies import key_of
from ...browser.network.request import Request
from ...browser.vocabulary import words_of

MIN_OFFSET = 5  # rows; a smaller number may as well be a wizard's step
_PLACES = {"page", "paged", "offset", "start", "skip", "pos"}


def places_after(pages: int, rows: int, *, is_numbered: bool) -> set[int]:
    """What the next page may be asked for by: its first row or its number, counted from 0 or from 1.

    A wizard's Next sends a page's number too, so that counts only where the list shows numbered pages.
    """
    return {*[rows, rows + 1] * (rows >= MIN_OFFSET), *[pages, pages + 1] * is_numbered}


def asks_for_page(request: Request, places: Collection[int]) -> bool:
    """A field that names a place in a list holds that of the next page, as `start=25` or `Page$2` does."""
    return request.method == "POST" and any(
        int(numbers[0]) in places and not _PLACES.isdisjoint(words_of(f"{key_of(name)} {text}"))
        for name, text in request.fields.items()
        if len(text) < 12 and len(numbers := re.findall(r"[0-9]+", text)) == 1
    )
