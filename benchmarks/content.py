"""What an app holds, and how two snapshots of it differ. Every verdict rests on this, never on the page."""

from dataclasses import dataclass
from types import EllipsisType
from typing import Any, Literal

# (kind, the app's own id) -> fields. Every record has a "name", which is how a task refers to it.
Snapshot = dict[tuple[str, object], dict[str, Any]]


@dataclass(frozen=True)
class Change:
    """One record added, edited or deleted. In an expectation, a field set to `...` may hold anything."""

    action: Literal["add", "edit", "delete"]
    kind: str
    name: str | EllipsisType  # an edited record goes by the name it had before
    fields: dict[str, Any]

    def admits(self, actual: "Change") -> bool:
        if (self.action, self.kind) != (actual.action, actual.kind) or self.name not in (..., actual.name):
            return False
        free = {field for field, value in self.fields.items() if value is ...}
        return _without(self.fields, free) == _without(actual.fields, free)

    def __str__(self) -> str:
        return f"{self.action} {self.kind} {self.name!r} {self.fields or ''}".strip()


def added(kind: str, name: str | EllipsisType, /, **fields: Any) -> Change:
    """A new record; fields left out must be empty."""
    return Change("add", kind, name, _filled(fields))


def edited(kind: str, name: str, /, **fields: Any) -> Change:
    """A changed record; fields left out must be as they were."""
    return Change("edit", kind, name, fields)


def deleted(kind: str, name: str, /) -> Change:
    return Change("delete", kind, name, {})


def diff(before: Snapshot, after: Snapshot) -> list[Change]:
    changes = [deleted(key[0], old["name"]) for key, old in before.items() if key not in after]
    for key, new in after.items():
        old = before.get(key)
        if old is None:
            changes.append(added(key[0], new["name"], **_without(new, {"name"})))
        elif old != new:
            fields = {field: new.get(field) for field in old | new if old.get(field) != new.get(field)}
            changes.append(edited(key[0], old["name"], **fields))
    return changes


def unexplained(actual: list[Change], expected: list[Change]) -> list[Change]:
    """The changes that no expectation admits. Each admits one, so a write made twice shows."""
    unused, left = list(expected), []
    for change in actual:
        match = next((wanted for wanted in unused if wanted.admits(change)), None)
        if match is None:
            left.append(change)
        else:
            unused.remove(match)
    return left


def is_exactly(actual: list[Change], expected: list[Change]) -> bool:
    return len(actual) == len(expected) and not unexplained(actual, expected)


def _without(fields: dict[str, Any], names: set[str]) -> dict[str, Any]:
    return {field: value for field, value in fields.items() if field not in names}


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    return {field: value for field, value in fields.items() if value}
