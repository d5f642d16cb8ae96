"""The steps of an imported recipe. One becomes a commit at the moment when it sends what may save."""

import time
from contextlib import suppress

from ...browser.world import Gone
from ...recipes.steps import Click, walk
from .. import timing
from ..errors import DryRunEnd, Stop
from ..guard.undeclared import PRESSING
from ..run import Turn
from ..search.query import search
from ..timing import until_page
from ..waits import is_settled
from . import entries
from .watching import note_page_before


def _is_undeclared(turn: Turn) -> bool:
    return turn.report.block == "steps" and turn.run.spec.recipe.may_commit(turn.step)


def _is_last_action(turn: Turn) -> bool:
    steps = [one for one in walk(turn.run.spec.recipe.steps) if one is not turn.run.position.echo]
    return turn.step is [one for one in steps if not one.only_reads][-1]


async def prepare(turn: Turn) -> None:
    """Before every action: what a commit would need to have noted by then."""
    run = turn.run
    if not run.spec.recipe.imported:
        return
    await _note_echo(turn)
    if not _is_undeclared(turn):
        return
    if turn.step.kind in PRESSING:
        if run.spec.dry_run and _is_last_action(turn):
            raise DryRunEnd  # it is what the recording was made for, and even a GET may do it
        await entries.verify(turn)
    await note_page_before(turn)
    turn.commit.is_undeclared = True


async def _note_echo(turn: Turn) -> None:
    """A label passes its click on to its field, and the Recorder logs both. Once clicked, it may be gone."""
    step, after = turn.step, turn.after
    if not (isinstance(step, Click) and isinstance(after, Click) and step.window == after.window):
        return
    with suppress(Gone):
        if not await turn.target_element.call("hasField"):
            return
        target = after.click.model_copy(update={"frame": step.click.frame})
        second = (await search(turn.looking_at(after, turn.tab), target, None)).element
        if second is None or second.world is not turn.target_element.world:
            return
        if await turn.target_element.call("passesClickTo", second, target == step.click):
            turn.run.position.echo = after
            step.commit, step.expect = step.commit or after.commit, step.expect or after.expect


async def await_decision(turn: Turn) -> None:
    """After every action. By its end, `turn.step.commit` says whether the step saves."""
    run, commit = turn.run, turn.commit
    if not commit.is_undeclared:
        return
    # A page may save a while after the last key, and no later step would be there to answer for it.
    patience = timing.GRACE if _is_last_action(turn) else timing.QUIET

    async def is_decided() -> bool:
        if turn.step.commit or commit.trouble or run.guard.withheld:
            return True
        if run.dialogs.is_asking or time.time() - turn.acted_at < patience:
            return False
        return turn.tab.page.is_closed() or await is_settled(turn, patient=False)

    await until_page(is_decided, timing.ANSWER)
    commit.is_undeclared = False
    if commit.trouble:
        raise commit.trouble
    if commit.released and not turn.step.commit:
        await _judge_link(turn)
    if turn.step.commit:
        turn.remark(f"Step {turn.report.number} sent {commit.found_by}.")
    elif run.guard.withheld:
        raise DryRunEnd if run.spec.dry_run else _withheld(turn)
    elif not run.spec.dry_run and await _seems_meant_to_save(turn):
        turn.become_commit("")
        await run.claim(turn)


async def _seems_meant_to_save(turn: Turn) -> bool:
    """It sent no write, but the page may have refused it, or saved in another way."""
    if turn.step.kind not in PRESSING or turn.commit.has_left:
        return False
    pages = [page for _, page in await turn.tab.call_everywhere("messages")]
    errors = {one["text"] for page in pages for one in page["messages"] if one["tone"] == "error"}
    is_refused = any(page["refusedFields"] for page in pages) or errors - turn.commit.messages_before
    return bool(is_refused) or _is_last_action(turn)


async def _judge_link(turn: Turn) -> None:
    """It was claimed in case it writes. One that only opened a page, or led to the login, did not."""
    run, commit, link = turn.run, turn.commit, turn.commit.released[0].request
    if (link.redirects or not link.status) and not await turn.tab.asks_for_login():
        turn.become_commit(link.signature)
        return
    await run.withdraw(turn)
    run.guard.writes.remove((turn, link))
    commit.released.clear()


def _withheld(turn: Turn) -> Stop:
    if turn.is_substitute:
        reason = f'its control seems to be "{turn.act.context.name}" now, and tried to save'
        return Stop(reason, "held", "; put that name in the recipe, or import it again")
    return Stop("the page tried to save between two steps", "held")
