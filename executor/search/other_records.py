"""Noting the names beside the record that a step chose."""

from ...recipes.template import sole_hole
from ..run import Turn
from .query import query_for

OTHER_RECORDS = 3  # that a check tries before a missing control counts as broken


async def note_other_records(turn: Turn) -> None:
    """For requests to be read by.

    A check tries those at the ends and in the middle, the likeliest to differ.
    """
    run, target = turn.run, turn.step.target
    if not ((run.spec.is_check or run.notes_names) and target and target.names_record):
        return
    hole = sole_hole(target.name if target.row is None else target.row)
    param = run.spec.recipe.params.get(hole.name) if hole else None
    if not (hole and param and param.type in ("text", "choice")) or hole.name in run.position.others:
        return
    query = query_for(turn, target, turn.evidence.element if turn.evidence else None)
    found = [name for _, names in await turn.tab.call_everywhere("recordNames", query) for name in names]
    run.names[hole.name] = [name for name in found if run.redact(name) == name]
    if not run.spec.is_check:
        return
    names = [name for name in found if found.count(name) == 1 and name != run.values[hole.name]]
    spread = [*names[-1:], *names[:1], *names[len(names) // 2 :]]
    run.position.others[hole.name] = list(dict.fromkeys(spread))[:OTHER_RECORDS]
