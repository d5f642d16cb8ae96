"""Telling which requests wrote something, and so which gestures are commits. When unsure, one is."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ..browser.calls import Call
from ..browser.vocabulary import actions_in, names_a_write, sounds_like_success
from ..recipes.evidence import Purpose
from ..recipes.values import Value
from .gestures import ENTRIES, Gesture

PROMPTLY = 0.5  # seconds within which a message or request is the gesture's own doing
RECURRING = 3  # a request that follows this many different gestures is the app's routine

Purposes = dict[int, Purpose]  # by id() of the call


def judge_requests(gestures: Sequence[Gesture], entered: Mapping[str, Value]) -> Purposes:
    """May move an autosave to the gesture whose value it saved."""
    routine = _routine(gestures, entered)
    purposes: Purposes = {}
    for index, gesture in enumerate(gestures):
        before = gestures[index - 1] if index else None
        for call in gesture.calls:
            purposes[id(call)] = _purpose(call, gesture, before, routine, entered)
        if _asks_for_write(gesture) and not any(purposes[id(call)] == "write" for call in gesture.calls):
            # A Save whose only request is named like analytics or upkeep still saved.
            for call in gesture.calls:
                own = (
                    call.may_write
                    and call.kind in ("xhr", "fetch")
                    and call.started - gesture.event.at < PROMPTLY
                )
                if (
                    own
                    and call.signature not in routine
                    and (call.carried(entered) or (not call.looks_like_telemetry and call.method == "DELETE"))
                ):
                    purposes[id(call)] = "write"
    _sort_out_autosaves(gestures, purposes, entered)
    return purposes


def commits(gestures: Sequence[Gesture], purposes: Purposes) -> set[Gesture]:
    found = {gesture for gesture in gestures if any(purposes[id(call)] == "write" for call in gesture.calls)}
    # An app that keeps its data in the page sends nothing.
    last = gestures[-1]
    if (
        not found
        and _asks_for_write(last)
        and not last.of("download")
        and not last.led_to
        and not _searches(last, gestures[-2])
    ):
        found.add(last)
    return found


def _asks_for_write(gesture: Gesture) -> bool:
    if gesture.kind == "press":
        return gesture.event.key.endswith(("Enter", "+s", "Delete"))
    return gesture.kind == "click" and names_a_write(gesture.label)


def _searches(gesture: Gesture, before: Gesture | None) -> bool:
    def is_search(one: Gesture | None) -> bool:
        return bool(
            one and one.element and (one.element.role == "searchbox" or actions_in(one.label) == {"search"})
        )

    follows_search = before is not None and before.kind == "fill" and is_search(before)
    return is_search(gesture) or (
        follows_search
        and actions_in(gesture.label) <= {"run", "submit"}
        and not (gesture.element and gesture.element.listed)
    )


def _routine(gestures: Sequence[Gesture], entered: Mapping[str, Value]) -> set[str]:
    """Signatures of what the app sends by itself: on opening, or whatever the person does."""
    after: dict[str, set[tuple[str, str]]] = defaultdict(set)
    carrying = set()
    for gesture in gestures:
        for call in gesture.calls:
            if call.may_write and call.kind != "document" and call.method != "WS":
                after[call.signature].add((gesture.kind, gesture.label))
                if call.carried(entered):
                    carrying.add(call.signature)
    recurring = {
        name
        for name, seen in after.items()
        if len(seen) >= RECURRING and sum(not names_a_write(label) for _, label in seen) > 1
    }
    return (recurring | {name for name, seen in after.items() if ("open", "") in seen}) - carrying


def _purpose(
    call: Call, gesture: Gesture, before: Gesture | None, routine: set[str], entered: Mapping[str, Value]
) -> Purpose:
    if not call.may_write:
        return "write" if _writes_by_get(call, gesture) else "read"
    carries = bool(call.carried(entered))
    prompt = call.started - gesture.event.at < PROMPTLY
    if call.looks_like_read and not (
        names_a_write(gesture.label)
        and carries
        and not _searches(gesture, before)
        and len(gesture.calls) == 1
    ):
        return "read"
    if call.method == "WS":
        acted = (
            prompt
            and (_asks_for_write(gesture) or gesture.kind in ("check", "drag"))
            and not _is_heartbeat(call)
        )
        return "write" if (carries or acted) and not _searches(gesture, before) else "background"
    if call.kind != "document" and (
        call.looks_like_telemetry
        or call.looks_like_upkeep
        or (
            call.signature in routine
            and not (_asks_for_write(gesture) and prompt and not call.looks_like_upkeep)
        )
    ):
        return "background"
    if gesture.of("download") or (
        _searches(gesture, before) and call.method == "POST" and not call.operation
    ):
        return "read"
    on_new_page = any(gesture.event.at < loaded.at <= call.started for loaded in gesture.of("loaded"))
    return "background" if on_new_page and call.kind != "document" and not carries else "write"


def _is_heartbeat(call: Call) -> bool:
    text = " ".join(call.fields.values()).lower()
    return len(text) < 3 or "ping" in text or "heartbeat" in text


def _writes_by_get(call: Call, gesture: Gesture) -> bool:
    if gesture.kind != "click" or call is not gesture.calls[0] or call.operation or gesture.of("download"):
        return False
    said = any(
        news.tone == "success" or (news.notice and sounds_like_success(news.text)) for news in gesture.news
    )
    does = actions_in(gesture.label) - {
        "add",
        "edit",
        "next",
        "run",
        "search",
        "back",
        "close",
        "cancel",
        "log in",
    }
    submits = gesture.element is not None and gesture.element.role == "button" and bool(call.fields)
    acts = (
        bool(does)
        and names_a_write(gesture.label)
        and (bool(call.redirects) or submits or bool(gesture.of("dialog")))
    )
    return acts or (said and (bool(call.redirects) or names_a_write(gesture.label)))


def _sort_out_autosaves(
    gestures: Sequence[Gesture], purposes: Purposes, entered: Mapping[str, Value]
) -> None:
    """An autosave is a draft if a later save carries its values; else it is its entry's commit."""
    for index, gesture in enumerate(gestures):
        for effect in [
            effect for effect in gesture.effects if effect.call and purposes[id(effect.call)] == "write"
        ]:
            call = effect.call
            assert call
            carried = call.carried(entered).keys()
            deliberate = gesture.kind not in ENTRIES and (
                _asks_for_write(gesture)
                or (call.started - gesture.event.at < PROMPTLY and gesture.kind != "click")
            )
            if deliberate or call.kind == "document" or not carried:
                continue
            later = [
                other
                for one in gestures[index + 1 :]
                if _asks_for_write(one)
                for other in one.calls
                if purposes[id(other)] == "write"
            ]
            if any(carried <= other.carried(entered).keys() for other in later):
                purposes[id(call)] = "draft"
                continue
            saved = [
                one
                for one in gestures[: index + 1]
                if one.kind == "fill" and call.carried({"typed": one.event.value})
            ]
            holds_own = gesture.kind in ENTRIES and call.carried(
                {"own": gesture.event.value or gesture.event.values}
            )
            if saved and not holds_own and gesture.kind in ("fill", "select") and saved[-1] is not gesture:
                gesture.effects.remove(effect)
                saved[-1].effects.append(effect)
