"""Going the way to a commit again, in a run beside the real one that may only read."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace

from playwright.async_api import Error as PlaywrightError

from ...browser.world import Gone, PageCodeError
from ...models.chat.gateway import Gateway
from ...recipes.steps import Open
from ...recipes.template import literal
from ..actions import ACTIONS
from ..errors import LoginWanted, Missed, Stop
from ..locate import locate
from ..run import Run, Turn
from ..state.services import Services
from ..waits import await_effects, await_tab

# Whatever goes wrong on the way only means that nothing was seen.
LOST_WAY = (Stop, LoginWanted, Missed, Gone, PageCodeError, PlaywrightError, TimeoutError)


@asynccontextmanager
async def side_run(run: Run, *, apart: bool) -> AsyncIterator[Run]:
    """In a window of its own or, if the run has no more use for its page, in that."""
    home = run.services.home
    side = Run(
        run.id,
        replace(run.spec, dry_run=True, pictures=False, is_check=False, resume=None),
        Services(home, Gateway(home, "none")),
        run.ledger,
        run.repairs.copy(),  # and not from the database, which may be away
    )
    side.keys |= run.keys
    side.values.update(run.values)
    side.ignored, side.signed_in = run.ignored, True
    written = [request for _, request in run.guard.writes]
    loaded = {one.url for one in run.requests if one.method == "GET"} | {
        url for one in run.requests for url in one.redirects
    }
    side.guard.forbidden = {one.url for one in written if one.method == "GET" or one.url not in loaded}
    async with AsyncExitStack() as stack:
        if not apart:
            run.dialogs.let_go()
            stack.callback(run.enter, run.window)
        side.enter(await stack.enter_async_context(run.open_apart()) if apart else run.window)
        stack.callback(side.dialogs.let_go)
        stack.callback(side.guard.end)
        yield side


def way_to(commit: Turn) -> list[Turn]:
    """The turns that led to the commit's form, then the first that filled it in, or else the commit."""
    run, sources = commit.run, commit.run.guard.sources()
    turns = [
        one
        for one in run.turns
        if (one.act in sources.acts or one is commit)
        and not one.step.only_reads
        and not one.step.download
        and commit.iteration[: len(one.iteration)] == one.iteration
    ]
    turns = turns[max((at + 1 for at, one in enumerate(turns[:-1]) if one.step.commit), default=0) :]
    last_pick = max((at for at, one in enumerate(turns) if one.act.picks), default=0)
    ends = (
        at
        for at, one in enumerate(turns)
        if at >= last_pick and (one.act in sources.entries or one is commit)
    )
    return turns[: next(ends) + 1]


async def retrace(side: Run, way: list[Turn]) -> AsyncGenerator[tuple[Turn, Turn], None]:
    """Each turn with its double, when that is about to look for its target. The last is not taken."""
    first = way[0]
    if first.step.kind != "open":  # it followed an earlier commit
        await open_again(side, first.act.address or first.tab.page.url, first)
    elif first is first.run.turns[0]:
        side.position.start_at = first.run.position.start_at
    for turn in way:
        again = side.new_turn(turn.step, turn.report.model_copy(), turn.after)
        side.turns.append(again)
        again.tab = await await_tab(side, turn.step.tab)
        yield turn, again
        if turn is not way[-1] and (not turn.step.target or again.element or await locate(again)):
            again.act = replace(turn.act)
            again.begin_action()
            await ACTIONS[turn.step.kind](again)
            await await_effects(again)


async def open_again(side: Run, address: str, like: Turn) -> Turn:
    """`like` lends its report."""
    step = Open(open=literal(address))
    side.keys[id(step)] = "again"
    turn = side.new_turn(step, like.report.model_copy())
    side.turns.append(turn)
    turn.tab = await await_tab(side, 1)
    turn.begin_action()
    await ACTIONS["open"](turn)
    await await_effects(turn)
    return turn
