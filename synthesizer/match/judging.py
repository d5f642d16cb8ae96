"""Whether a request means a recipe, judged without a model.

Similarity cannot tell "cancel my booking" from "make a booking". So a recipe that commits is sure only if the
request names its action and its key words, and has no word left over once the values are taken out.
"""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from rapidfuzz.distance import OSA

from ..index.catalogue import Catalogue
from ..profile import Gist, Profile, setting
from ..text.lexicon import Entry, is_cjk, lexicon
from ..text.tokens import Token, tokens
from ..text.wording import BLANK, QUESTION, blank, objection, without_ending
from ..values.grounding import Grounded, ground
from .filling import Filling, fill

KEYS_NEEDED = 2 / 3
_TYPO_FROM, _SWAP_FROM = 7, 5  # letters; in a shorter word, only two that changed places are a slip
_GENERAL = ("create", "change", None)  # these say little without their noun
# Nothing else is another word for one of these, so not even a model may say so.
_DRASTIC = frozenset(
    {"delete", "cancel", "restore", "refund", "unpublish", "hide", "reject", "disable", "unlock"}
)
_SETTING = ("set", "make", "put", "mark", "should")
_WISH = re.compile(r"\b(?:should|must|needs?|wants?|like|get|make sure|(?:to|can) be|mark|set)\b", re.I)
_LEADING = ("tag", "change", "create")
_AS, _AND = re.compile(r"\b(?:as|to|to being|an?) $"), re.compile(r"\b(?:and|then|or)\b|[,;]")
_THEN = re.compile(r"\b(?:and|then|so|to)\b|[,;，、]|并|然后|て")


@dataclass(frozen=True)
class Judgement:
    profile: Profile
    found: Grounded
    objection: str | None  # why it must not run, whatever a model or a similarity says
    doubt: str | None  # about the values
    left_over: list[Token]
    names_action: bool
    names_keys: bool
    inquires: bool  # it is a question, or asks to be shown something
    weight: int  # how many words of the request are the recipe's own

    @property
    def says_it_all(self) -> bool:
        return self.names_action and self.names_keys

    @property
    def clean(self) -> bool:
        return not (self.objection or self.doubt or self.left_over)

    @property
    def is_drastic(self) -> bool:
        return any(token.sense in _DRASTIC for token in self.left_over)

    @property
    def other_action(self) -> str | None:
        return next(
            (token.text for token in self.left_over if token.is_action and token.sense != "find"), None
        )


def judge(request: str, profile: Profile, catalogue: Catalogue, filling: Filling | None = None) -> Judgement:
    found = [_as_own(token, profile, catalogue) for token in tokens(request, profile.whole_words)]
    for index in range(1, len(found) - 1):
        if _names_a_record(found[index - 1], found[index], found[index + 1], profile):
            found[index] = replace(found[index], kind="plain", entry=Entry())
    filling = filling or fill(request, found, profile, catalogue)
    grounded = ground(request, profile, filling.proposed)
    rest = [t for t in found if not any(start < t.end and t.start < end for start, end in grounded.spans)]
    senses = {sense for token in [*rest, *(t for t in found if t.kind == "number")] for sense in token.senses}
    told = [
        (_names_action(request, rest, gist, profile), _names_keys(senses, gist)) for gist in profile.gists
    ]
    # A word in lower case that was taken for a value may be the "how" or the "not" of the request.
    names = [
        span
        for span in grounded.spans
        if not any(t.kind == "plain" and span[0] <= t.start < span[1] for t in found)
    ]
    names_action, names_keys = max(told, key=sum)
    return Judgement(
        profile,
        grounded,
        objection(grounded.rest, profile.recipe) or objection(blank(request, names), profile.recipe),
        filling.doubt,
        [
            token
            for token in rest
            if not _is_accounted_for(token, profile)
            and token.text not in grounded.said.values()
            and not _is_the_old_value(token, found, profile)
            and not (names_action and _leads_up_to_action(request, token, rest, profile))
        ],
        names_action,
        names_keys,
        bool("find" in senses or QUESTION.match(request)),
        sum(
            2 if token.sense in profile.senses else bool(token.senses & profile.senses)
            for token in rest
            if not token.idle and token.kind != "number"
        ),
    )


def fragment(text: str, profile: Profile, catalogue: Catalogue) -> Judgement:
    """A few words that only give values, for a recipe that is already known."""
    return judge(f"it {without_ending(text)}", profile, catalogue)


def opposed(rest: str, profile: Profile) -> str | None:
    """Why the recipe must not run, if the request names only actions that are plainly not the recipe's."""
    actions = [token for token in tokens(rest.replace(BLANK, " ")) if token.is_action]
    own = {gist.action for gist in profile.gists}
    if own & _DRASTIC or any(token.sense in _DRASTIC for token in actions):
        other = [token for token in actions if token.sense != "find" or own & _DRASTIC]
        if other and own <= lexicon().actions and not any(token.senses & profile.senses for token in actions):
            return f'it says "{other[0].text}"'
    return None


def _as_own(token: Token, profile: Profile, catalogue: Catalogue) -> Token:
    """An unknown word may be one of the recipe's, mistyped or in another language."""
    unknown = token.kind == "plain" or (token.kind == "name" and (token.start == 0 or is_cjk(token.text)))
    if not unknown or token.sense in profile.senses:
        return token
    own = {word.text.casefold(): word for word in profile.words if word.sense}
    text = token.text.casefold()
    same = next((word for word in own if _is_mistyped(word, text)), None)
    if word := same or catalogue.meaning.translation(
        text, [word for word in own if is_cjk(word) != is_cjk(text)]
    ):
        return replace(token, kind="word", entry=Entry(own[word].sense, own[word].senses))
    return token


def _names_a_record(before: Token, token: Token, after: Token, profile: Profile) -> bool:
    """As "contact" does in "publish the contact page"."""
    is_a_thing = token.kind == "word" and token.sense not in (None, "latest", "all", *profile.senses)
    before_its_noun = any(after.sense in gist.nouns for gist in profile.gists) and bool(profile.records)
    return before.text == "the" and is_a_thing and not token.is_action and before_its_noun


def _is_mistyped(word: str, text: str) -> bool:
    shortest = _SWAP_FROM if sorted(word) == sorted(text) else _TYPO_FROM
    return len(word) >= shortest and OSA.distance(word, text) == 1


def _is_the_old_value(token: Token, found: list[Token], profile: Profile) -> bool:
    """The 8 of "change it from 8 to 9"."""
    numbers = [index for index, one in enumerate(found) if one.kind == "number"]
    return any(gist.action == "change" for gist in profile.gists) and any(
        found[old] is token
        and new - old <= 3
        and "from" in setting(found, old, old, frozenset()).parts
        and "to" in setting(found, new, new, frozenset()).parts
        for old, new in pairwise(numbers)
    )


def _is_accounted_for(token: Token, profile: Profile) -> bool:
    if token.idle:
        return True
    if token.kind in ("number", "date", "quoted"):
        return any(token.text in example for example in profile.examples)
    if (
        "latest" in token.senses and token.sense not in profile.senses
    ):  # a record must be the only one of its name, so it is the latest too
        return "latest" in profile.senses or (bool(profile.records) and "all" not in profile.senses)
    senses = token.senses & lexicon().actions if token.is_action else token.senses
    is_its_action = any(gist.action == token.sense for gist in profile.gists if gist.action)
    return token.sense == "find" or is_its_action or bool(senses & profile.senses)


def _leads_up_to_action(request: str, token: Token, rest: list[Token], profile: Profile) -> bool:
    """As "tag" in "tag it as important", and "create" in "create a reply"."""
    actions = {gist.action for gist in profile.gists} - {*_GENERAL}
    action = next((later for later in rest if later.start > token.start and later.sense in actions), None)
    return bool(
        action
        and token.sense in _LEADING
        and _AS.search(request[token.end : action.start])
        and not _AND.search(request[token.end : action.start])
    )


def _names_action(request: str, rest: list[Token], gist: Gist, profile: Profile) -> bool:
    if gist.action is None and profile.reads:
        asks = bool(gist.keys or gist.nouns) or any("find" in token.senses for token in rest)
        return asks and not any(token.text.casefold() in _SETTING for token in rest)
    looking = next((token for token in rest if token.sense == "find"), None) if not profile.reads else None
    if gist.action is None:
        return looking is None
    for index, token in enumerate(rest):
        if gist.action not in token.senses:
            continue
        # "Show the deleted orders" only looks; "find the order and delete it" goes on to act.
        looked_at = looking and not _THEN.search(request[looking.end : token.start])
        a_noun = index and rest[index - 1].text.casefold() in ("my", "our", "his", "her", "their", "'s")
        if not (is_reported(request, token) or looked_at or a_noun):
            return True
    return False


def is_reported(request: str, verb: Token) -> bool:
    """ "I deleted it" asks for nothing, and "I want it deleted" does."""
    return verb.text.endswith("ed") and not _WISH.search(request[: verb.start])


def _names_keys(senses: set[str], gist: Gist) -> bool:
    keys = gist.keys or (gist.nouns if gist.action in _GENERAL else frozenset())
    return len(keys & senses) >= KEYS_NEEDED * len(keys)
