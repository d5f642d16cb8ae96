"""Bringing a backup into a home folder. It adds, and takes nothing away.

So the ledger never goes back in time, and nothing that was saved since the backup is saved again.
"""

import json
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from pydantic import ValidationError
from sqlalchemy import select

from ...recipes.errors import InputError, ShowonceError
from ...scheduler.queue.encryption import decrypt, encrypt
from ...scheduler.triggers.schedules import stored_schedules
from ...store import tables
from ...store.files import move
from ...store.home import KEY_FILES, OUTGOING, Home
from ...store.library import RECIPE
from ...workflows.library import CODE, SETTINGS, WorkflowLibrary
from .backup import FORMAT, MANIFEST, Manifest

MAX_GIGABYTES, MAX_FILES = 20, 1_000_000
# Not the queue or the watches on mail: what they were waiting for has probably been done since.
_TABLES = (
    tables.claims, tables.runs, tables.calls, tables.repairs, tables.jobs, tables.job_rows, tables.job_sheets,
    tables.seen_mail, tables.input_files,
)  # fmt: skip
_COPIED = ("runs", "uploads", "files", "trash", "drafts")
_SETTINGS = ("operations.json", "model.json", "network.json", "inbox-seen.txt")
Moved = Callable[[str], str]


def restore(home: Home, file: Path, passphrase: str | None = None) -> list[str]:
    """Says what came back, and what is left to do. Raises InputError before it changes anything."""
    with tempfile.TemporaryDirectory(dir=home.path, prefix=".restoring-") as scratch:
        manifest = _unpack(file, Path(scratch))
        keys = manifest.opened_keys(passphrase) if passphrase and manifest.keys else home.settings.home_key
        old = Home(scratch)
        old.settings = old.settings.model_copy(
            update={"home_key": keys, "database_url": None, "queue_key": None}
        )

        def moved(text: str) -> str:
            return text.replace(
                json.dumps(manifest.home, ensure_ascii=False)[1:-1],
                json.dumps(str(home.path), ensure_ascii=False)[1:-1],
            )

        try:
            old.database  # noqa: B018  # one from a newer release is refused here
            locked = list(_secrets(old, home))
            notes = [*_recipes(old, home), *_workflows(old, home, manifest), *_rows(old, home, moved)]
            notes += _schedules(old, home, moved)
            _other_files(old, home)
        finally:
            old.close()
    way = "Restore it again with its passphrase" if manifest.keys else "Sign in to those sites again"
    return notes + [f"Its passwords and logins do not open on this computer. {way}."] * bool(locked)


def _unpack(file: Path, folder: Path) -> Manifest:
    try:
        with ZipFile(file) as archive:
            manifest, listed = Manifest.model_validate_json(archive.read(MANIFEST)), archive.infolist()
            size = sum(one.file_size for one in listed)
            if manifest.format != FORMAT:
                raise InputError(f"{file.name} was made by Showonce {manifest.showonce}. Upgrade this one.")
            if len(listed) > MAX_FILES or size > MAX_GIGABYTES * 10**9:
                raise InputError(
                    f"{file.name} is over the limit of {MAX_GIGABYTES} GB or {MAX_FILES:,} files."
                )
            if 2 * size > shutil.disk_usage(folder).free:
                raise InputError(f"The disk has too little room for {file.name}. Nothing was restored.")
            archive.extractall(folder)
    except (BadZipFile, zlib.error, KeyError, ValidationError, RuntimeError, EOFError):
        raise InputError(f"{file.name} is damaged, or is not a backup of Showonce.") from None
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from None
    return manifest


def _recipes(old: Home, home: Home) -> Iterator[str]:
    names, present = old.library.names(), home.library.names()
    for name in names:
        folder = old.library.folder(name)
        if name not in present:
            home.library.move_in(folder, name)
        elif (folder / RECIPE).read_bytes() != home.library.file(name).read_bytes():
            home.library.replace_from(folder, name)
            yield f"{name} is as it was in the backup. What it replaced is kept as a version."
    yield f"Recipes in the backup: {len(names):,}."


def _workflows(old: Home, home: Home, manifest: Manifest) -> Iterator[str]:
    source, library = WorkflowLibrary(old), WorkflowLibrary(home)
    for name in source.names():
        folder = source.folder(name)
        if name not in library.names():
            settings = (folder / SETTINGS).read_text(encoding="utf-8")
            (folder / SETTINGS).write_text(settings.replace(manifest.home, str(home.path)), encoding="utf-8")
            shutil.copytree(
                folder,
                home.path / "workflows" / name,
                dirs_exist_ok=True,
                ignore=shutil.ignore_patterns("*.key"),
            )
        elif (folder / CODE).read_bytes() != (library.folder(name) / CODE).read_bytes():
            library.save(name, source.load(name).source, (), (), ())
            yield f"{name} is as it was in the backup. What it replaced is kept as a version."


def _secrets(old: Home, home: Home) -> Iterator[object]:
    """Those that this home lacks, under its own key. Yields each that does not open."""
    present = {(one.origin, one.account, one.name) for one in home.secrets.list()}
    for key in {(one.origin, one.account, one.name) for one in old.secrets.list()} - present:
        try:
            home.secrets.set(*key, old.secrets.stored(*key))
        except ShowonceError:
            yield key
    signed_in = {(one.origin, one.account) for one in home.logins.list()}
    for login in (one for one in old.logins.list() if (one.origin, one.account) not in signed_in):
        if not login.state:
            yield login
        else:
            home.logins.save(login.origin, login.account, login.state)
    for file in (one for files in (*KEY_FILES, OUTGOING) for one in old.path.glob(files)):
        try:
            if not (own := home.path / file.relative_to(old.path)).exists():
                home.cipher.write(own, old.cipher.read(file))
        except ShowonceError:
            yield file


def _rows(old: Home, home: Home, moved: Moved) -> Iterator[str]:
    with old.database.transaction() as source, home.database.transaction() as target:
        for table in _TABLES:
            columns = [column for column in table.c if column.key != "number"]
            for some in source.execute(select(*columns).order_by(*table.primary_key)).partitions(500):
                rows = [
                    {
                        one.key: moved(value) if isinstance(value, str) else value
                        for one, value in zip(columns, row, strict=True)
                    }
                    for row in some
                ]
                closed = [home.database.seal.close(table, row) for row in rows]
                target.execute(home.database.insert(table).on_conflict_do_nothing(), closed)
        for name in source.scalars(select(tables.mailboxes.c.workflow)):
            yield f"{name} was started by mail. Set that up again, so that no old mail starts it twice."


def _schedules(old: Home, home: Home, moved: Moved) -> Iterator[str]:
    """Paused, since the computer that the backup is from may still be running them."""
    present = {entry.schedule.name for entry in stored_schedules(home.database)}
    with old.database.transaction() as connection:
        last_rows = {row.name: row.last_rows for row in connection.execute(select(tables.schedules))}
    for entry in (one for one in stored_schedules(old.database) if one.schedule.name not in present):
        schedule = entry.schedule
        try:
            for task in (task for task in schedule.tasks if task.sealed):
                task.sealed = encrypt(home, decrypt(old, task.sealed or ""))
        except ShowonceError:
            yield f"The schedule {schedule.name} was left out, since a secret of its own does not open here."
            continue
        row = {"name": schedule.name, "schedule": moved(schedule.model_dump_json()), "copies": entry.copies}
        row = home.database.seal.close(tables.schedules, row | {"last_rows": last_rows[schedule.name]})
        with home.database.transaction() as connection:
            connection.execute(tables.schedules.insert().values(row))
        yield f"The schedule {schedule.name} is paused. Resume it once no other computer runs it."


def _other_files(old: Home, home: Home) -> None:
    files = [file for folder in _COPIED for file in (old.path / folder).rglob("*")]
    for file in [*files, *(old.path / name for name in _SETTINGS)]:
        if file.is_file() and not (own := home.path / file.relative_to(old.path)).exists():
            own.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            move(file, own)
