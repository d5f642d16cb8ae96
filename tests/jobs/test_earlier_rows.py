"""What a job knows of the rows that were run before it."""

import shutil

import pytest
from showonce.app import InputError, Showonce
from showonce.executor.specs import RunSpecs
from showonce.jobs.job import Job
from showonce.jobs.progress import Progress
from showonce.jobs.start import Start
from showonce.scheduler.queue.queue import Queue
from showonce.sheets import write_table
from showonce.store.jobs import Attempt, RowOutcome
from showonce.store.running import Started
from showonce.store.tables import job_rows
from sqlalchemy import update
from support.paying_jobs import statuses, taken_up


class Answering:
    def __init__(self, *answers):
        self.answers, self.questions = list(answers), []

    async def ask(self, question, secret):
        self.questions.append(question)
        return self.answers.pop(0)


@pytest.mark.slow
def test_a_refused_row_that_was_entered_by_hand_is_not_run_again(cli, bank, sheet):
    bank.blocked.add("Bo")
    same = ("run", "pay", "--rows", sheet("Ann,1", "Bo,2"), "--json")
    refused = cli(*same).json["rows"][1]
    bank.blocked.clear()
    assert cli("runs", "resolve", refused["id"], "--saved").code == 0
    assert (cli(*same).code, bank.paid) == (0, ["Ann 1"])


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
