"""Reading a value or a list from the page."""

from ...recipes.outputs import Column
from ...recipes.steps import Read, ReadList
from .. import timing
from ..errors import Missed, Stop
from ..read.outputs import keep_table, keep_value
from ..read.table import Reader, look_away
from ..run import Turn
from ..search.query import query_for, search
from ..timing import until_page
from ..waits import await_settled


async def read(turn: Turn) -> None:
    assert isinstance(turn.step, Read)
    reading, fingerprint = turn.step.read, turn.evidence.element if turn.evidence else None
    turn.acted_at = 0  # looking is no action: the page is still answering the step before
    await await_settled(turn)
    if reading.role == "cell":
        await look_away(turn)
    texts: list[str | None] = []

    async def has_text() -> bool:
        element = (
            turn.element if reading.is_repairable else (await search(turn, reading, fingerprint)).element
        )
        texts.append(
            await element.call("readValue", query_for(turn, reading, fingerprint)) if element else None
        )
        return texts[-1] != ""

    await until_page(has_text, timing.GRACE)  # a blank may yet be filled in
    if (text := texts[-1]) is None:
        raise Missed
    part = _between(text, [turn.render(edge) for edge in reading.between])
    keep_value(turn, reading.output, part, Column(type=reading.type, form=reading.form))


def _between(text: str, edges: list[str]) -> str:
    if not edges:
        return text
    before, after = [*edges, ""][:2]
    start = text.find(before) + len(before)
    end = text.find(after, start) if after else len(text)
    if before not in text or end < 0:
        raise Stop(f'"{text[:200]}" has nothing like "{before}…{after}"')
    return text[start:end].strip()


async def read_list(turn: Turn) -> None:
    assert isinstance(turn.step, ReadList)
    listing, turn.acted_at = turn.step.read_list, 0
    keep_table(turn, listing.output, await Reader(turn, listing, listing.sources).read(), listing.columns)
