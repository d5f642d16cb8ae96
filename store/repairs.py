"""Repairs that worked, by recipe and site, and those that the user rejected."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Row, delete, select, update

from ..recipes.results import Repair
from .database import Database, full_id
from .sealing.seal import Forged
from .tables import repairs

_IN_ORDER = select(repairs).order_by("recipe", "origin", "kept_at")


@dataclass(frozen=True)
class StoredRepair:
    recipe: str
    origin: str
    step_key: str
    repair: Repair
    action: dict[str, Any]  # what the executor needs to do it again
    rejected: bool
    kept_at: datetime


class Repairs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def keep(
        self, recipe_name: str, origin: str, step_key: str, repair: Repair, action: dict[str, Any]
    ) -> None:
        """Replace the step's kept repair. One that was rejected stays rejected."""
        step = {"recipe": recipe_name, "origin": origin, "step_key": step_key}
        row = {"id": repair.id, "repair": repair.model_dump_json(), "action": json.dumps(action)}
        stored = self._database.seal.close(repairs, {**step, **row, "rejected": False})
        insert = self._database.insert(repairs).values(**stored, kept_at=time.time())
        with self._database.transaction() as connection:
            connection.execute(delete(repairs).filter_by(**step, rejected=False))
            connection.execute(insert.on_conflict_do_nothing())

    def for_recipe(self, recipe_name: str, origin: str) -> list[StoredRepair]:
        """Both kept and rejected."""
        return [*self._find(recipe=recipe_name, origin=origin)]

    def get(self, repair_id: str) -> StoredRepair:
        """By id or a unique start of one. Raises InputError if there is none."""
        with self._database.transaction() as connection:
            repair_id = full_id(connection, repairs, repair_id, "repair")
            return self._open(connection.execute(_IN_ORDER.filter_by(id=repair_id).limit(1)).one())

    def reject(self, repair_id: str) -> StoredRepair:
        """As `get` finds it."""
        repair_id = self.get(repair_id).repair.id
        for one in self._find(id=repair_id):
            own = {"recipe": one.recipe, "origin": one.origin, "step_key": one.step_key, "id": repair_id}
            row = {**own, "action": json.dumps(one.action), "rejected": True}
            with self._database.transaction() as connection:
                connection.execute(
                    update(repairs).filter_by(**own).values(self._database.seal.close(repairs, row))
                )
        return self.get(repair_id)

    def kept_ids(self) -> Sequence[str]:
        """Newest first."""
        kept = sorted(self._find(rejected=False), key=lambda one: one.kept_at, reverse=True)
        return [one.repair.id for one in kept]

    def put_back(self, stored: Sequence[StoredRepair], recipe_name: str) -> None:
        """As that recipe's, each as it was."""
        with self._database.transaction() as connection:
            for one in stored:
                row = {
                    "recipe": recipe_name,
                    "origin": one.origin,
                    "step_key": one.step_key,
                    "id": one.repair.id,
                }
                row |= {"repair": one.repair.model_dump_json(), "action": json.dumps(one.action)}
                closed = self._database.seal.close(repairs, {**row, "rejected": one.rejected})
                insert = self._database.insert(repairs).values(**closed, kept_at=one.kept_at.timestamp())
                connection.execute(insert.on_conflict_do_nothing())

    def forget(self, recipe_name: str) -> None:
        with self._database.transaction() as connection:
            connection.execute(delete(repairs).filter_by(recipe=recipe_name))

    def list(self, recipe: str | None = None) -> Sequence[StoredRepair]:
        return self._find(recipe=recipe) if recipe else self._find()

    def _find(self, **columns: object) -> Sequence[StoredRepair]:
        """Without those that were forged, which could send a step anywhere."""
        found = []
        with self._database.transaction() as connection:
            for row in connection.execute(_IN_ORDER.filter_by(**columns)):
                with suppress(Forged):
                    found.append(self._open(row))
        return found

    def _open(self, row: Row[Any]) -> StoredRepair:
        seal = self._database.seal
        return StoredRepair(
            recipe=row.recipe,
            origin=row.origin,
            step_key=row.step_key,
            repair=Repair.model_validate_json(seal.open(row, repairs.c.repair)),
            action=json.loads(seal.open(row, repairs.c.action)),
            rejected=row.rejected,
            kept_at=datetime.fromtimestamp(row.kept_at, UTC),
        )
