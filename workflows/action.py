"""What a workflow can call. Recipes, the built-in actions and the agents all have this one shape."""

import types
import typing
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ValidationError

from ..recipes.results import Status


class Wanted(NamedTuple):
    """A grant that a workflow lacks."""

    workflow: str
    kind: str
    what: str


class ActionFailed(Exception):
    """An action did not finish. `stopped` promises that it wrote nothing."""

    def __init__(self, status: Status, message: str, wanted: Wanted | None = None) -> None:
        super().__init__(message)
        self.status: Status = status
        self.message, self.wanted = message, wanted


@dataclass
class ActionCall:
    """One call of an action, as the action sees it."""

    key: str
    """The same every time this call of this run is tried, and no other call's."""
    reasons: list[str] = field(default_factory=list)
    model_calls: int = 0
    """An action that asks a model adds to this."""
    run_id: str | None = None
    """The run of a recipe or a sub-workflow that the call made."""
    inner_runs: list[str] = field(default_factory=list)
    """The runs of recipes that wrote within a workflow that the agent ran."""
    claim: Callable[[], None] = lambda: None
    """To be called just before something is sent that must not be sent twice. It blocks."""
    release: Callable[[], None] = lambda: None
    """Takes the claim back, once the server has turned the request away. It blocks."""
    dry_run: bool = False
    """An action that commits checks what it can, sends nothing, and gives a sample result."""
    read_only: bool = False
    """The caller has promised that it changes nothing, so a recipe runs with every write held back."""
    own_words: list[str] = field(default_factory=list)
    """The texts in its result that a model wrote, and did not copy."""
    sends_own_words: bool = False
    """Its arguments hold such a text, which no person has seen. A mail or a message then says so."""
    wrote: bool | None = None
    """Set where it does not follow from `commits` and the status."""
    confirm: Callable[[], None] = lambda: None
    """To be called after `claim`, last before the bytes leave. It blocks, and raises if they must not."""

    def note(self, reason: str) -> None:
        """Record why something was decided."""
        self.reasons.append(reason)


@dataclass(frozen=True)
class Action:
    name: str
    description: str
    """One line."""
    inputs: type[BaseModel]
    """The parameters, in positional order. A field's alias, if it has one, is its name in a workflow."""
    returns: str
    """A Python type, as text."""
    commits: bool
    """Whether it may change something outside."""
    perform: Callable[[dict[str, Any], ActionCall], Awaitable[Any]]
    """JSON in and out. Raises `ActionFailed`."""
    simulate: Callable[[dict[str, Any]], Any]
    """A sample result, with no effect."""
    definitions: str = ""
    """Python that defines the types named in `returns`."""

    def signature(self) -> str:
        """Such as `async def send_slack(text: str) -> None`."""
        parameters: list[str] = []
        for name, spec in self.inputs.model_fields.items():
            parameter = f"{spec.alias or name}: {_as_text(spec.annotation)}"
            if not spec.is_required():
                parameter += f" = {spec.get_default(call_default_factory=True)!r}"
            parameters.append(parameter)
        return f"async def {self.name}({', '.join(parameters)}) -> {self.returns}"

    def bind(self, positional: tuple[Any, ...] | list[Any], named: dict[str, Any]) -> dict[str, Any]:
        """The checked arguments of a call, by name and with defaults filled in. Raises `ActionFailed`."""
        names = [spec.alias or name for name, spec in self.inputs.model_fields.items()]
        given = dict(zip(names, positional, strict=False))
        faults = [f"it takes at most {len(names)} arguments"] if len(positional) > len(names) else []
        faults += [f"{name} is given twice" for name in named if name in given]
        faults += [f"it has no parameter {name}" for name in named if name not in names]
        if not faults:
            try:
                return self.inputs.model_validate(given | named).model_dump(mode="json", by_alias=True)
            except ValidationError as error:
                first = {fault["loc"][:1]: fault["msg"] for fault in reversed(error.errors())}
                faults = [f"{''.join(map(str, name))}: {text}" for name, text in reversed(first.items())]
        raise ActionFailed("stopped", f"Bad arguments for {self.name}: {'; '.join(faults)}.")


def _as_text(annotation: Any) -> str:
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Annotated:
        return _as_text(parts[0])
    if origin in (typing.Union, types.UnionType):
        return " | ".join(map(_as_text, parts))
    if origin is Literal:
        return f"Literal[{', '.join(map(repr, parts))}]"
    if origin is not None:
        return f"{origin.__name__}[{', '.join(map(_as_text, parts))}]"
    return "None" if annotation is type(None) else annotation.__name__
