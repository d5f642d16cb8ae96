"""Tidying round what the teacher read: selecting the text, turning the list's page, a copy never pasted."""

import re

from ...recipes.values import fold
from .merge import READS, Gesture

_MORE = re.compile(r"\b(next|more|older|forward)\b|[›»→>]", re.IGNORECASE)
_COPYING_KEYS = ("ControlOrMeta+a", "ControlOrMeta+c", "ControlOrMeta+Insert")


def tidy_reads(gestures: list[Gesture]) -> list[Gesture]:
    kept: list[Gesture] = []
    for at, gesture in enumerate(gestures):
        last = kept[-1] if kept else None
        if gesture.event.copied:
            while len(kept) > 1 and not gesture.event.offered and _only_selects(kept[-1], gesture):
                kept[-2].effects += kept.pop().effects
            if not _is_pasted(gesture, gestures[at + 1 :]):
                continue
        if last and last.event.listing and _shows_more(gesture):
            last.paged_by = last.paged_by or gesture
            last.effects += gesture.effects
        elif not (last and _reads_again(gesture, last)):
            kept.append(gesture)
    return kept


def _only_selects(gesture: Gesture, copy: Gesture) -> bool:
    if gesture.kind == "press":
        return gesture.event.key in _COPYING_KEYS or gesture.event.key.startswith("Shift+")
    element = gesture.element
    if gesture.kind not in ("click", "double_click", "right_click", "drag") or not element:
        return False
    is_on_text = gesture.is_on(copy.element) or not element.reacts
    return is_on_text and not gesture.messages and not gesture.of("navigated", "dialog", "request")


def _is_pasted(copy: Gesture, later: list[Gesture]) -> bool:
    text, typed = fold(copy.event.value), [fold(one.event.value) for one in later if one.kind == "fill"]
    return text in typed if copy.event.offered else any(text in whole for whole in typed)


def _shows_more(gesture: Gesture) -> bool:
    element = gesture.element
    if gesture.kind != "click" or not element or not gesture.only_lists:
        return False
    if element.pager:
        return not re.match("prev", element.name, re.IGNORECASE)
    return bool(_MORE.search(element.name)) and not (element.opens or element.column or element.twins > 2)


def _reads_again(gesture: Gesture, last: Gesture) -> bool:
    """The same thing twice, or the second page of a list that is read through all its pages."""
    if gesture.kind not in READS or gesture.kind != last.kind:
        return False
    now, before = gesture.event.listing, last.event.listing
    if now and before:
        return (now.sources, now.title) == (before.sources, before.title)
    return gesture.is_on(last.element) and gesture.event.value == last.event.value
