"""Jobs on a small payments site, judged by what it stored."""

import asyncio
import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import pytest
from python_calamine import CalamineWorkbook
from showonce.app import InputError, Showonce
from showonce.executor.specs import RunSpecs
from showonce.jobs import streak
from showonce.jobs.job import Job
from showonce.jobs.progress import Progress
from showonce.jobs.start import Start
from showonce.recipes.evidence import step_keys
from showonce.scheduler.queue.queue import Queue
from showonce.sheets import write_table
from showonce.store.database import Unavailable
from showonce.store.jobs import Attempt, RowOutcome
from showonce.store.running import Started
from showonce.store.secrecy.variables import variable_name
from showonce.store.tables import job_rows
from sqlalchemy import update
from support.scrap_site import Site, field, form, html, redirect

PAY = """
params: {payee: {type: text}, amount: {type: number}%s}
login:
  - fill: {textbox: Password, with: "{secret.password}"}
  - click: {button: Log in}
steps:
  - open: /
  - fill: {textbox: Payee, with: "{payee}"}
  - fill: {textbox: Amount, with: "{amount}"}
  - {click: {button: Save}, commit: true, expect: {text: Saved}}
"""
NOTIFY = "  - open: /notify\n  - {click: {button: Send}, commit: true, expect: {text: Saved}}\n"
READ = "  - open: /receipt\n  - read: {element: receipt, as: receipt}\n"


class Bank:
    """Refuses the payees in `blocked`, and holds its answer for "Slow" until `release` is set."""

    def __init__(self, site, home):
        self.site, self.home, self.blocked = site, home, set()
        self.holding, self.release = threading.Event(), threading.Event()
        login = form(field("Password", "type=password"), "<button>Log in</button>", "/login")
        page = form(field("Payee") + field("Amount"))
        site.route("/", lambda request: page if "session" in request.cookies else login)
        site.route("/login", lambda request: self._login(request, login))
        site.route("/save", self._save)
        site.page("/notify", form("", "<button>Send</button>", "/sent"))
        site.route("/sent", lambda _: html('<p role="alert">Error: no mail server</p>', 400))
        site.route("/receipt", lambda _: f"<p id=receipt>=R{len(site.saved)}</p>")

    def teach(self, more_steps="", more_params=""):
        folder = self.home.library.folder("pay")
        folder.mkdir(exist_ok=True)
        head = f"format: 1\nname: pay\nsite: {self.site.url}"
        (folder / "recipe.yaml").write_text(head + PAY % more_params + more_steps)

    @property
    def paid(self):
        return [f"{one['payee']} {one['amount']}" for one in self.site.saved]

    def _login(self, request, login):
        if request.fields["password"] != "open-sesame":
            return f'<p role="alert">Wrong password</p>{login}'
        answer = redirect("/")
        answer.set_cookie("session", "1")
        return answer

    async def _save(self, request):
        if request.fields["payee"] in self.blocked:
            return html('<p role="alert">Error: this payee is blocked</p>', 400)
        answer = self.site.store(request)
        if request.fields["payee"] == "Slow":
            self.holding.set()
            await asyncio.to_thread(self.release.wait)
        return answer


@pytest.fixture
def bank(home, monkeypatch):
    with Site() as site:
        monkeypatch.setenv(variable_name(site.url, None, "password"), "open-sesame")
        bank = Bank(site, home)
        bank.teach()
        yield bank
        bank.release.set()


@pytest.fixture
async def so(home):
    async with Showonce() as showonce:
        yield showonce


@pytest.fixture
def sheet(tmp_path):
    def write(*rows, header="payee,amount"):
        (tmp_path / "pay.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
        return tmp_path / "pay.csv"

    return write


def statuses(result):
    return [row.status for row in result.rows]


def written(path):
    return list(csv.DictReader(path.read_text().splitlines()))


@pytest.mark.slow
def test_the_same_command_finishes_only_what_is_left(cli, bank, sheet, tmp_path):
    def run(*rows, options=()):
        return cli("run", "pay", "--rows", sheet(*rows, header="Payee,Amount,Status"), *options)

    refused = run("Ann,1,new", "Bo,much,new")
    assert (refused.code, "row 3, Amount" in refused.err, bank.site.requests) == (2, True, [])

    bank.blocked = {"Bo"}
    assert run("Ann,1,new", "Bo,2,new", "Ann,1,again").code == 4
    assert bank.paid == ["Ann 1", "Ann 1"]
    results = written(tmp_path / "pay.result.csv")
    assert [(row["Status"], row["status"]) for row in results] == [
        ("new", "done"),
        ("new", "failed"),
        ("again", "done"),
    ]
    assert "this payee is blocked" in results[1]["message"]

    corrected = ("Bob,2,new", "Ann,1.00,edited", "Ann,1,new")
    assert run(*corrected, options=["--json"]).json["counts"]["done"] == 3
    finished = run(*corrected)
    assert (finished.code, "Nothing ran" in finished.out, "--again" in finished.out) == (0, True, True)
    fed_back = cli("run", "pay", "--rows", tmp_path / "pay.result.csv")
    assert (fed_back.code, "is a result file" in fed_back.err) == (2, True)
    assert bank.paid == ["Ann 1", "Ann 1", "Bob 2"]

    assert run("Bob,2,new", options=["--again", "--dry-run"]).code == 0
    assert len(bank.paid) == len(written(tmp_path / "pay.result.csv")) == 3
    assert run("Bob,2,new", options=["--again"]).code == 0
    assert (bank.paid[3:], len(bank.site.received("/login"))) == (["Bob 2"], 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--rows", "pay.csv", "--out", "pay.csv"], "would replace pay.csv"),
        (["--rows", "pay.csv", "--out", "out.doc"], "must end in .csv"),
        (["--rows", "pay.csv", "--parallel", "0"], "from 1 to 16"),
        (["--rows", "pay.csv", "amont=1"], "did you mean amount?"),
        (["--rows", "none.csv"], "There is no file"),
        (["--rows", "pay.csv", "--again", "--once"], "Give one"),
        (["payee=A", "amount=1", "--again"], "goes with --rows"),
        (["payee=A", "amount=1", "--once"], "--once goes with --rows"),
        (["payee=A", "amount=1", "--out", "out.csv"], "reads nothing"),
    ],
)
def test_bad_arguments_run_nothing(cli, bank, sheet, monkeypatch, options, cause):
    monkeypatch.chdir(sheet("Ann,1").parent)
    outcome = cli("run", "pay", *options)
    assert (outcome.code, cause in outcome.err, bank.site.requests) == (2, True, []), outcome.err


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
def test_a_refused_row_that_was_entered_by_hand_is_not_run_again(cli, bank, sheet):
    bank.blocked.add("Bo")
    same = ("run", "pay", "--rows", sheet("Ann,1", "Bo,2"), "--json")
    refused = cli(*same).json["rows"][1]
    bank.blocked.clear()
    assert cli("runs", "resolve", refused["id"], "--saved").code == 0
    assert (cli(*same).code, bank.paid) == (0, ["Ann 1"])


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


def test_a_schedule_or_a_site_makes_another_job(home, bank, sheet):
    file = sheet("Ann,1", "Ann,1")
    jobs = [
        Job(RunSpecs(home, "pay", site), file, {}, name)
        for site in (None, "http://localhost")
        for name in "ab"
    ]
    assert len({job.run_id(row) for job in jobs for row in job.rows}) == 8


def test_another_account_makes_another_job(home, bank, sheet):
    recipe = home.library.file("pay")
    recipe.write_text(recipe.read_text().replace("{secret.password}", "{login.account}"))
    jobs = [Job(RunSpecs(home, "pay", account=account), sheet("Ann,1"), {}) for account in (None, "a", "b")]
    assert len({job.key for job in jobs}) == 3


def test_saved_rows_do_not_run_again_because_a_parameter_changed(home, bank, sheet):
    def progress(repeat=None):
        job = Job(RunSpecs(home, "pay"), sheet("Ann,1", "Bo,2"), {})
        Start(home, job, begun := Progress(home, job), repeat).begin(None)
        return begun

    first = progress()
    first.record(first.left()[0], RowOutcome(status="done", wrote=True))
    recipe = home.library.file("pay")
    recipe.write_text(recipe.read_text().replace("type: number", "type: text"))
    with pytest.raises(InputError, match="cannot be told from the rest"):
        progress()
    assert len(progress("again").left()) == 2


class Answering:
    def __init__(self, *answers):
        self.answers, self.questions = list(answers), []

    async def ask(self, question, secret):
        self.questions.append(question)
        return self.answers.pop(0)


@pytest.mark.slow
def test_a_mended_copy_stops_without_a_terminal_and_names_the_flags(cli, bank, sheet, tmp_path):
    bank.blocked = {"Bo"}
    assert cli("run", "pay", "--rows", sheet("Ann,1", "Bo,2")).code == 4
    command = ("run", "pay", "--rows", sheet("Bob,2", "Ann,1.00").rename(tmp_path / "mended.csv"))
    for options in ((), ("--queue",)):
        stopped = cli(*command, *options)
        assert stopped.code == 2
        assert all(
            words in stopped.err for words in ("Row 3 of mended.csv", "from pay.csv", "--once", "--again")
        )
    assert bank.paid == ["Ann 1"]
    assert [row["earlier"] for row in cli(*command, "--once", "--json").json["rows"]] == [False, True]
    assert (cli(*command).code, bank.paid) == (0, ["Ann 1", "Bob 2"])


@pytest.mark.slow
async def test_next_months_file_is_asked_about_once(bank, sheet):
    person = Answering(None, "Again")
    async with Showonce(person=person) as so:
        await so.run_rows("pay", sheet("Ann,500", "Bo,600"))
        bank.blocked, file = {"Bo"}, sheet("Ann,500", "Bo,600", "Cy,1")
        with so.home.database.transaction() as connection:
            connection.execute(update(job_rows).values(ended_at=job_rows.c.ended_at - 30 * 86400))
        with pytest.raises(InputError, match="Nothing ran"):
            await so.run_rows("pay", file)
        assert statuses(await so.run_rows("pay", file)) == ["done", "failed", "done"]
        bank.blocked = set()
        assert statuses(await so.run_rows("pay", file)) == ["done"] * 3
    assert "Rows 2, 3 have the same values" in person.questions[1]
    assert bank.paid == ["Ann 500", "Bo 600", "Ann 500", "Cy 1", "Bo 600"]


async def test_a_row_that_a_single_run_finished_is_not_run_again(so, bank, sheet):
    bank.blocked, file = {"Bo"}, sheet("Bo,2")
    assert statuses(await so.run_rows("pay", file)) == ["failed"]
    bank.blocked = set()
    single = await so.run("pay", {"payee": "Bo", "amount": 2})
    [row] = (await so.run_rows("pay", file)).rows
    assert (row.status, row.id, bank.paid) == ("done", single.id, ["Bo 2"])


def taken_up(home, file, repeat=None, saving=None, **where):
    """The question, and the payees left once it is answered by `repeat`. They end as `saving` says."""
    job = Job(RunSpecs(home, "pay", **where), file, {})
    start = Start(home, job, progress := Progress(home, job), repeat)
    if start.question:
        return start.question
    start.begin(None)
    left = progress.left()
    for row, status in zip(left, saving or (), strict=False):
        progress.record(
            row, RowOutcome(status=status, wrote=status != "failed", id=progress.next_run_id(row))
        )
    return [row.values["payee"] for row in left]


def test_a_copy_knows_rows_that_the_history_has_dropped(home, bank, sheet, tmp_path):
    taken_up(home, file := sheet("Ann,1", "Bo,2"), saving=["done"])
    copy = shutil.copy(file, tmp_path / "copy.csv")
    assert "Row 2 of copy.csv" in taken_up(home, copy)
    assert (
        taken_up(home, copy, dry_run=True) == taken_up(home, copy, site="http://localhost") == ["Ann", "Bo"]
    )
    assert taken_up(home, copy, "once") == ["Bo"]


def test_a_copy_knows_a_row_that_was_killed_and_what_a_person_found(home, bank, sheet, tmp_path):
    job = Job(RunSpecs(home, "pay"), sheet("Ann,1", "Bo,2"), {})
    for row in job.rows:
        home.ledger.claim(job.run_id(row), "a commit", "")
    assert taken_up(home, job.file) == []
    for row, saved in zip(job.rows, (True, False), strict=True):
        Queue(home).resolve(job.run_id(row), saved=saved)
    assert taken_up(home, job.file.rename(tmp_path / "copy.csv"), "once") == ["Bo"]


def test_a_copy_waits_for_the_file_that_is_being_run(home, bank, sheet, tmp_path):
    taken_up(home, file := sheet("Ann,1"))
    copy = shutil.copy(file, tmp_path / "copy.csv")
    with home.jobs.held(Job(RunSpecs(home, "pay"), file, {}).key, ""):
        with pytest.raises(InputError, match=r"pay\.csv is being run"):
            taken_up(home, copy)
        assert taken_up(home, copy, "again") == ["Ann"]


def test_rows_of_another_account_are_not_asked_about(home, bank, sheet):
    recipe = home.library.file("pay")
    recipe.write_text(recipe.read_text().replace("{secret.password}", "{login.account}"))
    for account in ("a", "b"):
        assert taken_up(home, sheet("Ann,1"), saving=["done"], account=account) == ["Ann"]


def test_mending_the_first_of_two_equal_rows_does_not_repeat_the_second(home, bank, sheet):
    taken_up(home, sheet("Ann,1", "Ann,1"), saving=["failed", "done"])
    assert taken_up(home, sheet("Anna,1", "Ann,1"), saving=["done"]) == ["Anna"]
    assert taken_up(home, sheet("Anna,1", "Ann,1", "Ann,1")) == ["Ann"]


def test_a_restart_that_was_cut_short_is_not_finished_with_a_new_file(home, bank, sheet):
    taken_up(home, sheet("Ann,1", "Bo,2", "Cy,3"), "again", saving=["done", "done"])
    assert taken_up(home, sheet("Ann,1", "Bo,2", "Cy,3"), "again") == ["Cy"]
    assert taken_up(home, sheet("Ann,1", "Di,4"), "again") == ["Ann", "Di"]


def test_a_workbook_that_an_earlier_release_read_otherwise_is_not_run_again(home, bank, tmp_path):
    write_table(file := tmp_path / "pay.xlsx", [{"payee": "02134", "amount": 1}])
    job = Job(RunSpecs(home, "pay"), file, {})
    home.ledger.claim("old", "a commit", "")
    run = Started.of(job.specs.recipe, job.specs.site, {"payee": "2134", "amount": 1}, "old")
    home.history.add(result := run.cut_short(home.ledger.claims("old")))
    home.jobs.record(job.key, {f"{job.rows[0].key[:8]}-other-1": Attempt(0, RowOutcome.of(result))})
    with pytest.raises(InputError, match="read some of its cells differently"):
        taken_up(home, file)
    assert taken_up(home, file, "again") == ["02134"]


def test_a_masked_secret_is_never_typed(home, bank, sheet):
    bank.teach(more_params=", pin: {type: secret}")
    with pytest.raises(InputError, match="row 2: pin is masked"):
        taken_up(home, sheet("Ann,1,••••••", header="payee,amount,pin"), "again")


async def test_a_run_with_a_known_id_gives_its_result_again(so, bank):
    first = await so.run("pay", {"payee": "Ann", "amount": 1}, id="once")
    assert await so.run("pay", {"payee": "Ann", "amount": 1}, id="once") == first
    assert (first.status, bank.paid) == ("done", ["Ann 1"])
    with pytest.raises(InputError, match="other values"):
        await so.run("pay", {"payee": "Bo", "amount": 1}, id="once")


async def test_a_full_disk_does_not_hide_what_was_saved(so, bank, monkeypatch):
    def add(_):
        raise OSError("No space left on device")

    monkeypatch.setattr(so.home.history, "add", add)
    result = await so.run("pay", {"payee": "Ann", "amount": 1})
    assert (result.status, "No space left" in result.message, bank.paid) == ("done", True, ["Ann 1"])


async def test_a_row_that_saved_a_part_is_never_repeated(so, bank, sheet):
    bank.teach(NOTIFY)
    for _ in range(2):
        result = await so.run_rows("pay", sheet("Ann,1"))
        assert (statuses(result), "Row 2 may have saved something" in result.message) == (["failed"], True)
    assert bank.paid == ["Ann 1"]


async def test_like_failures_stop_the_job_but_do_not_bar_it_for_good(so, bank, sheet, monkeypatch):
    monkeypatch.setattr(streak, "LIKE_FAILURES", 2)
    bank.blocked, file = {"A", "B"}, sheet("A", "B", "C", header="payee")
    first = await so.run_rows("pay", file, {"amount": 1})
    assert (statuses(first), "2 rows in a row" in first.message) == (["failed", "failed", "not_run"], True)
    bank.blocked.remove("A")
    monkeypatch.setattr(streak, "LIKE_FAILURES", 1)
    assert statuses(await so.run_rows("pay", file, {"amount": 1})) == ["done", "failed", "done"]
    assert bank.paid == ["A 1", "C 1"]


async def test_a_wrong_password_is_tried_once(so, bank, sheet, monkeypatch):
    monkeypatch.setenv(variable_name(bank.site.url, None, "password"), "forgotten")
    result = await so.run_rows("pay", sheet("A,1", "B,1", "C,1"), parallel=3)
    assert (statuses(result), len(bank.site.received("/login"))) == (["stopped", "not_run", "not_run"], 1)


async def test_parallel_rows_share_one_login(so, bank, sheet):
    def release_once_the_others_are_done(_row, left):
        if left == 1:
            bank.release.set()

    file = sheet("A,1", "Slow,1", "C,1")
    result = await so.run_rows("pay", file, parallel=2, on_row=release_once_the_others_are_done)
    assert (statuses(result), len(bank.site.received("/login"))) == (["done"] * 3, 1)
    assert sorted(bank.paid) == ["A 1", "C 1", "Slow 1"]


async def test_outputs_reach_the_result_file_and_secrets_reach_nothing(so, home, bank, sheet, tmp_path):
    bank.teach(READ, ", pin: {type: secret}")
    with pytest.raises(InputError, match="pin needs a value"):
        await so.run_rows("pay", sheet("Ann,1"))
    file = sheet("Ann,1,pin-4711,open-sesame", header="payee,amount,PIN,Password")
    for out in ("out.xlsx", "out.jsonl"):
        result = await so.run_rows("pay", file, out=tmp_path / out)
    header, row = CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0).to_python()
    assert header == ["payee", "amount", "PIN", "Password", "status", "message", "receipt", "run"]
    assert (row[:5], row[6]) == (["Ann", "1", "••••••", "••••••", "done"], "=R1")
    assert json.loads((tmp_path / "out.jsonl").read_text()) == dict(zip(header, row, strict=True))
    kept = [path.read_bytes() for path in home.path.rglob("*") if path.is_file()]
    assert not any(b"pin-4711" in data for data in [*kept, result.model_dump_json().encode()])


@pytest.mark.slow
def test_one_run_writes_its_outputs_only_when_it_is_done(cli, bank, tmp_path):
    bank.teach(READ)
    bank.blocked, out = {"Bo"}, tmp_path / "receipt.csv"
    assert "receipt: =R1" in cli("run", "pay", "payee=Ann", "amount=1", "--out", out).out
    assert cli("run", "pay", "payee=Bo", "amount=1", "--out", out).code == 4
    assert written(out) == [{"receipt": "'=R1"}]


@pytest.mark.slow
async def test_a_row_that_was_saved_as_the_disk_filled_is_not_called_not_run(
    bank, home, tmp_path, monkeypatch
):
    def no_room(*_):
        raise Unavailable("The disk is full.")

    (file := tmp_path / "pay.csv").write_text("payee,amount\nA,1\nB,2\n")
    async with Showonce() as showonce:
        monkeypatch.setattr(showonce.home.ledger, "settle", no_room)
        monkeypatch.setattr(showonce.home.jobs, "record", lambda _, attempts: attempts and no_room())
        with pytest.raises(Unavailable, match="disk is full"):
            await showonce.run_rows("pay", file)
    rows = csv.DictReader((tmp_path / "pay.result.csv").read_text(encoding="utf-8-sig").splitlines())
    first, second = (row["status"] for row in rows)
    assert bank.paid == ["A 1"]
    assert first in ("done", "in_doubt", "failed") and second == "not_run"
