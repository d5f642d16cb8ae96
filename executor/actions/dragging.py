"""Dragging to another element or to a value, never by pixels."""

from ...browser.world import Element
from ...recipes.steps import Drag
from ...recipes.values import parse_number
from ..errors import Missed, Stop
from ..locate import find
from ..run import Turn
from ..search.reachability import point_of

DRAG_STEPS = 12
BISECTIONS = 14
MAX_NUDGES = 200


async def drag(turn: Turn) -> None:
    assert isinstance(turn.step, Drag)
    action, mouse = turn.step.drag, turn.tab.page.mouse
    destination = await find(turn, action.to, turn.evidence.destination if turn.evidence else None)
    if not isinstance(destination, Element) or not await point_of(turn, destination):
        raise Stop("the place to drag it to cannot be reached")
    if not (start := await point_of(turn, turn.target_element)):
        raise Missed
    left, top = await turn.tab.offset(destination.world)
    x, y = await destination.call("dropPoint", action.side)
    await mouse.move(*start)
    await mouse.down()
    for step in range(1, DRAG_STEPS + 1):  # a sorted list follows the pointer frame by frame
        share = step / DRAG_STEPS
        await mouse.move(start[0] + (left + x - start[0]) * share, start[1] + (top + y - start[1]) * share)
        await destination.world.call("animationsDone")
    await mouse.move(left + x + 1, top + y)
    await mouse.up()
    if action.side and destination.world is turn.target_element.world:
        await destination.world.call("animationsDone")
        placed = await destination.world.call(
            "standsBeside", turn.target_element.number, destination.number, action.side
        )
        if placed is False and not turn.step.commit:
            raise Stop(f"it did not end up {action.side} the other")


async def slide(turn: Turn) -> None:
    element, page = turn.target_element, turn.tab.page
    try:
        wanted = float(parse_number(turn.render(turn.step.action.value)))
    except ValueError as error:
        raise Stop(str(error)) from None

    turn.act.texts = {"text": [f"{wanted:g}"]}

    async def value() -> float:
        await element.world.call("nextFrame")
        if (shown := await element.call("sliderValue")) is None:
            raise Stop("the slider's value cannot be read")
        return shown

    if (await element.call("fieldState"))["kind"] == "range":
        await element.call("assign", f"{wanted:g}")
    elif await value() != wanted:
        if not (start := await point_of(turn, element)):
            raise Missed
        left, top = await turn.tab.offset(element.world)
        x, y, width, height = await element.call("trackOf")
        await page.mouse.move(*start)
        await page.mouse.down()
        low, high = -0.02, 1.02
        for _ in range(BISECTIONS):
            share = (low + high) / 2
            await page.mouse.move(
                *(
                    (left + x + width * share, start[1])
                    if width >= height
                    else (start[0], top + y + height * (1 - share))
                )
            )
            if (now := await value()) == wanted:
                break
            low, high = (share, high) if now < wanted else (low, share)
        await page.mouse.up()
    # A long scale has more values than pixels.
    for _ in range(MAX_NUDGES):
        if (now := await value()) == wanted or not await element.call("focusOn"):
            break
        await page.keyboard.press("ArrowRight" if now < wanted else "ArrowLeft")
        if abs(await value() - wanted) >= abs(now - wanted):
            break
    if (now := await value()) != wanted:
        raise Stop(f"the slider goes to {now:g}, not to {wanted:g}")
