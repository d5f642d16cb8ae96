"""Whether a request means a recipe, judged without a model.

Similarity cannot tell "cancel my booking" from "make a booking". So a recipe that commits is sure only if the
request names its action and its key words, and has no word left over once the values are taken out.
"""

import re
from dataclasses import dataclass, replace

from rapidfuzz.distance import OSA

from .catalogue import Catalogue
from .filling import fill
from .grounding import Grounded, ground
from .lexicon import Entry, is_cjk, lexicon
from .profile import Gist, Profile
from .tokens import Token, tokens
from .wording import BLANK, objection, without_ending

KEYS_NEEDED = 2 / 3
_TYPO_FROM = 7  # letters
_GENERAL = ("create", "change", None)  # these say little without their noun
# Nothing else is another word for one of these, so not even a model may say so.
_DRASTIC = frozenset(
    {"delete", "cancel", "restore", "refund", "unpublish", "hide", "reject", "disable", "unlock"}
)
_SETTING = ("set", "make", "put", "mark", "should")
_WISH = re.compile(r"\b(?:should|must|needs?|wants?|like|get|make sure|to be|mark|set)\b", re.I)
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
    changes: bool  # it has a verb such as "set", which only a recipe that commits could honour
    weight: int  # how many words of the request are the recipe's own

    @property
    def says_it_all(self) -> bool:
        return self.names_action and self.names_keys

    @property
    def clean(self) -> bool:
        return not (self.objection or self.doubt or self.left_over)

    @property
    def other_action(self) -> str | None:
        return next(
            (token.text for token in self.left_over if token.is_action and token.sense != "find"), None
        )


def judge(request: str, profile: Profile, catalogue: Catalogue) -> Judgement:
    found = [_as_own(token, profile, catalogue) for token in tokens(request, profile.whole_words)]
    filling = fill(request, found, profile, catalogue)
    grounded = ground(request, profile, filling.proposed)
    rest = [t for t in found if not any(start < t.end and t.start < end for start, end in grounded.spans)]
    senses = {sense for token in [*rest, *(t for t in found if t.kind == "number")] for sense in token.senses}
    told = [
        (_names_action(request, rest, gist, profile), _names_keys(senses, gist)) for gist in profile.gists
    ]
    names_action, names_keys = max(told, key=sum)
    return Judgement(
        profile,
        grounded,
        objection(grounded.rest, profile.recipe),
        filling.doubt,
        [token for token in rest if not _is_accounted_for(token, profile)],
        names_action,
        names_keys,
        any(token.text.casefold() in _SETTING for token in rest),
        sum(
            2 if token.sense in profile.senses else bool(token.senses & profile.senses)
            for token in rest
            if not token.idle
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
    same = next((word for word in own if len(word) >= _TYPO_FROM and OSA.distance(word, text) == 1), None)
    if word := same or catalogue.meaning.translation(
        text, [word for word in own if is_cjk(word) != is_cjk(text)]
    ):
        return replace(token, kind="word", entry=Entry(own[word].sense, own[word].senses))
    return token


def _is_accounted_for(token: Token, profile: Profile) -> bool:
    if token.idle:
        return True
    if token.kind in ("number", "date", "quoted"):
        return any(token.text in example for example in profile.examples)
    if token.sense == "latest":  # a record must be the only one of its name, so it is the latest too
        return "latest" in profile.senses or (bool(profile.records) and "all" not in profile.senses)
    return token.sense == "find" or bool(token.senses & profile.senses)


def _names_action(request: str, rest: list[Token], gist: Gist, profile: Profile) -> bool:
    if gist.action is None and not profile.recipe.commits:
        asks = bool(gist.keys or gist.nouns) or any("find" in token.senses for token in rest)
        return asks and not any(token.text.casefold() in _SETTING for token in rest)
    looking = (
        next((token for token in rest if token.sense == "find"), None) if profile.recipe.commits else None
    )
    if gist.action is None:
        return looking is None
    for index, token in enumerate(rest):
        if gist.action not in token.senses:
            continue
        reported = token.text.endswith("ed") and not _WISH.search(request[: token.start])
        # "Show the deleted orders" only looks; "find the order and delete it" goes on to act.
        looked_at = looking and not _THEN.search(request[looking.end : token.start])
        a_noun = index and rest[index - 1].text.casefold() in ("my", "our", "his", "her", "their", "'s")
        if not (reported or looked_at or a_noun):
            return True
    return False


def _names_keys(senses: set[str], gist: Gist) -> bool:
    keys = gist.keys or (gist.nouns if gist.action in _GENERAL else frozenset())
    return len(keys & senses) >= KEYS_NEEDED * len(keys)
