"""Reading and writing spreadsheets."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import BaseModel, Field

from ...recipes.errors import InputError
from ...sheets import check_writable, write_table
from ...sheets.records import read_records
from ..action import Action, ActionCall, ActionFailed
from ..grants import Grants
from .web import HOW_TO_PUBLISH, Answer, Web


class _Source(BaseModel):
    source: str = Field(min_length=1)


class _Table(BaseModel):
    path: str = Field(min_length=1)
    rows: Sequence[Mapping[str, Any]]


def sheet_actions(grants: Grants, web: Web) -> list[Action]:
    unwritten: dict[Path, Any] = {}  # what a dry run would have written, for it to read back

    def read(path: str) -> tuple[list[dict[str, Any]], list[str]]:
        file = grants.readable(path)
        return (unwritten[file], []) if file in unwritten else read_records(file)

    def write(path: str, rows: Any, call: ActionCall) -> str:
        """Writing it twice gives the same file, so it needs no claim."""
        check_writable(file := grants.writable(path))
        if call.dry_run:
            unwritten[file] = rows
        else:
            write_table(file, rows)
        grants.written.add(file)
        return str(file)

    async def perform_read(arguments: dict[str, Any], call: ActionCall) -> list[dict[str, Any]]:
        source = arguments["source"]
        with _stopping():
            if source.lower().startswith(("http://", "https://")):
                rows, notes = await asyncio.to_thread(_rows_in, await web.read("GET", source, call), source)
            else:
                rows, notes = await asyncio.to_thread(read, source)
        call.reasons += notes
        return rows

    async def perform_write(arguments: dict[str, Any], call: ActionCall) -> str:
        writing = asyncio.create_task(asyncio.to_thread(write, arguments["path"], arguments["rows"], call))
        with _stopping():
            try:
                return await asyncio.shield(writing)
            except asyncio.CancelledError:  # the thread goes on, so the run must learn what it wrote
                return await writing

    return [
        Action(
            "read_sheet",
            "The rows of a CSV, Excel or JSON file, or of a CSV address, each a dict by column name.",
            _Source,
            "list[dict[str, Any]]",
            False,
            perform_read,
            lambda _: [],
        ),
        Action(
            "write_sheet",
            "Write rows to a .csv, .xlsx or .json file, in place of what it held. Gives its path.",
            _Table,
            "str",
            True,
            perform_write,
            lambda arguments: arguments["path"],
        ),
    ]


@contextmanager
def _stopping() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        raise ActionFailed("stopped", str(error)) from None


def _rows_in(answer: Answer, url: str) -> tuple[list[dict[str, Any]], list[str]]:
    if answer.status != 200 or answer.content.lstrip()[:14].lower().startswith((b"<!doctype html", b"<html")):
        instead = "a web page" if answer.status == 200 else f"HTTP {answer.status}"
        raise InputError(f"{url} answered with {instead}, not with a sheet. {HOW_TO_PUBLISH}")
    with TemporaryDirectory(prefix="showonce-") as folder:
        file = Path(folder) / "the sheet"
        file.write_bytes(answer.content)
        return read_records(file)
