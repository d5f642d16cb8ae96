"""Telling which requests wrote something, and so which gestures are commits.

A request that may write is a write unless there is evidence that it is not. Its name is no sign.
"""

import math
import re
from collections import defaultdict
from collections.abc import Mapping

from ...browser.network.request import Request, endpoint_of
from ...browser.provenance.spelling import letters
from ...browser.provenance.views import View, row_of
from ...browser.vocabulary import actions_in, names_a_write, sounds_like_success
from ...recipes.evidence import Purpose
from ...recipes.values import Value, fold
from ..gestures.merge import ENTRIES, READS, Gesture, brings_list
from .acts import Taught
from .contents import Contents, is_aside
from .reading import (
    SAME_MOMENT,
    asks_about_listed,
    becomes_query,
    brings_form_back,
    brings_what_is_read,
    fills_results,
    only_leads_on,
    only_tells_address,
    opens_form,
    opens_menu,
    opens_view,
    redraws_for_option,
    redraws_form,
)

PROMPTLY = 0.5  # seconds within which a request is the gesture's own doing
UNPROMPTED = 3.0  # seconds after which one that carries nothing is not
RECURRING = 3  # a request that follows this many different gestures is the app's routine
_ONLY_LEAD_ON = {"add", "edit", "next", "run", "search", "back", "close", "cancel", "log in"}


class RequestPurposes:
    """The requests of one demonstration, each with its purpose."""

    def __init__(self, taught: Taught, entered: Mapping[str, Value], told: Mapping[str, Purpose]) -> None:
        """`told` is the user's word. May move an autosave to the gesture whose value it saved."""
        self._taught, self._entered = taught, entered
        self._last = [one for one in taught.gestures if one.kind not in READS][-1]
        sent = [(gesture, one) for gesture in taught.gestures for one in gesture.requests if one.may_write]
        self.contents = Contents(sent, taught, entered)
        self._operations = self.contents.operations
        self._unprompted = self._find_unprompted(sent)
        self.purposes: dict[Request, Purpose] = {}
        for gesture in taught.gestures:
            self.purposes |= {
                one: told.get(one.signature) or self._purpose(one, gesture) for one in gesture.requests
            }
        self._agree(sent, told)
        for gesture in taught.gestures:
            for request in self.writes_of(gesture):
                if request.signature not in told:
                    self._place_autosave(request, gesture)
        if not any(map(self.writes_of, taught.gestures)) and (last := self._last_request()):
            self.purposes[last] = told.get(last.signature, "write")

    def _last_request(self) -> Request | None:
        """What a demonstration ends with saves, whatever its request calls itself."""
        last, earlier = self._taught.gestures[-1], self._taught.gestures[:-1]
        element, known = last.element, {one.signature for gesture in earlier for one in gesture.requests}
        acts = self._taught.ends_task(last) and (_is_button_click(last) or self._is_link_on_record(last))
        if not acts or (element and element.pager) or last.of("download") or self._is_search(last):
            return None
        own = [
            one
            for one in last.requests
            if one.kind in ("document", "xhr", "fetch") and one.signature not in known
            if not one.looks_like_telemetry and one.started - last.event.at < PROMPTLY
        ]
        is_results = any(reply.has_list for one in own[:1] for reply in one.replies)
        return None if is_results and not self._taught.acts[last].picks else next(iter(own), None)

    def commits(self) -> list[Gesture]:
        """What a demonstration ends with is one, even in an app that keeps its data in the page."""
        found, last = list(filter(self.writes_of, self._taught.gestures)), self._last
        was_read = last is not self._taught.gestures[-1] and any(
            self.purposes[one] == "read" for one in last.sent
        )
        has_result = bool(last.of("download") or last.led_to) or self._is_search(last) or was_read
        presses = _is_button_click(last) or (
            last.kind == "press" and last.event.key.endswith(("Enter", "+s", "Delete"))
        )
        is_end = last is self._taught.gestures[-1] and not any(
            self.purposes[one] == "read" and one.kind != "websocket" for one in last.requests
        )
        asks = (
            (presses and is_end)
            or (last.kind == "click" and names_a_write(last.label))
            or (presses and last.kind == "press" and not last.requests)
        )
        may_end = not self._taught.past or self._taught.ends_task(last)
        return found or ([last] if asks and may_end and not has_result else [])

    def writes_of(self, gesture: Gesture) -> list[Request]:
        return [request for request in gesture.requests if self.purposes[request] == "write"]

    def is_unprompted(self, request: Request) -> bool:
        return request in self._operations and self._operations[request].signature in self._unprompted

    def _find_unprompted(self, sent: list[tuple[Gesture, Request]]) -> set[str]:
        """Signatures of what the app sends by itself: on loading a page, or whatever the person does."""
        found, after = set(), defaultdict[str, set[tuple[str, str]]](set)
        for gesture, request in sent:
            signature = self._operations[request].signature
            if request.kind == "document" or self.contents.enters(request):
                continue
            on_new_page = any(
                gesture.event.at < one.at <= request.started + SAME_MOMENT
                for one in gesture.of("loaded", "navigated")
                if one.kind == "loaded" or any(page.kind == "document" for page in gesture.requests)
            )
            is_bare = not self.contents.carries(request)
            asked_at = max([gesture.event.at, *(dialog.since for dialog in gesture.of("dialog"))])
            if (
                gesture.kind in ("open", "go")
                or on_new_page
                or only_tells_address(request, gesture)
                or (is_bare and asks_about_listed(request, gesture))
                or (is_bare and request.started - asked_at > UNPROMPTED)
            ):
                found.add(signature)
            after[signature] |= {(gesture.kind, gesture.label)} if is_bare else set()
        return found | {signature for signature, gestures in after.items() if len(gestures) >= RECURRING}

    def _purpose(self, request: Request, gesture: Gesture) -> Purpose:
        taught = self._taught
        if not request.may_write:
            return "write" if self._writes_by_get(request, gesture) else "read"
        if gesture.of("download") or any(
            test(request, gesture, taught) for test in (fills_results, becomes_query)
        ):
            return "read"
        holds_entry = any(
            one.is_entry
            and one.spelling not in ("within", "boolean")
            and one.step not in self.contents.searches[request]
            for one in self._operations[request].origins
        )
        if self.is_unprompted(request) and not self._is_only_answer(request, gesture) and not holds_entry:
            return "read" if brings_list(request) else "background"
        if self.contents.enters(request):
            return "write"
        if (
            is_aside(request)
            and not self.contents.carries(request)
            and not self._is_only_answer(request, gesture)
        ):
            return "background"
        if opens_view(request, gesture, taught) or redraws_for_option(request, gesture, taught):
            return "read"
        if only_leads_on(request, gesture, taught):
            return "background"
        earlier = gesture.requests[: gesture.requests.index(request)]
        refreshes = (
            brings_list(request)
            and not self.contents.carries(request)
            and any(one.may_write and self.contents.carries(one) for one in earlier)
        )
        return "read" if refreshes else "write"

    def _is_only_answer(self, request: Request, gesture: Gesture) -> bool:
        """Nothing else that the last gesture sent can have been its save."""
        if not self._taught.ends_task(gesture) or gesture.kind in ("open", "go") or gesture.led_to:
            return False
        others = [
            one
            for one in gesture.requests
            if one.may_write and not self.is_unprompted(one) and not is_aside(one)
        ]
        is_prompt = request.started - gesture.event.at < PROMPTLY and request.kind != "ping"
        is_telling = self.contents.carries(request) or request.opaque or not self.is_unprompted(request)
        return is_prompt and not others and is_telling

    def _agree(self, sent: list[tuple[Gesture, Request]], told: Mapping[str, Purpose]) -> None:
        """An operation is one thing. A search's half-typed requests read, and a loop's first pass writes."""
        by_operation: dict[str, list[tuple[Gesture, Request]]] = defaultdict(list)
        for gesture, request in sent:
            by_operation[self._operations[request].signature] += [(gesture, request)] * (
                request.signature not in told
            )
        for group in by_operation.values():
            writers = {
                (gesture.label, _field_names(one))
                for gesture, one in group
                if self.purposes[one] == "write" and gesture.kind == "click"
            }
            is_routine = any(self.purposes[one] == "background" for _, one in group)
            readers = {gesture for gesture, one in group if self.purposes[one] == "read"}
            for gesture, request in group:
                is_pass = gesture.kind == "click" and (gesture.label, _field_names(request)) in writers
                is_pass &= not (readers and self._follows_save(request, gesture))
                if is_pass and not self.is_unprompted(request) and not is_routine:
                    self.purposes[request] = "write"
                elif (gesture in readers and gesture.kind == "fill") or (
                    readers and self.purposes[request] == "write" and self._follows_save(request, gesture)
                ):
                    self.purposes[request] = "read"
                elif is_routine and self.purposes[request] == "write" and not self.contents.enters(request):
                    has_other = any(
                        all(one is not mine for _, mine in group) for one in self.writes_of(gesture)
                    )
                    self.purposes[request] = (
                        "background" if has_other or opens_menu(gesture, self._taught) else "write"
                    )

    def _follows_save(self, request: Request, gesture: Gesture) -> bool:
        """It brought something to draw, once another operation of the gesture had been answered."""
        signature = self._operations[request].signature
        saves = [
            one
            for one in self.writes_of(gesture)
            if one in self._operations and self._operations[one].signature != signature
        ]
        return (
            brings_list(request)
            and not self.contents.enters(request)
            and any((one.finished or math.inf) <= request.started + 0.1 for one in saves)
        )

    def _is_search(self, gesture: Gesture) -> bool:
        elements = [
            one.element
            for one in (*self._taught.before(gesture)[-1:], gesture)
            if one.element and (one is gesture or one.kind == "fill")
        ]
        return any(one.role == "searchbox" or actions_in(one.name) == {"search"} for one in elements)

    def _writes_by_get(self, request: Request, gesture: Gesture) -> bool:
        """A GET reads by protocol. Old apps break that, and show it by a question, a redirect or a notice."""
        first = next(one for one in gesture.requests if one.kind != "websocket" or one is request)
        is_own = gesture.kind in ("click", "press") and request is first and request.kind != "websocket"
        if (
            not is_own
            or request.operation
            or gesture.of("download")
            or gesture.sent
            or self._is_search(gesture)
            or any(test(request, gesture, self._taught) for test in (opens_form, brings_what_is_read))
        ):
            return False
        is_last, is_named = self._taught.ends_task(gesture), names_a_write(gesture.label)
        submits = gesture.element is not None and gesture.element.role == "button" and bool(request.fields)
        asked = any(one.value == "confirm" for one in gesture.of("dialog"))
        is_announced = any(one.notice for one in gesture.messages)
        says_saved = any(
            one.tone == "success" or (one.notice and sounds_like_success(one.text))
            for one in gesture.messages
        )
        if is_named and actions_in(gesture.label) - _ONLY_LEAD_ON and (request.redirects or submits or asked):
            return True
        if is_last and (
            asked or request.redirects or (is_announced and (submits or request.kind != "document"))
        ):
            return True
        return (says_saved and (is_named or bool(request.redirects))) or self._changes_record(
            request, gesture
        )

    def _is_link_on_record(self, gesture: Gesture) -> bool:
        """In a chosen record's row or on its page, and not the one that opens it."""
        element, picks = gesture.element, [act for act in self._taught.sources(gesture).acts if act.picks]
        is_link = (
            gesture.kind == "click" and element is not None and element.role == "link" and not element.opens
        )
        return is_link and bool(picks) and fold(picks[-1].record or "") not in fold(gesture.label)

    def _changes_record(self, request: Request, gesture: Gesture) -> bool:
        """It came back to the same page by a redirect, or to the same list with that row changed."""
        if gesture.kind != "click" or not (
            self._is_link_on_record(gesture) or self._taught.acts[gesture].in_row
        ):
            return False
        if any(one.kind in ENTRIES for one in self._taught.after(gesture)[:1]):
            return False  # it opened a form
        act, view = self._taught.acts[gesture], gesture.lines_after
        is_back = endpoint_of(gesture.led_to or gesture.page) == endpoint_of(gesture.page)
        if request.redirects and is_back:
            return True
        row = row_of(act.context.lines, act.record)
        others = {line for line in act.context.lines if "\t" in line} - set(row)
        is_same_list = bool(row) and len(others) > 1 and others <= set(view)
        return is_same_list and _words(row_of(view, act.record)) != _words(row) and not act.context.state

    def _place_autosave(self, request: Request, gesture: Gesture) -> None:
        """An autosave is a draft if a later save carries its values; else it is its entry's commit."""
        taught, carried = self._taught, request.carried(self._entered).keys()
        is_prompt = request.started - gesture.event.at < PROMPTLY
        is_asked_for = gesture.kind not in ENTRIES and (
            (
                is_prompt
                and (gesture.kind != "click" or not (gesture.element and gesture.element.takes_typing))
            )
            or request.kind == "document"
            or gesture.kind == "press"
            or names_a_write(gesture.label)
        )
        # A preview is sent as its form opens too, and again at any moment.
        is_final = is_asked_for and not (self.is_unprompted(request) or brings_form_back(gesture, taught))
        if is_final or not (carried or self.contents.enters(request)):
            return
        saves = [
            save for one in taught.after(gesture) if one.kind not in ENTRIES for save in self.writes_of(one)
        ]
        steps = self.contents.entries_in(request)
        if any(
            carried <= save.carried(self._entered).keys() and steps <= self.contents.entries_in(save)
            for save in saves
        ):
            self.purposes[request] = "read" if redraws_form(gesture, taught) else "draft"
            return
        fills = [
            one
            for one in taught.before(gesture)
            if one.kind == "fill" and request.carried({"typed": one.event.value})
        ]
        holds_own = request.carried({"own": gesture.event.value or gesture.event.values})
        if fills and gesture.kind in ("fill", "select") and not holds_own:
            own = [effect for effect in gesture.effects if request in (effect.request, effect.whole_request)]
            fills[-1].effects += own
            gesture.effects = [effect for effect in gesture.effects if all(effect is not one for one in own)]


def _is_button_click(gesture: Gesture) -> bool:
    """On one that does more than open a menu."""
    element = gesture.element
    return gesture.kind == "click" and element is not None and element.role == "button" and not element.opens


def _field_names(request: Request) -> frozenset[str]:
    return frozenset(re.sub(r"\d+", "", name) for name in request.fields)


def _words(view: View) -> str:
    """Without the arrow of a row that unfolds."""
    return letters("".join(view))
