"""Finding out, right after a demonstration, whether its form shows what was saved.

Only then does an old value in that form prove that a later commit stored nothing.
"""

import asyncio
from contextlib import suppress
from typing import Any

from ..browser.browsers import GetBrowser
from ..browser.provenance.spelling import digest
from ..models.chat.gateway import Gateway
from ..recipes.errors import InputError
from ..recipes.evidence import Evidence, step_keys
from ..recipes.params import bind
from ..recipes.recipe import Recipe
from ..recipes.values import fold
from ..store.home import Home
from .actions.typing import same_text
from .commit.side_run import LOST_WAY
from .context import RunContext
from .errors import DryRunEnd
from .loop import perform
from .run import Run, Turn
from .state.services import Services
from .state.spec import RunSpec

PATIENCE = 20  # seconds


async def probe(
    recipe: Recipe, evidence: Evidence, session: dict[str, Any] | None, browser: GetBrowser, home: Home
) -> None:
    """Rehearses the recipe with the demonstrated values, and notes the finding in `evidence`."""
    keys, commits = step_keys(recipe), [step for step in recipe.all_steps() if step.commit]
    shown = evidence.steps.get(keys[id(commits[0])]) if commits else None
    steps = {origin.step for write in (shown.writes if shown else []) for origin in write.origins}
    if shown and any(write.opaque for write in shown.writes):
        steps = {one.id for one in evidence.steps.values() if one.held}
    if not shown or shown.gone or not any(one.held and one.id in steps for one in evidence.steps.values()):
        return  # it changed no field that held something
    with suppress(InputError, *LOST_WAY):
        examples = {name: param.example for name, param in recipe.params.items() if param.example is not None}
        values = bind(recipe.name, recipe.params, examples).values
        spec = RunSpec(
            recipe, evidence, values, [], recipe.site, recipe.account, dry_run=True, pictures=False
        )
        run = Run("probe", spec, Services(home, Gateway(home, "none")), home.ledger)
        async with (
            asyncio.timeout(PATIENCE),
            RunContext(await browser(), home, recipe.site, recipe.account, session) as context,
        ):
            run.enter(await context.window(evidence.profile))
            run.open_apart = context.apart
            try:
                await perform(run, recipe.steps, "steps")
            except DryRunEnd:
                entries = [turn for turn in run.turns if turn.step.sets_field and turn.act.step in steps]
                shown.reads_back = any(map(_has_changed, entries)) and all(map(_holds_value, entries))
            finally:
                run.guard.end()


def _has_changed(turn: Turn) -> bool:
    if turn.step.kind == "check":
        return turn.needless
    return turn.evidence is not None and digest(turn.act.context.held) != turn.evidence.held


def _holds_value(turn: Turn) -> bool:
    if turn.step.kind == "check":
        return turn.needless
    held, given = turn.act.context.held, turn.render(str(turn.step.action.value))
    return fold(given) in fold(held) if turn.act.adds else same_text(held, given)
