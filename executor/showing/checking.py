"""A check: a dry run whose values may be spent, since the run that they are from changed the app."""

from collections.abc import Awaitable, Callable

from ...browser.network.request import endpoint_of
from ...browser.provenance.views import cells_of
from ...recipes.editing.repeats import names_in
from ...recipes.values import fold
from ..actions.typing import same_text
from ..errors import DryRunEnd, Stop
from ..run import Run, Turn
from ..search.other_records import note_other_records


async def check(run: Run, perform: Callable[[Run], Awaitable[None]]) -> None:
    """Raises Stop only if the recipe is broken."""
    while True:
        try:
            return await perform(run)
        except Stop as stop:
            turn = run.turns[-1]
            if turn.report.block == "login":
                raise
            if excuse := _excuse(turn, stop):
                raise DryRunEnd(excuse) from None
            is_gone = turn.lacks_record and await _is_at_list(turn)
            if is_gone:
                await note_other_records(turn)
            is_spent = is_gone or (
                stop.cause == "not_found" and run.spec.recipe.commits and not turn.lacks_record
            )
            if not (is_spent and _take_another_record(run)):
                if is_gone:
                    raise DryRunEnd("Its record is no longer there, and no other could stand in.") from None
                raise
        await run.start_over("another record was tried")


def _take_another_record(run: Run) -> bool:
    name, others = next(((name, one) for name, one in reversed(run.position.others.items()) if one), ("", []))
    if others:
        run.values[name] = others.pop(0)
        run.remarks[:] = [f'It was tried with "{run.values[name]}" as {name}.']
    return bool(name)


async def _is_at_list(turn: Turn) -> bool:
    """The page is the demonstrated one, and the record is not on it in some new way."""
    target, taught_on = turn.step.target, turn.evidence.page if turn.evidence else None
    assert target
    name = fold(turn.render(target.name if target.row is None else target.row))
    lines = [line for _, page in await turn.tab.call_everywhere("viewLines") for line in page]
    pages = [one.final_status or 0 for one in turn.run.requests if one.kind == "document"]
    is_same_page = not taught_on or endpoint_of(taught_on) == endpoint_of(turn.tab.page.url)
    is_named = bool(names_in([turn.step])) and name not in cells_of(lines)
    return is_same_page and is_named and max(pages[-1:], default=0) < 400


def _excuse(turn: Turn, stop: Stop) -> str:
    """Why the stop says nothing against the recipe, if it does not."""
    run, step = turn.run, turn.step
    if not run.spec.recipe.commits:
        return ""
    if stop.cause == "exists" or (turn.element and getattr(step.target, "replacing", None)):
        return "The last run has done this already, so the step cannot be tried again."
    if any((known := run.guard.known(one)) and known.purpose == "draft" for _, one in run.guard.held):
        return "The page saves a draft on the way there, which a check does not allow."
    typed = [one for one in run.guard.sources().entries if one.kind == "fill"]
    is_unchanged = bool(typed) and all(same_text(one.context.held, one.texts["text"][0]) for one in typed)
    if step.commit and stop.cause == "page" and turn.element and not turn.act.context.name and is_unchanged:
        return "The form holds these values already, so it cannot be sent."
    is_option = step.kind == "select" or (step.target is not None and step.target.role == "option")
    if is_option and stop.cause == "not_found" and (turn.element or turn.lacks_record) and names_in([step]):
        return "The value that last worked is no longer offered."
    return ""
