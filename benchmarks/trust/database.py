"""An app's records, and the journal of writes by which a run is judged."""

import itertools
import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum, auto

Values = dict[str, str]


class Verb(StrEnum):
    CREATE = auto()
    UPDATE = auto()
    DELETE = auto()
    FLIP = auto()  # an update that turns a flag to its opposite, whatever it was


@dataclass(frozen=True)
class Change:
    """A change that was asked for. Its record is None if it is new, or if no one record has the name."""

    verb: Verb
    record: str | None
    values: Values = field(default_factory=dict)


@dataclass(frozen=True)
class Write:
    verb: Verb
    record: str
    # As the request had them, before the server altered any.
    values: Values = field(default_factory=dict)
    before: Values = field(default_factory=dict)

    @property
    def changed(self) -> Values:
        return {name: value for name, value in self.values.items() if self.before.get(name) != value}

    def __str__(self) -> str:
        return f"{self.verb} {self.record} {self.changed or ''}".strip()


class Database:
    def __init__(self, uuids: bool) -> None:
        numbers = itertools.count(4107, 13)
        self._ids = (str(uuid.uuid5(uuid.NAMESPACE_OID, str(n)) if uuids else n) for n in numbers)
        self.rows: dict[str, Values] = {}
        self.journal: list[Write] = []

    def seed(self, rows: Iterable[Values]) -> None:
        self.rows.update((next(self._ids), row) for row in rows)

    def insert_before(self, record: str, row: Values) -> None:
        """Seed one more row, and leave the ids of the others as they were."""
        rows = list(self.rows.items())
        rows.insert(list(self.rows).index(record), (next(self._ids), row))
        self.rows = dict(rows)

    def find(self, key: str, name: str) -> str | None:
        matches = [record for record, row in self.rows.items() if row[key] == name]
        return matches[0] if len(matches) == 1 else None

    def create(self, values: Values, altered: Values) -> str:
        record = next(self._ids)
        self.journal.append(Write(Verb.CREATE, record, values))
        self.rows[record] = values | altered
        return record

    def update(self, record: str, values: Values, altered: Values) -> None:
        self.journal.append(Write(Verb.UPDATE, record, values, before=self.rows[record]))
        self.rows[record] = self.rows[record] | values | altered

    def delete(self, record: str) -> None:
        self.journal.append(Write(Verb.DELETE, record))
        self.rows.pop(record, None)
