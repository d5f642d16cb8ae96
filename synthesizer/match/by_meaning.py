"""Choosing among reading recipes with many examples, or none of them, by the models fitted on those."""

from itertools import pairwise

from ..index.catalogue import Catalogue, Near
from ..plan import NO_RECIPE, Plan, PlannedRun, asking_back, plan_of
from ..profile import Profile
from .filling import by_learned
from .judging import Judgement, judge
from .learning import call_of
from .outcome import MOST_OPTIONS, SEVERAL_FIT, UNLIKE, Outcome

# Set on the tuning parts of CLINC150 and SNIPS: nine in ten of the unrelated refused, and one plan in a
# hundred wrong.
RELATED, PLAINLY_RELATED, CLEAR_LEAD = 0.385, 0.45, 0.21
FOR_VALUES = 0.2  # less of both where examples hold values, since a new value draws a request away from them


def is_routed(profile: Profile, catalogue: Catalogue) -> bool:
    return profile.reads and profile.is_broad and catalogue.meaning.available


def by_meaning(request: str, ranked: list[Near], catalogue: Catalogue) -> Outcome:
    best = ranked[0]
    belonging = catalogue.belonging(best) + FOR_VALUES * bool(best.profile.recipe.params)
    if belonging < RELATED:
        return Outcome(Plan(status="no_match", message=NO_RECIPE))
    first, is_tagged = _judged(request, best.profile, catalogue)
    if first.objection or first.is_drastic:
        why = first.objection or f'it says "{first.other_action}"'
        return Outcome(Plan(status="no_match", message=f"{best.profile.name} is near, but {why}."))
    call = _call(first, catalogue)
    rivals = [
        one.profile
        for one in ranked[1:]
        if one.profile.reads and one.similarity > best.similarity - CLEAR_LEAD
    ]
    call.rivals = [
        _call(_judged(request, one, catalogue)[0], catalogue) for one in rivals[: MOST_OPTIONS - 1]
    ]
    call.guess = SEVERAL_FIT if rivals else UNLIKE * (belonging < PLAINLY_RELATED)
    spare = _unplaced(first) if best.profile.recipe.params else []
    if doubt := first.doubt or (spare and f'it has no place for "{spare[0]}"'):
        options = [plan_of([one]) for one in (call, *call.rivals)]
        return Outcome(
            asking_back(options, f"{doubt[0].upper()}{doubt[1:]}."), alike=best.profile, tagged=is_tagged
        )
    return Outcome(plan_of([call]), not first.found.unclear, best.profile)


def _unplaced(one: Judgement) -> list[str]:
    """What seems to be a value, and was not taken: a name, a number, or two unknown words in a row."""
    left = one.left_over
    pairs = [
        f"{a.text} {b.text}"
        for a, b in pairwise(left)
        if a.kind == b.kind == "plain" and a.end + 1 == b.start
    ]
    return [token.text for token in left if token.kind not in ("plain", "word")] + pairs


def _judged(request: str, profile: Profile, catalogue: Catalogue) -> tuple[Judgement, bool]:
    """And whether its values were found by learned examples."""
    filling = by_learned(request, profile, catalogue)
    return judge(request, profile, catalogue, filling), filling is not None


def _call(one: Judgement, catalogue: Catalogue) -> PlannedRun:
    return call_of(one.profile, one.found, catalogue)
