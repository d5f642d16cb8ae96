import subprocess
import sys
from datetime import UTC, datetime

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from showonce.recipes.errors import InputError, ShowonceError
from showonce.recipes.results import Repair, RunResult, StepReport
from showonce.store import history, tables
from showonce.store.home import Home

SITE = "https://shop.test"


def result(run_id, second, status="done"):
    step = StepReport(number=1, key="k", words="Open /", outcome="done", picture="1.png")
    started = datetime.fromtimestamp(second, UTC)
    fields = {"message": "", "recipe": "task", "params": {}, "site": SITE, "steps": [step]}
    return RunResult(id=run_id, status=status, started_at=started, **fields)


def test_the_migrations_give_the_tables(home):
    with home.database.transaction() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == tables.REVISION
        assert compare_metadata(context, tables.metadata) == []


@pytest.mark.slow
def test_of_processes_that_start_together_exactly_one_gets_a_claim(home):
    script = (
        "import sys, alembic.command, showonce.store.ledger; from showonce.store.home import Home;"
        "print(flush=True); input(); print(Home(sys.argv[1]).ledger.claim('run', 'step', '0'))"
    )
    command = [sys.executable, "-c", script, str(home.path)]
    racers = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(3)]
    for racer in racers:
        racer.stdout.readline()
    for racer in racers:
        racer.stdin.write(b"\n")
        racer.stdin.flush()
    assert sorted(racer.communicate()[0].strip() for racer in racers) == [b"False", b"False", b"True"]


def test_a_claim_is_by_run_step_and_iteration_and_stays_once_settled(home):
    assert [home.ledger.claim(*key) for key in ("as0", "as1", "at0", "bs0")] == [True] * 4
    home.ledger.settle("a", "s", "1", "done")
    assert not home.ledger.claim("a", "s", "1")
    assert [claim.outcome for claim in home.ledger.claims("a")] == [None, "done", None]


def test_history_is_newest_first_and_found_by_a_unique_start(home):
    for run in (result("ab2", 2), result("ab1", 1), result("c", 3), result("ab1", 1, "failed")):
        home.history.add(run)
    assert [run.id for run in home.history.list()] == ["c", "ab2", "ab1"]
    assert home.history.list(status="failed") == [home.history.get("ab1")] == [result("ab1", 1, "failed")]
    assert home.history.list(recipe="other") == []
    for prefix, cause in (("ab", "Several runs"), ("%", "no run")):
        with pytest.raises(InputError, match=cause):
            home.history.get(prefix)


def test_old_runs_lose_their_pictures_then_their_place_but_never_a_download(home, monkeypatch):
    home.settings.runs_kept = "3"
    monkeypatch.setattr(history, "RUNS_WITH_PICTURES", 2)
    (home.run_folder("0") / "invoice.png").touch()
    for number in range(4):
        (home.run_folder(str(number)) / "1.png").touch()
        home.history.add(result(str(number), number))
    assert [run.id for run in home.history.list()] == ["3", "2", "1"]
    files = sorted(f"{path.parent.name}/{path.name}" for path in home.path.glob("runs/*/*"))
    assert files == ["0/invoice.png", "2/1.png", "3/1.png"]


def test_adding_to_a_full_history_does_not_walk_it_and_a_run_in_doubt_is_kept(home):
    home.settings.runs_kept = "5000"
    home.history.add(result("doubt", 0, "in_doubt"))
    row = {"recipe": "task", "status": "done", "started_at": 1, "has_pictures": False, "result": ""}
    with home.database.transaction() as connection:
        connection.execute(tables.runs.insert(), [{"id": str(number), **row} for number in range(5000)])
        instructions = []
        connection.connection.set_progress_handler(lambda: instructions.append(1), 1)
        home.history.write(connection, result("new", 2))
        connection.connection.set_progress_handler(None, 1)
        assert connection.exec_driver_sql("SELECT count(*) FROM runs").scalar() == 5001
    assert 0 < len(instructions) < 1000
    assert home.history.get("doubt").status == "in_doubt"


@pytest.mark.parametrize(
    ("setting", "value"), [("DATABASE_URL", "mysql://host/name"), ("DATABASE_URL", "db"), ("RUNS_KEPT", "0")]
)
def test_a_wrong_setting_is_named(home, monkeypatch, setting, value):
    monkeypatch.setenv(f"SHOWONCE_{setting}", value)
    with pytest.raises(InputError, match=f"SHOWONCE_{setting}"):
        Home(home.path).history.list()


def test_a_new_repair_replaces_the_kept_one_and_a_rejected_one_stays_rejected(home):
    def keep(repair_id):
        repair = Repair(id=repair_id, step=1, way="similarity", before="Save", after=repair_id)
        home.repairs.keep("task", SITE, "key", repair, {"name": repair_id})

    def stored():
        return [(one.action["name"], one.rejected) for one in home.repairs.for_recipe("task", SITE)]

    keep("first")
    keep("second")
    assert stored() == [("second", False)]
    home.repairs.reject("sec")
    keep("second")
    keep("third")
    assert stored() == [("second", True), ("third", False)]
    assert home.repairs.for_recipe("task", "https://other.test") == []


def test_a_database_from_a_newer_release_is_refused(home):
    with home.database.transaction() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(ShowonceError, match="newer Showonce"):
        Home(home.path).history.list()


def test_a_damaged_database_is_named(home):
    (home.path / "showonce.db").write_text("not SQL at all" * 100)
    with pytest.raises(ShowonceError, match=r"showonce\.db cannot be used"):
        home.history.list()
