"""What a workflow expects of its input: as a JSON schema, and as a check of what a caller sent."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ...recipes.errors import InputError
from ...workflows.values import brief

TYPES = {bool: "boolean", int: "number", float: "number", str: "string", list: "array", dict: "object"}
_ANY = ("string", "number", "boolean", "array", "object")
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?")  # a longer one, or one with a leading zero, is a code


@dataclass(eq=False)
class Shape:
    """What the code expects of one value."""

    sure: set[str] = field(default_factory=set)  # types that a use calls for
    likely: set[str] = field(default_factory=set)  # those that one only points to
    is_tested: bool = False  # by `if` or the like, where the text "false" is true
    is_passed_on: bool = False  # to something that takes any type
    is_file: bool = False  # it is given to something that reads one
    fields: dict[str, "Shape"] = field(default_factory=dict)
    items: "Shape | None" = None

    @property
    def types(self) -> list[str]:
        """Empty if any will do."""
        found = self.sure or self.likely or ({"boolean"} if self.is_tested and not self.is_passed_on else ())
        return [kind for kind in _ANY if kind in found]

    def schema(self) -> dict[str, Any]:
        inner: dict[str, dict[str, Any]] = {
            "array": {"items": self.items.schema() if self.items else {}},
            "object": {"properties": {name: shape.schema() for name, shape in self.fields.items()}},
        }
        options = [{"type": kind, **inner.get(kind, {})} for kind in self.types or _ANY]
        return options[0] if len(options) == 1 else {"anyOf": options}

    def fit(self, value: Any, where: str = "input") -> Any:
        """The value, read from its text where a client sent that in its place. Raises InputError."""
        types = self.types
        if isinstance(value, str):
            value = _from_text(value, types or ["boolean"] * self.is_tested)
        elif type(value) is int and types == ["string"]:
            value = str(value)
        is_bound = self.sure or (isinstance(value, str) and len(types) == 1)  # text would pass, and mislead
        if is_bound and value is not None and TYPES.get(type(value)) not in types:
            raise InputError(f"{where} must be of the type {' or '.join(types)}, and {brief(value)} is not.")
        if isinstance(value, dict):
            return value | {
                name: shape.fit(value[name], f"{where}.{name}")
                for name, shape in self.fields.items()
                if name in value
            }
        if isinstance(value, list) and self.items:
            return [self.items.fit(item, f"{where}[{at}]") for at, item in enumerate(value)]
        return value


def _from_text(text: str, types: list[str]) -> Any:
    if "boolean" in types and text.lower() in ("true", "false"):
        return text.lower() == "true"
    with suppress(ValueError, RecursionError):
        if _NUMBER.fullmatch(text) or text.lstrip().startswith(("[", "{")):
            value = json.loads(text)
            return value if TYPES[type(value)] in types else text
    return text
