"""Offering a recipe for a request in free words: its values are found, and what is left is compared."""

from dataclasses import dataclass

from ..fitted.features import FOUND_TYPES, Setting, kind_of
from ..index.catalogue import Catalogue, Near
from ..plan import Plan, asking_back, plan_of
from ..profile import Profile
from ..text.lexicon import lexicon
from ..text.tokens import Token, senses_in, tokens
from ..text.wording import BLANK, later_verbs, objection, unquoted, words
from ..values.grounding import Grounded, Proposal, ground
from .by_meaning import is_routed
from .filling import fill
from .judging import is_reported, opposed
from .learning import call_of
from .outcome import MOST_OPTIONS

# Set on the tuning dialogues.
TRIED, WITHIN = 3, 0.2  # of the nearest recipes by similarity, and as many by their words
# For a word of the recipe's, for all its values, and against one too many.
OWN_WORD, FILLED, SPARE = 0.12, 0.1, 0.15
ALIKE, WELL_READ = 0.2, 0.1  # for values of the very kind of its own, and in the places of its own
_VAGUE = ("create", "change", "find", "raise", "lower", "move", "book")
ENOUGH, LEAD = 0.48, 0.04


@dataclass(frozen=True)
class Reading:
    profile: Profile
    found: Grounded
    score: float


def readings(request: str, ranked: list[Near], catalogue: Catalogue) -> list[Reading]:
    """The likeliest first."""
    by_words = sorted((one for one in ranked if one.shared), key=lambda one: -one.shared)
    near = [one for one in ranked[:TRIED] if one.similarity >= ranked[0].similarity - WITHIN]
    near = [*dict.fromkeys([*near, *by_words[:TRIED]])]
    found = (read(request, one.profile, catalogue) for one in near if not is_routed(one.profile, catalogue))
    return sorted((one for one in found if one and one.score >= ENOUGH), key=lambda one: -one.score)


def offer(found: list[Reading], catalogue: Catalogue, reason: str) -> Plan:
    close = [one for one in found[:MOST_OPTIONS] if one.score > found[0].score - LEAD]
    return asking_back([plan_of([call_of(one.profile, one.found, catalogue)]) for one in close], reason)


def read(request: str, profile: Profile, catalogue: Catalogue) -> Reading | None:
    """None if its words speak against the recipe."""
    values = catalogue.finder(profile).find(request, Setting())
    found = ground(request, profile, _of_other_types(request, profile, catalogue) | values.said)
    if (
        objection(found.rest, profile.recipe)
        or opposed(found.rest, profile)
        or is_of_another_kind(found, profile)
    ):
        return None
    left = [
        token for token in tokens(found.rest.replace(BLANK, " ").lower()) if token.senses or not token.idle
    ]
    own = len(
        {token.sense for token in left if token.senses & profile.senses or token.sense in profile.senses}
    )
    spare = values.spare or [
        one for one in tokens(found.rest.replace(BLANK, " ")) if one.kind in ("date", "quoted")
    ]
    if all(one.type != "date" for one in profile.recipe.params.values()):
        spare = spare or [one for one in tokens(request) if one.kind == "date" and not one.text.isalpha()]
    with_names = request
    for name, text in found.said.items():
        with_names = with_names.replace(text, name.replace("_", " "), 1)
    actions = {gist.action for gist in profile.gists}
    verbs = [one for one in left if one.is_action and one.sense in actions and not profile.reads]
    if not left or (verbs and all(is_reported(request, one) for one in verbs)):
        return None
    if _opens_with_another_action(left[0], profile) and _names_another_action(left, profile):
        return None
    further = (found.rest.casefold().rpartition(verb)[2] for verb in later_verbs(found.rest, catalogue.verbs))
    if any(
        BLANK not in clause and not senses_in(clause) & profile.senses and "it" not in words(clause)
        for clause in further
    ):
        return None
    params, meaning = profile.recipe.params, catalogue.meaning
    texts = {name: text for name, text in found.said.items() if params[name].type == "text"}
    unlike = sum(kind_of(text) != kind_of(str(params[name].example)) for name, text in texts.items())
    alike = [meaning.likeness(unquoted(text), profile.values[name]) for name, text in texts.items()]
    telling = sum(
        params[name].type == "choice" or kind_of(texts.get(name, "")) != "text" for name in found.said
    )
    score = (
        (meaning.similarity(with_names, profile) if meaning.available else OWN_WORD)
        + OWN_WORD * min(own, 3)
        + FILLED * (len(found.said) / max(len(params), 1) + telling / 2)
        + WELL_READ * values.likelihood
        + ALIKE * sum(alike) / max(len(alike), 1)
        - SPARE * (len(spare) + unlike + _names_another_action(left, profile) + (not own))
    )
    return Reading(profile, found, score)


def _of_other_types(request: str, profile: Profile, catalogue: Catalogue) -> dict[str, Proposal]:
    """Lists, places and switches, which the finder leaves alone."""
    others = {name for name, param in profile.recipe.params.items() if param.type not in FOUND_TYPES}
    proposed = fill(request, tokens(request), profile, catalogue).proposed if others else {}
    return {name: proposed[name] for name in others & proposed.keys()}


def _opens_with_another_action(first: Token, profile: Profile) -> bool:
    """ "Close ticket 87" is not for a recipe that assigns. People say "add" or "raise" for many things."""
    is_known = all(gist.action in lexicon().actions for gist in profile.gists)
    return is_known and first.is_action and first.sense not in _VAGUE


def _names_another_action(left: list[Token], profile: Profile) -> bool:
    actions = [one for one in left if one.is_action and not (one.sense == "find" and profile.reads)]
    return bool(actions) and not any(
        one.senses & profile.senses for one in left if one.senses & lexicon().actions
    )


def is_of_another_kind(found: Grounded, profile: Profile) -> bool:
    """ "Delete the customer Bob" is not for a recipe that deletes tickets."""
    things = {
        one.sense
        for one in tokens(found.rest.replace(BLANK, " "))
        if one.kind == "word" and not one.is_action
    }
    things -= {None, "latest", "all", "name", "date"}
    own = {one.sense for one in profile.words if one.kind == "word" and not one.is_action} - {"name", "date"}
    return bool(things and own and things.isdisjoint(profile.senses))
