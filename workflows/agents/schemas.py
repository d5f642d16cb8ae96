"""The schema that a `data_agent` is given: reading it, checking an answer, and making a sample."""

import json
import math
from collections.abc import Iterator
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker, SchemaError
from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for

from ...models.quoting import clip
from ...models.tools.schemas import Schema, branches, inlined, resolve, types_of

MAX_DEPTH = 30
WIDEST_SCALE = 10  # a number between bounds this close is a judgement, as a rating from 1 to 5 is
_TYPE_WORDS = {
    **{kind: kind for kind in ("string", "number", "integer", "boolean", "array", "object")},
    **{"str": "string", "text": "string", "float": "number", "int": "integer", "bool": "boolean"},
    **{"list": "array", "dict": "object"},
}
_STRUCTURE = {"type", "properties", "items", "enum", "const", "anyOf", "oneOf", "allOf", "$ref", "$schema"}
_NOTES = {"title", "description", "format"}
_REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
_SAMPLES = {
    "date": "2030-01-31",
    "date-time": "2030-01-31T12:00:00Z",
    "email": "sample@example.com",
    "uri": "https://example.com/",
}
_LONGEST_SAMPLE = 100


class Wanted:
    """A JSON Schema, or shorthand such as `{"name": "string", "tags": ["string"]}`. Raises ValueError."""

    def __init__(self, given: Any) -> None:
        nodes = list(_nodes(given, 0))
        self.given, schema = given, _expanded(given)
        kind = validator_for(schema if isinstance(schema.get("$schema"), str) else {}, Draft202012Validator)
        try:
            kind.check_schema(schema)
        except SchemaError as error:
            raise ValueError(f"at {error.json_path}, {clip(error.message, 200)}") from None
        for reference in (
            node[key] for node in nodes for key in _REFERENCES if isinstance(node.get(key), str)
        ):
            _require_local(schema, reference)
        if any(isinstance(node.get("$id"), str) for node in nodes[1:]):
            raise ValueError("only the whole schema may have an $id")
        self.shape = inlined(schema)
        self._validator = kind(schema, format_checker=FormatChecker())
        try:
            self.fault_in(self.sample())
        except RecursionError:
            raise ValueError("it refers to itself without end") from None

    def fault_in(self, answer: Any) -> str | None:
        try:
            json.dumps(answer, allow_nan=False)
        except ValueError:
            return "it holds a number that is not finite"
        error = best_match(self._validator.iter_errors(answer))
        return error and f"at {error.json_path}, {clip(error.message, 300)}"

    def stated(self, answer: Any) -> list[Any]:
        """The values in an answer that fits, without those that were chosen among options or on a scale."""
        return list(_stated(answer, self.shape))

    def sample(self) -> Any:
        return _sample(self.shape)


def _nodes(value: Any, depth: int) -> Iterator[dict[str, Any]]:
    if depth > MAX_DEPTH:
        raise ValueError(f"it is nested more than {MAX_DEPTH} deep")
    if isinstance(value, dict):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _nodes(inner, depth + 1)


def _stated(value: Any, schema: Any) -> Iterator[Any]:
    options = (
        [one for one in (branches(schema) or [schema]) if isinstance(one, dict)]
        if isinstance(schema, dict)
        else []
    )
    if isinstance(value, dict):
        known = {name: inner for one in options for name, inner in one.get("properties", {}).items()}
        for name, item in value.items():
            yield from [name] * (name not in known)
            yield from _stated(item, known.get(name))
    elif isinstance(value, list):
        for item in value:
            yield from _stated(item, next((one["items"] for one in options if "items" in one), None))
    elif not any(_is_choice(value, one) for one in options):
        yield value


def _is_choice(value: Any, schema: Schema) -> bool:
    span = schema.get("maximum", math.inf) - schema.get("minimum", -math.inf)
    is_rating = isinstance(value, int | float) and span <= WIDEST_SCALE
    return is_rating or value in schema.get("enum", []) or ("const" in schema and value == schema["const"])


def _require_local(schema: Schema, reference: str) -> None:
    try:
        resolve(schema, reference)
    except LookupError:
        raise ValueError(
            f'"{clip(reference, 100)}" is not a part of it such as #/$defs/line, and nothing is fetched'
        ) from None


def _expanded(given: Any) -> Schema:
    if _is_type_word(given):
        return {"type": _TYPE_WORDS[given.lower()]}
    if isinstance(given, list) and len(given) == 1:
        return {"type": "array", "items": _expanded(given[0])}
    if not isinstance(given, dict):
        raise ValueError(
            f"{clip(json.dumps(given, ensure_ascii=False), 60)} is not a type such as "
            '"string", "number" or ["string"], nor a JSON Schema'
        )
    if _is_json_schema(given):
        return given
    fields = {name: _expanded(one) for name, one in given.items()}
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _is_type_word(value: Any) -> bool:
    return isinstance(value, str) and value.lower() in _TYPE_WORDS


def _is_json_schema(given: dict[str, Any]) -> bool:
    """Shorthand may have fields that are called "type", "title" or "items"."""
    typed = {key for key, one in given.items() if _is_type_word(one[0] if _is_single(one) else one)}
    fields = typed - {"type", "required", "enum", "const", "default", "examples"}
    if "type" in typed and fields and fields <= _NOTES and given.keys() == typed:
        raise ValueError(
            f'it could be one {given["type"]}, or an object with a field "type": write it as JSON Schema'
        )
    if fields - _NOTES:
        return "properties" in given.keys() - typed or given.get("type") == "array"
    return not given or not _STRUCTURE.isdisjoint(given)


def _is_single(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 1


def _sample(schema: Schema) -> Any:
    if "const" in schema:
        return schema["const"]
    if listed := schema.get("enum") or schema.get("examples"):
        return listed[0]
    if choices := branches(schema):
        return _sample(next((one for one in choices if types_of(one) != ["null"]), choices[0]))
    match next((kind for kind in types_of(schema) if kind != "null"), "null" if "type" in schema else ""):
        case "object":
            named = {name: {} for name in schema.get("required", [])} | schema.get("properties", {})
            return {name: _sample(one) for name, one in named.items()}
        case "array" if "prefixItems" in schema:
            return [_sample(one) for one in schema["prefixItems"]]
        case "array":
            count = min(max(schema.get("minItems", 1), 1), schema.get("maxItems", _LONGEST_SAMPLE))
            return [_sample(schema.get("items") or {}) for _ in range(min(count, _LONGEST_SAMPLE))]
        case "integer" | "number":
            return _sample_number(schema)
        case "boolean":
            return True
        case "null":
            return None
        case _:
            text = "sample".ljust(min(schema.get("minLength", 0), 100 * _LONGEST_SAMPLE), "x")
            return _SAMPLES.get(schema.get("format", ""), text[: schema.get("maxLength")])


def _sample_number(schema: Schema) -> float:
    low = schema.get("minimum", schema.get("exclusiveMinimum", -math.inf))
    high = schema.get("maximum", schema.get("exclusiveMaximum", math.inf))
    if low < 1 < high:
        return 1
    middle = low + 1 if high == math.inf else high - 1 if low == -math.inf else (low + high) / 2
    return math.ceil(middle) if "integer" in types_of(schema) else middle
