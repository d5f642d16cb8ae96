"""Planning a request in other words than any example, from its words and its embedding, without the LLM."""

import re
from dataclasses import dataclass
from itertools import islice

from ..index.catalogue import WORDS_SHARE, Catalogue, Near
from ..plan import NO_RECIPE, Plan, asking_back, plan_of
from ..profile import Profile
from ..values.arguments import to_planned_run
from .filling import by_learned
from .judging import Judgement, judge
from .learning import wording_of
from .rivals import CLEAR_LEAD, LEAD_WITH_WORDS, is_faint, rivals_of

SHORTLIST = 8
MOST_OPTIONS = 3
# Set on the tuning part of the CLINC150 benchmark.
SURE_SIMILARITY, SURE_LEAD, NEAR_SIMILARITY = 0.37, 0.005, 0.34
CLOSE = 0.03  # to the most similar recipe
NARROW_MARGIN = 0.2  # further similarity that a recipe with few examples needs
SEVERAL_FIT, UNLIKE = "More than one recipe fits.", "It is not worded like any example."
_TWO_NAMES = re.compile(r" [A-Z]\S* [A-Z]\S*['’]s ")  # "send Ann Bob's file" may lack no value after all


@dataclass(frozen=True)
class Outcome:
    plan: Plan  # `no_match` has the bare reason
    sure: bool = False  # so that a model has nothing to add
    alike: Profile | None = None  # a reading recipe that is plainly meant, even if its values are in doubt
    tagged: bool = False  # the values that it offers were found by learned examples


def by_words(request: str, catalogue: Catalogue) -> Outcome:
    ranked = catalogue.nearest(request, SHORTLIST)
    # Among its many words, a recipe with many examples has some that fit a request for another.
    nearest = [near for near in ranked if not _is_outshone(near, ranked[0])]
    judged = [judge(request, near.profile, catalogue) for near in nearest]
    filling = None if judged[0].clean else by_learned(request, judged[0].profile, catalogue)
    if filling:
        judged[0] = judge(request, judged[0].profile, catalogue, filling)

    def planned(one: Judgement) -> Plan:
        call = to_planned_run(one.profile.recipe, one.found.said, one.found.unclear, catalogue.meaning)
        call.wording = wording_of(request, one.found.said)
        return plan_of([call])

    def weighed(one: Judgement, lead: float) -> Plan:
        """Planned, but as a guess if another reading recipe is nearly as like the request."""
        others = (judge(request, rival, catalogue) for rival in rivals_of(one.profile, ranked, lead))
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
        # Many examples have many words, so a request for another recipe may well use only those.
        is_broad = best[0].profile.reads and best[0].profile.is_broad
        plan = weighed(best[0], LEAD_WITH_WORDS) if is_broad else planned(best[0])
        is_unclear = best[0].found.unclear or (plan.missing and _TWO_NAMES.search(request))
        return Outcome(plan, sure=not is_unclear)
    first, is_alike = judged[0], _reads_alike(judged[0], nearest)
    if is_alike and not first.doubt:
        plan = weighed(first, CLEAR_LEAD)
        plan.calls[0].guess = plan.calls[0].guess or UNLIKE * is_faint(first.profile, ranked)
        return Outcome(plan, not first.found.unclear, first.profile)
    if best:
        options = [*map(planned, best[:MOST_OPTIONS])]
        return Outcome(asking_back(options, SEVERAL_FIT), sure=True)
    if is_alike:
        return Outcome(
            asking_back([planned(first)], _why_unsure(first)), alike=first.profile, tagged=bool(filling)
        )
    likely = [one for one, near in zip(judged, nearest, strict=True) if _may_be_meant(one, near, nearest[0])]
    if likely:
        likely = [one for one in likely if _distance(one) == min(map(_distance, likely))]
        offer = asking_back([*map(planned, likely[:MOST_OPTIONS])], _why_unsure(likely[0]))
        return Outcome(offer, tagged=bool(filling) and likely[0] is first)
    return Outcome(Plan(status="no_match", message=_why_not(judged)))


def _is_outshone(near: Near, first: Near) -> bool:
    is_told_by_meaning = near.profile.is_broad and first.similarity > WORDS_SHARE
    return is_told_by_meaning and near.profile.reads and near.similarity < first.similarity - CLOSE


def _reads_alike(one: Judgement, nearest: list[Near]) -> bool:
    """Similarity is enough only for a recipe that changes nothing."""
    lead = nearest[0].similarity - max((near.similarity for near in nearest[1:]), default=0)
    if not one.profile.reads or one.objection or _is_another_task(one):
        return False
    spare_value = one.profile.recipe.params and any(
        token.kind not in ("plain", "word") for token in one.left_over
    )
    return nearest[0].similarity >= SURE_SIMILARITY + _margin(one) and lead >= SURE_LEAD and not spare_value


def _margin(one: Judgement) -> float:
    return 0 if one.profile.is_broad else NARROW_MARGIN


def _is_another_task(one: Judgement) -> bool:
    """It has a word of its own where the recipe has another, as "stock" for "price"."""
    if one.profile.is_broad:
        return one.is_drastic or (bool(one.other_action) and not one.profile.reads and not one.names_action)
    swapped = not one.names_keys and any(token.kind in ("plain", "word") for token in one.left_over)
    orders = one.profile.reads and not one.inquires and not (one.names_action and not one.left_over)
    return bool(one.other_action) or swapped or orders


def _may_be_meant(one: Judgement, near: Near, first: Near) -> bool:
    if one.objection or _is_another_task(one):
        return False
    required = {
        name for name, param in one.profile.recipe.params.items() if param.required and param.type != "secret"
    }
    fills_it = len(required) > 1 and required <= one.found.said.keys() and one.clean
    similar = near.similarity >= max(NEAR_SIMILARITY + _margin(one), first.similarity - CLOSE)
    names_it = one.says_it_all or (one.profile.is_broad and one.names_action and bool(one.found.said))
    return (names_it and one.weight > 0) or fills_it or similar


def _distance(one: Judgement) -> tuple[bool, int]:
    """Equal for recipes with many examples, which similarity has put in order."""
    if one.profile.is_broad:
        return False, 0
    return not one.says_it_all, len(one.left_over) if one.says_it_all else 0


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
