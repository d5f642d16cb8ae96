"""A shared database in the hands of somebody who can read and change its rows, but has no key."""

import base64
import pickle
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command, config
from hypothesis import given, settings
from hypothesis import strategies as st
from showonce.app.concealing import Choice, make_secret
from showonce.app.queueing.schedules import schedules_of
from showonce.browser.redaction import MASK
from showonce.recipes.errors import InputError
from showonce.recipes.results import Repair
from showonce.scheduler.queue import files
from showonce.scheduler.queue.queue import Queue
from showonce.store import tables
from showonce.store.home import Home
from showonce.store.jobs import Attempt, RowOutcome
from showonce.store.sealing.seal import Forged, Seal
from showonce.workflows.runtime.journal import read_entries
from sqlalchemy import MetaData, create_engine, delete, literal, select, text, update
from support.payments import PAY_PAGE, PLAIN_PAY, end_as, lease_of, on_postgresql, queue_payment, write_recipe

from benchmarks.chaos.process import QUEUE_KEY, WorkerProcess

RELEASED = Path(__file__).parents[1] / "released/format_1/home"
SITE = "http://127.0.0.1:9"
ASKS = 'async def main(trigger):\n    return await ask_approval("source-text " + trigger["who"])\n'


def sql(home, statement):
    with home.database.transaction() as connection:
        result = connection.execute(statement)
        return result.all() if result.returns_rows else None


def keep_repair(home, step_key, address):
    repair = Repair(id=step_key, step=1, way="detour", before="Pay", after=address)
    home.repairs.keep("pay", SITE, step_key, repair, {"summary": address, "go_to": address})


@pytest.fixture
def waiting(cli, tmp_path):
    """Starts a workflow that waits for approval, and gives its run's id."""
    (tmp_path / "asks.py").write_text(ASKS)
    assert cli("workflow", "add", "asks", tmp_path / "asks.py").code == 0
    return lambda: cli("workflow", "run", "asks", "--input", '{"who": "trigger-text"}', "--json").json["id"]


@settings(max_examples=50, deadline=None, derandomize=True)
@given(
    st.text(),
    st.lists(
        st.tuples(st.text('ab",', max_size=2), st.text('ab",', max_size=2)),
        min_size=2,
        max_size=2,
        unique=True,
    ),
)
def test_a_value_opens_only_in_its_own_row_and_with_its_own_key(value, places):
    def opened(key, place):
        columns = {"run_id": place[0], "position": place[1], "entry": stored}
        with closing(create_engine("sqlite://").connect()) as connection:
            row = connection.execute(
                select(*(literal(one).label(name) for name, one in columns.items()))
            ).one()
            connection.invalidate()
        return Seal(key).open(row, tables.calls.c.entry)

    row = {"run_id": places[0][0], "position": places[0][1], "entry": value}
    stored = Seal(QUEUE_KEY).close(tables.calls, row)["entry"]
    assert opened(QUEUE_KEY, places[0]) == value
    for key, place in ((QUEUE_KEY, places[1]), ("another key, as long as that", places[0])):
        with pytest.raises(Forged):
            opened(key, place)


@on_postgresql
def test_no_value_output_or_source_can_be_read(cli, home, postgres, url, waiting, tmp_path):
    write_recipe(home)
    home.settings.notify = "json://127.0.0.1:9/hook"
    (tmp_path / "payees.csv").write_text("payee\nrow-text\n")
    for arguments in (("payee=scheduled-text",), ("--rows", tmp_path / "payees.csv", "--keep-copy")):
        assert cli("schedule", "add", "pay", *arguments, "--cron", "@daily").code == 0
    assert cli("schedule", "run-now", "pay-2").code == 0
    ended = end_as(
        home, queue_payment(home, "paid-text"), "failed", "message-text", outputs={"a": "output-text"}
    )
    home.jobs.record("job", {"row": Attempt(0, RowOutcome.of(ended))})
    queue_payment(home, "queued-text")
    keep_repair(home, "key", "/repair-text")
    with home.database.transaction() as connection:
        files.store_outputs(connection, ended.id, {"a.csv": b"download-text"})
    waiting()

    dump = postgres.dump(url.rpartition("/")[2])
    assert ended.id in dump
    for word in ("-text", "Payee"):
        assert word not in dump and word.encode().hex() not in dump
    assert cli("runs", "show", ended.id, "--json").json["outputs"] == {"a": "output-text"}
    assert (home.run_folder(ended.id) / "a.csv").read_bytes() == b"download-text"


@on_postgresql
def test_a_value_made_secret_leaves_sealed_rows_and_spares_the_copy_that_a_run_waits_for(home, url):
    write_recipe(
        home,
        body='params: {payee: {default: open-sesame}}\nsteps: [{fill: {textbox: Word, with: "{payee}"}}]',
    )
    home.jobs.record("job", {"row": Attempt(0, RowOutcome(status="done", message="Sent open-sesame."))})
    queue_payment(home, "open-sesame")
    copies = sql(home, select(tables.input_files.c.digest))
    left = make_secret(home, "pay", Choice(param="payee"))
    assert home.jobs.attempts("job")["row"].outcome.message == f"Sent {MASK}."
    assert "A queued run was given that value" in str(left)
    assert sql(home, select(tables.input_files.c.digest)) == copies != []


@on_postgresql
@pytest.mark.parametrize(
    ("key", "said"),
    [
        ("", "openssl rand -hex 32"),
        ("short", "at least 20"),
        ("j" * 20, "sealed with another SHOWONCE_QUEUE_KEY"),
    ],
)
def test_without_the_right_key_nothing_starts(cli, home, monkeypatch, key, said):
    write_recipe(home)
    monkeypatch.setenv("SHOWONCE_QUEUE_KEY", key)
    for arguments in (("runs",), ("run", "pay", "payee=ann", "--queue"), ("worker",), ("seal", "--yes")):
        refused = cli(*arguments)
        assert refused.code == 2 and said in refused.err
    assert Queue(home).count() == 0


@on_postgresql
def test_a_worker_refuses_each_queued_run_that_was_tampered_with_and_goes_on(home, site, url, tmp_path):
    site.page("/", PAY_PAGE)
    write_recipe(home, site.url)
    queued, queue = tables.queued_runs, Queue(home)
    rewritten, swapped, pickled, honest = (
        queue_payment(home, name, tries=1) for name in ("a", "b", "c", "d")
    )
    clear = queue.find(rewritten).payload.model_dump_json()
    [(others,)] = sql(home, select(queued.c.payload).filter_by(id=honest))
    sql(home, update(queued).filter_by(id=rewritten).values(payload=clear))
    sql(home, update(queued).filter_by(id=swapped).values(payload=others))

    token = lease_of(home, pickled).token  # its own arguments, which would run it if they were unpickled
    inputs = base64.b64encode(pickle.dumps({"args": (pickled, token), "kwargs": {}})).decode()
    relabel = "UPDATE dbos.workflow_status SET serialization = 'py_pickle' WHERE workflow_uuid = :token"
    sql(home, text(relabel).bindparams(token=token))
    rewrite = "UPDATE dbos.workflow_input SET inputs = :inputs WHERE workflow_uuid = :token RETURNING 1"
    assert sql(home, text(rewrite).bindparams(token=token, inputs=inputs))

    write_recipe(home, site.url, PLAIN_PAY)
    other_recipe = queue_payment(home, "e", tries=1)
    version, first = (queue.find(one).payload.version for one in (other_recipe, honest))
    [(content,)] = sql(home, select(tables.input_files.c.content).filter_by(digest=first))
    sql(home, update(tables.input_files).filter_by(digest=version).values(content=content))

    with WorkerProcess(tmp_path / "worker", url) as worker:
        worker.until(lambda: len(home.history.list()) == 4 and "stores no pickles" in worker.log)
    for run_id in (rewritten, swapped, other_recipe):
        result = home.history.get(run_id)
        assert result.status == "stopped" and "was not sealed" in result.message
    assert (site.saved, queue.find(pickled).status) == ([{"payee": "d"}], "queued")


@on_postgresql
def test_a_run_that_is_tampered_with_after_its_claim_is_in_doubt(home):
    write_recipe(home)
    lease = lease_of(home, queue_payment(home))
    assert lease.take() and lease.claim(lease.run_id, "key", "")
    sql(home, update(tables.queued_runs).values(payload="{}"))
    assert (Queue(home).take_over(), home.history.get(lease.run_id).status) == (1, "in_doubt")


@on_postgresql
def test_a_forged_schedule_is_reported_once_and_the_others_fire(cli, home):
    write_recipe(home)
    for name in ("rewritten", "swapped", "honest"):
        cli("schedule", "add", "pay", f"payee={name}", "--name", name, "--cron", "@daily", "--keep-copy")
    schedules, table = schedules_of(home), tables.schedules
    entry = schedules.get("rewritten")
    [(copies,)] = sql(home, select(table.c.copies).filter_by(name="honest"))
    sql(home, update(table).filter_by(name="rewritten").values(schedule=entry.schedule.model_dump_json()))
    sql(home, update(table).filter_by(name="swapped").values(copies=copies))
    assert [schedules.fire_due(entry.next_at) for _ in range(2)] == [1, 0]
    assert [one.payload.schedule for one in Queue(home).waiting()] == ["honest"]
    assert sorted(one.schedule for one in home.history.list(status="stopped")) == ["rewritten", "swapped"]
    assert "not sealed" in cli("schedule", "run-now", "swapped").err
    assert cli("schedule", "rm", "swapped").code == 0


@on_postgresql
def test_a_repair_that_is_moved_rewritten_or_unrejected_is_not_used(home):
    for key in ("moved", "rewritten", "rejected", "honest"):
        keep_repair(home, key, "/pay")
    assert home.repairs.reject("rejected").rejected
    change = update(tables.repairs)
    sql(home, change.filter_by(id="moved").values(step_key="login"))
    sql(home, change.filter_by(id="rewritten").values(action='{"summary": "", "go_to": "/other"}'))
    sql(home, change.values(rejected=False))
    assert (
        [one.step_key for one in home.repairs.for_recipe("pay", SITE)]
        == home.repairs.kept_ids()
        == ["honest"]
    )


@on_postgresql
def test_an_approval_cannot_be_taken_from_another_run(cli, home, waiting):
    approved, other, calls = waiting(), waiting(), tables.calls
    assert cli("workflow", "approve", approved).code == 0
    [(yes,)] = sql(home, select(calls.c.entry).filter_by(run_id=approved, position="1"))
    sql(home, update(calls).filter_by(run_id=other, position="1").values(entry=yes))
    sql(home, update(tables.queued_runs).values(waits_at=None))
    resumed = [cli("workflow", "resume", one, "--json").json["status"] for one in (approved, other)]
    assert resumed == ["done", "waiting"]


@on_postgresql
def test_a_result_cannot_be_taken_from_another_run(home):
    write_recipe(home)
    done, failed = (end_as(home, queue_payment(home), status) for status in ("done", "failed"))
    [(result,)] = sql(home, select(tables.runs.c.result).filter_by(id=done.id))
    sql(home, update(tables.runs).filter_by(id=failed.id).values(result=result))
    assert home.history.list() == [done]
    with pytest.raises(Forged):
        home.history.find([failed.id])


@on_postgresql
@pytest.mark.parametrize("change", [update(tables.key_check).values(proof=None), delete(tables.key_check)])
def test_a_database_that_is_made_to_look_old_is_not_adopted_again(cli, home, change):
    write_recipe(home)
    end_as(home, queue_payment(home))
    clear = Queue(home).find(queue_payment(home)).payload.model_dump_json()
    sql(home, update(tables.queued_runs).values(payload=clear))
    assert "sealed already" in cli("seal", "--yes").out
    sql(home, change)
    assert "not sealed" in cli("worker").err and "sealed before" in cli("seal", "--yes").err
    assert sql(home, select(tables.queued_runs.c.payload)) == [(clear,)]


def filled_by_the_release(url):
    """The release's own rows, in its own tables."""
    engine, old = create_engine(url.replace("postgresql:", "postgresql+psycopg:")), MetaData()
    with (
        engine.begin() as connection,
        closing(sqlite3.connect(f"file:{RELEASED}/showonce.db?immutable=1", uri=True)) as stored,
    ):
        migrations = config.Config(attributes={"connection": connection})
        migrations.set_main_option("script_location", str(Path(tables.__file__).with_name("migrations")))
        command.upgrade(migrations, "0001")
        old.reflect(connection)
        stored.row_factory = sqlite3.Row
        for table in (one for one in old.sorted_tables if one.name != "alembic_version"):
            if rows := [dict(row) for row in stored.execute(f"SELECT * FROM {table.name}")]:
                connection.execute(table.insert(), rows)
    engine.dispose()


def contents(home):
    queue, waiting = Queue(home), Queue(home).waiting()
    with home.database.transaction() as connection:
        jobs = sorted(set(connection.scalars(select(tables.job_rows.c.job_key))))
        journals = [read_entries(connection, one.payload.id) for one in waiting]
    return {
        "history": home.history.list(),
        "queue": [one.payload for one in waiting],
        "recipes": [files.load(home, one.payload.version) for one in waiting if one.payload.version],
        "journals": [journal for journal in journals if journal],
        "jobs": [home.jobs.attempts(key) for key in jobs],
        "repairs": home.repairs.list(),
        "schedules": [(one.schedule.tasks, one.next_at) for one in schedules_of(queue.home).all()],
    }


def test_the_releases_database_opens_whole_once_a_person_has_sealed_it(cli, postgres, tmp_path, monkeypatch):
    with closing(Home(shutil.copytree(RELEASED, tmp_path / "alone"))) as alone:
        expected = contents(alone)
    assert all(expected.values())
    filled_by_the_release(url := postgres.create("released"))
    monkeypatch.setenv("SHOWONCE_HOME", str(shutil.copytree(RELEASED, tmp_path / "shared")))
    monkeypatch.setenv("SHOWONCE_DATABASE_URL", url)
    monkeypatch.setenv("SHOWONCE_QUEUE_KEY", QUEUE_KEY)
    with pytest.raises(InputError, match="run `showonce seal`"):
        Home().history.list()

    declined = cli("seal", typed="n\n")
    assert declined.code == 3 and "Blue Kettle" in postgres.dump("released")
    assert all(payload.id in declined.out for payload in expected["queue"])
    assert (cli("seal").code, cli("seal", typed="y\n").code) == (3, 0)
    with closing(Home()) as shared:
        assert contents(shared) == expected
        assert schedules_of(shared).get("kettle").schedule.origin.path == str(shared.path)
    assert not postgres.query("released", "SELECT 1 FROM runs WHERE result LIKE '%Kettle%'")
