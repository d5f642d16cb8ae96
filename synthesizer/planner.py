"""From a request in words to a plan: by a taught example if one fits, else by the model."""

from ..models.errors import HOW_TO_GET_ONE
from ..models.gateway import Gateway
from ..recipes.errors import InputError
from ..recipes.recipe import Recipe
from . import doubts, questions, wording
from .arguments import to_plan, with_secrets
from .examples import Reading, readings
from .grounding import ground
from .plan import Call, Plan
from .shortlist import nearest

MAX_REQUEST_LENGTH = 4000
SHORTLIST = 8
SUGGESTIONS = 3
_ONE_AT_A_TIME = "It seems to ask for more than one thing. Ask for one at a time, or put a value in quotes."
_NO_SECRETS = (
    "It seems to hold a secret, and a secret is never sent to a model. "
    "Keep it with `showonce secret set`, and ask again without it."
)


async def plan(text: str, recipes: list[Recipe], model: Gateway) -> Plan:
    """Raises InputError for an empty or overlong request, and ModelError if the model fails."""
    if len(text) > MAX_REQUEST_LENGTH:
        raise InputError(f"The request is longer than the limit of {MAX_REQUEST_LENGTH:,} characters.")
    if not text.strip():
        raise InputError("The request is empty. Say what to do, such as a sentence you taught.")
    if not recipes:
        return Plan(status="no_match", message="There are no recipes yet. Teach one with `showonce teach`.")
    request = wording.tidy(text)
    if by_example := _by_example(request, recipes):
        return by_example
    if doubts.gives_a_secret(request, recipes):
        return _no_match(request, recipes, _NO_SECRETS)
    if not model.available:
        reason = "It does not clearly follow a taught example, and other wordings need a model."
        return _no_match(request, recipes, reason, advice=HOW_TO_GET_ONE)
    model = model.metered()
    result = await _by_model(request, recipes, model)
    return result.model_copy(update={"model_calls": model.calls})


def _by_example(request: str, recipes: list[Recipe]) -> Plan | None:
    """None where no example fits, or where the fit is doubtful and the model may do better."""
    found = readings(request, recipes)
    if not found:
        return None
    best, recipe = found[0], found[0].recipe
    equals = [reading for reading in found if reading.weight == best.weight]
    if len(names := sorted({reading.recipe.name for reading in equals})) > 1:
        message = f"The request fits {' and '.join(names)} alike. Run one by name, or reword an example."
        return Plan(status="needs_input", message=message)
    verbs = wording.verbs_of(recipes)
    if any(doubts.runs_on(text, recipe, verbs) for split in best.splits for text in split):
        return _no_match(request, recipes, _ONE_AT_A_TIME)
    ways = [way for reading in equals for way in _ways(reading)]
    said = dict(ways[0])
    if unsure := sorted({name for way in ways for name, text in way if said.get(name) != text}):
        message = f"It is not clear which words are {' and '.join(unsure)}. Put each value in quotes."
        return Plan(status="needs_input", calls=[Call(recipe=recipe.name)], missing=unsure, message=message)
    secret = [name for name in said if recipe.params[name].type == "secret"]
    if not all(wording.is_quoted(said[name]) or said[name] in request.split(" ") for name in secret):
        return _no_match(request, recipes, "It is not clear where the secret ends. Put it in quotes.")
    if secret:  # it stands where the example has it, so no model need see it
        return with_secrets(
            to_plan(recipe, {k: v for k, v in said.items() if k not in secret}),
            {name: said[name] for name in secret},
        )
    if (
        any(doubts.is_no_value(recipe, name, text) for name, text in said.items())
        or doubts.may_hold_others(recipe, said)
        or _opens_with_an_order(best, verbs)
        or (
            doubts.gives_a_secret(request, [recipe])
            and any(p.type == "secret" for p in recipe.params.values())
        )
    ):
        return None
    return to_plan(recipe, said)


def _ways(reading: Reading) -> list[list[tuple[str, str]]]:
    return [
        [(hole.name, text) for hole, text in zip(reading.holes, split, strict=True)]
        for split in reading.splits
    ]


def _opens_with_an_order(reading: Reading, verbs: frozenset[str]) -> bool:
    """An example that begins with a value would take "cancel" or "Don't" as part of that value."""
    if not reading.holes or not wording.tidy(reading.example).startswith(str(reading.holes[0])):
        return False
    first = reading.splits[0][0]
    return not wording.is_quoted(first) and (
        first.split(" ")[0].casefold() in verbs or wording.objection(first, reading.recipe) is not None
    )


async def _by_model(request: str, recipes: list[Recipe], model: Gateway) -> Plan:
    recipe = await questions.choose(model, request, nearest(request, recipes, SHORTLIST))
    if recipe is None:
        return _no_match(request, recipes, "No recipe does that.")
    # A model can hide "don't" or "cancel" in a value, so the opening word is judged first, by itself.
    if reason := wording.objection(request.split(" ")[0], recipe):
        return _no_match(request, recipes, f"{recipe.name} is near, but {reason}.")
    found = ground(request, recipe, await questions.fill(model, request, recipe))
    if reason := wording.objection(found.rest, recipe):
        return _no_match(request, recipes, f"{recipe.name} is near, but {reason}.")
    verbs = wording.verbs_of(recipes)
    runs_on = any(doubts.runs_on(text, recipe, verbs) for text in found.said.values())
    if runs_on or doubts.asks_more(found.rest, recipe, verbs):
        return _no_match(request, recipes, _ONE_AT_A_TIME)
    if not await questions.confirm(model, request, recipe, found.said):
        return _no_match(request, recipes, f"{recipe.name} is near, but seems to do something else.")
    return to_plan(recipe, found.said, found.unclear)


def _no_match(request: str, recipes: list[Recipe], reason: str, advice: str = "") -> Plan:
    near = nearest(request, recipes, SUGGESTIONS)
    lines = [
        f"  {recipe.name}: {recipe.examples[0]}" if recipe.examples else f"  {recipe.name}" for recipe in near
    ]
    message = "\n".join([f"Nothing was planned. {reason}", "The nearest recipes:", *lines, advice])
    return Plan(status="no_match", message=message.rstrip())
