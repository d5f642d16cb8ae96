"""Loops and conditions."""

from collections.abc import AsyncIterator, Sequence

from ..recipes.steps import ForEach, Step, When
from ..recipes.values import fold
from .run import Turn
from .search import search
from .waits import await_settled


async def branches(turn: Turn) -> AsyncIterator[Sequence[Step]]:
    """The steps to perform, once for each pass."""
    step, run = turn.step, turn.run
    if isinstance(step, ForEach):
        items = run.values[step.for_each]
        for count, item in enumerate(items if isinstance(items, list) else [items]):
            run.values[step.item] = item
            run.iteration += (count,)
            yield step.steps
            run.iteration = run.iteration[:-1]
    elif isinstance(step, When):
        yield step.steps if await _holds(turn, step) else step.otherwise


async def _holds(turn: Turn, step: When) -> bool:
    condition = step.when
    if condition.shows:
        await await_settled(turn)
        return (await search(turn, condition.shows, None)).state in ("found", "ambiguous", "many_rows")
    value = fold(turn.render(condition.value or ""))
    return (
        value not in ("", "false")
        if condition.equals is None
        else value == fold(turn.render(condition.equals))
    )
