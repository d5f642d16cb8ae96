"""What the database holds of a secret beside the history: masking it, and finding what is left."""

import json
from collections.abc import Callable, Collection
from itertools import product
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, Text, delete, func, or_, select, update

from ..database import Database
from ..tables import calls, input_files, job_rows, metadata, notices, output_files

_RECORDS = ((calls, calls.c.entry), (job_rows, job_rows.c.outcome), (notices, notices.c.text))
_OUR_OWN_WORDS = ("id", "status", "cause", "position", "recipe", "action", "key", "outcome", "block", "way")


def mask_in_records(database: Database, values: Collection[str], mask: Callable[[str], str]) -> None:
    """In workflows' journals, the rows of jobs and notices."""
    with database.transaction() as connection:
        for table, column in _RECORDS:
            for text in set(connection.scalars(select(column).where(_holds_any(column, values)))):
                masked = mask(text) if table is notices else json.dumps(map_texts(json.loads(text), mask))
                connection.execute(update(table).where(column == text).values({column: masked}))


def mask_argument(database: Database, name: str, values: Collection[str], mask: str) -> None:
    """Where those records give the parameter by name, so that a value too short to search for is found."""
    pairs = [(f"{name}={one}", f"{name}={mask}") for one in _forms(values) if one.isalnum()]
    pairs += [(f'"{name}":"{one}"', f'"{name}":"{mask}"') for one in _forms(values)]
    with database.transaction() as connection:
        for (table, column), (old, new) in product(_RECORDS, pairs):
            holding = update(table).where(column.contains(old, autoescape=True))
            connection.execute(holding.values({column: func.replace(column, old, new)}))


def delete_files(database: Database, values: Collection[str], pictures: Collection[tuple[str, str]]) -> None:
    """The copies of recipes that went to workers and are no longer needed, and these pictures of runs."""
    with database.transaction() as connection:
        for run_id, path in pictures:
            connection.execute(delete(output_files).filter_by(run_id=run_id, path=path))
        for digest in connection.scalars(select(input_files.c.digest)).all() if values else ():
            content = connection.scalars(select(input_files.c.content).filter_by(digest=digest)).one()
            is_copy = content.startswith(b'["') and any(form.encode() in content for form in _forms(values))
            if is_copy and not _tables_with(connection, [digest], input_files):
                connection.execute(delete(input_files).filter_by(digest=digest))


def tables_holding(database: Database, values: Collection[str]) -> list[str]:
    with database.transaction() as connection:
        return _tables_with(connection, values) if values else []


def wipe_deleted(database: Database) -> None:
    """SQLite leaves what was replaced in its file and its log until it writes them anew."""
    if database.engine.dialect.name == "sqlite":
        with database.explaining(), database.engine.connect() as connection:
            connection = connection.execution_options(isolation_level="AUTOCOMMIT")
            connection.exec_driver_sql("VACUUM")
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def map_texts(data: Any, change: Callable[[str], str]) -> Any:
    """Of a record as JSON, but for the words that say what it is."""
    if isinstance(data, dict):
        return {key: item if key in _OUR_OWN_WORDS else map_texts(item, change) for key, item in data.items()}
    if isinstance(data, list):
        return [map_texts(item, change) for item in data]
    return change(data) if isinstance(data, str) else data


def _tables_with(connection: Connection, values: Collection[str], but: Table | None = None) -> list[str]:
    found = []
    for table in metadata.tables.values():
        tests = [_holds_any(column, values) for column in table.columns if isinstance(column.type, Text)]
        if table is not but and tests and connection.execute(select(1).where(or_(*tests)).limit(1)).first():
            found.append(table.name)
    return found


def _holds_any(column: ColumnElement[str], values: Collection[str]) -> ColumnElement[bool]:
    return or_(*(column.contains(form, autoescape=True) for form in _forms(values)))


def _forms(values: Collection[str]) -> set[str]:
    escaped = {
        json.dumps(one, ensure_ascii=only_ascii)[1:-1] for one in values for only_ascii in (True, False)
    }
    return {*values, *escaped}
