"""Jobs on a small payments site, judged by what it stored."""

import json

import pytest
from python_calamine import CalamineWorkbook
from showonce.app import InputError
from showonce.jobs import streak
from showonce.store.secrecy.variables import variable_name
from support.paying_jobs import NOTIFY, READ, statuses, taken_up, written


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
