"""Planning a request in other words than any example, from its words and its embedding, without the LLM."""

from dataclasses import dataclass

from .arguments import to_call
from .catalogue import Catalogue, Near
from .judging import Judgement, judge
from .learning import wording_of
from .plan import NO_RECIPE, Plan, asking_back, plan_of

SHORTLIST = 8
MOST_OPTIONS = 3
# Set on the tuning part of the CLINC150 benchmark.
SURE_SIMILARITY, SURE_LEAD, NEAR_SIMILARITY = 0.42, 0.01, 0.38
NARROW_MARGIN = 0.15  # further similarity that a recipe with few examples needs
BROAD_FROM = 3  # with fewer examples, a word that none of them has may well change the task


@dataclass(frozen=True)
class Outcome:
    plan: Plan  # `no_match` has the bare reason
    sure: bool = False  # so that a model has nothing to add


def by_words(request: str, catalogue: Catalogue) -> Outcome:
    nearest = catalogue.nearest(request, SHORTLIST)
    judged = [judge(request, near.profile, catalogue) for near in nearest]

    def planned(one: Judgement) -> Plan:
        call = to_call(one.profile.recipe, one.found.said, one.found.unclear, catalogue.meaning)
        call.wording = wording_of(request, one.found.said)
        return plan_of([call])

    if fitting := [one for one in judged if one.clean and one.says_it_all and one.weight]:
        most = max(one.weight for one in fitting)
        best = [one for one in fitting if one.weight == most]
        if len(best) == 1:
            return Outcome(planned(best[0]), sure=not best[0].found.unclear)
        if not _reads_alike(judged[0], nearest):
            return Outcome(
                asking_back([*map(planned, best[:MOST_OPTIONS])], "More than one recipe fits."), sure=True
            )
    if _reads_alike(judged[0], nearest):
        return Outcome(planned(judged[0]), sure=not judged[0].found.unclear)
    likely = [one for one, near in zip(judged, nearest, strict=True) if _may_be_meant(one, near, nearest[0])]
    if likely:
        likely = [one for one in likely if _distance(one) == min(map(_distance, likely))]
        return Outcome(asking_back([*map(planned, likely[:MOST_OPTIONS])], _why_unsure(likely[0])))
    return Outcome(Plan(status="no_match", message=_why_not(judged)))


def _reads_alike(one: Judgement, nearest: list[Near]) -> bool:
    """Similarity is enough only for a recipe that changes nothing."""
    lead = nearest[0].similarity - max((near.similarity for near in nearest[1:]), default=0)
    if one.profile.recipe.commits or one.objection or one.doubt or _is_another_task(one):
        return False
    spare_value = one.profile.recipe.params and any(
        token.kind not in ("plain", "word") for token in one.left_over
    )
    return nearest[0].similarity >= SURE_SIMILARITY + _margin(one) and lead >= SURE_LEAD and not spare_value


def _margin(one: Judgement) -> float:
    return 0 if len(one.profile.examples) >= BROAD_FROM else NARROW_MARGIN


def _is_another_task(one: Judgement) -> bool:
    """It has a word of its own where the recipe has another, as "stock" for "price"."""
    if len(one.profile.examples) >= BROAD_FROM:
        return bool(one.other_action) and not one.names_action
    swapped = not one.names_keys and any(token.kind in ("plain", "word") for token in one.left_over)
    return (
        bool(one.other_action)
        or swapped
        or (not one.names_action and not one.profile.recipe.commits and one.changes)
    )


def _may_be_meant(one: Judgement, near: Near, first: Near) -> bool:
    if one.objection or _is_another_task(one):
        return False
    required = {
        name for name, param in one.profile.recipe.params.items() if param.required and param.type != "secret"
    }
    fills_it = len(required) > 1 and required <= one.found.said.keys() and not one.left_over
    similar = near.similarity >= max(NEAR_SIMILARITY + _margin(one), first.similarity - 2 * SURE_LEAD)
    return (one.says_it_all and one.weight > 0) or fills_it or similar


def _distance(one: Judgement) -> tuple[bool, int]:
    return not one.says_it_all, len(one.left_over) if one.says_it_all else 0


def _why_unsure(one: Judgement) -> str:
    if one.left_over:
        words = ", ".join(f'"{token.text}"' for token in one.left_over[:5])
        return f"{one.profile.name} has no place for {words}."
    return f"{one.doubt[0].upper()}{one.doubt[1:]}." if one.doubt else "It is not worded like any example."


def _why_not(judged: list[Judgement]) -> str:
    one = max(judged, key=lambda one: one.weight)
    if one.weight and one.objection:
        return f"{one.profile.name} is near, but {one.objection}."
    if one.weight and one.other_action:
        return f'{one.profile.name} is near, but it says "{one.other_action}".'
    return NO_RECIPE
