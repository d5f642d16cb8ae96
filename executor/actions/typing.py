"""Typing into fields and editors, and reading back what they took."""

import re
import sys
from contextlib import suppress
from typing import Any

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Keyboard

from ...browser.network.request import holds_value
from ...browser.world import Element, Gone
from ...recipes.steps import Fill
from ...recipes.text_edits import places_of
from ...recipes.values import (
    bare_amount,
    date_readings,
    fold,
    number_readings,
    parse_date,
    parse_moment,
    time_reading,
)
from ..errors import Missed, Stop
from ..run import Turn
from ..search.reachability import shielded_click
from ..timing import until_page
from .cells import open_editor
from .choosing import choose_labels

_ASSIGNED = ("date", "time", "datetime-local", "month", "week", "color", "range")
_DOCUMENT_EDGE = (
    {"start": "Meta+ArrowUp", "end": "Meta+ArrowDown"}
    if sys.platform == "darwin"
    else {"start": "Control+Home", "end": "Control+End"}
)
EDITOR_REDRAW = 0.4


def same_text(held: str, wanted: str) -> bool:
    """Whether a field that shows `held` has taken `wanted`, allowing for its own formatting."""
    if fold(held) == fold(wanted):
        return True
    amounts = [number_readings(bare_amount(text)).keys() for text in (held, wanted)]
    if amounts[0] and amounts[1]:
        return bool(amounts[0] & amounts[1])
    if date_readings(held).keys() & date_readings(wanted).keys():
        return True
    # A mask only adds or moves separators.
    bare = [re.sub(r"[\s()/.+_-]", "", fold(text)) for text in (held, wanted)]
    return bare[0] == bare[1] and bool(bare[0])


def became_chips(state: dict[str, Any], text: str) -> bool:
    """Whether the field has moved the text, or its first items, into the box round it."""
    items = [item.strip() for item in re.split("[,;]", text) if item.strip()]
    left = items[-1:] if state["value"].strip() else []
    moved = items[: len(items) - len(left)]
    return (
        bool(moved)
        and all(same_text(state["value"], item) for item in left)
        and all(any(holds_value(chip, item) for chip in state["beside"]) for item in moved)
    )


async def fill(turn: Turn) -> None:
    assert isinstance(turn.step, Fill)
    if turn.step.fill.role == "cell":
        turn.element = await open_editor(turn)
    element, text, place = turn.target_element, turn.render(turn.step.fill.value), turn.step.fill.at
    state = await element.call("fieldState")
    if state["unseen"] and (forwarded := await element.call("forwardedTo")) is not None:
        element = turn.element = Element(element.world, forwarded)
        state = await element.call("fieldState")
    if state["kind"] == "select":
        return await choose_labels(turn, [text])
    if state["locked"] or state["kind"] == "other":
        raise Stop("the field cannot be typed into")
    if state["kind"] not in ("textarea", "code", "rich") and "\n" in text:
        raise Stop("the value has several lines, and the field takes one")
    if turn.step.fill.replacing:
        return await _replace_part(turn, state, turn.render(turn.step.fill.replacing), text)
    turn.act.texts, turn.act.adds = {"text": [text]}, bool(place)
    wanted = {"end": state["value"] + text, "start": text + state["value"], None: text}[place]
    if state["kind"] in _ASSIGNED:
        wanted = _as_assigned(state["kind"], text)
        turn.act.texts["text"].append(wanted)
        await element.call("assign", wanted)
    else:
        await _focus(turn, element)
        await (_type_in_boxes(turn, state, text) if state["boxes"] else _type(turn, state, text, wanted))
    with suppress(Gone):  # the last character of a code may send its form
        now = await element.call("fieldState")
        held = wanted if became_chips(now, text) else now["value"]
        if not _took(state["kind"], held, wanted, place):
            raise Stop("the field did not take the secret" if state["secrecy"] else _mismatch(held, wanted))
        turn.act.texts["text"] += [held] * (held != text and not place)
        if turn.step.commit:
            await element.world.call("blurField")
    return None


async def _replace_part(turn: Turn, state: dict[str, Any], old: str, new: str) -> None:
    """An editor's text is changed in place, which keeps its formatting and the lines that are not drawn."""
    element, keyboard, held = turn.target_element, turn.tab.page.keyboard, state["value"]
    if len(places := places_of(old, held)) != 1:
        times = f"{len(places)} times" if places else "nowhere"
        raise Stop(f'"{old[:200]}" stands {times} in the field, and must stand there once to be replaced')
    start = places[0]
    wanted = held[:start] + new + held[start + len(old) :]
    turn.act.texts = {"text": [wanted]}
    await _focus(turn, element)
    if state["kind"] in ("code", "rich"):
        if not await element.call("selectPart", held[:start], old):
            await _select_by_keys(keyboard, start, len(old))
        await element.world.call("nextFrame")
        await (_by_lines(keyboard, new) if new else keyboard.press("Backspace"))
    else:
        await _type(turn, state, wanted, wanted)

    async def took() -> bool:
        return (await element.call("fieldState"))["value"].split() == wanted.split()

    if not await until_page(took, EDITOR_REDRAW):
        raise Stop(f'the field did not take "{new[:200]}" in place of "{old[:200]}"')
    if turn.step.commit:
        await element.world.call("blurField")


async def _select_by_keys(keyboard: Keyboard, start: int, length: int) -> None:
    await keyboard.press(_DOCUMENT_EDGE["start"])
    for key in ["ArrowRight"] * start + ["Shift+ArrowRight"] * length:
        await keyboard.press(key)


def _mismatch(held: str, wanted: str) -> str:
    if len(held) > 40 and wanted.startswith(held):
        return f"the field took only the first {len(held)} of the value's {len(wanted)} characters"
    return f'the field holds "{held[:200]}" in place of "{wanted[:200]}"'


def _as_assigned(kind: str, text: str) -> str:
    """The browser's own fields for days and times take one form alone."""
    try:
        if text and kind == "date":
            return parse_date(text).isoformat()
        if text and kind == "datetime-local" and not re.search(r"T\d\d:\d\d", text):
            return parse_moment(text)
        return (kind == "time" and time_reading(text)) or text
    except ValueError as error:
        raise Stop(str(error)) from None


def _took(kind: str, held: str, wanted: str, place: str | None) -> bool:
    if kind == "code":  # it draws only the lines in view
        lines = [[line.rstrip() for line in text.rstrip().split("\n")] for text in (held, wanted)]
        part = min(len(lines[0]), len(lines[1]), 15)
        return lines[0] == lines[1] or (
            max(map(len, lines)) > 15 and (bool(place) or lines[0][-part:] == lines[1][-part:])
        )
    if kind in ("rich", "textarea"):
        return [*filter(None, map(fold, held.splitlines()))] == [
            *filter(None, map(fold, wanted.splitlines()))
        ]
    return held == wanted if kind == "password" else same_text(held, wanted)


async def _focus(turn: Turn, element: Element) -> None:
    if not await element.call("focusOn"):
        await shielded_click(turn, element)
        if not await element.call("focusOn"):
            raise Missed


async def _type(turn: Turn, state: dict[str, Any], text: str, wanted: str) -> None:
    """The quick way first; then key by key, for masks, or by pasting, for editors that alter typing."""
    element, keyboard, place = turn.target_element, turn.tab.page.keyboard, turn.step.action.at
    is_editor = state["kind"] in ("code", "rich")

    async def took() -> bool:
        now = await element.call("fieldState")
        return _took(state["kind"], now["value"], wanted, place) or became_chips(now, text)

    async def quickly() -> None:
        if is_editor or not text[-1].isascii() or text[-1] in "\n\t":
            return await keyboard.insert_text(text)
        if text[:-1]:
            await keyboard.insert_text(text[:-1])
        return await keyboard.press(text[-1])  # some pages listen for keys only

    async def pasting() -> None:
        # A rich editor trims what is pasted, so line breaks at its ends are typed.
        core = text.strip("\n") if state["kind"] == "rich" and text.strip() else text
        lead, _, tail = text.partition(core)
        await _by_lines(keyboard, lead)
        if not await element.world.call("paste", core):
            await _by_lines(keyboard, core)
        await _by_lines(keyboard, tail)

    async def by_keys() -> None:
        await (_by_lines(keyboard, text) if is_editor else keyboard.type(text))

    async def at_once() -> None:
        await element.call("selectWhole")
        await keyboard.insert_text(text)

    is_stepper = turn.step.action.role == "spinbutton" and number_readings(text)  # it may take no keys
    ways = (
        [quickly, by_keys, *([at_once] if is_stepper else [])]
        if not is_editor
        else [pasting, by_keys]
        if "\n" in text or state["kind"] == "code"
        else [quickly, pasting]
    )
    for way in ways[:1] if place else ways:
        if way is not ways[0]:  # a page that redraws its form takes the focus away
            await _focus(turn, element)
        if place and not (place == "end" and state["kind"] == "rich" and await element.call("caretAtEnd")):
            await keyboard.press(_DOCUMENT_EDGE[place])
        elif not place and (is_editor or way is not ways[0] or state["value"]):
            await keyboard.press("ControlOrMeta+a")
            if not text or way is not ways[0] or is_editor:
                await element.world.call("nextFrame")  # an editor learns of the selection a moment later
            if not text or way is not ways[0]:
                await keyboard.press("Backspace")
        if text:
            await way()
        if await until_page(took, EDITOR_REDRAW if is_editor else 0.05):
            return


async def _by_lines(keyboard: Keyboard, text: str) -> None:
    for number, line in enumerate(text.split("\n")):
        if number:
            await keyboard.press("Enter")
        if line:
            await keyboard.insert_text(line)


async def _type_in_boxes(turn: Turn, state: dict[str, Any], text: str) -> None:
    if len(text) > len(state["boxes"]):
        raise Stop(f"the value has {len(text)} characters, and there are {len(state['boxes'])} boxes")
    for number, character in zip(state["boxes"], text, strict=False):
        await Element(turn.target_element.world, number).call("focusOn")
        await turn.tab.page.keyboard.type(character)


async def press(turn: Turn) -> None:
    action = turn.step.action
    if turn.element:
        await _focus(turn, turn.element)
    key = action if isinstance(action, str) else action.key
    try:
        await turn.tab.page.keyboard.press(key)
    except PlaywrightError as error:
        if "Unknown key" in error.message:
            turn.acted_at = 0
            raise Stop(f'"{key}" is not a key') from None
        if not turn.tab.page.is_closed():
            raise
