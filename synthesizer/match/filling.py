"""Finding a recipe's values in a request without a model: which stretch of words fits which parameter."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...recipes.values import fold
from ..index.catalogue import Catalogue
from ..profile import Profile, Setting, setting
from ..text.lexicon import is_cjk
from ..text.tokens import Token, tokens
from ..text.wording import unquoted
from ..values.arguments import is_prose, looks_typed
from ..values.choices import loosely
from ..values.grounding import Proposal

# What speaks for a stretch being a parameter's value. Set on the benchmarks' tuning parts.
ANY, SEEN_BEFORE, TYPED, NAMED_BESIDE = 1.0, 4.0, 3.0, 2.5
SAME_PART, OTHER_PART, SAME_LEFT, SAME_RIGHT, SAME_SHAPE, ALIKE = 2.0, -1.0, 1.0, 0.7, 1.0, 4.0
REQUIRED, SAME_QUOTES = 1.0, 2.0
CLEAR_LEAD = 1.0  # over the next best way to share the stretches out
TAGGED_LEAD = 0.3  # likewise, for values found by learned examples
_BEAM, _MAX_STRETCHES = 12, 16
_BRIDGES = (["of"], ["of", "the"], ["the"], ["and"], ["&"], ["and", "the"], ["-"], ["'s"])
_LOOSE_BRIDGES = (["a"], [":"], ["in", "the"], ["for", "the"], ["on", "the"], ["of", "a"])
_OPENS_PROSE = (":", "：", "saying", "by saying", "that says", "内容是", "内容为")
_OPPOSITE = {"from": {"to"}, "to": {"from"}, "with": {"to", "from"}}


@dataclass(frozen=True)
class Stretch:
    first: int  # tokens
    last: int
    text: str
    shape: str
    setting: Setting


@dataclass(frozen=True)
class Filling:
    proposed: dict[str, Proposal]
    doubt: str | None


def fill(request: str, found: list[Token], profile: Profile, catalogue: Catalogue) -> Filling:
    params = {name: p for name, p in profile.recipe.params.items() if p.type not in ("secret", "boolean")}
    stretches = list(_stretches(request, found, profile))[:_MAX_STRETCHES] if params else []
    ways: list[tuple[float, dict[str, Stretch]]] = [(0.0, {})]
    for stretch in stretches:
        fits = {name: _fit(stretch, name, profile, catalogue) for name in params}
        ways += [
            (score + fit, {**way, name: stretch})
            for score, way in ways
            for name, fit in fits.items()
            if fit > 0 and name not in way
        ]
        ways = sorted(ways, key=lambda way: -way[0])[:_BEAM]
    (score, best), *others = ways
    best = {name: _whole_title(name, best, request, found, profile) for name in best}
    doubts = [_doubt(stretch, name, found, profile) for name, stretch in best.items()]
    if any(score - other < CLEAR_LEAD and len(way) == len(best) for other, way in others):
        doubts.append("it is not clear which value is which")
    texts = {name: stretch.text for name, stretch in best.items()}
    return Filling(_with_switches(texts, profile), next(filter(None, doubts), None))


def _whole_title(
    name: str, chosen: dict[str, Stretch], request: str, found: list[Token], profile: Profile
) -> Stretch:
    """Where records are called like "Printer offline", a name goes on in lower case."""
    stretch = chosen[name]
    as_sentences = any(re.fullmatch(r"[A-Z].* [a-z]+", text) for text in profile.values[name])
    if not (as_sentences and name in profile.records and stretch.shape == "name"):
        return stretch
    last, taken = stretch.last, {other.first for other in chosen.values()}
    for token in found[last + 1 :]:
        if token.kind != "plain" or token.sense in profile.senses or last + 1 in taken:
            break
        last += 1
    return replace(stretch, last=last, text=request[found[stretch.first].start : found[last].end])


def by_learned(request: str, profile: Profile, catalogue: Catalogue) -> Filling | None:
    """Likeness to earlier values is never enough for a recipe that may change something."""
    if not (tagger := catalogue.meaning.tagger(request, profile)):
        return None
    texts, lead = tagger.values(request)
    is_sure = profile.reads and lead >= TAGGED_LEAD
    return Filling(_with_switches(texts, profile), None if is_sure else "its values are not quite clear")


def _with_switches(texts: dict[str, str], profile: Profile) -> dict[str, Proposal]:
    """Grounding reads a yes or no from the words round its name."""
    return {**texts, **{name: None for name, p in profile.recipe.params.items() if p.type == "boolean"}}


def _stretches(request: str, found: list[Token], profile: Profile) -> Iterator[Stretch]:
    params = profile.recipe.params.values()
    seen = {fold(text) for values in profile.values.values() for text in values}
    spare_numbers = sum(token.kind == "number" for token in found) > sum(
        param.type == "number" or shape_of(str(param.example)) == "number" for param in params
    )
    spare_numbers |= any(
        re.search(r"[^\W\d] \d+$", str(param.example)) for param in params if param.type == "text"
    )
    first = 0
    while first < len(found):
        last = _end_of_run(found, first, profile, spare_numbers)
        texts = {
            end: request[found[first].start : found[end].end]
            for end in range(first, min(len(found), first + 8))
        }
        known = [end for end, text in texts.items() if fold(text) in seen and not _is_cut(found, end)]
        last = max([last, *known])
        if first and found[first - 1].text in _OPENS_PROSE and any(map(is_prose, params)):
            last = last if found[first].kind == "quoted" else len(found) - 1
        if last >= first:
            text = request[found[first].start : found[last].end]
            shape = found[first].kind if first == last and found[first].kind == "quoted" else shape_of(text)
            yield Stretch(first, last, text, shape, setting(found, first, last, profile.senses))
        first = max(first, last) + 1


def _is_cut(found: list[Token], end: int) -> bool:
    return end + 1 < len(found) and found[end].kind == found[end + 1].kind == "name"


def _end_of_run(found: list[Token], first: int, profile: Profile, spare_numbers: bool) -> int:
    """The last token of the stretch that begins here. Before `first` if none does."""

    def free(index: int, kinds: Sequence[str]) -> bool:
        if index >= len(found) or found[index].kind not in kinds:
            return False
        token = found[index]
        capitalised = token.kind == "name" and index and not is_cjk(token.text)
        return bool(capitalised) or token.sense not in profile.senses

    kind = found[first].kind
    if not free(first, ("quoted", "number", "date", "name", "plain")):
        return first - 1
    listed = any(param.type == "list" for param in profile.recipe.params.values())
    if kind in ("number", "date") or (kind == "quoted" and not listed):
        return first
    kinds = ("name", "plain") if is_cjk(found[first].text) else (kind,)
    bridges = [
        *(_BRIDGES if kind == "name" else ()),
        *(_LOOSE_BRIDGES if kind == "name" and profile.reads else ()),
        *([[","], ["and"], [",", "and"], ["、"]] if listed else ()),
    ]
    last = first
    while True:
        if free(last + 1, [*kinds, *(["number"] if spare_numbers and kind == "name" else [])]):
            last += 1
            continue
        between = [token.text for token in found[last + 1 : last + 3]]
        ends = [last + 1 + len(bridge) for bridge in bridges if between[: len(bridge)] == bridge]
        ends = [end for end in ends if free(end, kinds)]
        if not ends:
            return last
        last = ends[0]


def shape_of(text: str) -> str:
    if re.fullmatch(r"\S+@\S+\.\w+", text):
        return "email"
    kinds = [token.kind for token in tokens(text)]
    if kinds in (["number"], ["date"]):
        return kinds[0]
    return "name" if "name" in kinds or text != text.lower() else "plain"


def _fit(stretch: Stretch, name: str, profile: Profile, catalogue: Catalogue) -> float:
    """Nothing if the stretch cannot be the value."""
    param = profile.recipe.params[name]
    score = _by_content(stretch, name, profile, catalogue)
    if score is None:
        return 0
    here, usual = stretch.setting, profile.settings.get(name, [])
    if any(here.parts & one.parts for one in usual):
        score += SAME_PART
    elif usual and all(one.parts != here.parts for one in usual):
        score += OTHER_PART * (1 if here.parts else 0.5)
    if profile.quoted and (stretch.shape == "quoted") == (name in profile.quoted):
        score += SAME_QUOTES
    score += SAME_LEFT * any(one.left == here.left for one in usual)
    score += SAME_RIGHT * any(one.right == here.right for one in usual)
    score += NAMED_BESIDE * _is_named_beside(stretch, name)
    return max(score + REQUIRED * param.required, 0.01)


def _is_named_beside(stretch: Stretch, name: str) -> bool:
    return any(token.sense == stretch.setting.left for token in tokens(name.replace("_", " ")))


def _by_content(stretch: Stretch, name: str, profile: Profile, catalogue: Catalogue) -> float | None:
    param, seen = profile.recipe.params[name], profile.values[name]
    if param.type in ("number", "date", "ordinal"):
        return TYPED if looks_typed(param, stretch.text, None) else None
    if fold(stretch.text.strip("\"'“”「」")) in map(fold, seen):
        return ANY + SEEN_BEFORE
    if param.choices and loosely(stretch.text, param, catalogue.meaning):
        return ANY + SEEN_BEFORE
    if param.type == "choice" and not param.others:
        return None
    shapes = {shape_of(text) for text in seen}
    if (
        stretch.shape in ("number", "date", "email")
        or shapes & {"number", "date", "email"} == shapes != set()
    ):
        if stretch.shape in shapes:
            return TYPED
        is_open = stretch.shape == "quoted" or (not seen and stretch.shape != "date")
        names_someone = stretch.shape == "email" and param.required and shapes <= {"name", "plain"}
        return ANY / 2 if is_open or (names_someone and not _has_an_email(profile)) else None
    alike = (
        ALIKE * catalogue.meaning.likeness(stretch.text, [*seen, name.replace("_", " ")])
        if len(seen) > 1 or not param.required
        else 0
    )
    if stretch.shape == "quoted":
        return ANY + SAME_SHAPE * (2 if is_prose(param) else 1) + alike
    return ANY + SAME_SHAPE * (stretch.shape in shapes) + alike


def _has_an_email(profile: Profile) -> bool:
    return any(shape_of(text) == "email" for seen in profile.values.values() for text in seen)


def _is_a_shift(token: Token, profile: Profile) -> bool:
    return (token.sense in ("raise", "lower") and token.sense not in profile.senses) or token.text == "up"


def _doubt(stretch: Stretch, name: str, found: list[Token], profile: Profile) -> str | None:
    param, here, text = profile.recipe.params[name], stretch.setting, unquoted(stretch.text)
    usual = frozenset(part for one in profile.settings.get(name, []) for part in one.parts)
    labelled = _is_named_beside(stretch, name) or bool(here.parts & (usual | {"named"}))
    known = fold(text) in map(fold, profile.values[name]) or bool(param.choices and loosely(text, param))
    quoted_alike = stretch.shape == "quoted" and name in profile.quoted
    if any(gist.action == "reply" for gist in profile.gists):  # it goes to whom the message is from
        labelled = labelled or ("to" in here.parts and "from" in usual)
    if not labelled and not quoted_alike and any(usual & _OPPOSITE.get(part, set()) for part in here.parts):
        return f'"{text}" seems to play another part than {name}'
    if param.type == "number":
        return _number_doubt(stretch, name, found, profile)
    if param.type in ("date", "ordinal") or known or (param.type == "choice" and not param.others):
        return None
    if (
        stretch.shape == "quoted"
        and not labelled
        and not quoted_alike
        and not is_prose(param)
        and _reads_as_prose(text)
    ):
        return f'"{text}" does not look like a value for {name}'
    if stretch.first == 0 < stretch.last and stretch.shape == "name" and " " not in (param.example or " "):
        return f'"{found[0].text}" may have its capital only because it comes first'
    if not param.required and not labelled and stretch.shape != "email":
        return f'nothing says that "{text}" is the {name}'
    if stretch.shape == "email" and not labelled and not _has_an_email(profile) and profile.values[name]:
        return f'"{text}" does not look like a value for {name}'
    if stretch.shape in ("quoted", "number", "date", "email") or profile.reads or name in profile.records:
        return None
    # The value gets typed, so nothing on the page would show that it was cut wrongly.
    before, after = found[max(0, stretch.first - 1)], found[min(stretch.last + 1, len(found) - 1)]
    if is_cjk(text) and before.is_action and "object" in usual:  # Chinese marks no object after its verb
        labelled = True
    if is_cjk(text) and before.text == "：" and found[max(0, stretch.first - 2)].sense in profile.senses:
        labelled = True
    is_last = stretch.last == len(found) - 1
    ends = is_last or after.kind == "mark" or after.entry.before or after.entry.after
    begins = (
        before.entry.before
        or before.text in _OPENS_PROSE
        or before.sense in profile.senses - {"create"}
        or not stretch.first
    )
    if is_prose(param) or name in profile.quoted:
        clear = (is_last and before.text in _OPENS_PROSE) or (stretch.shape == "name" and labelled and ends)
    else:
        clear = (stretch.shape == "name" and (stretch.first or is_cjk(text))) or (
            labelled and begins and ends
        )
    return None if clear else f'it is not clear that {name} is just "{text}"'


def _reads_as_prose(text: str) -> bool:
    return " " in text and text.endswith((".", "!", "?"))


def _number_doubt(stretch: Stretch, name: str, found: list[Token], profile: Profile) -> str | None:
    if "to" not in stretch.setting.parts and any(_is_a_shift(token, profile) for token in found):
        return f'"{stretch.text}" may be the change, not the new {name}'
    following = next(iter(found[stretch.last + 1 :]), None)
    usual = any(one.right == stretch.setting.right for one in profile.settings.get(name, []))
    counts = following and following.text.isascii() and following.sense not in (None, "quantity")
    if counts and not usual and not _is_named_beside(stretch, name):  # "close 3 tickets"
        return f'"{stretch.text}" may be a count, not the {name}'
    return None
