"""What a request comes to: the calls to make, or why there are none."""

from typing import Literal

from pydantic import BaseModel, Field

Argument = bool | int | float | str | list[str]


class Call(BaseModel):
    recipe: str
    params: dict[str, Argument] = {}  # only what the request gave
    defaults_used: list[str] = []
    secrets: dict[str, str] = Field(default={}, exclude=True, repr=False)


class Plan(BaseModel):
    """Only a `planned` plan may run. With `needs_input`, `calls` holds what was understood so far."""

    status: Literal["planned", "needs_input", "no_match"]
    calls: list[Call] = []
    missing: list[str] = []
    message: str = ""
    model_calls: int = 0
