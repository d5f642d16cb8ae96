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
from showonce.scheduler.triggers.schedule import Schedule
from showonce.scheduler.triggers.timetable import Timetable
from showonce.store import tables
from showonce.store.home import Home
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


@pytest.fixture
def sheet(tmp_path):
    """Writes a sheet with these payees, and gives its path."""

    def sheet(*payees):
        (tmp_path / "payees.csv").write_text("\n".join(["payee", *payees]))
        return tmp_path / "payees.csv"

    return sheet


def paid_at(home, schedules, moment):
    schedules.fire_due(moment)
    return [values["payee"] for values in run_all(home)]


def stops(home):
    return [one.message for one in reversed(home.history.list(status="stopped", schedule="pay"))]


@on_both
def test_each_time_reads_the_recipe_and_the_sheet_as_they_are_and_says_if_one_is_gone(
    home, schedules, add, sheet, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    first = add("pay", "--rows", sheet("ann", "bo").name)
    monkeypatch.chdir("/")
    worker = schedules_of(Home(tmp_path / "worker")) if home.database.is_shared else schedules
    assert paid_at(home, worker, first) == ["ann", "bo"]
    sheet("cy")
    write_recipe(home, body=PAY.replace("2030-01-01", "2031-01-01"))
    worker.fire_due(first + DAY)
    assert run_all(home) == [{"payee": "cy", "day": "2031-01-01"}]
    sheet().unlink()
    worker.fire_due(first + 2 * DAY)
    [stop] = stops(home)
    assert "payees.csv" in stop and schedules.get("pay").next_at == first + 3 * DAY


@on_postgresql
def test_a_worker_that_cannot_see_the_files_runs_no_copy_says_so_once_and_loses_no_time(
    home, schedules, add, tmp_path
):
    first = add("pay", "payee=ann")
    away = home.path.rename(tmp_path / "on another machine")
    write_recipe(elsewhere := Home(home.path))  # the same path and name, but not that folder
    workers = [schedules_of(elsewhere) for _ in range(2)]
    assert [worker.fire_due(first + 30) for worker in workers] == [0, 0] and stops(elsewhere) == []
    assert [worker.fire_due(first + late) for worker in workers for late in (100, 200)] == [0] * 4
    [stop] = stops(elsewhere)
    assert "stale" in stop and "schedule update pay --keep-copy" in stop
    with pytest.raises(InputError, match="stale"):
        workers[0].run_now("pay")
    assert paid_at(elsewhere, schedules_of(Home(away)), first + 300) == ["ann"]


@on_both
def test_a_copy_is_kept_when_asked_for_until_it_is_updated(home, schedules, add, cli):
    first, days = add("pay", "payee=ann", "--keep-copy"), []
    for number, updating in enumerate([None, (), None, ("--read-afresh",), None]):
        write_recipe(home, body=PAY.replace("2030", f"204{number}"))
        assert updating is None or cli("schedule", "update", "pay", *updating).code == 0
        schedules.fire_due(first + number * DAY)
        days.append(run_all(home)[0]["day"][:4])
    assert days == ["2030", "2041", "2041", "2043", "2044"]


@on_both
def test_a_sheet_that_nobody_replaced_is_skipped_and_reported(home, schedules, add, sheet, cli):
    first = add("pay", "day=today", "--rows", sheet("ann", "bo", "ann"))
    assert paid_at(home, schedules, first) == ["ann", "bo", "ann"]
    assert paid_at(home, schedules, first + DAY) == []
    sheet()  # as it is while another program writes it
    assert paid_at(home, schedules, first + 2 * DAY) == []
    sheet("bo", "ann", "ann")
    assert paid_at(home, schedules, first + 3 * DAY) == []
    assert sum("Skipped, as saved before: 3 of 3" in stop for stop in stops(home)) == 2
    assert "run-now pay --again" in cli("schedule", "run-now", "pay").err
    assert cli("schedule", "run-now", "pay", "--again").code == 0
    assert len(run_all(home)) == 3 and paid_at(home, schedules, first + 4 * DAY) == []


def test_of_an_unchanged_sheet_only_rows_that_saved_nothing_are_tried_again(home, schedules, add, sheet, cli):
    first = add("pay", "--rows", sheet("done", "stopped", "in_doubt"), "--tries", "1")
    schedules.fire_due(first)
    *_, doubt = [end_as(home, one.payload.id, one.payload.shown["payee"]) for one in Queue(home).waiting()]
    assert paid_at(home, schedules, first + DAY) == ["stopped"]
    cli("runs", "resolve", doubt.id, "--not-saved")
    assert paid_at(home, schedules, first + 2 * DAY) == ["in_doubt"]


def test_a_sheet_with_new_rows_beside_saved_ones_waits_to_be_told(home, schedules, add, sheet, cli):
    first = add("pay", "--rows", sheet("ann"))
    paid_at(home, schedules, first)
    sheet("ann", "bo")
    assert paid_at(home, schedules, first + DAY) == [] and "run-now pay --once" in stops(home)[0]
    cli("schedule", "update", "pay", "--once")
    assert [paid_at(home, schedules, first + days * DAY) for days in (2, 3)] == [["bo"], []]
    cli("schedule", "update", "pay", "--again")
    assert [paid_at(home, schedules, first + days * DAY) for days in (4, 5)] == [["ann", "bo"]] * 2
    assert len(stops(home)) == 1


def test_a_schedule_that_is_added_again_knows_its_rows_from_the_history(home, schedules, add, sheet, cli):
    paid_at(home, schedules, add("pay", "--rows", sheet("ann", "bo")))
    cli("schedule", "rm", "pay")
    assert paid_at(home, schedules, add("pay", "--rows", sheet("ann", "bo"))) == []


@pytest.mark.parametrize(("body", "how"), [(PAY, ("--canary",)), (PAY.replace("commit: true, ", ""), ())])
def test_a_sheet_that_saves_nothing_runs_each_time(home, schedules, add, sheet, body, how):
    write_recipe(home, body=body)
    first = add("pay", "--rows", sheet("ann"), *how)
    assert [paid_at(home, schedules, first + days * DAY) for days in (0, 1)] == [["ann"]] * 2


def test_options_for_a_sheet_are_refused_without_one(cli, schedules):
    for wrong in (("--again",), ("--parallel", "2"), ("--parallel", "0"), ("--again", "--once")):
        refused = cli("schedule", "add", "pay", "payee=ann", "--cron", "@daily", *wrong)
        assert refused.code == 2 and wrong[0] in refused.err


def test_a_stored_time_that_its_cron_does_not_give_is_passed_over(home, schedules, add):
    first = add("pay", "payee=ann")
    with home.database.transaction() as connection:
        connection.execute(tables.schedules.update().values(next_at=first - 3600))
    assert [schedules.fire_due(moment) for moment in (first - 3600, first)] == [0, 1]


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
