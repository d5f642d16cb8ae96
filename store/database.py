"""The SQL database: SQLite in the home folder, or the one at SHOWONCE_DATABASE_URL."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Table, create_engine, event, inspect, select, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from ..recipes.errors import InputError, ShowonceError
from .files import lock
from .tables import REVISION

BUSY_SECONDS = 30
_MIGRATION_LOCK = 0x53484F57  # any number that all processes agree on


class Database:
    def __init__(self, file: Path, url: str | None = None) -> None:
        if url is None and not file.exists():
            file.touch(mode=0o600)
        try:
            self.engine = create_engine(url or URL.create("sqlite", database=str(file)))
        except (ArgumentError, ValueError):
            raise InputError("SHOWONCE_DATABASE_URL is not like postgresql+psycopg://host/name.") from None
        except ImportError as error:
            raise InputError(f"SHOWONCE_DATABASE_URL needs the Python package {error.name}.") from None
        self._is_sqlite = self.engine.dialect.name == "sqlite"
        if self._is_sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)
        with self.transaction() as connection:
            behind = _revision(connection) != REVISION
        if behind:
            with lock(file), self.transaction() as connection:
                self._migrate(connection)

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        try:
            with self.engine.begin() as connection:
                yield connection
        except DBAPIError as error:
            cause = str(error.orig).strip().partition("\n")[0]
            where = self.engine.url.database if self._is_sqlite else self.engine.url
            raise ShowonceError(f"The database {where} cannot be used: {cause}.") from error

    def insert(self, table: Table) -> Any:
        """An INSERT that takes ON CONFLICT."""
        if self._is_sqlite:
            from sqlalchemy.dialects.sqlite import insert
        else:
            from sqlalchemy.dialects.postgresql import insert
        return insert(table)

    def _migrate(self, connection: Connection) -> None:
        from alembic import command, config, util

        if self._is_sqlite:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            connection.exec_driver_sql("BEGIN IMMEDIATE")  # sqlite3 starts no transaction for DDL
        else:
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
        settings = config.Config(attributes={"connection": connection})
        scripts = Path(__file__).with_name("migrations")
        settings.set_main_option("script_location", str(scripts).replace("%", "%%"))
        try:
            command.upgrade(settings, "head")
        except util.CommandError as error:
            raise ShowonceError(
                f"The database is from a newer Showonce; upgrade this one ({error})."
            ) from None


def full_id(connection: Connection, table: Table, prefix: str, noun: str) -> str:
    """The one id in the table that is, or starts with, `prefix`."""
    starting = table.c.id.startswith(prefix, autoescape=True)
    ids = connection.scalars(select(table.c.id).where(starting).distinct().order_by("id").limit(4)).all()
    if not ids or not prefix:
        raise InputError(f'There is no {noun} "{prefix}" (`showonce {noun}s` lists them).')
    if len(ids) > 1 and prefix not in ids:
        raise InputError(f'Several {noun}s start with "{prefix}", such as {", ".join(ids)}.')
    return prefix if prefix in ids else ids[0]


def _configure_sqlite(connection: Any, _record: Any) -> None:
    connection.execute(f"PRAGMA busy_timeout={BUSY_SECONDS * 1000}")
    connection.execute("PRAGMA synchronous=FULL")  # a claim must outlive a power cut


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(text("SELECT version_num FROM alembic_version"))
