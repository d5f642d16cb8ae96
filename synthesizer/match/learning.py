"""A request as an example for the next time."""

import re

from ...recipes.template import Hole, literal
from ...store.wordings.learned import Learned
from ..index.catalogue import Catalogue
from ..plan import PlannedRun
from ..profile import Profile
from ..text.wording import unquoted, whole_words, without_ending
from ..values.arguments import to_planned_run
from ..values.grounding import Grounded

MAX_LENGTH = 300


def call_of(profile: Profile, found: Grounded, catalogue: Catalogue) -> PlannedRun:
    """With its request, which is learned once it is done."""
    call = to_planned_run(profile.recipe, found.said, found.unclear, catalogue.meaning)
    call.wording = wording_of(found.request, found.said)
    return call


def wording_of(request: str, said: dict[str, str]) -> Learned | None:
    """None unless each value stands in the request just once, and words are left to know it by."""
    request, spans = without_ending(request), []
    for name, text in said.items():
        found = list(re.finditer(whole_words(without_ending(text)), request))
        if len(found) != 1:
            return None
        spans.append((*found[0].span(), name))
    example, position = "", 0
    for start, end, name in sorted(spans):
        if start < position:
            return None
        example += literal(request[position:start]) + str(Hole(name))
        position = end
    example += literal(request[position:])
    if len(request) > MAX_LENGTH or not re.search(r"\w", re.sub(r"\{\w+\}", "", example)):
        return None
    return Learned(example=example, values={name: unquoted(text) for name, text in said.items()})
