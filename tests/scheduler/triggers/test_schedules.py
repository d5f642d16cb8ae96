"""Schedules, with the time given by the test."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from showonce.app.queueing.requests import plan_request
from showonce.app.queueing.schedules import add_schedule, schedules_of, task_of
from showonce.recipes.errors import InputError
from showonce.scheduler.queue.queue import Queue
from showonce.scheduler.triggers.schedules import Schedule
from showonce.scheduler.triggers.timetable import Timetable
from showonce.synthesizer.plan import Plan, PlannedRun, Source
from support.payments import PAY, end_as, on_both, on_postgresql, write_recipe

DAY = 24 * 3600


@pytest.fixture
def schedules(home):
    write_recipe(home)
    return schedules_of(home)


@pytest.fixture
def add(cli, schedules):
    """Adds a daily schedule, and returns its first time."""

    def add(*arguments):
        added = cli("schedule", "add", *arguments, "--cron", "0 9 * * *", "--tz", "UTC", "--json")
        assert added.code == 0, added.err
        return schedules.get(added.json["name"]).next_at

    return add


def run_all(home):
    """End what is queued as done, and return each run's values."""
    return [end_as(home, one.payload.id).params for one in Queue(home).waiting()]


def day_before(moment):
    return (datetime.fromtimestamp(moment, UTC) - timedelta(1)).date().isoformat()


def test_adding_prints_three_times_and_warns_of_what_may_surprise(cli, schedules):
    command = (
        "schedule",
        "add",
        "pay",
        "payee=Rent {yesterday}",
        "--cron",
        "weekdays at 9",
        "--tz",
        "asia/tokyo",
    )
    added = cli(*command)
    assert added.out.count("09:00:00 JST  payee='Rent 20") == 3
    assert "No worker is running" in added.err and "Default used each time: day=2030-01-01" in added.err
    assert "already does that" in cli(*command).err
    assert "Added pay-canary" in cli(*command, "--canary").out
    for wrong, cause in (("payee=a", "day=someday"), "not a date"), (("paye=a",), "did you mean payee"):
        refused = cli("schedule", "add", "pay", *wrong, "--cron", "hourly")
        assert refused.code == 2 and cause in refused.err
    assert "closest: pay" in cli("schedule", "rm", "pai").err
    cli("schedule", "rm", "pay")
    assert [(one["name"], one["canary"]) for one in cli("schedule", "list", "--json").json] == [
        ("pay-canary", True)
    ]


@on_both
def test_workers_that_see_a_time_together_queue_one_run(home, schedules, add):
    first = add("pay", "payee=ann", "day=yesterday")
    assert schedules.fire_due(first - 1) == 0
    workers = [schedules_of(home) for _ in range(3)]
    with ThreadPoolExecutor(3) as threads:
        assert sum(threads.map(lambda worker: worker.fire_due(first), workers)) == 1
    assert run_all(home) == [{"payee": "ann", "day": day_before(first)}]
    assert schedules.fire_due(first + 20) == 0  # as a worker that starts now would
    assert len(home.history.list(schedule="pay")) == 1


@pytest.mark.parametrize(("catch_up", "days"), [("one", [3]), ("all", [0, 1, 2, 3]), ("none", [])])
def test_missed_times_are_caught_up_as_asked(home, schedules, add, catch_up, days):
    first = add("pay", "payee=ann", "day=yesterday", *(("--catch-up", catch_up) if catch_up != "one" else ()))
    ran = []
    while schedules.fire_due(first + 3.5 * DAY):
        ran += [values["day"] for values in run_all(home)]
    assert ran == [day_before(first + day * DAY) for day in days]
    assert schedules.get("pay").next_at == first + 4 * DAY


@on_both
def test_a_schedule_never_overlaps_itself(home, schedules, add, cli):
    first = add("pay", "payee=ann")
    assert cli("schedule", "run-now", "pay", "--json").json["status"] == "queued"
    assert "never overlaps" in cli("schedule", "run-now", "pay").err
    assert schedules.fire_due(first + DAY) == 0
    assert len(run_all(home)) == 1
    assert [schedules.fire_due(first + DAY) for _ in range(2)] == [1, 0]


def test_a_pause_holds_at_once_and_is_not_caught_up(home, schedules, add, cli, monkeypatch):
    first = add("pay", "payee=ann")
    cli("schedule", "pause", "pay")
    assert schedules.fire_due(first) == 0 and "paused" in cli("schedule", "list").out
    monkeypatch.setattr("time.time", lambda: first + 2.5 * DAY)
    cli("schedule", "resume", "pay")
    assert [schedules.fire_due(first + days * DAY) for days in (2.5, 3)] == [0, 1]


def test_at_home_each_time_reads_the_sheet_as_it_is_and_says_if_it_is_gone(
    home, schedules, add, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    sheet = tmp_path / "payees.csv"
    sheet.write_text("payee\nann\nbo\n")
    first = add("pay", "--rows", "payees.csv")
    monkeypatch.chdir("/")
    schedules.fire_due(first)
    assert [values["payee"] for values in run_all(home)] == ["ann", "bo"]
    sheet.write_text("payee\nann\n")
    schedules.fire_due(first + DAY)
    assert [values["payee"] for values in run_all(home)] == ["ann"]
    sheet.unlink()
    schedules.fire_due(first + 2 * DAY)
    [stop] = home.history.list(status="stopped", schedule="pay")
    assert "payees.csv" in stop.message and schedules.get("pay").next_at == first + 3 * DAY


@on_postgresql
def test_shared_workers_keep_the_recipe_as_it_was_until_it_is_updated(home, schedules, add, cli):
    first = add("pay", "payee=ann")
    write_recipe(home, body=PAY.replace("2030-01-01", "2031-01-01"))
    schedules.fire_due(first)
    cli("schedule", "update", "pay")
    assert run_all(home)[0]["day"] == "2030-01-01"
    schedules.fire_due(first + DAY)
    assert run_all(home)[0]["day"] == "2031-01-01"


def test_a_request_is_resolved_and_confirmed_once_and_its_day_stays_relative(home, schedules, add, cli):
    unconfirmed = cli("schedule", "add", "--ask", "Pay Ann", "--cron", "hourly")
    assert (unconfirmed.code, schedules.all()) == (3, []) and "Plan: pay payee=Ann" in unconfirmed.err
    assert cli("schedule", "add", "--ask", "Water the plants", "--cron", "hourly", "--yes").code == 3
    assert "every time" in cli("schedule", "add", "--ask", "Pay Ann on March 5", "--cron", "hourly").err
    first = add("--ask", "Pay Ann on yesterday", "--yes")
    schedules.fire_due(first)
    assert run_all(home) == [{"payee": "Ann", "day": day_before(first)}]


def test_the_next_run_of_a_request_runs_only_if_the_one_before_is_done(home, schedules):
    tasks = [task_of(home, "pay", {"payee": payee}) for payee in ("ann", "bo", "cy")]
    add_schedule(home, Schedule(name="", tasks=tasks, when="", timetable=Timetable("0 9 * * *", "UTC")))
    schedules.run_now("pay")
    assert run_all(home)[0]["payee"] == "ann"
    [second] = Queue(home).waiting()
    assert end_as(home, second.payload.id, "failed").message.endswith("Not run: pay.")
    assert Queue(home).count() == 0


@pytest.mark.slow
def test_only_what_dispatches_imports_dbos(home):
    script = (
        "import sys, showonce.app.cli, showonce.app.api, showonce.jobs.running;"
        "print(sorted({'dbos', 'apprise', 'croniter', 'cryptography'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


async def test_a_request_whose_run_needs_an_earlier_output_is_refused(home, schedules):
    async def plan(_):
        fed = PlannedRun(recipe="pay", params={}, inputs={"payee": Source(call=1, output="name")})
        return Plan(status="planned", calls=[PlannedRun(recipe="pay", params={"payee": "ann"}), fed])

    with pytest.raises(InputError, match="cannot pass that on"):
        await plan_request(home, "Pay Ann and then pay that", plan)
