"""What the model is asked about a request: which recipe, which values, and whether the two agree.
And about a reply: what it does.

benchmarks/language measures any change of wording here.
"""

import json
from typing import Any, Literal

from pydantic import Field, create_model

from ...models.chat.gateway import Gateway
from ...models.chat.question import Question, Reply, one_of
from ...models.quoting import clip, quote
from ...recipes.params import Param
from ...recipes.recipe import Recipe
from ...recipes.template import placeholders, replace_holes
from ..profile import Profile
from ..profile import fill as written
from ..values.grounding import Proposal

MAX_LINE = 160
MANY_PARAMS = 5  # from here on, a null for each absent value would be most of the reply
WORKED_EXAMPLES = 6
NONE = "none"
_CHOOSE = (
    "Choose the recipe that does what the request asks for. The request may use other words. "
    'If no recipe does it, choose {none}. Reply as {{"recipe": name}}.\nRecipes:\n{recipes}'
)
_FILL = (
    "Copy each value from the request, word for word. {absent} a value that the request does not give.\n"
    "Task: {task}\nValues: {params}"
)
_CONFIRM = "Say whether the action is what the user wants done. The user may put it in other words."
_CONFIRM_EXAMPLES = [
    ("the Monday call is at 4 now", "Move the meeting Monday call to 4", "yes"),
    ("pause the playlist Jazz", "Delete the playlist Jazz", "no"),
    ("Kim gets a copy of the budget", "Share the file budget with Kim", "yes"),
    ("invoice 12 looked odd", "Send invoice 12", "no"),
]

_REPLY = (
    "An assistant asked the user about a task. Say what the user's reply does: it agrees, cancels the task, "
    "gives a value for the task, is unsure, or asks for another task."
)
_REPLY_EXAMPLES = [
    ("Share the file budget with Kim", "actually Lee needs it, Kim has left", "value"),
    ("Send invoice 12", "let's sit on that for now", "cancel"),
    ("Delete the playlist Jazz", "that's the one, fire away", "agree"),
    ("Move the meeting Monday call to …", "play some music", "another task"),
    ("Send invoice 12", "I would have to check with Sam", "unsure"),
]


class _Does(Reply):
    does: Literal["agree", "cancel", "value", "unsure", "another task"]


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
    is_sparse = len(params) >= MANY_PARAMS
    # Under an alias, a parameter may have any name, such as `json` or `_id`.
    fields: dict[str, Any] = {
        f"value{index}": (
            {"boolean": bool, "list": list[str]}.get(param.type, str) | None,
            Field(None if is_sparse else ..., alias=name),
        )
        for index, (name, param) in enumerate(params.items())
    }
    examples = _worked_examples(profile, params)
    shown = {name for _, said in examples for name in said}
    described = ", ".join(_about(name, param, profile, name in shown) for name, param in params.items())
    return Question(
        _FILL.format(
            absent="Leave out" if is_sparse else "Use null for", task=quote(_task(recipe)), params=described
        ),
        quote(request),
        create_model("Values", __base__=Reply, **fields),
        [
            (quote(text), _reply(said, [n for n in params if n in said or not is_sparse]))
            for text, said in examples
        ],
        strict=not is_sparse,
    )


async def confirm(model: Gateway, request: str, recipe: Recipe, said: dict[str, str]) -> bool:
    """Asked apart from the choice, because a small model chooses the nearest recipe rather than none."""
    examples = [
        (_pair(user, action), json.dumps({"wanted": wanted})) for user, action, wanted in _CONFIRM_EXAMPLES
    ]
    question = Question(_CONFIRM, _pair(request, _action(recipe, said)), _Verdict, examples)
    return (await model.ask(question)).wanted == "yes"


async def what_reply_does(model: Gateway, reply: str, recipe: Recipe, said: dict[str, str]) -> str:
    def pair(task: str, text: str) -> str:
        return f"Task: {quote(clip(task, MAX_LINE))}\nReply: {quote(text)}"

    examples = [(pair(task, text), json.dumps({"does": does})) for task, text, does in _REPLY_EXAMPLES]
    return (await model.ask(Question(_REPLY, pair(_action(recipe, said), reply), _Does, examples))).does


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


def _about(name: str, param: Param, profile: Profile, shown: bool) -> str:
    notes = [param.type] if param.type not in ("text", "choice") else []
    notes += [quote(clip(param.description, MAX_LINE))] if param.description else []
    seen = param.choices or ([] if shown or param.type != "text" else profile.values[name][:1])
    notes += [f"such as {quote(clip(', '.join(seen), MAX_LINE))}"] if seen else []
    return f"{name} ({'; '.join(notes)})" if notes else name


def _worked_examples(profile: Profile, params: dict[str, Param]) -> list[tuple[str, dict[str, str]]]:
    """The teacher's, then those that show a further parameter. Being constant, they get cached."""
    usable = [
        one
        for one in profile.filled
        if one.values
        and all(name in params and params[name].type not in ("boolean", "list") for name in one.values)
    ]
    chosen = usable[:1]
    while len(chosen) < min(len(usable), WORKED_EXAMPLES, len(params) + 1):
        shown = {name for one in chosen for name in one.values}
        chosen.append(
            max((one for one in usable if one not in chosen), key=lambda one: len({*one.values} - shown))
        )
    clipped = [{name: clip(text, MAX_LINE) for name, text in one.values.items()} for one in chosen]
    return [(written(one.example, said), said) for one, said in zip(chosen, clipped, strict=True)]


def _reply(said: dict[str, str], names: list[str]) -> str:
    return "{" + ", ".join(f"{quote(n)}: {quote(said[n]) if n in said else 'null'}" for n in names) + "}"
