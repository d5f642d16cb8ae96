"""An app that no longer asks "Are you sure?" saves at the step that only led to its question."""

from ..run import Turn
from ..search.query import search
from ..verdict.signs import Observed, Signs


async def outcome_of_next(turn: Turn, seen: Observed) -> str:
    """The next commit's demonstrated message, if this one's request brought it and nothing to press."""
    after, shown = turn.after, turn.evidence
    later = turn.run.evidence_for(after) if after and after.commit and after.kind == "click" else None
    if not (after and after.target and later and shown and seen.sent) or shown.messages:
        return ""
    is_as_taught = all(
        one.taught and not one.is_new and (one.request.final_status or one.request.status or 400) < 400
        for one in seen.sent
    )
    signs = Signs(seen, later, turn.values)
    if not is_as_taught or not signs.message or signs.error or signs.untaught:
        return ""
    return "" if (await search(turn, after.target, later.element)).state == "found" else signs.message
