"""Planning a request in other words than any example, from its words and its embedding, without the LLM."""

import re
from itertools import islice

from ..index.catalogue import Catalogue, Near
from ..plan import NO_RECIPE, Plan, asking_back, plan_of
from .by_finding import is_of_another_kind, offer, readings
from .by_meaning import by_meaning, is_routed
from .filling import by_learned
from .judging import Judgement, judge
from .learning import call_of
from .outcome import MOST_OPTIONS, SEVERAL_FIT, UNLIKE, Outcome
from .rivals import is_faint, rivals_of

SHORTLIST = 8
SURE_SIMILARITY, SURE_LEAD = 0.57, 0.005  # for a reading recipe with few examples
_TWO_NAMES = re.compile(r" [A-Z]\S* [A-Z]\S*['’]s ")  # "send Ann Bob's file" may lack no value after all


def by_words(request: str, catalogue: Catalogue) -> Outcome:
    ranked = catalogue.nearest(request, SHORTLIST)
    nearest = [near for near in ranked if not is_routed(near.profile, catalogue)]
    judged = [judge(request, near.profile, catalogue) for near in nearest]
    is_worded = any(one.says_it_all and one.weight and one.clean for one in judged)
    if is_routed(ranked[0].profile, catalogue) and not is_worded:
        routed = by_meaning(request, ranked, catalogue)
        if routed.plan.message != NO_RECIPE or not judged:
            return routed
    filling = None if judged[0].clean else by_learned(request, judged[0].profile, catalogue)
    if filling:
        judged[0] = judge(request, judged[0].profile, catalogue, filling)

    def planned(one: Judgement) -> Plan:
        return plan_of([call_of(one.profile, one.found, catalogue)])

    def weighed(one: Judgement) -> Plan:
        """Planned, but as a guess if another reading recipe is nearly as like the request."""
        others = (judge(request, rival, catalogue) for rival in rivals_of(one.profile, ranked))
        rivals = (rival for rival in others if not (rival.objection or _is_another_task(rival)))
        [call] = planned(one).calls
        call.rivals = [planned(rival).calls[0] for rival in islice(rivals, MOST_OPTIONS - 1)]
        call.guess = SEVERAL_FIT if call.rivals else ""
        return plan_of([call])

    fitting = [one for one in judged if one.says_it_all and one.weight and not one.objection]
    # A recipe that has more of the words goes first, even if a further word keeps it from being sure.
    most = max((one.weight for one in fitting if not one.other_action and not one.doubt), default=0)
    best = [one for one in fitting if one.weight >= most and one.clean]
    if len(best) == 1:
        plan = planned(best[0])
        is_unclear = best[0].found.unclear or (plan.missing and _TWO_NAMES.search(request))
        return Outcome(plan, sure=not is_unclear)
    first, is_alike = judged[0], _reads_alike(judged[0], nearest)
    is_plain = is_alike and not first.doubt
    found = [] if best or (is_plain and not first.left_over) else readings(request, ranked, catalogue)
    if is_plain and not (
        found and (found[0].profile, found[0].found.said) != (first.profile, first.found.said)
    ):
        plan = weighed(first)
        plan.calls[0].guess = plan.calls[0].guess or UNLIKE * is_faint(first.profile, ranked)
        return Outcome(plan, not first.found.unclear, first.profile)
    if best:
        return Outcome(asking_back([*map(planned, best[:MOST_OPTIONS])], SEVERAL_FIT), sure=True)
    if not found:
        if named := [one for one in judged if _is_named(one)]:
            return Outcome(asking_back([planned(named[0])], _why_unsure(named[0])), tagged=bool(filling))
        return Outcome(Plan(status="no_match", message=_why_not(judged)))
    same = next((one for one in judged if one.profile is found[0].profile), None)
    offered = offer(found, catalogue, _why_unsure(same) if same else UNLIKE)
    return Outcome(offered, alike=first.profile if is_alike and same is first else None)


def _reads_alike(one: Judgement, nearest: list[Near]) -> bool:
    """Similarity is enough only for a recipe that changes nothing."""
    lead = nearest[0].similarity - max((near.similarity for near in nearest[1:]), default=0)
    if not one.profile.reads or one.objection or _is_another_task(one):
        return False
    spare_value = one.profile.recipe.params and any(
        token.kind not in ("plain", "word") for token in one.left_over
    )
    return nearest[0].similarity >= SURE_SIMILARITY and lead >= SURE_LEAD and not spare_value


def _is_another_task(one: Judgement) -> bool:
    """It has a word of its own where the recipe has another, as "stock" for "price"."""
    swapped = not one.names_keys and any(token.kind in ("plain", "word") for token in one.left_over)
    orders = one.profile.reads and not one.inquires and not (one.names_action and not one.left_over)
    return bool(one.other_action) or swapped or orders


def _is_named(one: Judgement) -> bool:
    """By its own words, or by giving all of its several values and nothing else."""
    if one.objection or _is_another_task(one) or is_of_another_kind(one.found, one.profile):
        return False
    fills_it = one.clean and len(one.found.said) == len(one.profile.recipe.params) > 1
    return fills_it or (one.says_it_all and one.weight > 0)


def _why_unsure(one: Judgement) -> str:
    if one.left_over and one.says_it_all:
        words = ", ".join(f'"{token.text}"' for token in one.left_over[:5])
        return f"{one.profile.name} has no place for {words}."
    return f"{one.doubt[0].upper()}{one.doubt[1:]}." if one.doubt else UNLIKE


def _why_not(judged: list[Judgement]) -> str:
    one = max(judged, key=lambda one: one.weight)
    if one.weight and one.objection:
        return f"{one.profile.name} is near, but {one.objection}."
    if one.weight and one.other_action:
        return f'{one.profile.name} is near, but it says "{one.other_action}".'
    return NO_RECIPE
