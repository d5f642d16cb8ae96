"""A recipe's parameters, and checking a caller's arguments against them."""

import csv
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

from pydantic import Field, model_validator

from .errors import InputError
from .target import Strict
from .values import Value, fold, parse_boolean, parse_date, parse_number, parse_ordinal, show, show_ordinal

ParamType = Literal["text", "number", "date", "choice", "boolean", "file", "list", "secret", "ordinal"]
MAX_VALUE_LENGTH = 100_000


class Param(Strict):
    type: ParamType = "text"
    description: str | None = None
    example: str | list[str] | None = Field(
        default=None, description="What was demonstrated. No run uses it unasked."
    )
    default: str | list[str] | None = Field(
        default=None, description="Used when no value is given; else required."
    )
    optional: bool = Field(default=False, description="It may be left out, and then has no value at all.")
    choices: list[str] = Field(default=[], description="The values of a choice, or of a list's items.")
    others: bool = Field(default=False, description="The page may offer more choices than those listed.")

    @model_validator(mode="after")
    def _consistent(self) -> "Param":
        if self.type == "choice" and not self.choices:
            raise ValueError("a choice needs its choices")
        if self.type == "secret" and (self.example or self.default):
            raise ValueError("a secret has no example or default; keep it with `showonce secret set`")
        if self.optional and self.default is not None:
            raise ValueError("a parameter with a default is never without a value: remove optional")
        if self.default is not None and self.type != "file":
            self.parse(self.default)
        return self

    @property
    def required(self) -> bool:
        return self.default is None and not self.optional

    @property
    def shown(self) -> str | list[str] | None:
        """What was demonstrated."""
        return self.default if self.example is None else self.example

    def parse(self, raw: object) -> Value:
        """The typed value. Raises ValueError with the cause."""
        if self.type == "list":
            return [self._choose(item) for item in _items(raw)]
        text = _as_text(raw)
        match self.type:
            case "number":
                return parse_number(text)
            case "date":
                return parse_date(text)
            case "boolean":
                return parse_boolean(text)
            case "ordinal":
                return show_ordinal(parse_ordinal(text))
            case "choice":
                return self._choose(text)
            case "file":
                return _existing_file(text)
            case _:
                return text

    def _choose(self, text: str) -> str:
        if text in self.choices or not self.choices:
            return text
        alike = [choice for choice in self.choices if fold(choice) == fold(text)]
        if len(alike) == 1:
            return alike[0]
        if self.others:
            return text
        raise ValueError(f'"{text}" is not one of {", ".join(self.choices)}')


@dataclass(frozen=True)
class Arguments:
    values: dict[str, Value]
    defaults_used: list[str]


def bind(recipe_name: str, params: Mapping[str, Param], given: Mapping[str, object]) -> Arguments:
    """Type every argument and fill in defaults, or raise one InputError that lists all that is wrong."""
    problems = [_unknown(name, params) for name in given if name not in params]
    values: dict[str, Value] = {}
    for name, param in params.items():
        raw = given.get(name, param.default)
        if raw is None and param.optional:
            continue
        if raw is None:
            example = f" (for example {name}={json.dumps(param.example, ensure_ascii=False)})"
            problems.append(f"{name} needs a value{example if param.example else ''}")
            continue
        try:
            values[name] = param.parse(raw)
        except ValueError as error:
            problems.append(f"{name}: {error}")
    if problems:
        raise InputError(f"{recipe_name}: {'; '.join(problems)}.")
    return Arguments(values, [name for name in values if name not in given])


def _unknown(name: str, params: Mapping[str, Param]) -> str:
    close = get_close_matches(name.lower(), params, n=1)
    hint = f"did you mean {close[0]}?" if close else f"it takes {', '.join(params) or 'none'}"
    return f'there is no parameter "{name}" ({hint})'


def _as_text(raw: object) -> str:
    if isinstance(raw, float):
        raw = Decimal(repr(raw))
    if not isinstance(raw, str | int | Decimal | date | Path):
        raise ValueError(f"expected one value, not a {type(raw).__name__}")
    text = str(raw) if type(raw) is int else show(raw)  # pyright: ignore[reportArgumentType]
    if len(text) > MAX_VALUE_LENGTH:
        raise ValueError(f"is longer than the limit of {MAX_VALUE_LENGTH:,} characters")
    return text


def _items(raw: object) -> list[str]:
    """A list, a JSON array, or items between commas (quoted where they hold one)."""
    if isinstance(raw, str) and raw.lstrip().startswith("["):
        try:
            raw = json.loads(raw, parse_float=str)
        except json.JSONDecodeError as error:
            raise ValueError(f"starts like a JSON list but is not one ({error.msg})") from None
        except RecursionError:
            raise ValueError("is nested too deeply for a list") from None
    if isinstance(raw, list | tuple):
        return [_as_text(item) for item in raw]
    rows = csv.reader(_as_text(raw).splitlines(), skipinitialspace=True)
    return [item.strip() for row in rows for item in row if item.strip()]


def _existing_file(text: str) -> Path:
    with suppress(OSError, RuntimeError):  # a name too long for the disk, or ~ before no user's name
        if (path := Path(text).expanduser()).is_file():
            return path.resolve()
    raise ValueError(f'there is no file "{text}"')


def demonstrated_values(recipe: str, params: Mapping[str, Param]) -> dict[str, Value]:
    """Without files and secrets, which are not kept."""
    kept = {name: param for name, param in params.items() if param.type not in ("file", "secret")}
    examples = {name: param.example for name, param in kept.items() if param.example is not None}
    return bind(recipe, kept, examples).values
