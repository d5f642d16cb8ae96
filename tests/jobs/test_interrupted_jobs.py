"""Jobs that are killed, stopped or out of disk, judged by what the site stored."""

import asyncio
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from showonce.executor.specs import RunSpecs
from showonce.jobs.job import Job
from showonce.jobs.progress import Progress
from showonce.recipes.evidence import step_keys
from showonce.store.database import Unavailable
from support.paying_jobs import NOTIFY, statuses, written


@pytest.fixture
def command(bank, sheet):
    """The real command, once it is waiting for the answer to its second row."""
    file = sheet("Ann,1", "Slow,2", "Cy,3")
    main = "from showonce.app.cli import main; main()"
    with subprocess.Popen(
        [sys.executable, "-c", main, "run", "pay", "--rows", file, "--again"],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            assert bank.holding.wait(120)
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.slow
def test_after_kill_9_no_commit_is_repeated(cli, bank, command, tmp_path):
    same = ("run", "pay", "--rows", tmp_path / "pay.csv", "--again", "--json")
    assert "is being run by another command" in cli(*same).json["message"]
    command.kill()
    command.wait()
    resumed = cli(*same)
    assert (resumed.code, [row["status"] for row in resumed.json["rows"]]) == (
        5,
        ["done", "in_doubt", "done"],
    )
    assert cli(*same[:4]).code == 5
    assert cli("runs", "resolve", resumed.json["rows"][1]["id"], "--saved").code == 0
    assert cli(*same[:4]).code == 0
    assert bank.paid == ["Ann 1", "Slow 2", "Cy 3"]


@pytest.mark.slow
def test_a_second_ctrl_c_cuts_the_row_short_and_leaves_a_result_file(command, tmp_path):
    os.killpg(command.pid, signal.SIGINT)
    assert any("Ctrl-C again" in line for line in command.stderr)
    os.killpg(command.pid, signal.SIGINT)
    assert command.wait(120) == 5
    assert [row["status"] for row in written(tmp_path / "pay.result.csv")] == ["done", "in_doubt", "not_run"]


async def test_stopping_lets_the_row_under_way_end(so, bank, sheet):
    stop = asyncio.Event()
    job = asyncio.create_task(so.run_rows("pay", sheet("Slow,1", "Cy,2"), stop=stop))
    assert await asyncio.to_thread(bank.holding.wait, 120)
    stop.set()
    bank.release.set()
    assert (statuses(await job), (await job).exit_code, bank.paid) == (["done", "not_run"], 3, ["Slow 1"])


@pytest.mark.parametrize(
    ("outcomes", "status", "runs_again"),
    [
        ([], "not_run", True),
        (["refused"], "stopped", True),
        ([None], "in_doubt", False),
        (["done"], "failed", False),
        (["done", "refused"], "failed", False),
        (["done", "unknown"], "in_doubt", False),
        (["done", "done"], "done", False),
    ],
)
def test_the_ledger_tells_what_a_killed_run_did(home, bank, sheet, outcomes, status, runs_again):
    bank.teach(NOTIFY)
    job = Job(RunSpecs(home, "pay"), sheet("Ann,1"), {})
    [row], recipe = job.rows, job.specs.recipe
    commits = [step_keys(recipe)[id(step)] for step in recipe.steps if step.commit]
    for key, outcome in zip(commits, outcomes, strict=False):
        home.ledger.claim(job.run_id(row), key, "")
        if outcome:
            home.ledger.settle(job.run_id(row), key, "", outcome)
    progress = Progress(home, job)
    assert (progress.outcome(row).status, progress.left() == [row]) == (status, runs_again)
    assert home.ledger.claims(progress.next_run_id(row)) == []


async def test_a_full_disk_does_not_hide_what_was_saved(so, bank, monkeypatch):
    def add(_):
        raise OSError("No space left on device")

    monkeypatch.setattr(so.home.history, "add", add)
    result = await so.run("pay", {"payee": "Ann", "amount": 1})
    assert (result.status, "No space left" in result.message, bank.paid) == ("done", True, ["Ann 1"])


async def test_a_row_that_was_saved_as_the_disk_filled_is_not_called_not_run(
    so, bank, sheet, tmp_path, monkeypatch
):
    def no_room(*_):
        raise Unavailable("The disk is full.")

    monkeypatch.setattr(so.home.ledger, "settle", no_room)
    monkeypatch.setattr(so.home.jobs, "record", lambda _, attempts: attempts and no_room())
    with pytest.raises(Unavailable, match="disk is full"):
        await so.run_rows("pay", sheet("A,1", "B,2"))
    first, second = (row["status"] for row in written(tmp_path / "pay.result.csv"))
    assert bank.paid == ["A 1"]
    assert first in ("done", "in_doubt", "failed") and second == "not_run"
