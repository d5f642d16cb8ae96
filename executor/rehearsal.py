"""Rehearsing a recipe right after its demonstration, with the same values and as far as its first commit.

That finds a step which will not replay, and whether the form shows what was saved. Only then does an old
value in that form prove that a later commit stored nothing.
"""

import asyncio
from contextlib import suppress
from itertools import takewhile
from typing import Any

from ..browser.browsers import GetBrowser
from ..browser.provenance.spelling import digest
from ..models.chat.gateway import Gateway
from ..recipes.editing.repeats import names_in
from ..recipes.errors import InputError
from ..recipes.evidence import Evidence, StepEvidence, step_keys
from ..recipes.params import demonstrated_values
from ..recipes.recipe import Recipe
from ..recipes.values import fold
from ..store.home import Home
from .actions.typing import same_text
from .commit.rewiring import changed_words
from .commit.side_run import LOST_WAY
from .context import RunContext
from .errors import DryRunEnd, Stop
from .loop import perform
from .run import Run, Turn
from .state.services import Services
from .state.spec import RunSpec

PATIENCE = 20  # seconds


def edits_fields(recipe: Recipe, evidence: Evidence) -> bool:
    """Whether its first commit changed a field that held something."""
    shown, steps = _first_commit(recipe, evidence)
    return bool(shown and not shown.gone) and any(
        one.held and one.id in steps for one in evidence.steps.values()
    )


async def rehearse(
    recipe: Recipe, evidence: Evidence, session: dict[str, Any] | None, browser: GetBrowser, home: Home
) -> list[str]:
    """Returns the warnings, and notes in `evidence` what the form showed. It never tries a password."""
    recipe = recipe.model_copy(update={"login": []})
    with suppress(InputError, *LOST_WAY):
        run = _run_of(recipe, evidence, home)
        async with (
            asyncio.timeout(PATIENCE),
            RunContext(await browser(), home, recipe.site, recipe.account, session) as context,
        ):
            run.enter(await context.window(evidence.profile))
            run.open_apart = context.apart
            try:
                await perform(run, run.spec.recipe.steps, "steps")
            except DryRunEnd:
                _note_form(run)
            except Stop as stop:
                return _warnings(run, stop, saves=recipe.commits)
            finally:
                run.guard.end()
    return []


def _run_of(recipe: Recipe, evidence: Evidence, home: Home) -> Run:
    """It ends before a download, and before a step that needs a file or a secret, which it does not have."""
    unknown = {name for name, param in recipe.params.items() if param.type in ("file", "secret")}
    values = demonstrated_values(recipe.name, recipe.params)
    steps = takewhile(lambda step: not step.download and unknown.isdisjoint(names_in([step])), recipe.steps)
    recipe = recipe.model_copy(update={"steps": list(steps)})
    spec = RunSpec(recipe, evidence, values, [], recipe.site, recipe.account, dry_run=True, pictures=False)
    return Run("rehearsal", spec, Services(home, Gateway(home, "none")), home.ledger)


def _first_commit(recipe: Recipe, evidence: Evidence) -> tuple[StepEvidence | None, set[str]]:
    """Its evidence, and the ids of the steps whose values it saves."""
    keys, commits = step_keys(recipe), [step for step in recipe.all_steps() if step.commit]
    shown = evidence.steps.get(keys[id(commits[0])]) if commits else None
    if shown and any(write.opaque for write in shown.writes):
        return shown, {one.id for one in evidence.steps.values() if one.held}
    return shown, {origin.step for write in (shown.writes if shown else []) for origin in write.origins}


def _note_form(run: Run) -> None:
    for field in changed_words(run.turns[-1]):
        field.digest = ""  # the save changed it, so it is the record's own
    shown, steps = _first_commit(run.spec.recipe, run.spec.evidence)
    if shown and edits_fields(run.spec.recipe, run.spec.evidence):
        entries = [turn for turn in run.turns if turn.step.sets_field and turn.act.step in steps]
        shown.reads_back = any(map(_has_changed, entries)) and all(map(_holds_value, entries))


def _warnings(run: Run, stop: Stop, *, saves: bool) -> list[str]:
    """None where the demonstration itself may be the cause, as when it deleted or renamed the record."""
    last = run.turns[-1]
    target = last.step.target
    is_record = target is not None and target.names_record
    is_changed = is_record or last.step.commit or bool(getattr(target, "replacing", None))
    if stop.cause in ("login", "exists") or (saves and is_changed):
        return []
    report, reason = last.report, stop.reason.partition(". A model might")[0]
    is_records_page = saves and bool(names_in([turn.step for turn in run.turns[:-1]]))
    excuse = " That is no fault if your demonstration took it from this record." * is_records_page
    return [run.redact(f"Step {report.number} ({report.words}) stopped a rehearsal: {reason}.{excuse}")]


def _has_changed(turn: Turn) -> bool:
    if turn.step.kind == "check":
        return turn.needless
    return turn.evidence is not None and digest(turn.act.context.held) != turn.evidence.held


def _holds_value(turn: Turn) -> bool:
    if turn.step.kind == "check":
        return turn.needless
    held, given = turn.act.context.held, turn.render(str(turn.step.action.value))
    return fold(given) in fold(held) if turn.act.adds else same_text(held, given)
