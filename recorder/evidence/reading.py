"""The evidence that a request which may write only read: what it brought, and what was done with that."""

from urllib.parse import parse_qsl, unquote, urlsplit

from ...browser.network.request import Request, endpoint_of
from ...browser.provenance.spelling import is_token
from ...browser.provenance.views import cells_of
from ...browser.vocabulary import actions_in, grave_actions_in, names_a_write, sounds_like_success
from ...recipes.values import fold
from ..gestures.merge import ENTRIES, READS, Gesture, brings_list, is_plain_post
from .acts import Taught

LOOK_AHEAD = 3  # gestures between asking for a list and using it
MIN_QUERY = 3  # values; a save may be sent on with its new name, or two
SAME_MOMENT = 0.05  # seconds by which what came before a request may be timed after its start
_LEADING_ROLES = ("link", "tab", "treeitem", "menuitem", "text", "row", "element")


def fills_results(request: Request, gesture: Gesture, taught: Taught) -> bool:
    """A search or a filter: what was entered brought a list, from which something was chosen or read."""
    entry = gesture if gesture.kind in ENTRIES else next(iter(taught.before(gesture)[-1:]), gesture)
    if entry.kind not in ENTRIES or not entry.element or request.method not in ("POST", "WS"):
        return False
    if entry.element.role == "searchbox":  # its markup says so
        return True
    if request.status not in (200, None) or _warns(gesture) or taught.acts[entry].picks:
        return False
    typed, later = fold(entry.event.value), taught.after(gesture)[:LOOK_AHEAD]
    shown = _brought(request, gesture)
    for one in later:
        if (name := fold(taught.acts[one].record or "")) and (name in shown or request.brought_html):
            is_added = name == typed and (bool(request.redirects) or _only_grew(gesture, entry, name))
            return bool(typed) and typed in name and not is_added
        if one.kind == "fill":
            break
    if any(one.kind not in READS for one in later) or not gesture.only_lists:
        return False
    matches = [text for text in shown if typed and typed in text and text != typed]
    is_named = "search" in actions_in(entry.label) | actions_in(gesture.label)
    return is_named or (
        bool(later) and not _only_grew(gesture, entry, typed) and (bool(matches) or entry.kind == "select")
    )


def becomes_query(request: Request, gesture: Gesture, taught: Taught) -> bool:
    """A filter's form was sent on to its own address, which now holds its fields, and its list was used."""
    is_used = any(one.kind in READS or taught.acts[one].record for one in taught.after(gesture)[:LOOK_AHEAD])
    if not (request.redirects and is_used) or gesture.is_announced or grave_actions_in(gesture.label):
        return False
    address = request.redirects[-1]
    asked = {text for _, text in parse_qsl(urlsplit(address).query)}
    sent = {line for text in request.fields.values() for line in text.splitlines() if not is_token(line)}
    kept = len(sent & asked)
    return endpoint_of(address) == request.endpoint and kept >= MIN_QUERY and 2 * kept >= len(sent)


def opens_form(request: Request, gesture: Gesture, taught: Taught) -> bool:
    """A GET brought a form, which was filled in and sent to that same address."""
    later = taught.after(gesture)
    return (
        not (request.redirects or gesture.is_announced)
        and any(one.kind in (*ENTRIES, "upload") for one in later[:1])
        and any(
            sent.endpoint.rstrip("/") == request.endpoint.rstrip("/") for one in later for sent in one.sent
        )
    )


def brings_what_is_read(request: Request, gesture: Gesture, taught: Taught) -> bool:
    """A GET was answered with a list and no notice, and all that followed was reading."""
    later = taught.after(gesture)
    is_list = any(reply.has_list for reply in request.replies) and not gesture.is_announced
    return (
        is_list
        and bool(later)
        and all(one.kind in READS for one in later)
        and not grave_actions_in(gesture.label)
    )


def redraws_form(gesture: Gesture, taught: Taught) -> bool:
    """A choice sent the form, which came back to be filled in further before its save."""
    after = taught.following(gesture)
    return gesture.kind in ENTRIES and gesture.only_lists and after is not None and after.page == gesture.page


def brings_form_back(gesture: Gesture, taught: Taught) -> bool:
    """A button such as "Add a line" sent the form, which came back unremarked and was filled in further."""
    pages, after = [one for one in gesture.sent if one.kind == "document"], taught.after(gesture)[:1]
    is_filled_on = any(one.kind in ENTRIES for one in after)
    return (
        bool(pages)
        and all(map(brings_list, pages))
        and is_filled_on
        and not (gesture.is_announced or _warns(gesture))
    )


def redraws_for_option(request: Request, gesture: Gesture, taught: Taught) -> bool:
    """The same for a choice from a drawn list, if that form's save then sends all the same fields."""
    after = taught.following(gesture)
    is_filled_on = after is not None and after.element is not None and after.element.is_field
    return (
        taught.acts[gesture].is_option
        and gesture.only_lists
        and is_filled_on
        and any(
            save.endpoint == request.endpoint
            and len(save.fields.keys() & request.fields) > len(request.fields) / 2
            for later in taught.after(gesture)
            if not later.only_lists
            for save in later.sent
        )
    )


def opens_menu(gesture: Gesture, taught: Taught) -> bool:
    """The next gesture chose from it."""
    after = taught.following(gesture)
    is_chosen_from = after is not None and after.element is not None and after.element.role == "menuitem"
    is_opener = gesture.element is not None and not gesture.element.in_popup
    return is_opener and is_chosen_from and not gesture.is_announced


def opens_view(request: Request, gesture: Gesture, taught: Taught) -> bool:
    """A click with nothing entered brought the list or the record that the next step works on."""
    after, element = taught.following(gesture), gesture.element
    if not (after and element and is_plain_post(request) and gesture.kind in ("click", "double_click")):
        return False
    # With no record chosen and nothing entered, a button called "Store" that lists records is a menu.
    is_first = not any(act.enters or act.picks for act in taught.sources(gesture).acts)
    if _warns(gesture) and not (is_first and brings_list(request) and taught.acts[after].picks):
        return False
    shown, record = _brought(request, gesture), fold(taught.acts[gesture].record or "")
    answered = {fold(text) for reply in request.replies for text in reply.fields.values()}
    held = {fold(text) for text in taught.acts[after].context.form.values()} - {""}
    has_data = brings_list(request) or bool(
        answered & ({fold(one.text) for one in gesture.messages} | held | {record} - {""})
    )
    leads = (
        element.role in _LEADING_ROLES or element.pager or (bool(record) and fold(gesture.label) == record)
    )
    works_on_it = (
        after.kind in (*ENTRIES, *READS, "upload")
        or taught.acts[after].record is not None
        or (after.element is not None and (after.element.takes_typing or after.element.is_field))
    )
    is_new = (
        fold(after.label) in shown or fold(taught.acts[after].record or "") in shown or bool(answered & held)
    )
    return (
        has_data
        and not gesture.is_announced
        and (leads or (works_on_it and (is_new or after.kind == "read_list")))
    )


def only_leads_on(request: Request, gesture: Gesture, taught: Taught) -> bool:
    """The gesture opened a record or a menu, or typed, and what the app sent meanwhile holds nothing entered.

    Such a request is the app's own housekeeping. A run lets it out and a rehearsal does not.
    """
    after, element, act = taught.following(gesture), gesture.element, taught.acts[gesture]
    if not after or not element or request.kind == "document" or request.method == "DELETE":
        return False
    if gesture.kind in ("hover", "right_click"):
        return True
    if gesture.kind == "fill":
        return any(one.kind not in READS and one.sent for one in taught.after(gesture))
    is_name = bool(act.record) and not act.is_option and fold(gesture.label) == fold(act.record or "")
    is_announced = any(one.notice and sounds_like_success(one.text) for one in gesture.messages)
    was_there = after.element is not None and any(
        fold(after.label) in cell for cell in cells_of(act.context.lines)
    )
    opens = gesture.kind == "double_click" or (
        gesture.kind == "click" and (after.kind in (*ENTRIES, *READS) or not was_there)
    )
    return (is_name or element.role == "tab") and opens and not is_announced


def only_tells_address(request: Request, gesture: Gesture) -> bool:
    """As one does that counts visits, or remembers the last page."""
    texts, address = list(request.fields.values()), unquote(gesture.led_to or "")
    # A save comes before the page that it leads to.
    has_arrived = any(one.at <= request.started + SAME_MOMENT for one in gesture.of("navigated"))
    return (
        has_arrived
        and bool(texts)
        and all(len(text) > 1 and "/" in text and address.endswith(unquote(text)) for text in texts)
    )


def asks_about_listed(request: Request, gesture: Gesture) -> bool:
    """The page that it opened loaded its records, and sent nothing but their ids."""
    listed = {
        text
        for one in gesture.requests
        if not one.may_write and one.finished and one.finished <= request.started + SAME_MOMENT
        for reply in one.replies
        if reply.has_list
        for text in reply.records
    }
    asked = set(map(fold, request.fields.values()))
    return request.method == "POST" and bool(gesture.led_to) and len(asked) > 1 and asked <= listed


def _warns(gesture: Gesture) -> bool:
    """A label that speaks of a write keeps its request one. "Add" and "Go" may only open a form or a list."""
    is_plain = actions_in(gesture.label) <= {"add", "run", "submit", "confirm"}
    return (
        gesture.kind == "click"
        and names_a_write(gesture.label)
        and (not is_plain or bool(grave_actions_in(gesture.label)))
    )


def _brought(request: Request, gesture: Gesture) -> set[str]:
    answered = [text for reply in request.replies for text in reply.fields.values()]
    return {
        fold(text).strip(" :*") for text in (*answered, *(message.text for message in gesture.messages))
    } - {""}


def _only_grew(gesture: Gesture, entry: Gesture, name: str) -> bool:
    """The list kept its rows and gained this one, as no search does."""
    before = entry.element.context.lines if entry.element and entry.element.context else []
    old, new = set(cells_of(before)), set(cells_of(gesture.lines_after))
    says_add = bool(actions_in(gesture.label) & {"add"})
    return says_add or (name in new - old and old <= new and len(new - old) < len(old))
