"""Telling whether a new word in a hidden field is the record's own, or says that the form does another thing.

One demonstration cannot tell. But a word that the demonstrated record's form has gained too is not data.
"""

import re
from contextlib import aclosing, suppress

from ...browser.provenance.sources import Context
from ...browser.provenance.spelling import digest
from ...recipes.editing.repeats import names_in
from ...recipes.errors import InputError
from ...recipes.evidence import RecordedField
from ...recipes.params import demonstrated_values
from ..locate import locate
from ..run import Turn
from .side_run import LOST_WAY, retrace, side_run, way_to

_PLAIN_WORD = re.compile(
    r"[^\W\d](?:[^\W\d]|[.:$-]){0,60}"
)  # not a session's key, nor an address to return to


def changed_words(commit: Turn) -> list[RecordedField]:
    """The hidden fields that hold another word than in the demonstration."""
    context, writes = commit.act.context, commit.evidence.writes if commit.evidence else []
    return [
        one
        for write in writes
        for one in write.fields or []
        if one.source == "form" and one.digest and one.key in context.hidden
        if _PLAIN_WORD.fullmatch(context.form[one.key]) and digest(context.form[one.key]) != one.digest
    ]


async def rewired_field(commit: Turn) -> str | None:
    keys, recipe = [one.key for one in changed_words(commit)], commit.run.spec.recipe
    if not keys or not _leads_to_demonstrated_form(way := way_to(commit)):
        return None
    with suppress(InputError, *LOST_WAY):
        async with side_run(commit.run, apart=True) as side, aclosing(retrace(side, way)) as turns:
            side.values.update(demonstrated_values(recipe.name, recipe.params))
            again = await anext(double async for turn, double in turns if turn is way[-1])
            if again.step.target and await locate(again):
                then = Context(**await again.target_element.call("contextOf", False)).form
                return next((key for key in keys if then.get(key) == commit.act.context.form[key]), None)
    return None


def _leads_to_demonstrated_form(way: list[Turn]) -> bool:
    """With the demonstrated values. A loop's item, an output or a place in a list would be this run's."""
    params = way[0].run.spec.recipe.params
    known = {name for name, param in params.items() if param.example is not None}
    is_counted = any(one.step.target and one.step.target.counted for one in way)
    picks = [one.step for one in way if one.act.picks]
    return way[0].step.kind == "open" and not is_counted and set(names_in(picks)) <= known
