"""Holding a reply to a JSON schema that was not written for a model.

A server is sent only the schema's structure. Its finer rules are checked afterwards, since a grammar that
enforced them would cut a text short or clamp a number, and no one would know.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

Schema = dict[str, Any]

LOCAL_ONLY = "x-local"  # keywords for the local model's grammar, which other servers may refuse
MAX_NODES = 2_000
_TYPES: dict[type, str] = {str: "string", int: "integer", float: "number", bool: "boolean"}
_AS_TEXT: Schema = {"type": "string", "description": "An object or a list is written as JSON."}


def resolve(root: Schema, reference: str) -> Any:
    """What a reference such as `#/$defs/line` points at. Raises LookupError."""
    if not reference.startswith("#/") and reference != "#":
        raise LookupError(reference)
    node: Any = root
    for part in unquote(reference).split("/")[1:]:
        key = part.replace("~1", "/").replace("~0", "~")
        if not isinstance(node, dict | list):
            raise LookupError(reference)
        node = node[key] if isinstance(node, dict) else node[int(key) if key.isdecimal() else len(node)]
    return node


def inlined(root: Schema) -> Schema:
    """Without references. One that leads back into itself allows anything. Raises ValueError if too large."""
    count = 0

    def copy(node: Any, followed: tuple[str, ...]) -> Schema:
        nonlocal count
        if (count := count + 1) > MAX_NODES:
            raise ValueError(f"it has more than {MAX_NODES:,} parts")
        if not isinstance(node, dict) or node.get("$ref") in followed:
            return {}
        made = {key: value for key, value in node.items() if key not in ("$ref", "$defs", "definitions")}
        for key in made.keys() & {"items", "additionalProperties"}:
            made[key] = made[key] if made[key] is False else copy(made[key], followed)
        for key in made.keys() & {"anyOf", "oneOf", "allOf", "prefixItems"}:
            made[key] = [copy(one, followed) for one in made[key]]
        if "properties" in made:
            made["properties"] = {name: copy(one, followed) for name, one in made["properties"].items()}
        parts = made.pop("allOf", [])
        if "$ref" in node:
            parts.append(copy(resolve(root, node["$ref"]), (*followed, node["$ref"])))
        for part in parts:
            made = _merged(part, made)
        return made

    return copy(root, ())


def _merged(first: Schema, second: Schema) -> Schema:
    both = first | second
    if "properties" in both:
        both["properties"] = first.get("properties", {}) | second.get("properties", {})
        both["required"] = [*first.get("required", []), *second.get("required", [])]
    return both


def types_of(schema: Schema) -> list[str]:
    stated = schema.get("type", "object" if "properties" in schema else "array" if "items" in schema else [])
    return [stated] if isinstance(stated, str) else stated


def branches(schema: Schema) -> list[Schema]:
    """The alternatives of a schema that has no type of its own."""
    return [] if types_of(schema) else schema.get("anyOf") or schema.get("oneOf") or []


def structure(schema: Schema, *, local: bool) -> Schema:
    """Of an inlined schema. Strict endpoints want every field, so for them null stands for one left out."""
    if "const" in schema or "enum" in schema:
        values = [schema["const"]] if "const" in schema else schema["enum"]
        kinds = {_TYPES.get(type(one)) for one in values}
        typed = {"type": kinds.pop()} if len(kinds) == 1 and None not in kinds else {}
        return {**typed, "enum": values}
    kinds = types_of(schema)
    choices = branches(schema) or [schema | {"type": kind} for kind in kinds if len(kinds) > 1]
    if choices:
        return {"anyOf": [structure(one, local=local) for one in choices]}
    made: Schema = {"type": kinds[0]} if kinds else {}
    if kinds == ["array"]:
        made |= {key: schema[key] for key in ("minItems", "maxItems") if key in schema}
        made["items"] = {} if "prefixItems" in schema else structure(schema.get("items") or {}, local=local)
    elif kinds == ["object"]:
        made |= _object(schema, local)
    return made | (schema.get(LOCAL_ONLY, {}) if local else {})


def _object(schema: Schema, local: bool) -> Schema:
    required = list(dict.fromkeys(schema.get("required", [])))
    fields = schema.get("properties", {})
    fields = fields | {name: {} for name in required if name not in fields}
    others = schema.get("additionalProperties", {} if "patternProperties" in schema or not fields else False)
    made = {name: structure(one, local=local) for name, one in fields.items()}
    if not local:
        made = {
            name: one if name in required else {"anyOf": [one, {"type": "null"}]}
            for name, one in made.items()
        }
    return {
        "properties": made,
        "required": required if local else list(made),
        "additionalProperties": False if others is False else structure(others, local=local) or True,
    }


def is_strict(made: Schema) -> bool:
    """Whether a strict endpoint takes this structure: all is typed, and no object is open."""
    if not ("type" in made or "anyOf" in made) or made.get("additionalProperties", False) is not False:
        return False
    return all(map(is_strict, _children(made)))


def _is_open(made: Schema) -> bool:
    return not made or made.get("additionalProperties", False) is not False


def closed(made: Schema) -> Schema:
    """Of a structure. A strict endpoint takes no open object, so one is asked for as text."""
    if _is_open(made):
        return (
            _AS_TEXT
            if made
            else {"anyOf": [_AS_TEXT, *({"type": one} for one in ("number", "boolean", "null"))]}
        )
    inner: Schema = {}
    if "anyOf" in made:
        inner["anyOf"] = [closed(one) for one in made["anyOf"]]
    if "properties" in made:
        inner["properties"] = {name: closed(one) for name, one in made["properties"].items()}
    return made | inner | ({"items": closed(made["items"])} if "items" in made else {})


def reopened(value: Any, made: Schema) -> Any:
    """A reply to `closed(made)`, as one to `made`."""
    if choices := made.get("anyOf"):
        kind = {dict: "object", list: "array"}.get(type(value)) or _TYPES.get(type(value))
        fitting = [one for one in choices if one.get("type") == kind] or choices
        return reopened(value, fitting[0])
    if _is_open(made):
        with suppress(ValueError, RecursionError):
            return json.loads(value) if isinstance(value, str) and value.startswith(("{", "[")) else value
    elif isinstance(value, dict):
        fields = made.get("properties", {})
        return {name: reopened(one, fields[name]) if name in fields else one for name, one in value.items()}
    elif isinstance(value, list) and "items" in made:
        return [reopened(one, made["items"]) for one in value]
    return value


def _children(made: Schema) -> Iterator[Schema]:
    yield from made.get("anyOf", [])
    yield from made.get("properties", {}).values()
    if "items" in made:
        yield made["items"]


def without_blanks(value: Any, schema: Schema) -> Any:
    """Takes out the nulls that stand for optional fields."""
    for branch in branches(schema):
        fits = isinstance(value, dict) and value.keys() <= branch.get("properties", {}).keys()
        if fits or (isinstance(value, list) and "array" in types_of(branch)):
            return without_blanks(value, branch)
    if isinstance(value, list):
        return [without_blanks(item, schema.get("items") or {}) for item in value]
    if not isinstance(value, dict):
        return value
    fields, required = schema.get("properties", {}), schema.get("required", [])
    return {
        name: without_blanks(item, fields.get(name) or schema.get("additionalProperties") or {})
        for name, item in value.items()
        if item is not None or name in required or name not in fields
    }
