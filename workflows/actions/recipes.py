"""A recipe as an action: its function's name, its parameters, and the types of its outputs."""

import builtins
import keyword
import unicodedata
from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from typing import Any

from pydantic import BaseModel, Field, StrictBool, StrictFloat, StrictInt, StrictStr, create_model

from ...recipes.errors import InputError
from ...recipes.outputs import Column
from ...recipes.params import Param, bind
from ...recipes.recipe import Recipe
from ...recipes.steps import Ask, Extract, ForEach, Read, ReadList, Step
from ..action import Action, ActionCall, ActionFailed
from ..grants import Grants

RunRecipe = Callable[[dict[str, Any], ActionCall], Awaitable[dict[str, Any]]]  # from values to outputs

_TAKEN = {
    *("main", "trigger", "read_sheet", "write_sheet", "send_mail", "send_slack", "http_request"),
    *("ask_approval", "run_workflow", "data_agent", "control_agent"),
    *keyword.kwlist,
    *dir(builtins),
}
_VALUE = StrictStr | StrictInt | StrictFloat
_TYPES: dict[str, Any] = {
    "boolean": StrictBool | StrictStr,
    "date": StrictStr,
    "file": StrictStr,
    "list": Sequence[Any] | StrictStr,
}
_SAMPLES = {"text": "sample", "number": 1, "date": "2030-01-31", "boolean": True}


def function_names(recipe_names: Iterable[str]) -> dict[str, str]:
    """By recipe. `change-price` is `change_price`; a name that is taken gets `_recipe` after it."""
    names: dict[str, str] = {}
    taken = set(_TAKEN)
    for recipe in sorted(recipe_names, key=lambda name: ("-" in name, name)):
        name = _identifier(recipe)
        while name in taken:
            name += "_recipe"
        taken.add(name)
        names[recipe] = name
    return names


def argument_name(param: str) -> str:
    return f"{param}_" if keyword.iskeyword(param) else _identifier(param)


def recipe_action(
    name: str, recipe: Recipe, files: Collection[str], grants: Grants, run: RunRecipe
) -> Action:
    """`files` are the parameters that name files. Secret ones come from the store, never from the code."""
    params = {key: param for key, param in recipe.params.items() if param.type != "secret"}
    keys = {argument_name(key): key for key in params}
    sample = _sample(recipe.steps)

    def values_of(arguments: dict[str, Any]) -> dict[str, Any]:
        return {keys[one]: value for one, value in arguments.items() if value != params[keys[one]].default}

    def simulate(arguments: dict[str, Any]) -> dict[str, Any]:
        checked = {key: param for key, param in params.items() if key not in files}
        try:
            bind(recipe.name, checked, {k: v for k, v in values_of(arguments).items() if k in checked})
        except InputError as error:
            raise ActionFailed("stopped", str(error)) from None
        return _sample(recipe.steps)

    async def perform(arguments: dict[str, Any], call: ActionCall) -> dict[str, Any]:
        values = values_of(arguments)
        for key in values.keys() & set(files):
            values[key] = _granted(params[key], values[key], grants)
        return simulate(arguments) if call.dry_run and recipe.commits else await run(values, call)

    definitions: list[str] = []
    returns = _type_of(sample, f"{name}_outputs", definitions) if sample else "dict[str, Any]"
    description = recipe.description or next(iter(recipe.examples), recipe.name.replace("-", " "))
    inputs = _inputs(name, {alias: params[key] for alias, key in keys.items()})
    return Action(
        name,
        " ".join(description.split()),
        inputs,
        returns,
        recipe.commits,
        perform,
        simulate,
        "\n".join(definitions),
    )


def _identifier(name: str) -> str:
    name = "".join(one if f"_{one}".isidentifier() else "_" for one in unicodedata.normalize("NFKC", name))
    return name if name.isidentifier() else f"recipe_{name}"


def _inputs(name: str, params: dict[str, Param]) -> type[BaseModel]:
    fields: dict[str, Any] = {}
    for key, param in sorted(params.items(), key=lambda item: not item[1].required):
        is_free = not (hasattr(BaseModel, key) or key.startswith(("_", "model_")))
        fields[key if is_free else f"p_{key}"] = (
            _TYPES.get(param.type, _VALUE),
            Field(
                ... if param.required else param.default,
                alias=None if is_free else key,
                description=param.description,
                examples=[param.example] if param.example else None,
            ),
        )
    return create_model(name, **fields)


def _granted(param: Param, value: Any, grants: Grants) -> str | list[str]:
    if param.type != "list":
        return str(grants.readable(str(value)))
    try:
        paths = param.parse(value)
    except ValueError as error:
        raise ActionFailed("stopped", f"A list of files {error}.") from None
    assert isinstance(paths, list)
    return [str(grants.readable(path)) for path in paths]


def _sample(steps: Sequence[Step]) -> dict[str, Any]:
    """Outputs in the shape that the steps give them."""
    outputs: dict[str, Any] = {}
    for step in steps:
        inner = _sample(step.children())
        outputs |= inner
        match step:
            case Read():
                outputs[step.read.output] = _SAMPLES[step.read.type]
            case ReadList():
                outputs[step.read_list.output] = [_sample_row(step.read_list.columns)]
            case Ask():
                outputs[step.ask.output] = next(iter(step.ask.choices), "sample")
            case Extract():
                row = _sample_row(step.extract.fields)
                outputs |= {step.extract.output: [row]} if step.extract.output else row
            case ForEach(collect=str(table)):
                outputs[table] = [{step.item: "sample", **inner}]
        if step.download:
            outputs[step.download] = "download.csv"
    return outputs


def _sample_row(columns: dict[str, Column]) -> dict[str, Any]:
    return {name: _SAMPLES[column.type] for name, column in columns.items()}


def _type_of(sample: Any, name: str, definitions: list[str]) -> str:
    if isinstance(sample, list):
        return f"list[{_type_of(sample[0], name, definitions)}]"
    if not isinstance(sample, dict):
        return "str" if isinstance(sample, str) else "Any"  # a number may be whole or not
    members = [
        f"{key!r}: {_type_of(value, f'{name}_{number}', definitions)}"
        for number, (key, value) in enumerate(sample.items(), 1)
    ]
    definitions.append(f"{name} = TypedDict({name!r}, {{{', '.join(members)}}})")
    return name
