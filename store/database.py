"""The SQL database: SQLite in the home folder, or the one at SHOWONCE_DATABASE_URL."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Double,
    Engine,
    FromClause,
    Table,
    create_engine,
    event,
    inspect,
    literal_column,
    make_url,
    select,
    text,
)
from sqlalchemy.exc import ArgumentError, DBAPIError

from ..recipes.errors import InputError, ShowonceError
from .files import lock
from .sealing.seal import Seal, checked_key
from .tables import REVISION

BUSY_SECONDS = 30
CONNECT_SECONDS = 10
FROZEN_SECONDS = 10  # PostgreSQL then ends the transaction of a silent client, and frees its locks
_ROOM = 2**20  # bytes, below which a disk counts as full
_MIGRATION_LOCK = 0x53484F57  # any number that all processes agree on


class Unavailable(ShowonceError):
    """The database did not do what was asked, or did not say so."""


class Database:
    def __init__(self, file: Path, url: str | None = None, key: str | None = None) -> None:
        if url is None and not file.exists():
            file.touch(mode=0o600)
        self.is_shared = url is not None  # with machines that cannot read this home folder
        self.engine = _engine(_address(url) if url else URL.create("sqlite", database=str(file)))
        self.seal = Seal(checked_key(key) if self.is_shared else None)
        self.engine.update_execution_options(seal=self.seal)
        self._is_sqlite = self.engine.dialect.name == "sqlite"
        with self.transaction() as connection:
            behind = _revision(connection) != REVISION
        if behind:
            with lock(file), self.transaction() as connection:
                self._migrate(connection)

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        with self.explaining(), self.engine.begin() as connection:
            yield connection

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turns the driver's errors into `Unavailable`."""
        try:
            yield
        except DBAPIError as error:
            cause = str(error.orig).strip().partition("\n")[0]
            if self._is_sqlite and _is_disk_full(Path(self.engine.url.database or ""), cause):
                raise Unavailable(
                    "The disk is full, so Showonce cannot keep its records. Free some space."
                ) from error
            where = self.engine.url.database if self._is_sqlite else self.engine.url.set(query={})
            raise Unavailable(f"The database {where} cannot be used: {cause}.") from error

    @property
    def now(self) -> ColumnElement[float]:
        """The database's own clock: machines need not agree on the time."""
        if self._is_sqlite:
            return literal_column("((julianday('now') - 2440587.5) * 86400)", Double)
        return literal_column("CAST(extract(epoch FROM clock_timestamp()) AS double precision)", Double)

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
            connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
        settings = config.Config(attributes={"connection": connection})
        scripts = Path(__file__).with_name("migrations")
        settings.set_main_option("script_location", str(scripts).replace("%", "%%"))
        try:
            command.upgrade(settings, "head")
        except util.CommandError as error:
            raise ShowonceError(
                f"The database is from a newer Showonce; upgrade this one ({error})."
            ) from None


def _is_disk_full(file: Path, cause: str) -> bool:
    """SQLite says so, or else reports an I/O error."""
    with suppress(OSError):
        return "disk is full" in cause or shutil.disk_usage(file.parent).free < _ROOM
    return False


def seal_of(connection: Connection) -> Seal:
    """That of the connection's database."""
    return connection.get_execution_options()["seal"]


def full_id(connection: Connection, table: FromClause, prefix: str, noun: str) -> str:
    """The one id in the table that is, or starts with, `prefix`."""
    if connection.scalar(select(table.c.id).filter_by(id=prefix).limit(1)):
        return prefix
    starting = table.c.id.startswith(prefix, autoescape=True)
    ids = connection.scalars(select(table.c.id).where(starting).distinct().order_by("id").limit(4)).all()
    if not ids or not prefix:
        raise InputError(f'There is no {noun} "{prefix}" (`showonce {noun}s` lists them).')
    if len(ids) > 1:
        raise InputError(f'Several {noun}s start with "{prefix}", such as {", ".join(ids)}.')
    return ids[0]


def _address(url: str) -> URL:
    with suppress(ArgumentError, ValueError):
        address = make_url(url)
        if address.get_backend_name() == "sqlite":
            return address
        if address.get_backend_name() in ("postgresql", "postgres") and address.database:
            query = {"connect_timeout": str(CONNECT_SECONDS), **address.query}
            return address.set(drivername="postgresql+psycopg", query=query)
    raise InputError("SHOWONCE_DATABASE_URL is not like postgresql://user:password@host/name.")


def _engine(address: URL) -> Engine:
    is_sqlite = address.drivername.startswith("sqlite")
    engine = create_engine(address, pool_pre_ping=not is_sqlite, max_overflow=-1, hide_parameters=True)
    event.listen(engine, "connect", _configure_sqlite if is_sqlite else _configure_postgresql)
    return engine


def _configure_postgresql(connection: Any, _record: Any) -> None:
    connection.execute(f"SET idle_in_transaction_session_timeout = {FROZEN_SECONDS * 1000}")
    connection.execute("SET synchronous_commit = on")  # a claim must outlive a power cut
    connection.commit()


def _configure_sqlite(connection: Any, _record: Any) -> None:
    connection.execute(f"PRAGMA busy_timeout={BUSY_SECONDS * 1000}")
    connection.execute("PRAGMA foreign_keys=ON")  # DBOS's tables have them
    connection.execute("PRAGMA synchronous=FULL")  # a claim must outlive a power cut


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(text("SELECT version_num FROM alembic_version"))
