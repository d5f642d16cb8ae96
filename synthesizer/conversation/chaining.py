"""What "it" and "that" stand for in a later call: an earlier call's output, or one of its values."""

import re

from ...recipes.recipe import Recipe
from ...recipes.steps import ForEach, walk
from ..index.catalogue import Catalogue
from ..plan import Plan, PlannedRun, Source
from ..text.clauses import FURTHER_FIELD
from ..text.wording import blank, quoted_spans
from ..values.arguments import settled

_REFERENCE = re.compile(r"\b(?:its?|that|this|them|him|her|his|their)\b|它|这个|那个|それ|その", re.I)
_A_PERSON = re.compile(r"\b(?:him|her|his)\b", re.I)
_AS_A_VALUE = re.compile(r"\b(?:to|for|at|with|as) (?:it|that|this)\b", re.I)
_THE_SAME = re.compile(
    r"\bthe (?:same(?: value| amount)?|result|answer)\b|(?:一样|同样|相同)的?|结果|同じ|その結果", re.I
)


def outputs_of(recipe: Recipe) -> list[str]:
    looped = {
        id(inner) for step in walk(recipe.steps) if isinstance(step, ForEach) for inner in walk(step.steps)
    }
    return [name for step in walk(recipe.steps) if id(step) not in looped for name in step.outputs()]


def with_pronouns(clause: str, earlier: list[PlannedRun], catalogue: Catalogue) -> list[str]:
    """The clause, and the clause with "that" for a longer way of pointing back, such as "the total"."""
    if not earlier:
        return [clause]
    changed = any(gist.action == "change" for gist in catalogue.profiles[earlier[-1].recipe].gists)
    if changed and (field := FURTHER_FIELD.match(clause)):
        return [f"set {clause}" if field[2] else f"set its {clause[field.start(1) :]}"]
    outputs = [name for call in earlier for name in outputs_of(catalogue.profiles[call.recipe].recipe)]
    named = "|".join(re.escape(name).replace("_", "[_ ]") for name in outputs) or "(?!)"
    outside = blank(clause, quoted_spans(clause))
    pointers = [*_THE_SAME.finditer(outside)] or [
        *re.finditer(rf"\b(?:the|that|this) (?:{named})\b", outside, re.I)
    ]
    plain = [
        clause[: found.start()] + ("that" if found[0].isascii() else "它") + clause[found.end() :]
        for found in pointers[-1:]
    ]
    return [*plain, clause] if _THE_SAME.search(outside) else [clause, *plain]


def about_the_same(options: list[Plan], previous: PlannedRun, catalogue: Catalogue) -> Plan | None:
    """After adding a product, "delete it" is the recipe for products, not the one for users."""
    known = catalogue.profiles[previous.recipe].senses
    alike = [
        option
        for option in options
        if option.missing
        and any(gist.nouns & known for gist in catalogue.profiles[option.calls[0].recipe].gists)
    ]
    return alike[0] if len(alike) == 1 else None


def linked(
    call: PlannedRun, clause: str, earlier: list[PlannedRun], catalogue: Catalogue
) -> PlannedRun | None:
    """With a missing value filled for each word that points back. None if such a word has no place."""
    outside = blank(clause, quoted_spans(clause))
    references = len(_REFERENCE.findall(outside))
    if not earlier or not references:
        return call
    profile, previous = catalogue.profiles[call.recipe], earlier[-1]
    number, outputs = _latest_outputs(earlier, catalogue)
    outputs = [name for name in outputs if name.replace("_", " ") in outside.casefold()] or outputs
    open_names = sorted(call.problems, key=lambda name: name not in profile.records)
    if not open_names and _AS_A_VALUE.search(outside):
        open_names = [name for name in call.defaults_used if name in outputs]
        if not open_names:
            return None
    call = call.model_copy(deep=True, update={"wording": None})
    texts = [
        value
        for name, value in previous.params.items()
        if isinstance(value, str) and f"{{{name}}}" in previous.sentence
    ]
    downloads = {step.download for step in catalogue.profiles[earlier[number - 1].recipe].recipe.all_steps()}
    for name in open_names[:references]:
        if profile.recipe.params[name].type == "file" and not downloads >= {*outputs}:
            continue  # a page's text must not choose which file is uploaded
        if name in outputs:
            call.inputs[name] = Source(call=number, output=name)
        elif name in previous.params and name in profile.records:
            call.params[name] = previous.params[name]
        elif len(outputs) == 1 and not (_A_PERSON.search(outside) and name in profile.records):
            call.inputs[name] = Source(call=number, output=outputs.pop())
        elif name in previous.params:
            call.params[name] = previous.params[name]
        elif name in profile.records and texts and (len(texts) == 1 or "name" in previous.params):
            call.params[name] = previous.params.get("name", texts[0])
    return settled(call, profile.recipe)


def says_it_again(call: PlannedRun, previous: PlannedRun) -> bool:
    """As "log that" does after "the van did 98 miles": it has no value but those of the call before."""
    is_borrowed = all(previous.params.get(name) == value for name, value in call.params.items())
    return call.recipe == previous.recipe and is_borrowed and bool(call.problems) and not call.inputs


def _latest_outputs(earlier: list[PlannedRun], catalogue: Catalogue) -> tuple[int, list[str]]:
    for number in range(len(earlier), 0, -1):
        if outputs := outputs_of(catalogue.profiles[earlier[number - 1].recipe].recipe):
            return number, outputs
    return 0, []
