"""A search with one hit may open that record, and show no list to choose it from."""

from ...browser.network.request import endpoint_of
from ...recipes.template import placeholders
from ...recipes.values import fold, show
from .lookup import Lookup, Outcome, Skip


async def opened_by_search(lookup: Lookup) -> Outcome:
    """Only on a page like the one that the step led to, under a heading that has the very name."""
    turn, target, shown = lookup.turn, lookup.target, lookup.turn.evidence
    names, page, search = placeholders(target.name), turn.tab.page, turn.previous
    is_link = turn.step.kind == "click" and not turn.step.commit and target.row is None
    if not (is_link and len(names) == 1 and search and shown and shown.led_to and shown.page):
        return None
    record, there = show(turn.values[names[0]]), endpoint_of(page.url)
    if there != endpoint_of(shown.led_to) or there == endpoint_of(shown.page):
        return None
    if fold(record) not in map(fold, await turn.tab.main.call("headingTexts")):
        return None
    turn.record = turn.act.record = record
    turn.act.address, turn.run.position.picked_record = search.act.address, True
    turn.report.note = "the search had opened it"
    return Skip()
