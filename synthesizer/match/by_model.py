"""Planning with the LLM: it chooses, copies out values and confirms, and code checks each answer."""

from ...models.chat.gateway import Gateway
from ..index.catalogue import WORDS_SHARE, Catalogue, Near
from ..plan import NO_RECIPE, Plan, asking_back, plan_of
from ..profile import Profile
from ..text import wording
from ..values import doubts
from ..values.grounding import ground
from . import questions
from .by_example import ONE_VALUE
from .judging import opposed
from .learning import call_of
from .outcome import Outcome
from .rivals import is_faint, rivals_of

SHORTLIST = 5
NEAR_SIMILARITY = 0.34  # set on the tuning part of the CLINC150 benchmark
FAR_BELOW = 0.15  # in similarity; such a recipe would only lengthen the prompt
_UNCONFIRMED = "{} is near, but seems to do something else."


async def by_model(request: str, catalogue: Catalogue, model: Gateway, alike: Profile | None = None) -> Plan:
    """`no_match` has the bare reason. With `alike`, a reading recipe that is plainly meant, it only fills."""
    profile = alike or await _chosen(request, catalogue, model)
    if profile is None:
        return _refused(NO_RECIPE)
    recipe = profile.recipe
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
    if not alike and not await questions.confirm(model, request, recipe, found.said):
        return _refused(_UNCONFIRMED.format(recipe.name))
    call = call_of(profile, found, catalogue)
    call.guess = (
        "" if _is_borne_out(profile, request, catalogue) else "Only the model takes it for this recipe."
    )
    if not (profile.reads or call.problems) and (day := doubts.day_to_come(found.rest)):
        return asking_back([plan_of([call])], f'{recipe.name} runs at once, and has no place for "{day}".')
    return plan_of([call])


def _is_borne_out(profile: Profile, request: str, catalogue: Catalogue) -> bool:
    """Whether code too finds the request more like that recipe than like any other that reads, or writes."""
    nearest, by_meaning = catalogue.nearest(request, SHORTLIST), catalogue.meaning.covers(request)
    if by_meaning and profile.reads:
        return not (rivals_of(profile, nearest) or is_faint(profile, nearest))
    alike = [near for near in nearest if near.profile.reads == profile.reads]
    least = max([WORDS_SHARE if by_meaning else 0, *(near.similarity for near in alike[1:])])
    return bool(alike) and alike[0].profile is profile and alike[0].similarity > least


def or_offer(plan: Plan, by_code: Outcome) -> Plan:
    """What code offers outlasts a model that chose the same recipe, but missed a value or did not confirm.

    Values found by learned examples beat a small model's, so it may only agree with them.
    """
    offer = by_code.plan
    if len(offer.options) != 1:
        return plan
    call = offer.calls[0]
    is_same = [one.recipe for one in plan.calls] == [call.recipe]
    if by_code.tagged and is_same and plan.calls[0].params != call.params:
        return offer
    falters = (is_same and plan.missing) or plan.message == _UNCONFIRMED.format(call.recipe)
    return offer if falters and not call.problems else plan


async def _chosen(request: str, catalogue: Catalogue, model: Gateway) -> Profile | None:
    nearest = catalogue.nearest(request, SHORTLIST)
    if catalogue.meaning.covers(request) and all(map(_is_unrelated, nearest)):
        return None
    # A small library is listed whole, so that the server has the prompt cached from the last request.
    least = nearest[0].similarity - FAR_BELOW if len(catalogue.profiles) > SHORTLIST else -1
    recipe = await questions.choose(
        model, request, [n.profile.recipe for n in nearest if n.similarity >= least]
    )
    return recipe and catalogue.profiles[recipe.name]


def _is_unrelated(near: Near) -> bool:
    """Only where no value can have drawn the request away from the examples."""
    return near.profile.is_broad and not near.profile.recipe.params and near.similarity < NEAR_SIMILARITY


def _refused(reason: str) -> Plan:
    return Plan(status="no_match", message=reason)
