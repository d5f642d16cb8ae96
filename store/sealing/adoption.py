"""Making sure that a shared database is sealed with this key, and sealing one from before there were seals.

Only a person starts the latter. Whoever can write to a database can also make it look old, so a process that
sealed an old database by itself would vouch for whatever had been put there.
"""

import hashlib
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, Row, Table, literal, select, update

from ...recipes.errors import InputError
from ..tables import calls, input_files, key_check, mailboxes, queued_runs, repairs, runs, schedules
from .seal import MARK, SEALED, Forged, Seal

_TABLES = list(dict.fromkeys(column.table for column in SEALED if column.table is not key_check))
_ACTED_ON = (queued_runs, schedules, mailboxes, repairs, calls)
_PROOF = {"id": 1, "proof": "showonce"}

Contents = dict[Table, list[Row[Any]]]


def is_sealed(connection: Connection, seal: Seal) -> bool:
    """An empty database becomes so. Raises InputError if it is sealed with another key."""
    proofs = select(key_check).where(key_check.c.proof.is_not(None))
    if not connection.execute(proofs).first() and _is_empty(connection):
        unproven = update(key_check).filter_by(proof=None)
        connection.execute(unproven.values(seal.close(key_check, _PROOF)))
    if (row := connection.execute(proofs).first()) is None:
        return False
    try:
        seal.open(row, key_check.c.proof)
    except Forged:
        raise InputError("The database is sealed with another SHOWONCE_QUEUE_KEY than this one.") from None
    return True


def require_sealed(connection: Connection, seal: Seal) -> None:
    if not is_sealed(connection, seal):
        raise InputError(
            "The database holds rows that are not sealed, so nothing ran. If you have just upgraded, stop "
            "every worker and run `showonce seal`. If it was sealed before, somebody has tampered with it."
        )


def to_adopt(connection: Connection) -> Contents:
    """All that workers would act on, for a person to look over. Raises InputError if it was sealed before."""
    for column in (runs.c.result, queued_runs.c.payload, schedules.c.schedule):
        if connection.scalar(select(literal(1)).where(column.startswith(MARK)).limit(1)):
            raise InputError(
                "The database was sealed before, and somebody has since deleted its key check. "
                "Nothing was adopted: restore it from a backup."
            )
    return {table: [*connection.execute(select(table).order_by(*table.primary_key))] for table in _ACTED_ON}


def adopt(connection: Connection, seal: Seal, seen: Contents) -> None:
    """Seal every row. Those that workers act on are sealed as the person saw them, and no later one is."""
    unproven = update(key_check).filter_by(proof=None).values(seal.close(key_check, _PROOF))
    if not connection.scalar(unproven.returning(key_check.c.id)):
        raise InputError("Another command has sealed the database meanwhile, or its key check was deleted.")
    for table in _TABLES:
        for row in seen[table] if table in seen else _rows(connection, table):
            own = {column.key: getattr(row, column.key) for column in table.primary_key}
            if table is input_files and hashlib.sha256(row.content).hexdigest() != row.digest:
                continue  # it is not the file that a payload names
            stored = seal.close(table, {column.key: getattr(row, column.key) for column in table.c})
            sealed = {column.key: stored[column.key] for column in table.c if column in SEALED}
            connection.execute(update(table).filter_by(**own).values(sealed))


def _is_empty(connection: Connection) -> bool:
    return not any(connection.scalar(select(literal(1)).select_from(table).limit(1)) for table in _TABLES)


def _rows(connection: Connection, table: Table) -> Iterator[Row[Any]]:
    """One at a time, as a row may hold a large file."""
    for own in connection.execute(select(*table.primary_key)).all():
        yield connection.execute(select(table).filter_by(**own._asdict())).one()
