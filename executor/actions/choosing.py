"""Lists, checkboxes and calendars. Each is set, never toggled, and read back."""

import re
from contextlib import suppress
from difflib import get_close_matches

from ...browser.world import Element, Gone
from ...recipes.steps import Check, Select
from ...recipes.template import placeholders, render_parts, sole_hole
from ...recipes.values import fold, parse_boolean, parse_date, show
from .. import timing
from ..errors import Missed, Stop
from ..run import Turn
from ..search.reachability import shielded_click
from ..timing import until_page
from ..waits import await_settled

MAX_MONTHS = 1200


async def select(turn: Turn) -> None:
    assert isinstance(turn.step, Select)
    templates = turn.step.select.value
    labels = []
    for template in [templates] if isinstance(templates, str) else templates:
        value = turn.values[hole.name] if (hole := sole_hole(template)) else None
        labels += value if isinstance(value, list) else [await _label_for(turn, template)]
    await choose_labels(turn, labels)


async def _label_for(turn: Turn, template: str) -> str:
    """With `{*}`, that of the one option which fits, or else the value as a whole label."""
    parts = render_parts(template, turn.values)
    if len(parts) == 1:
        return parts[0]
    pattern = re.compile(".*".join(re.escape(fold(f"|{part}|")[1:-1]) for part in parts))

    async def fitting() -> list[str]:
        options = (await turn.target_element.call("fieldState"))["options"]
        return [text for text, _ in options if pattern.fullmatch(fold(text))]

    if not await fitting():  # it may depend on another field
        await await_settled(turn)
    if len(found := await fitting()) > 1:
        raise Stop(
            f'{len(found)} options are like "{turn.render(template)}", and it must be exactly one',
            "ambiguous",
        )
    return found[0] if found else " ".join(show(turn.values[name]) for name in placeholders(template))


async def choose_labels(turn: Turn, labels: list[str]) -> None:
    element = turn.target_element
    state = await element.call("fieldState")
    if state["kind"] != "select":
        raise Stop("it is no longer a plain list; teach this step again")
    by_value = turn.step.kind == "fill" and bool(turn.run.spec.recipe.imported)  # as the Recorder logs it
    matching = _with_value if by_value else _matching
    if not all(matching(state["options"], label) for label in labels):  # it may depend on another field
        await await_settled(turn)
        state = await element.call("fieldState")
    indexes = []
    for label in labels:
        found = matching(state["options"], label) or _matching(state["options"], label)
        _require_one_reading(turn, state["options"], label, by_value=by_value)
        if len({state["options"][index][1] for index in found}) > 1:
            raise Stop(f'{len(found)} options are called "{label}", and it must be exactly one', "ambiguous")
        if not found:
            near = get_close_matches(label, [text for text, _ in state["options"]], n=3, cutoff=0)
            raise Stop(
                f'"{label}" is not in the list (closest: ' + ", ".join(f'"{text}"' for text in near) + ")",
                "not_found",
            )
        indexes.append(found[0])
    shown, values = ("\n".join(state["options"][index][part] for index in indexes) for part in (0, 1))
    turn.act.texts = {"value": [values], "text": [shown]}
    await element.call("chooseOptions", indexes)


def _require_one_reading(turn: Turn, options: list[list[str]], text: str, *, by_value: bool) -> None:
    """The text may be one option's value and another's label."""
    valued, labelled = _with_value(options, text), _matching(options, text)
    if not valued or not labelled or set(valued) & set(labelled):
        return
    shown = options[valued[0]][0]
    if by_value:
        turn.remark(f'"{text}" was taken as an option\'s value, which the list shows as "{shown}".')
    elif turn.step.kind == "fill" and turn.evidence is None:  # nothing says which its author meant
        reason = f'"{text}" is the label of one option, and the value of "{shown}"'
        raise Stop(reason, "ambiguous", "; make it a select step, or import the recording again")


def _with_value(options: list[list[str]], wanted: str) -> list[int]:
    return [index for index, (_, value) in enumerate(options) if value == wanted]


def _matching(options: list[list[str]], label: str) -> list[int]:
    """By label, then but for case and spacing, then by a value that is no mere number."""
    tests = (
        lambda text, _: text == label,
        lambda text, _: fold(text) == fold(label),
        lambda _, value: value == label and not label.isdigit(),
    )
    return next(
        filter(None, ([index for index, option in enumerate(options) if test(*option)] for test in tests)), []
    )


async def check(turn: Turn) -> None:
    assert isinstance(turn.step, Check)
    element, value = turn.target_element, turn.step.check.value
    try:
        wanted = value if isinstance(value, bool) else parse_boolean(turn.render(value))
    except ValueError as error:
        raise Stop(str(error)) from None

    async def is_set() -> bool:
        return await element.call("isTicked") == wanted

    turn.act.ticked = wanted
    if await is_set():
        turn.needless = True
        return
    if (await element.call("aim"))["state"] == "hidden" and await element.call("focusOn"):
        await turn.tab.page.keyboard.press("Space")
    else:
        await shielded_click(turn, element)
    with suppress(Gone):  # a list may redraw itself, or drop what was ticked
        if not await until_page(is_set, timing.GRACE) and not turn.step.commit:
            raise Stop(f"it would not become {'ticked' if wanted else 'unticked'}")


async def pick_day(turn: Turn) -> None:
    try:
        day = parse_date(turn.render(turn.step.action)).isoformat()
    except ValueError as error:
        raise Stop(str(error)) from None
    turn.act.texts = {"text": [day]}
    found: list[tuple[Element, dict[str, str]]] = []

    async def calendar_shows_other_than(month: str | None) -> bool:
        answers = await turn.tab.call_everywhere("towardsDay", day)
        found[:] = [
            (Element(world, way.get("number", 0)), way)
            for world, way in answers
            if way["state"] != "no_calendar"
        ]
        return bool(found) and found[0][1]["shown"] != month

    shown = None
    for _ in range(MAX_MONTHS):
        if not await until_page(lambda month=shown: calendar_shows_other_than(month), timing.BUSY / 2):
            raise Stop(f"the calendar does not go as far as {day}" if found else "no calendar is open")
        element, way = found[0]
        if way["state"] == "unavailable":
            raise Stop(f"the calendar does not offer {day}")
        try:
            await shielded_click(turn, element)
        except Missed:
            shown = None
            continue
        if way["state"] == "day":
            return
        shown = way["shown"]
    raise Stop(f"{day} is more than {MAX_MONTHS} months from what the calendar shows")
