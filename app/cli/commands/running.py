"""The command that runs a recipe, once or for each row of a file."""

import asyncio
import os
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option, Typer

from ....recipes.errors import InputError, ShowonceError
from ....scheduler.limits import TRIES
from ..options import (
    Account,
    Columns,
    DryRun,
    Encoding,
    Json,
    Name,
    Site,
    Tries,
    Wait,
    named_values,
    queue_options,
)
from ..terminal.keyboard import cancelled_on_interrupt, has_terminal, person
from ..terminal.output import note, print_json

if TYPE_CHECKING:
    from ....jobs.results import JobResult
    from ....recipes.results import RunResult
    from ...api import Showonce

commands = Typer()


@commands.command()
def run(
    name: Name,
    values: Annotated[
        list[str] | None, Argument(metavar="name=value", help="Its parameters. With --rows, for every row.")
    ] = None,
    rows: Annotated[
        Path | None,
        Option(metavar="FILE", help="Run once for each row of a CSV, TSV, xlsx or JSON Lines file."),
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the outputs, or each row's result, as CSV, TSV, xlsx or JSON."),
    ] = None,
    again: Annotated[bool, Option("--again", help="Start over, with the rows that were done.")] = False,
    once: Annotated[
        bool, Option("--once", help="Skip the rows that were saved before, from any file, without asking.")
    ] = False,
    parallel: Annotated[int, Option(metavar="N", help="Run this many rows at once.")] = 1,
    encoding: Encoding = None,
    columns: Columns = None,
    skip_bad_rows: Annotated[
        bool, Option("--skip-bad-rows", help="Run the good rows of a file in which some are bad.")
    ] = False,
    site: Site = None,
    account: Account = None,
    dry_run: DryRun = False,
    show: Annotated[bool, Option("--show", help="Watch it in a window.")] = False,
    queue: Annotated[bool, Option("--queue", help="Send it to the workers.")] = False,
    wait: Wait = False,
    tries: Tries = TRIES,
    as_json: Json = False,
) -> None:
    """Run a recipe with new values, or for each row of a file."""
    params = named_values(values)
    options = {"site": site, "account": account, "dry_run": dry_run, "show": show}
    queued = queue_options(queue, wait, tries, as_json, show=show, parallel=parallel, out=out)
    reading = {"encoding": encoding, "columns": named_values(columns), "skip_bad_rows": skip_bad_rows}
    if rows:
        from ..interactive.rows import show_job
        from .queueing import run_rows_on_workers

        if queued:
            from ....jobs.start import repeat_of

            job = run_rows_on_workers(
                name, rows, params, out, repeat_of(again, once), queued, reading, **options
            )
        else:
            job = asyncio.run(
                _run_rows(
                    name,
                    rows,
                    params,
                    out=out,
                    again=again,
                    once=once,
                    parallel=parallel,
                    **reading,
                    **options,
                )
            )
        print_json(job.model_dump(mode="json")) if as_json else show_job(job)
        raise Exit(job.exit_code)
    for_rows = {
        "again": again,
        "once": once,
        "parallel": parallel != 1,
        "encoding": encoding,
        "column": columns,
    }
    if given := [flag for flag, value in (for_rows | {"skip-bad-rows": skip_bad_rows}).items() if value]:
        raise InputError(f"--{given[0]} goes with --rows FILE.")
    headers = _prepare_outputs(name, out) if out else {}
    if queued:
        from .queueing import run_on_workers

        result = run_on_workers(name, params, queued, **options)
    else:
        result = asyncio.run(_run_once(name, params, **options))
    from ..terminal.display import show_run

    saved = _save_outputs(result, out, headers) if out else ""
    print_json(result.model_dump(mode="json")) if as_json else show_run(result)
    if saved:
        note(saved)
    raise Exit(result.exit_code)


@asynccontextmanager
async def _opened() -> AsyncIterator["Showonce"]:
    """Playwright takes half a second to start, in which Showonce loads. So this file imports little."""
    from ....browser.driver import start_driver

    loader = ThreadPoolExecutor(1)
    api = asyncio.wrap_future(loader.submit(import_module, "...api", __package__))
    loader.submit(import_module, "....store.history", __package__)  # opened later, as the browser starts
    loader.shutdown(wait=False)
    playwright = await start_driver()
    try:
        await api
        from ...api import Showonce
        from ..terminal.display import show_progress

        async with Showonce(person=person(), progress=show_progress, playwright=playwright) as showonce:
            yield showonce
    finally:
        await playwright.stop()


async def _run_once(name: str, params: dict[str, str], **options: Any) -> "RunResult":
    async with _opened() as showonce:
        from ..interactive.proposals import choose

        with cancelled_on_interrupt():
            return await showonce.run(name, params, choose=choose if has_terminal() else None, **options)


async def _run_rows(name: str, file: Path, params: dict[str, str], **options: Any) -> "JobResult":
    from ..interactive.rows import Bar, winding_up_on_interrupt

    # Playwright's driver is a Node program, which would otherwise grow by half over a long job.
    os.environ.setdefault("NODE_OPTIONS", "--max-semi-space-size=2")
    async with _opened() as showonce:
        with Bar() as bar, winding_up_on_interrupt() as stop:
            return await showonce.run_rows(name, file, params, on_row=bar.advance, stop=stop, **options)


def _prepare_outputs(name: str, out: Path) -> dict[str, list[str]]:
    """The columns of each list that the recipe reads. Raises InputError if `out` would not be written."""
    from ....recipes.steps import ReadList
    from ....sheets import check_writable
    from ....store.home import Home

    check_writable(out)
    steps = list(Home().library.load(name).all_steps())
    if not any(step.outputs() for step in steps):
        raise InputError(f"{name} reads nothing from the page, so --out would have nothing to write.")
    return {
        step.read_list.output: list(step.read_list.columns) for step in steps if isinstance(step, ReadList)
    }


def _save_outputs(result: "RunResult", out: Path, headers: dict[str, list[str]]) -> str:
    """Says what became of the file. A run that went wrong leaves an earlier file as it was."""
    from ....sheets import write_outputs

    if result.status != "done":
        return f"{out} was not written, since the run did not finish."
    if not result.outputs:
        return f"{out} was not written, since the run read nothing."
    try:
        return f"Wrote {', '.join(map(str, write_outputs(out, result.outputs, headers)))}."
    except (OSError, InputError) as error:
        raise ShowonceError(
            f"{result.message} But {out} could not be written ({error}); "
            "`showonce runs --json` has its outputs."
        ) from error
