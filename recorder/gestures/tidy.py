"""Taking out what a careful person would not have done: strays, typos, wrong turns, refused tries."""

import re
from collections.abc import Callable
from itertools import groupby

from ...browser.vocabulary import names_a_write
from ...recipes.values import fold
from ..params.clicked_values import NEAR
from .cells import with_cell_edits
from .login import without_refused_logins
from .merge import ENTRIES, READS, Gesture
from .reads import tidy_reads
from .selections import note_selections
from .viewed_files import with_viewed_files

Mentioned = Callable[[str], bool]


def tidy(gestures: list[Gesture], mentioned: Mentioned) -> list[Gesture]:
    """`mentioned` says whether the teacher's sentence or parameters name a text."""
    gestures = _without_wrong_turns(tidy_reads(with_viewed_files(gestures)))
    gestures = with_cell_edits(gestures, mentioned)
    gestures = _with_stepping_as_typing(gestures, mentioned)
    gestures = _without(gestures, lambda one, after: _is_idle(one, after, mentioned))
    gestures = without_refused_logins(_without(gestures, _only_focuses))
    note_selections(gestures)
    gestures = _without_refused_tries(_with_boxes_joined(gestures))
    gestures = _with_last_values(gestures)
    gestures = _without(gestures, lambda one, _: _changes_nothing(one, mentioned))
    return _without(gestures, lambda one, after: _turns_page(one, after, mentioned))


def _without(gestures: list[Gesture], needless: Callable[[Gesture, Gesture | None], bool]) -> list[Gesture]:
    """What followed a dropped gesture is put down to the one before it."""
    kept: list[Gesture] = []
    orphans = []
    for gesture in reversed(gestures[1:]):
        if needless(gesture, kept[-1] if kept else None):
            orphans = gesture.effects + orphans
        else:
            gesture.effects += orphans
            kept.append(gesture)
            orphans = []
    for first in gestures[:1]:
        first.effects += orphans
    return gestures[:1] + kept[::-1]


def _may_have_written(gesture: Gesture) -> bool:
    return bool(gesture.sent) or (
        gesture.kind == "click"
        and names_a_write(gesture.label)
        and any(request.redirects for request in gesture.requests)
    )


def _has_result(gesture: Gesture) -> bool:
    return _may_have_written(gesture) or bool(gesture.of("download")) or gesture.kind in READS


def _without_wrong_turns(gestures: list[Gesture]) -> list[Gesture]:
    kept: list[Gesture] = []
    for gesture in gestures:
        if gesture.kind == "open" and len(kept) > 1 and kept[-1].kind == "open":
            kept.pop()
        returned_to = gesture.led_to if gesture.event.value == "back" and gesture.kind == "go" else None
        if (
            returned_to
            and kept
            and not kept[-1].paged_by
            and (kept[-1].led_to or kept[-1].page) == returned_to
        ):
            continue  # the step that led away was undone
        left = [index for index, one in enumerate(kept) if index and one.page == returned_to and one.led_to]
        if left and not any(_has_result(one) for one in kept[left[-1] :]):
            del kept[left[-1] :]
        else:
            kept.append(gesture)
    return kept


def _with_stepping_as_typing(gestures: list[Gesture], mentioned: Mentioned) -> list[Gesture]:
    """Clicking a field's arrows up to a number that the teacher named enters that number."""
    kept: list[Gesture] = []
    for field, group in groupby(gestures, _stepped_field):
        clicks = list(group)
        if field and mentioned((last := clicks[-1].of("stepped")[-1]).value):
            effects = [effect for click in clicks for effect in click.effects]
            clicks = [Gesture("fill", last, clicks[0].began, clicks[0].page, effects)]
        kept += clicks
    return kept


def _stepped_field(gesture: Gesture) -> str | None:
    fields = [one.element.id for one in gesture.of("stepped") if one.element]
    return fields[0] if fields and not gesture.requests else None


def _is_idle(gesture: Gesture, after: Gesture | None, mentioned: Mentioned) -> bool:
    """A click or key that nothing came of, and that nothing on the page invited."""
    element, event = gesture.element, gesture.event
    if gesture.kind == "pick_day":
        return not event.day
    if gesture.kind == "press":
        if event.key in ("Tab", "Shift+Tab"):
            return not event.leaves_cell  # a fill that is a commit leaves its field by itself
        if event.key == "Enter" or "+" in event.key or (element and element.takes_typing):
            return (
                event.key in ("ControlOrMeta+c", "ControlOrMeta+a", "ControlOrMeta+l")
                and not gesture.messages
            )
        return not gesture.of("change", "request", "navigated", "dialog")
    if gesture.kind not in ("click", "double_click", "right_click") or not element or element.reacts:
        return False
    named = any(mentioned(text.text) for text in element.row_texts if text.in_list)
    # Leaving a field can save it or show a hint, and that is the field's doing.
    answered = any(effect.touched for effect in gesture.effects) or gesture.of(
        "navigated", "dialog", "download"
    )
    target = after.label if after else ""
    revealed = bool(target) and any(target in message.text for message in gesture.messages)
    into_menu = bool(after and after.element and after.element.in_popup) and (revealed or event.right)
    if element.backdrop or into_menu:
        return not (event.canvas or into_menu or (revealed and gesture.kind != "click"))
    sent = element.listed and any(request.started - event.at < 0.5 for request in gesture.requests)
    return not (answered or revealed or sent or named or (mentioned(element.name) and element.listed))


def _only_focuses(gesture: Gesture, after: Gesture | None) -> bool:
    element = gesture.element
    if gesture.kind not in ("click", "double_click") or not element or not element.takes_typing:
        return False
    if after is None:
        return False
    if after.kind in READS:
        return True
    if after.is_on(element):
        return True
    opens = after.kind == "pick_day" or (
        after.element is not None and (after.element.in_popup or after.element.role == "option")
    )
    return (
        not opens
        and element.input_type != "multiline"
        and not any(after.label in message.text for message in gesture.messages if after.label)
    )


def _with_boxes_joined(gestures: list[Gesture]) -> list[Gesture]:
    """A code typed over several boxes is one fill, of the first."""
    kept: list[Gesture] = []
    boxes: dict[str, str] = {}
    for gesture in gestures:
        if not (gesture.kind == "fill" and gesture.element and gesture.element.boxed):
            boxes = {}
            kept.append(gesture)
            continue
        if boxes:
            kept[-1].effects += gesture.effects
        else:
            kept.append(gesture)
        boxes[gesture.element.id] = gesture.event.value
        kept[-1].amend(value="".join(boxes.values()), before="", at=gesture.event.at)
    return kept


def _without_refused_tries(gestures: list[Gesture]) -> list[Gesture]:
    """A save that the app refused, when the teacher mended the form and saved again."""

    def tried_again(index: int) -> bool:
        gesture = gestures[index]
        again = next((one for one in gestures[index + 1 :] if one.kind not in ENTRIES), None)
        same = (
            again
            and again is not gestures[index + 1]
            and (again.kind, again.label) == (gesture.kind, gesture.label)
        )
        refused = gesture.was_refused or any(message.is_alarming for message in gesture.messages)
        return gesture.kind in ("click", "press") and bool(same) and refused

    return [gesture for index, gesture in enumerate(gestures) if not tried_again(index)]


def _with_last_values(gestures: list[Gesture]) -> list[Gesture]:
    """A field set twice keeps its first place and its last value."""
    kept: list[Gesture] = []
    open_entries: dict[object, Gesture] = {}
    for gesture in gestures:
        if gesture.kind not in ENTRIES or not gesture.element:
            open_entries = {}
            kept.append(gesture)
            continue
        identity = (gesture.event.frame, gesture.event.tab, gesture.element.identity)
        if gesture.kind == "check":
            # A search that found this row is over, and the next is another.
            near = [one for one in gesture.element.row_texts if one.in_list or gesture.sent]
            row = [fold(one.text) for one in near if not one.inside]
            open_entries = {
                key: one
                for key, one in open_entries.items()
                if not (
                    one.kind == "fill"
                    and one.event.value
                    and any(fold(one.event.value) in text for text in row)
                )
            }
            gesture.amend(had=str(not gesture.event.ticked))
        if (first := open_entries.setdefault(identity, gesture)) is gesture:
            kept.append(gesture)
            continue
        before = first.event.before if gesture.event.before else ""
        first.event = gesture.event.continuing(first.event, before)
        kept[-1].effects += gesture.effects
    return kept


def _changes_nothing(gesture: Gesture, mentioned: Mentioned) -> bool:
    event = gesture.event
    if gesture.kind == "check" and gesture.element and gesture.element.role != "radio":
        return event.had == str(event.ticked) and not mentioned(gesture.label) and not gesture.requests
    is_secret = gesture.element is not None and gesture.element.secrecy is not None
    return (
        gesture.kind == "fill" and not is_secret and event.value == event.had and not mentioned(event.value)
    )


def _turns_page(gesture: Gesture, after: Gesture | None, mentioned: Mentioned) -> bool:
    """Paging to a record is left to the run: another record is on another page."""
    if (
        gesture.kind != "click"
        or not gesture.element
        or not gesture.element.pager
        or not after
        or not after.element
    ):
        return False
    element = after.element
    is_link = element.role in ("link", "text") and not re.search(
        r"[^\W\d]", gesture.label
    )  # no wizard's Next
    # A page of one record has no list, only that record's name near the control.
    near = [one for one in element.row_texts if one.in_list or (one.level <= NEAR and is_link)]
    texts = [one.text for one in near] + [element.name] * element.listed
    return gesture.only_lists and element.role != "radio" and any(map(mentioned, texts))
