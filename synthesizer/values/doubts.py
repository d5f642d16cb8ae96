"""Reasons to distrust text that was taken as a value: it may hold more of the request than the value."""

import re
from contextlib import suppress
from datetime import date
from itertools import pairwise

from ...recipes.recipe import Recipe
from ..text.amounts import AMOUNT
from ..text.days import DAY, in_figures
from ..text.enumerations import NOTHING
from ..text.wording import BLANK, NEGATION, is_quoted, later_verbs, own_text, words
from .arguments import is_prose

_STAND_IN = re.compile(
    r"(?:it|its|this|that|them|these|those|him|her|one|something|anything|everything|nothing|everyone|some(?:one|body)"
    r"|(?:all|every|each|any|both|no|this|that|these|those)(?: .*)?|(?:an?|some) [a-z]+"
    r"|the (?:same|result|answer)\b.*|the \w+ one|它们?|[这那]个|(?:所有|全部).*|それ|これ|(?:すべて|全て).*)"
)
# Lower case only: "Do Not Disturb" and "Apocalypse Now" are names.
_AFTERTHOUGHT = re.compile(
    r"\b(?:if|unless|except|when|whenever|because|but|instead|never ?mind|actually|(?:before|after) you)\b"
    r"|[,?.] (?:no|wait|sorry)\b|如果|的话|除了|以外|場合|たら|(?:明天|后天|明日)$"
    r"| (?:now|today|tonight|tomorrow|later|again|too|twice|as well|asap|immediately|right away|thanks"
    r"|(?:next|every|each) \w+|on \w+day|at \d\S*(?: ?[ap]m)?|in \w+ (?:minute|hour|day|week)s?|\w+ times)$"
)
_FURTHER_VALUE = re.compile(r",|\b(?:for|at|in|with|under|to|on|as|from|by|of)\b|\d")
_REFERRING = frozenset({"it", "its", "it's", "his", "her", "their", "he", "she", "they"})
_SECRET_WORDS = "password|passphrase|passcode|pin|secret|token|api key"


def runs_on(text: str, recipe: Recipe, verbs: frozenset[str]) -> bool:
    """Whether unquoted text goes on to a second request, with a verb or as in "Lamp to 5 and Mug"."""
    if is_quoted(text):
        return False
    links = {link for example in recipe.examples for link in re.findall(r"\} (\w+) \{", example)}
    repeats = any(re.search(rf" {link} \S+(?: and|,) ", text, re.I) for link in links)
    return repeats or bool(later_verbs(text, verbs))


def asks_more(rest: str, recipe: Recipe, verbs: frozenset[str]) -> bool:
    """Whether the request, its values blanked, has a further clause or item that the recipe leaves undone."""
    own = set(words(" ".join([own_text(recipe), *recipe.params])))
    for verb in later_verbs(rest, verbs):
        clause = rest.casefold().rpartition(verb)[2]
        if BLANK not in clause or not (
            verb in own or "it" in words(clause)
        ):  # "and put it in Garden" belongs
            return True
    if "and" in own:
        return False
    clauses = re.split(r" (?:and|or|&) ", rest, flags=re.I)
    for before, after in pairwise(clauses):
        following = re.sub(r"^(?:the|an?) ", "", after).split(" ")[0].casefold()
        if BLANK not in after or (after.startswith(BLANK) and not before.endswith(BLANK)):
            return True
        if before.endswith(BLANK) and BLANK not in following and following not in own | verbs | _REFERRING:
            return True
    return False


def is_no_value(recipe: Recipe, name: str, text: str) -> bool:
    """Whether unquoted text is a pronoun, or holds a negation, a condition or a remark on when to act."""
    param = recipe.params[name]
    if is_quoted(text) or is_prose(param) or param.type in ("number", "date", "boolean", "ordinal"):
        return False
    if param.type == "list" and NOTHING.fullmatch(text):
        return False
    if any(text.casefold() == choice.casefold() for choice in param.choices):
        return False
    negated = any(not found[0].istitle() for found in NEGATION.finditer(text))
    return negated or bool(_STAND_IN.fullmatch(text) or _AFTERTHOUGHT.search(text))


def day_to_come(rest: str) -> str | None:
    """A later day that is no value says when to act."""
    today = date.today()
    for day in DAY.findall(rest):
        with suppress(ValueError):
            if in_figures(day, today) > today.isoformat():
                return day
    return None


def holds_the_old_value(recipe: Recipe, said: dict[str, str]) -> bool:
    """As "Mug from 8" does, taken out of "change the price of Mug from 8 to 9"."""
    olds = (text.rpartition(" from ") for text in said.values())
    return any(recipe.params[name].type == "number" for name in said) and any(
        before and AMOUNT.fullmatch(after) for before, _, after in olds
    )


def may_hold_others(recipe: Recipe, said: dict[str, str]) -> bool:
    """Whether a value may have swallowed one for a parameter that the example leaves out: "Wok for 12"."""
    others = {
        name: param for name, param in recipe.params.items() if name not in said and param.type != "secret"
    }
    marks = {word for name, param in others.items() for word in words(" ".join([name, *param.choices]))}
    return bool(others) and any(
        _FURTHER_VALUE.search(text.partition(" ")[2]) or "," in text or marks & set(words(text)[1:])
        for name, text in said.items()
        if recipe.params[name].type in ("text", "choice")
        and not is_quoted(text)
        and not is_prose(recipe.params[name])
    )


def gives_a_secret(request: str, names: frozenset[str]) -> bool:
    """Whether the request seems to spell out a secret. `names` are the library's secret parameters."""
    word = "|".join(
        [_SECRET_WORDS if names else "password|passphrase", *(n.replace("_", "[_ ]") for n in names)]
    )
    return bool(
        re.search(
            rf"\b(?:with|and|using) (?:the |a )?(?:new )?(?:{word}) (?!reset\b)\S"
            rf"|\b(?:{word})(?: (?:of|for) .{{1,60}}?)?(?: (?:to|is|as|be|should be) | ?[:=] ?)\S"
            rf"|\b(?:{word}) \S*[\d\"'!@#$%]|\S as (?:the|a|his|her|their) (?:new )?(?:{word})\b"
            r"|(?:密码|口令|パスワード)[^!-~]{0,6}[!-~]",
            request,
            re.I,
        )
    )
