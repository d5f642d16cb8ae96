"""Telling which requests wrote something, and so which gestures are commits. When unsure, one is."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ..browser.calls import Call
from ..browser.vocabulary import actions_in, names_a_write, sounds_like_success
from ..recipes.evidence import Purpose
from ..recipes.values import Value
from .gestures import ENTRIES, LOOKS, Gesture

PROMPTLY = 0.5  # seconds within which a message or request is the gesture's own doing
RECURRING = 3  # a request that follows this many different gestures is the app's routine
_ONLY_LEAD_ON = {"add", "edit", "next", "run", "search", "back", "close", "cancel", "log in"}

Purposes = dict[int, Purpose]  # by id() of the call


class Requests:
    """The requests of one demonstration, each with its purpose."""

    def __init__(self, gestures: Sequence[Gesture], entered: Mapping[str, Value]) -> None:
        """May move an autosave to the gesture whose value it saved."""
        self._gestures, self._entered = gestures, entered
        self._routine = self._find_routine()
        self.purposes: Purposes = {}
        for gesture in gestures:
            self.purposes |= {id(call): self._purpose(call, gesture) for call in gesture.calls}
            if _asks_for_write(gesture) and not self._writes_of(gesture):
                self.purposes |= {
                    id(call): "write" for call in gesture.calls if self._saved_anyway(call, gesture)
                }
        for gesture in gestures:
            for call in self._writes_of(gesture):
                if self._redraws_form(call, gesture):
                    self.purposes[id(call)] = "read"
                else:
                    self._place_autosave(call, gesture)

    def commits(self) -> list[Gesture]:
        found = list(filter(self._writes_of, self._gestures))
        last = [one for one in self._gestures if one.kind not in LOOKS][-1]
        # An app that keeps its data in the page sends nothing.
        stayed = not (last.of("download") or last.led_to or self._searches(last))
        return found or ([last] if _asks_for_write(last) and stayed else [])

    def _writes_of(self, gesture: Gesture) -> list[Call]:
        return [call for call in gesture.calls if self.purposes[id(call)] == "write"]

    def _find_routine(self) -> set[str]:
        """Signatures of what the app sends by itself: on opening, or whatever the person does."""
        after: dict[str, set[tuple[str, str]]] = defaultdict(set)
        carrying = set()
        for gesture in self._gestures:
            for call in gesture.calls:
                if call.may_write and call.kind != "document" and call.method != "WS":
                    after[call.signature].add((gesture.kind, gesture.label))
                    carrying |= {call.signature} if call.carried(self._entered) else set()

        def is_routine(seen: set[tuple[str, str]]) -> bool:
            unasked = sum(not names_a_write(label) for _, label in seen)
            return ("open", "") in seen or (len(seen) >= RECURRING and unasked > 1)

        return {signature for signature, seen in after.items() if is_routine(seen)} - carrying

    def _purpose(self, call: Call, gesture: Gesture) -> Purpose:
        if not call.may_write:
            return "write" if _writes_by_get(call, gesture) else "read"
        carries, searches = bool(call.carried(self._entered)), self._searches(gesture)
        is_the_save = names_a_write(gesture.label) and carries and not searches and len(gesture.calls) == 1
        if call.looks_like_read and not is_the_save:
            return "read"
        if call.method == "WS":
            return "write" if (carries or _sent_by_gesture(call, gesture)) and not searches else "background"
        if call.kind != "document" and self._is_apps_own(call, gesture):
            return "background"
        if gesture.of("download") or (searches and call.method == "POST" and not call.operation):
            return "read"
        on_new_page = any(gesture.event.at < loaded.at <= call.started for loaded in gesture.of("loaded"))
        return "background" if on_new_page and call.kind != "document" and not carries else "write"

    def _is_apps_own(self, call: Call, gesture: Gesture) -> bool:
        asked_for = _asks_for_write(gesture) and _is_prompt(call, gesture)
        return (
            call.looks_like_telemetry
            or call.looks_like_upkeep
            or (call.signature in self._routine and not asked_for)
        )

    def _saved_anyway(self, call: Call, gesture: Gesture) -> bool:
        """A Save whose only request is named like analytics or upkeep still saved."""
        own = call.may_write and call.kind in ("xhr", "fetch") and _is_prompt(call, gesture)
        deletes = call.method == "DELETE" and not call.looks_like_telemetry
        is_named = bool(actions_in(" ".join(call.subject[-1:])) & actions_in(gesture.label))
        does_it = deletes or is_named or bool(call.carried(self._entered))
        return own and call.signature not in self._routine and does_it

    def _searches(self, gesture: Gesture) -> bool:
        before = self._gestures[self._gestures.index(gesture) - 1]
        is_go_button = actions_in(gesture.label) <= {"run", "submit"} and not (
            gesture.element and gesture.element.listed
        )
        return _is_search(gesture) or (before.kind == "fill" and _is_search(before) and is_go_button)

    def _redraws_form(self, call: Call, gesture: Gesture) -> bool:
        """The form was sent to be drawn again for a choice, and its Save goes to another address."""
        name = gesture.element.print.get("field") if gesture.element else None
        is_choice = gesture.kind in ("select", "check") and name in call.fields
        drawn_again = any(news.text.strip(" :*") == gesture.label for news in gesture.news)
        if not (is_choice and call.kind != "document" and call.asks_for_form and drawn_again):
            return False
        later = self._gestures[self._gestures.index(gesture) + 1 :]
        return not _is_praised(gesture) and any(
            save.endpoint != call.endpoint and name in save.fields
            for one in later
            if _asks_for_write(one) and one.page == gesture.page
            for save in self._writes_of(one)
        )

    def _place_autosave(self, call: Call, gesture: Gesture) -> None:
        """An autosave is a draft if a later save carries its values; else it is its entry's commit."""
        carried, at = call.carried(self._entered).keys(), self._gestures.index(gesture)
        by_other_gesture = gesture.kind not in (*ENTRIES, "click") and _is_prompt(call, gesture)
        if _asks_for_write(gesture) or by_other_gesture or call.kind == "document" or not carried:
            return
        saves = [
            other
            for one in self._gestures[at + 1 :]
            if _asks_for_write(one)
            for other in self._writes_of(one)
        ]
        if any(carried <= save.carried(self._entered).keys() for save in saves):
            self.purposes[id(call)] = "draft"
            return
        fills = [
            one
            for one in self._gestures[:at]
            if one.kind == "fill" and call.carried({"typed": one.event.value})
        ]
        holds_own = call.carried({"own": gesture.event.value or gesture.event.values})
        if fills and gesture.kind in ("fill", "select") and not holds_own:
            fills[-1].effects += [effect for effect in gesture.effects if effect.call is call]
            gesture.effects = [effect for effect in gesture.effects if effect.call is not call]


def _asks_for_write(gesture: Gesture) -> bool:
    if gesture.kind == "press":
        return gesture.event.key.endswith(("Enter", "+s", "Delete"))
    return gesture.kind == "click" and names_a_write(gesture.label)


def _is_search(gesture: Gesture) -> bool:
    element = gesture.element
    return element is not None and (element.role == "searchbox" or actions_in(element.name) == {"search"})


def _is_prompt(call: Call, gesture: Gesture) -> bool:
    return call.started - gesture.event.at < PROMPTLY


def _sent_by_gesture(message: Call, gesture: Gesture) -> bool:
    text = " ".join(message.fields.values()).lower()
    is_heartbeat = len(text) < 3 or "ping" in text or "heartbeat" in text
    changes = _asks_for_write(gesture) or gesture.kind in ("check", "drag")
    return changes and _is_prompt(message, gesture) and not is_heartbeat


def _writes_by_get(call: Call, gesture: Gesture) -> bool:
    if gesture.kind != "click" or call is not gesture.calls[0] or call.operation or gesture.of("download"):
        return False
    is_named_write = names_a_write(gesture.label)
    submits = gesture.element is not None and gesture.element.role == "button" and bool(call.fields)
    acted = bool(call.redirects or submits or gesture.of("dialog"))
    if is_named_write and actions_in(gesture.label) - _ONLY_LEAD_ON and acted:
        return True
    return _is_praised(gesture) and (is_named_write or bool(call.redirects))


def _is_praised(gesture: Gesture) -> bool:
    return any(
        news.tone == "success" or (news.notice and sounds_like_success(news.text)) for news in gesture.news
    )
