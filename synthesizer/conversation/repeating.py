"""One recipe many times: "delete Lamp, Mug and Wok", or "set Lamp to 5 and Mug to 6"."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

from ...recipes.values import fold
from ..index.catalogue import Catalogue
from ..match.judging import fragment
from ..plan import Plan, asking_back, plan_of
from ..profile import Profile
from ..text.clauses import between, joints
from ..text.tokens import Token, tokens
from ..text.wording import is_quoted
from ..values.arguments import to_planned_run

MAX_CALLS = 50
Planner = Callable[[str], Plan | None]  # of one call; None unless it is sure
_AND = ("and", "&", "和", "と")


@dataclass(frozen=True)
class _Enumeration:
    before: str
    items: list[str]
    after: str
    kind: str
    has_articles: bool


def with_other_values(request: str, once: Planner, catalogue: Catalogue) -> Plan | None:
    """A whole request, followed by nothing but further sets of its values."""
    first, *others = (request[slice(*span)] for span in between(request, joints(request)) or [(0, 0)])
    plan = once(first) if 0 < len(others) < MAX_CALLS else None
    if plan is None or plan.status != "planned" or len(plan.calls[0].params) < 2:
        return None
    calls, profile = [*plan.calls], catalogue.profiles[plan.calls[0].recipe]
    for text in others:
        judged = fragment(text, profile, catalogue)
        if not judged.clean or judged.found.said.keys() != calls[0].params.keys():
            return None
        calls.append(
            to_planned_run(profile.recipe, judged.found.said, judged.found.unclear, catalogue.meaning)
        )
    return plan_of(calls)


def for_each_item(request: str, whole: Plan | None, once: Planner, catalogue: Catalogue) -> Plan | None:
    """`whole` is the plan that takes the enumeration for one value, as in "Terms and Conditions"."""
    listed = _enumeration(request)
    if listed is None or len(listed.items) > MAX_CALLS:
        return None
    if whole and whole.status == "planned":
        values = [fold(str(value)) for value in whole.calls[0].params.values()]
        if not any(fold(listed.items[-1]) in value and value != fold(listed.items[-1]) for value in values):
            return None  # the recipe takes the items as several values, as in "swap A and B"
    calls = []
    for item in listed.items:
        plan = once(listed.before + item + listed.after)
        if plan is None or len(plan.calls) != 1 or plan.options:
            return None
        calls.append(plan.calls[0].model_copy(update={"wording": None}))
    varying = {
        name for call in calls for name, value in call.params.items() if value != calls[0].params.get(name)
    }
    if len({call.recipe for call in calls}) > 1 or len(varying) != 1:
        return None
    profile, name, each = catalogue.profiles[calls[0].recipe], varying.pop(), plan_of(calls)
    if profile.recipe.params[name].type == "list" or not all(
        _is_one_of(call.params.get(name), listed) for call in calls
    ):
        return None
    several = _are_several(listed, profile, name)
    if several is None:
        return asking_back(
            [each, *([whole] if whole and whole.calls else [])], "That may be one value or several."
        )
    return each if several else None


def _is_one_of(value: object, listed: _Enumeration) -> bool:
    """An "and" within a longer value, such as a message, enumerates nothing."""
    return listed.kind in ("number", "date") or any(fold(str(value)) in fold(item) for item in listed.items)


def _are_several(listed: _Enumeration, profile: Profile, name: str) -> bool | None:
    """None if the words do not tell."""
    if listed.kind in ("number", "date", "quoted") or all("@" in item for item in listed.items):
        return True
    seen = {fold(text) for text in profile.values[name]}
    if any(fold(listed.items[0]) in text and fold(listed.items[-1]) in text for text in seen):
        return False
    nouns = [token for token in tokens(listed.before) if not token.idle and token.sense in profile.senses]
    own = {word.text.casefold() for word in profile.words}
    plural = any(noun.text.endswith("s") and noun.text.casefold() not in own for noun in nouns)
    if (
        plural
        or listed.has_articles
        or re.search(r"\bboth $", listed.before)
        or seen >= {*map(fold, listed.items)}
    ):
        return True
    if name not in profile.records:
        return None if len(listed.items) > 2 else False
    if len(listed.items) > 2 or " " in listed.items[0] or not listed.items[0].isascii():
        return True
    one_noun = nouns and not nouns[-1].is_action and nouns[-1].end + 1 == len(listed.before)
    return False if one_noun or " " in listed.items[1] else None


def _enumeration(request: str) -> _Enumeration | None:
    """The first run of like items with an "and" before the last."""
    found = tokens(
        request.replace("和", "、").replace("と", "、") if re.search("[和と]", request) else request
    )
    # In "the Stapler and the Notebook", the second article belongs to the joint.
    found = [
        one
        for before, one in zip([None, *found], found, strict=False)
        if not (before and before.text in (*_AND, ",") and one.text == "the")
    ]
    runs = [list(run) for _, run in groupby(found, lambda token: _class_of(token, request))]
    for first, run in enumerate(runs):
        kind, last, joined = _class_of(run[0], request), first, False
        while kind not in ("joint", "other") and not joined and last + 2 < len(runs):
            if (_class_of(runs[last + 1][0], request), _class_of(runs[last + 2][-1], request)) != (
                "joint",
                kind,
            ):
                break
            joined = any(request[token.start : token.end] in _AND for token in runs[last + 1])
            last += 2
        if joined:
            spans = [(run[0].start, run[-1].end) for run in runs[first : last + 1 : 2]]
            items = [request[slice(*span)] for span in spans]
            before = request[: spans[0][0]]
            has_articles = all(request[:start].endswith(" the ") for start, _ in spans)
            kind = "quoted" if is_quoted(items[0]) else kind
            return _Enumeration(before, items, request[spans[-1][1] :], kind, has_articles)
    return None


def _class_of(token: Token, request: str) -> str:
    text = request[token.start : token.end]
    if text in (*_AND, ",", "、", "，"):
        return "joint"
    if token.kind in ("word", "mark"):
        return "other"
    return "name" if token.kind == "plain" and not text.isascii() else token.kind
