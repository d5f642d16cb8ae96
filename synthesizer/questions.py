"""What the model is asked about a request: which recipe, which values, and whether the two agree.

benchmarks/language measures any change of wording here.
"""

import json
from typing import Any, Literal

from pydantic import Field, create_model

from ..models.gateway import Gateway
from ..models.question import Question, Reply, one_of
from ..models.quoting import clip, quote
from ..recipes.params import Param
from ..recipes.recipe import Recipe
from ..recipes.template import placeholders, replace_holes
from .grounding import Proposal
from .profile import Profile

MAX_LINE = 160
NONE = "none"
_CHOOSE = (
    "Choose the recipe that does what the request asks for. The request may use other words. "
    'If no recipe does it, choose {none}. Reply as {{"recipe": name}}.\nRecipes:\n{recipes}'
)
_FILL = (
    "Copy each value from the request, word for word. Use null for a value that the request does not give.\n"
    "Task: {task}\nValues: {params}"
)
_CONFIRM = "Say whether the action is what the user wants done. The user may put it in other words."
_CONFIRM_EXAMPLES = [
    ("the Monday call is at 4 now", "Move the meeting Monday call to 4", "yes"),
    ("pause the playlist Jazz", "Delete the playlist Jazz", "no"),
    ("Kim gets a copy of the budget", "Share the file budget with Kim", "yes"),
    ("invoice 12 looked odd", "Send invoice 12", "no"),
]


class _Verdict(Reply):
    wanted: Literal["yes", "no"]


async def choose(model: Gateway, request: str, recipes: list[Recipe]) -> Recipe | None:
    name = (await model.ask(choosing(request, recipes))).model_dump()["recipe"]
    return next((recipe for recipe in recipes if recipe.name == name), None)


def choosing(request: str, recipes: list[Recipe]) -> Question[Any]:
    by_name = {recipe.name: recipe for recipe in sorted(recipes, key=lambda recipe: recipe.name)}
    none = "none of these" if NONE in by_name else NONE
    lines = "\n".join(f"{name}: {quote(_task(recipe))}" for name, recipe in by_name.items())
    return Question(
        _CHOOSE.format(none=none, recipes=lines), quote(request), one_of("recipe", [*by_name, none])
    )


async def fill(model: Gateway, request: str, profile: Profile) -> dict[str, Proposal]:
    if all(param.type == "secret" for param in profile.recipe.params.values()):
        return {}
    return (await model.ask(filling(request, profile))).model_dump(by_alias=True)


def filling(request: str, profile: Profile) -> Question[Any]:
    recipe = profile.recipe
    params = {name: param for name, param in recipe.params.items() if param.type != "secret"}
    # Under an alias, a parameter may have any name, such as `json` or `_id`.
    fields: dict[str, Any] = {
        f"value{index}": ({"boolean": bool, "list": list[str]}.get(param.type, str) | None, Field(alias=name))
        for index, (name, param) in enumerate(params.items())
    }
    described = ", ".join(_about(name, param, profile) for name, param in params.items())
    return Question(
        _FILL.format(task=quote(_task(recipe)), params=described),
        quote(request),
        create_model("Values", __base__=Reply, **fields),
        _demonstration(recipe, params),
    )


async def confirm(model: Gateway, request: str, recipe: Recipe, said: dict[str, str]) -> bool:
    """Asked apart from the choice, because a small model chooses the nearest recipe rather than none."""
    examples = [
        (_pair(user, action), json.dumps({"wanted": wanted})) for user, action, wanted in _CONFIRM_EXAMPLES
    ]
    question = Question(_CONFIRM, _pair(request, _action(recipe, said)), _Verdict, examples)
    return (await model.ask(question)).wanted == "yes"


def _pair(request: str, action: str) -> str:
    return f"User: {quote(request)}\nAction: {quote(action)}"


def _sentence(recipe: Recipe) -> str:
    return recipe.examples[0] if recipe.examples else recipe.name.replace("-", " ").replace("_", " ")


def _task(recipe: Recipe) -> str:
    sentence = replace_holes(_sentence(recipe), lambda hole: f"{{{hole.name}}}")
    return clip(f"{sentence}. {recipe.description}" if recipe.description else sentence, MAX_LINE)


def _action(recipe: Recipe, said: dict[str, str]) -> str:
    sentence = _sentence(recipe)
    further = [f"{name}: {text}" for name, text in said.items() if name not in placeholders(sentence)]
    return ", ".join([replace_holes(sentence, lambda hole: said.get(hole.name, "…")), *further])


def _about(name: str, param: Param, profile: Profile) -> str:
    notes = [param.type] if param.type not in ("text", "choice") else []
    notes += [quote(clip(param.description, MAX_LINE))] if param.description else []
    shown = name in placeholders(_sentence(profile.recipe))  # in the worked example
    seen = param.choices or ([] if shown or param.type != "text" else profile.values[name][:1])
    notes += [f"such as {quote(clip(', '.join(seen), MAX_LINE))}"] if seen else []
    return f"{name} ({'; '.join(notes)})" if notes else name


def _demonstration(recipe: Recipe, params: dict[str, Param]) -> list[tuple[str, str]]:
    """The teacher's own sentence and values, as a worked example."""
    named = placeholders(_sentence(recipe))
    shown = {
        name: clip(param.example, MAX_LINE)
        for name, param in params.items()
        if name in named and isinstance(param.example, str) and param.type not in ("boolean", "list")
    }
    if not shown or shown.keys() != params.keys() & named:
        return []
    reply = ", ".join(f"{quote(name)}: {quote(shown[name]) if name in shown else 'null'}" for name in params)
    return [(quote(_action(recipe, shown)), f"{{{reply}}}")]
