"""A home that release d3b9baa stored opens whole. `format_1/make_home.py` tells what is in it.

These tests use only commands and the public API. If one fails, mend the code and never the stored home.
"""

import json
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import pytest
from released.format_1.fixed_site import FOLDER, fixed_shop, saves
from showonce.app.demo.site import serve

STORED = Path(__file__).with_name("format_1")
FIRST_DUE = datetime(2026, 12, 31, 4, 25, tzinfo=UTC)  # of both schedules
QUEUED_RECIPE, QUEUED_WORKFLOW, WAITING_WORKFLOW = "2712125f7e6f", "bcd8f1213f52", "e4ac7aeb1380"
QUEUED_ROWS = ("b7124b4725a93045d138", "61b6c87879df6fa28694")
STOPPED_RUN = "c5c5b34d46bf"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stored jobs are keyed by a Linux path")


@pytest.fixture
def cli(cli, tmp_path, monkeypatch):
    """In a copy of the stored home, which nothing has opened yet."""
    monkeypatch.setenv("SHOWONCE_HOME", str(shutil.copytree(STORED / "home", tmp_path / "released")))
    return cli


@pytest.fixture
def shop():
    with fixed_shop() as shop:
        shutil.copytree(STORED / "files", FOLDER, dirs_exist_ok=True)
        yield shop


@pytest.fixture
def worker(cli, shop, tmp_path):
    """Runs a worker for the length of a block, and gives a function that waits until something is so."""
    log = tmp_path / "worker.log"

    @contextmanager
    def working():
        command = [Path(sys.executable).with_name("showonce"), "worker"]
        with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:

            def until(is_so):
                deadline = time.monotonic() + 90
                while not is_so():
                    assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                    time.sleep(0.25)

            try:
                yield until
            finally:
                process.terminate()

    return working


def runs(cli, *filters):
    return cli("runs", *filters, "--json").json


def has_ended(cli, *run_ids):
    return set(run_ids) <= {run["id"] for run in runs(cli)}


def pause(cli, *schedules):
    for name in schedules:
        assert cli("schedule", "pause", name).code == 0


def change_price(cli, *options):
    result = cli("run", "change-price", "product=Linen Apron", "price=20", *options, "--json").json
    assert (result["status"], result["checked"]) == ("done", True), result["message"]
    return result


def test_the_recipe_logs_in_with_its_secret_and_runs(cli, shop):
    result = change_price(cli)
    assert saves(shop) == [("Linen Apron", "20.00")]
    evidence = json.loads((STORED / "home/recipes/change-price/evidence.json").read_bytes())
    assert {step["key"] for step in result["steps"]} == evidence["steps"].keys()


def test_a_renamed_button_commits_only_once_a_run_has_shown_its_request(cli, shop):
    change = ("run", "change-price", "product=Linen Apron", "price=21", "--json")
    shop.redesigned = True
    with serve(shop) as elsewhere:
        stopped = cli(*change, "--site", elsewhere).json
        assert (stopped["status"], saves(shop)) == ("stopped", [])
        shop.redesigned = False
        assert cli(*change).json["status"] == "done"
        shop.redesigned = True
        result = change_price(cli, "--site", elsewhere)
    assert [(one["step"], one["way"]) for one in result["repairs"]] == [(4, "similarity"), (5, "similarity")]
    assert saves(shop) == [("Linen Apron", "21.00"), ("Linen Apron", "20.00")]


def test_its_kept_repairs_are_used(cli, shop):
    kept = ['spinbutton "Unit price"', 'button "Save changes"']
    assert [one["after"] for one in cli("repairs", "--json").json] == kept
    shop.redesigned = True
    result = change_price(cli)
    assert [step["note"] for step in result["steps"][-2:]] == [f"as repaired before: {one}" for one in kept]
    assert (result["repairs"], saves(shop)) == ([], [("Linen Apron", "20.00")])


def test_the_login_and_the_secret_are_listed(cli):
    assert "admin" in cli("login").out
    assert [(one["account"], one["name"]) for one in cli("secret", "list", "--json").json] == [
        ("admin", "password")
    ]


def test_the_history_lists_its_results(cli, tmp_path):
    assert [(run["status"], run["params"]["price"]) for run in runs(cli)] == [
        *[("done", price) for price in (11, 71, 52, 53)],
        ("stopped", 5),
        *[("done", price) for price in (31, 42, 41)],
    ]
    stopped = cli("runs", "show", STOPPED_RUN, "--json").json
    assert [step["outcome"] for step in stopped["steps"]] == ["done", "done", "not_finished"]
    assert cli("report", STOPPED_RUN, "--out", tmp_path / "report.html").code == 0
    assert "data:image/jpeg" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_half_done_job_finishes_only_the_rows_left(cli, shop):
    job = cli("run", "change-price", "--rows", FOLDER / "direct.csv", "--json").json
    assert saves(shop) == [("Oak Bookend", "43.00"), ("Watering Can", "44.00")]
    assert [row["status"] for row in job["rows"]] == ["done"] * 4
    assert [row["earlier"] for row in job["rows"]] == [True, True, False, False]


def test_a_finished_job_repeats_nothing(cli, shop):
    job = cli("run", "change-price", "--rows", FOLDER / "finished.csv", "--json").json
    assert (job["status"], saves(shop)) == ("done", [])


def test_a_worker_runs_the_queued_recipe_workflow_and_rows(cli, shop, worker):
    pause(cli, "kettle", "sheet")
    with worker() as until:
        until(lambda: has_ended(cli, QUEUED_RECIPE, QUEUED_WORKFLOW, *QUEUED_ROWS))
    recipe = cli("runs", "show", QUEUED_RECIPE, "--json").json
    assert (recipe["status"], recipe["checked"]) == ("done", True)
    workflow = cli("runs", "show", QUEUED_WORKFLOW, "--json").json
    assert (workflow["status"], workflow["outputs"]) == ("done", {"changed": "Blue Kettle"})
    job = cli("run", "change-price", "--rows", FOLDER / "queued.csv", "--json").json
    assert [(row["status"], row["earlier"]) for row in job["rows"]] == [("done", True)] * 4
    assert sorted(saves(shop)) == [
        ("Blue Kettle", "72.00"),
        ("Blue Kettle", "81.00"),
        ("Desk Lamp", "51.00"),
        ("Watering Can", "54.00"),
    ]


def test_the_schedules_are_listed_and_fire(cli, shop, worker):
    assert [one["name"] for one in cli("schedule", "list", "--json").json] == ["kettle", "sheet"]
    assert cli("runs", "cancel", QUEUED_RECIPE, QUEUED_WORKFLOW, *QUEUED_ROWS).code == 0
    if datetime.now(UTC) < FIRST_DUE:  # this clock is behind the one that made the home
        assert [cli("schedule", "run-now", name).code for name in ("kettle", "sheet")] == [0, 0]
    with worker() as until:
        until(lambda: runs(cli, "--schedule", "kettle") and len(runs(cli, "--schedule", "sheet")) >= 2)
    assert {run["status"] for run in runs(cli) if run["schedule"]} == {"done"}
    # A set, as the next minute may have come.
    assert set(saves(shop)) == {("Blue Kettle", "91.00"), ("Desk Lamp", "61.00"), ("Linen Apron", "62.00")}


def test_the_waiting_workflow_goes_on_after_approval_and_repeats_no_commit(cli, shop):
    [approval] = cli("workflow", "approvals", "--json").json
    assert (approval["run_id"], approval["question"]) == (WAITING_WORKFLOW, "Change the large kettle too?")
    assert cli("workflow", "approve", approval["id"]).code == 0
    result = cli("workflow", "resume", WAITING_WORKFLOW, "--json").json
    assert (result["status"], result["outputs"]) == ("done", {"changed": "Blue Kettle"})
    assert [call["action"] for call in result["calls"]] == ["change_price", "ask_approval", "change_price"]
    assert saves(shop) == [("Blue Kettle XL", "71.00")]


def test_the_stored_workflow_starts_a_new_run(cli, shop):
    trigger = json.dumps({"product": "Desk Lamp", "price": 73, "ask": False})
    assert cli("workflow", "run", "reprice", "--input", trigger, "--json").json["status"] == "done"
    assert saves(shop) == [("Desk Lamp", "73.00")]


def test_a_run_that_wanted_a_login_gets_that_cause(cli, tmp_path):
    with closing(sqlite3.connect(tmp_path / "released/showonce.db")) as database, database:
        [(stored,)] = database.execute("select result from runs where id = ?", [STOPPED_RUN])
        result = json.loads(stored)
        result["message"] = f"The site wants you to sign in again: run `showonce login {result['site']}`."
        database.execute("update runs set result = ? where id = ?", [json.dumps(result), STOPPED_RUN])
    assert {run["id"]: run["cause"] for run in runs(cli) if run["cause"]} == {STOPPED_RUN: "login"}
