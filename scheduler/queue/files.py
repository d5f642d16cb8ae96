"""Files that travel through the database, so that workers need no shared disk."""

import re
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from sqlalchemy import Column, Connection, delete, select

from ...recipes.errors import InputError
from ...recipes.results import RunResult
from ...store.database import seal_of
from ...store.files import write_atomic
from ...store.home import Home
from ...store.tables import input_files, mailboxes, output_files, queued_runs, schedules

LARGEST_FILE = 25_000_000
UNUSED_INPUT_SECONDS = 24 * 3600
OUTPUT_SECONDS = UPLOAD_SECONDS = 30 * 24 * 3600
_LIMIT = f"the limit of {LARGEST_FILE // 1_000_000} MB"


def store(home: Home, content: bytes) -> str:
    """Its digest, by which `load` finds it."""
    seal = home.database.seal
    digest = seal.digest(content)
    row = seal.close(input_files, {"digest": digest, "content": content, "stored_at": time.time()})
    insert = home.database.insert(input_files).values(row)
    anew = {name: insert.excluded[name] for name in ("content", "stored_at")}
    with home.database.transaction() as connection:
        connection.execute(insert.on_conflict_do_update(index_elements=["digest"], set_=anew))
    return digest


def store_file(home: Home, path: Path) -> str:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"{path} is over {_LIMIT} for a file that is sent to workers.")
        return store(home, path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def load(home: Home, digest: str) -> bytes:
    with home.database.transaction() as connection:
        row = connection.execute(select(input_files).filter_by(digest=digest)).first()
    if row is None:
        raise InputError("A file that it needs is no longer in the database.")
    return home.database.seal.open(row, input_files.c.content)


def collect_outputs(home: Home, result: RunResult, worker: str) -> tuple[RunResult, dict[str, bytes]]:
    """The run's downloads and pictures by their path in its folder. The result names any left behind."""
    folder, contents, message = home.run_folder(result.id), {}, result.message
    for file in sorted(path for path in folder.rglob("*") if path.is_file()):
        if file.stat().st_size <= LARGEST_FILE:
            contents[file.relative_to(folder).as_posix()] = file.read_bytes()
        else:
            message += f" {file.name} is over {_LIMIT}, so it is only on the worker {worker}."
    return result.model_copy(update={"message": message}), contents


def store_outputs(connection: Connection, run_id: str, contents: dict[str, bytes]) -> None:
    connection.execute(delete(output_files).filter_by(run_id=run_id))
    for path, content in contents.items():
        row = {"run_id": run_id, "path": path, "content": content, "stored_at": time.time()}
        connection.execute(output_files.insert(), seal_of(connection).close(output_files, row))


def fetch_outputs(home: Home, run_id: str, outputs: dict[str, Any]) -> dict[str, Any]:
    """Copy a worker's files into this home. Returns the outputs, which then name the copies."""
    with home.database.transaction() as connection:
        rows = connection.execute(select(output_files).filter_by(run_id=run_id)).all()
    copies = {}
    for row in rows:
        content = home.database.seal.open(row, output_files.c.content)
        folder = home.run_folder(run_id)
        file = (folder / row.path).resolve()
        if not file.is_relative_to(folder.resolve()):
            continue
        if not file.exists():
            write_atomic(file, content)
        copies[(run_id, *PurePosixPath(row.path).parts)] = str(file)
    return {
        # The worker's system may be another one; a Windows path splits at both kinds of slash.
        name: copies.get(PureWindowsPath(value).parts[-3:], value) if isinstance(value, str) else value
        for name, value in outputs.items()
    }


def downloads_of(home: Home, run: RunResult) -> dict[str, Path]:
    """An output may be a page's text that only looks like a path, so it must name one of the run's files."""
    own = {str(file): file for file in (home.path / "runs" / run.id).glob("*/*") if file.is_file()}
    return {
        name: own[value] for name, value in run.outputs.items() if isinstance(value, str) and value in own
    }


def prune(home: Home) -> None:
    """Delete old outputs, and inputs that no waiting run, schedule or mailbox names."""
    unused_for_long = input_files.c.stored_at < time.time() - UNUSED_INPUT_SECONDS
    with home.database.transaction() as connection:
        connection.execute(
            delete(output_files).where(output_files.c.stored_at < time.time() - OUTPUT_SECONDS)
        )
    with home.database.transaction() as connection:
        unused = set(connection.scalars(select(input_files.c.digest).where(unused_for_long)))
        for column in (schedules.c.copies, queued_runs.c.payload, mailboxes.c.payload) if unused else ():
            for payloads in _texts(home, connection, column):
                unused.difference_update(re.findall(r"[0-9a-f]{64}", payloads))
        for digest in unused:
            connection.execute(delete(input_files).where(unused_for_long).filter_by(digest=digest))


def prune_uploads(home: Home) -> None:
    """Delete the console's old uploads that no waiting run or schedule names. Jobs' files stay."""
    old, before = set[Path](), time.time() - UPLOAD_SECONDS
    for folder in home.path.glob("uploads/*"):
        with suppress(FileNotFoundError):
            if folder.name != "jobs" and folder.stat().st_mtime < before:
                old.add(folder)
    for column in (schedules.c.schedule, queued_runs.c.payload) if old else ():
        with home.database.transaction() as connection:
            for text in _texts(home, connection, column):
                old -= {folder for folder in old if folder.name in text}
    for folder in old:
        shutil.rmtree(folder, ignore_errors=True)


def _texts(home: Home, connection: Connection, column: Column[str]) -> Iterable[str]:
    rows = connection.execute(select(column.table).where(column.is_not(None)))
    return home.database.seal.genuine(rows, column)
