"""Planning with the LLM: it chooses, copies out values and confirms, and code checks each answer."""

from ..models.gateway import Gateway
from . import doubts, questions, wording
from .arguments import to_call
from .by_example import ONE_VALUE
from .catalogue import Catalogue
from .grounding import ground
from .judging import opposed
from .learning import wording_of
from .plan import NO_RECIPE, Plan, plan_of

SHORTLIST = 5
FAR_BELOW = 0.15  # in similarity; such a recipe would only lengthen the prompt


async def by_model(request: str, catalogue: Catalogue, model: Gateway) -> Plan:
    """`no_match` has the bare reason."""
    nearest = catalogue.nearest(request, SHORTLIST)
    shortlist = [
        near.profile.recipe for near in nearest if near.similarity >= nearest[0].similarity - FAR_BELOW
    ]
    recipe = await questions.choose(model, request, shortlist)
    if recipe is None:
        return _refused(NO_RECIPE)
    profile = catalogue.profiles[recipe.name]
    # A model can hide "don't" or "cancel" in a value, so the opening word is judged first, by itself.
    if reason := wording.objection(request.split(" ")[0], recipe):
        return _refused(f"{recipe.name} is near, but {reason}.")
    found = ground(request, profile, await questions.fill(model, request, profile))
    if reason := wording.objection(found.rest, recipe) or opposed(found.rest, profile):
        return _refused(f"{recipe.name} is near, but {reason}.")
    if any(doubts.runs_on(text, recipe, catalogue.verbs) for text in found.said.values()):
        return _refused(ONE_VALUE)
    if (recipe.params or not profile.reads) and doubts.asks_more(found.rest, recipe, catalogue.verbs):
        return _refused(f"{recipe.name} does only part of that.")
    if not await questions.confirm(model, request, recipe, found.said):
        return _refused(f"{recipe.name} is near, but seems to do something else.")
    call = to_call(recipe, found.said, found.unclear, catalogue.meaning)
    call.wording = wording_of(request, found.said)
    return plan_of([call])


def _refused(reason: str) -> Plan:
    return Plan(status="no_match", message=reason)
