"""What the database holds of a secret beside the history: masking it, and finding what is left."""

import json
from collections.abc import Callable, Collection, Iterator
from functools import reduce
from typing import Any

from sqlalchemy import Column, Connection, Row, delete, select, update

from ..database import Database
from ..tables import calls, input_files, job_rows, mailboxes, notices, output_files, queued_runs, schedules

_RECORDS = (calls.c.entry, job_rows.c.outcome, notices.c.text)
_TO_RUN = (queued_runs.c.payload, schedules.c.schedule, schedules.c.copies, mailboxes.c.payload)
_OUR_OWN_WORDS = ("id", "status", "cause", "position", "recipe", "action", "key", "outcome", "block", "way")


def mask_in_records(database: Database, values: Collection[str], mask: Callable[[str], str]) -> None:
    """In workflows' journals, the rows of jobs and notices."""

    def masked(column: Column[Any], text: str) -> str:
        if not _holds_any(text, values):
            return text
        return mask(text) if column.table is notices else json.dumps(map_texts(json.loads(text), mask))

    _rewrite(database, masked)


def mask_argument(database: Database, name: str, values: Collection[str], mask: str) -> None:
    """Where those records give the parameter by name, so that a value too short to search for is found."""
    pairs = [(f"{name}={one}", f"{name}={mask}") for one in _forms(values) if one.isalnum()]
    pairs += [(f'"{name}":"{one}"', f'"{name}":"{mask}"') for one in _forms(values)]
    _rewrite(database, lambda _, text: reduce(lambda text, pair: text.replace(*pair), pairs, text))


def delete_files(database: Database, values: Collection[str], pictures: Collection[tuple[str, str]]) -> None:
    """The copies of recipes that went to workers and are no longer needed, and these pictures of runs."""
    with database.transaction() as connection:
        for run_id, path in pictures:
            connection.execute(delete(output_files).filter_by(run_id=run_id, path=path))
        for row, content in _opened(database, connection, input_files.c.content) if values else ():
            is_copy = content.startswith(b'["') and any(form.encode() in content for form in _forms(values))
            if is_copy and not _tables_with(database, connection, [row.digest]):
                connection.execute(delete(input_files).filter_by(digest=row.digest))


def tables_holding(database: Database, values: Collection[str]) -> list[str]:
    """Of those with what workers have yet to run."""
    with database.transaction() as connection:
        return _tables_with(database, connection, values) if values else []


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


def _opened(
    database: Database, connection: Connection, column: Column[Any]
) -> Iterator[tuple[Row[Any], Any]]:
    """The database cannot search a sealed column. One row at a time, as one may hold a large file."""
    table = column.table
    for own in connection.execute(select(*table.primary_key).where(column.is_not(None))).all():
        for row in connection.execute(select(table).filter_by(**own._asdict())).all():
            yield from ((row, value) for value in database.seal.genuine([row], column))


def _rewrite(database: Database, change: Callable[[Column[Any], str], str]) -> None:
    with database.transaction() as connection:
        for column in _RECORDS:
            table = column.table
            for row, text in _opened(database, connection, column):
                if (changed := change(column, text)) != text:
                    values = {one.key: getattr(row, one.key) for one in table.c} | {column.key: changed}
                    own = update(table).filter_by(**{one.key: values[one.key] for one in table.primary_key})
                    connection.execute(own.values({column: database.seal.close(table, values)[column.key]}))


def _tables_with(database: Database, connection: Connection, values: Collection[str]) -> list[str]:
    holding = (
        column.table.name
        for column in _TO_RUN
        if any(_holds_any(text, values) for _, text in _opened(database, connection, column))
    )
    return list(dict.fromkeys(holding))


def _holds_any(text: str, values: Collection[str]) -> bool:
    return any(form in text for form in _forms(values))


def _forms(values: Collection[str]) -> set[str]:
    escaped = {
        json.dumps(one, ensure_ascii=only_ascii)[1:-1] for one in values for only_ascii in (True, False)
    }
    return {*values, *escaped}
