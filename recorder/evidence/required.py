"""Choosing the writes that a commit is judged by, and not the analytics or the polls beside them."""

import math

from ...browser.network.request import CHANGING_METHODS, Request
from ..gestures.merge import Gesture
from .acts import Taught
from .contents import is_aside
from .writes import RequestPurposes

PARTING = 5.0  # seconds after asking for the next page, in which the old one may still be there


def required_writes(gesture: Gesture, taught: Taught, purposes: RequestPurposes) -> list[Request]:
    contents = purposes.contents
    writes = [
        one
        for one in purposes.writes_of(gesture)
        if not (_is_parting(one, gesture, purposes) or _trails_typing(one, gesture, taught, purposes))
    ]
    own = [one for one in writes if not is_aside(one) or contents.enters(one)] or writes
    telling = [
        one for one in own if contents.enters(one) or contents.names_record(one) or one.kind == "document"
    ]
    return telling or [one for one in own if one.method in CHANGING_METHODS] or own[:1]


def _trails_typing(request: Request, gesture: Gesture, taught: Taught, purposes: RequestPurposes) -> bool:
    """A check of a field, such as its syntax, that happened to be due just as the save was pressed."""
    contents, operations = purposes.contents, purposes.contents.operations
    routine = {
        operations[one].signature
        for earlier in taught.before(gesture)
        for one in earlier.requests
        if one in operations and purposes.purposes[one] == "background"
    }
    writes = {one: operations[one].signature for one in purposes.writes_of(gesture) if one in operations}
    return writes.get(request) in routine and any(
        contents.enters(one) and contents.entries_in(request) <= contents.entries_in(one)
        for one, signature in writes.items()
        if signature not in routine
    )


def _is_parting(request: Request, gesture: Gesture, purposes: RequestPurposes) -> bool:
    """Sent beside the save as its page was left: nothing hears its answer, or the form repeats it."""
    contents = purposes.contents
    forms = [one for one in purposes.writes_of(gesture) if one.kind == "document"]
    is_repeated = any(contents.entries_in(request) <= contents.entries_in(one) for one in forms)
    if request.kind == "document" or (contents.enters(request) and not is_repeated):
        return False
    is_unheard = any(
        page.kind == "document"
        and page.started < (request.finished or math.inf)
        and request.started < page.started + PARTING
        for page in gesture.requests
    )
    saves = [one for one in purposes.writes_of(gesture) if one is not request]
    return (is_unheard or (is_repeated and contents.enters(request))) and any(
        one.kind == "document" or one.started < request.started for one in saves
    )
