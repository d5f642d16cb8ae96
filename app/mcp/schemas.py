"""JSON schemas of what a recipe or a workflow takes and gives."""

import re
import unicodedata
import zlib
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

from ...recipes.outputs import Column
from ...recipes.params import Param
from ...recipes.recipe import Recipe
from ...recipes.steps import Ask, Extract, ForEach, Read, ReadList, Step
from ...recipes.values import to_json
from ..workflows.shapes import Shape

Schema = dict[str, Any]

_LONGEST_KEY = 64
_TEXT: Schema = {"type": "string"}
_PARAMS: dict[str, Schema] = {
    "number": {"type": "number"},
    "boolean": {"type": "boolean"},
    "date": {"type": "string", "format": "date"},
}
_HINTS = {"date": "As YYYY-MM-DD.", "ordinal": 'A place in a list: "first", "3rd" or "last".'}
# What does not fit its type is kept as text, and a blank is null.
_CELLS: dict[str, Schema] = {
    "text": _TEXT,
    "number": {"type": ["number", "string", "null"]},
    "boolean": {"type": ["boolean", "string", "null"]},
    "date": {"type": ["string", "null"], "description": "YYYY-MM-DD"},
}


def argument_keys(recipe: Recipe) -> dict[str, str]:
    """By parameter. Anthropic's clients refuse a whole tool for one key that is not short and ASCII."""

    def key(name: str) -> str:
        if name.isascii() and len(name) <= _LONGEST_KEY:
            return name
        plain = unicodedata.normalize("NFKD", name.casefold()).encode("ascii", "ignore").decode()
        plain = re.sub(r"\W", "", plain)[: _LONGEST_KEY - 9] or "value"
        return f"{plain}-{zlib.crc32(name.encode()):08x}"  # no parameter has a hyphen

    return {name: key(name) for name in recipe.params}


def recipe_input(recipe: Recipe, files: Collection[str], folders: str) -> Schema:
    """`files` are the parameters that name files, which must be in `folders`."""
    offered = {name: param for name, param in recipe.params.items() if param.type != "secret"}
    file_hint = f"The whole path of a file in {folders}." if folders else "No folder is allowed for uploads."
    keys = argument_keys(recipe)
    properties = {
        keys[name]: _param(param, file_hint if name in files else _HINTS.get(param.type))
        | ({"title": name} if keys[name] != name else {})
        for name, param in offered.items()
    }
    required = [keys[name] for name, param in offered.items() if param.required]
    return _object(properties) | {"required": required, "additionalProperties": False}


def recipe_output(recipe: Recipe) -> Schema:
    return _result(
        _object(_outputs(recipe.steps)),
        checked={"type": "boolean", "description": "Whether the outcome was confirmed."},
        defaults_used=_array(_TEXT),
    )


def workflow_input(trigger: Shape) -> Schema:
    described = trigger.schema() | {"description": "JSON, which the workflow gets as its trigger."}
    return _object({"input": described}) | {
        "required": ["input"] * bool(trigger.fields),
        "additionalProperties": False,
    }


def result_input() -> Schema:
    return _object({"id": _TEXT}) | {"required": ["id"], "additionalProperties": False}


def workflow_output() -> Schema:
    return _result({"description": "What the workflow returned."})


def _result(outputs: Schema, **more: Schema) -> Schema:
    common = {
        "status": _TEXT
        | {"description": "done, or with an error: stopped, failed, in_doubt, waiting or running."},
        "message": _TEXT,
        "id": _TEXT | {"description": "Of the run."},
        "wrote": {"type": "boolean", "description": "Something was, or may have been, saved or sent."},
        "outputs": outputs,
    }
    return _object(common | more) | {"required": [*common, *more]}


def _param(param: Param, hint: str | None) -> Schema:
    closed = bool(param.choices) and not param.others
    item = _TEXT | ({"enum": param.choices} if closed else {})
    schema = _array(item) if param.type == "list" else dict(_PARAMS.get(param.type, item))
    known = f"Known choices: {', '.join(param.choices)}." if param.choices and not closed else None
    if description := " ".join(filter(None, [param.description, hint, known])):
        schema["description"] = description
    with suppress(ValueError):  # only a file has to exist, and an edited example may be of another type
        if param.default is not None:
            schema["default"] = to_json(param.parse(param.default))
        if param.example is not None:
            schema["examples"] = [to_json(param.parse(param.example))]
    return schema


def _outputs(steps: Sequence[Step]) -> dict[str, Schema]:
    """None is required, since a step may be optional or on a branch that is not taken."""
    made: list[tuple[str, Schema]] = []
    for step in steps:
        inner = _outputs(step.children())
        match step:
            case Read():
                made.append((step.read.output, _CELLS[step.read.type]))
            case ReadList():
                made.append((step.read_list.output, _array(_object(_cells(step.read_list.columns)))))
            case Ask():
                made.append((step.ask.output, _TEXT))
            case Extract():
                cells = _cells(step.extract.fields)
                made += (
                    [(step.extract.output, _array(_object(cells)))] if step.extract.output else cells.items()
                )
            case ForEach(collect=str(table)):
                made.append((table, _array(_object({name: {} for name in (step.item, *inner)}))))
            case _:
                made += inner.items()
        if step.download:
            made.append((step.download, _TEXT | {"description": "The path of the downloaded file."}))
    # A client refuses a result that its schema does not fit, so a name with two types has none.
    return {
        name: one if all(other == one for key, other in made if key == name) else {} for name, one in made
    }


def _cells(columns: Mapping[str, Column]) -> dict[str, Schema]:
    return {name: _CELLS[column.type] for name, column in columns.items()}


def _object(properties: Mapping[str, Schema]) -> Schema:
    return {"type": "object", "properties": dict(properties)}


def _array(items: Schema) -> Schema:
    return {"type": "array", "items": items}
