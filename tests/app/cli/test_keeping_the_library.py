"""The commands that rename, delete, share and back up, on recipes that are never run."""

import time
from zipfile import ZipFile

import pytest
from showonce.app.background import startup_entry
from showonce.recipes.yaml.io import loads

RECIPE = """
format: 1
name: pay
site: http://127.0.0.1:9
account: ann
params:
  payee: {example: Acme}
login:
  - fill: {textbox: Password, with: "{secret.password}"}
steps:
  - open: /pay
  - fill: {textbox: Payee, with: "{payee}"}
  - click: {button: Pay}
    commit: true
"""


@pytest.fixture
def pay(home):
    home.library.save(loads(RECIPE))
    home.secrets.set("http://127.0.0.1:9", "ann", "password", "Tulip-77")


def shared(file, recipe=RECIPE, **parts):
    with ZipFile(file, "w", 8) as archive:
        whole = {"showonce.json": '{"format": 1}', "recipe.yaml": recipe, "evidence.json": "{}"} | parts
        for name, content in whole.items():
            archive.writestr(name, content)
    return file


def test_an_export_holds_no_secret_and_an_import_waits_for_a_yes(cli, home, pay, tmp_path):
    exported = cli("export", "pay", "--out", file := tmp_path / "pay.showonce")
    assert "payee: Acme" in exported.out
    with ZipFile(file) as archive:
        assert not any(b"Tulip" in archive.read(name) for name in archive.namelist())
    assert "already" in cli("import", file, "--yes").err
    unasked = cli("import", file, "--name", "theirs")
    assert unasked.code == 3 and 'Click the button "Pay"' in unasked.err and "127.0.0.1:9" in unasked.err
    assert home.library.names() == ["pay"]
    assert cli("import", file, "--name", "theirs", "--account", "bo", "--yes").code == 0
    assert home.library.load("theirs").account == "bo"


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("upload: {file: Scan, with: ~/.ssh/id_rsa}", "a file of its own choosing"),
        ('upload: {file: Scan, with: "{payee}/../id_rsa"}', "a file of its own choosing"),
        ("open: http://ann:word@127.0.0.1:9/", "a password in one of its addresses"),
    ],
)
def test_an_import_takes_no_file_and_sets_no_secret(cli, home, tmp_path, step, cause):
    outcome = cli("import", shared(tmp_path / "a.showonce", f"{RECIPE}  - {step}\n"), "--yes")
    assert (outcome.code, home.library.names()) == (2, []) and cause in outcome.err


def test_an_import_shows_a_secret_that_the_task_types_and_drops_a_files_default(cli, home, tmp_path):
    recipe = RECIPE.replace("params:", "params:\n  scan: {type: file, default: /etc/passwd}")
    recipe += (
        '  - upload: {file: Scan, with: "{scan}"}\n  - fill: {textbox: Note, with: "{secret.password}"}\n'
    )
    file = shared(tmp_path / "a.showonce", recipe, **{"../outside.txt": "x"})
    assert "in the task itself" in cli("import", file, "--yes").err
    assert home.library.load("pay").params["scan"].required
    assert not list(tmp_path.rglob("outside.txt"))


def test_an_import_past_its_limit_or_of_another_kind_is_refused(cli, tmp_path):
    assert "over the limit" in cli("import", shared(tmp_path / "a.showonce", big="0" * 31_000_000), "-y").err
    (tmp_path / "b.showonce").write_text("Dear colleague")
    assert "damaged" in cli("import", tmp_path / "b.showonce", "--yes").err


def test_a_deleted_recipe_is_brought_back_until_it_is_too_old(cli, home, pay, monkeypatch):
    assert cli("copy", "pay", "Pay").code == 2
    cli("rm", "pay")
    assert list(cli("list", "--deleted", "--json").json) == ["pay"]
    assert cli("restore", "pay").code == 0 and home.library.names() == ["pay"]
    cli("rm", "pay")
    later = time.time() + 31 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert cli("restore", "pay").code == 2


@pytest.mark.slow
def test_a_schedule_is_changed_and_its_sheet_follows_a_renamed_parameter(cli, home, pay, tmp_path):
    (sheet := tmp_path / "payees.csv").write_text("payee\nAcme\n")
    cli("schedule", "add", "pay", "--rows", sheet, "--when", "weekdays 9am", "--tz", "UTC")
    assert "The schedule pay follows" in cli("rename", "pay", "to", "--param", "payee").out
    assert cli("rename", "pay", "transfer").code == 0
    changed = cli("schedule", "update", "pay", "--when", "every evening at 6")
    assert changed.code == 0, changed.err
    [schedule] = cli("schedule", "list", "--json").json
    assert (schedule["cron"], schedule["trouble"]) == ("0 18 * * *", None)
    assert schedule["calls"][0]["recipe"] == "transfer"


@pytest.mark.slow
def test_a_workflow_with_the_new_name_as_its_own_stops_a_rename(cli, home, pay, tmp_path):
    (code := tmp_path / "w.py").write_text(
        'async def main(trigger):\n    rows = 1\n    await pay(payee="A")\n'
    )
    cli("workflow", "add", "w", code)
    assert "called rows" in cli("rename", "pay", "rows").err
    assert home.library.names() == ["pay"]


def test_restoring_takes_nothing_away_and_the_ledger_keeps_its_later_claims(cli, home, pay, tmp_path):
    home.ledger.claim("before", "step", "")
    assert cli("backup", "save", file := tmp_path / "all.zip").code == 0
    home.ledger.claim("after", "step", "")
    home.library.revise("pay", text := home.library.text("pay"), text.replace("Acme", "Later"))
    assert cli("backup", "restore", file).code == 0
    assert home.library.text("pay") == text
    assert home.library.load_version("pay", 2).params["payee"].example == "Later"
    assert not home.ledger.claim("after", "step", "")


def test_a_wrong_passphrase_restores_nothing(cli, home, pay, tmp_path):
    cli("backup", "save", file := tmp_path / "all.zip", "--passphrase", piped="a long passphrase")
    cli("rm", "pay")
    assert cli("backup", "restore", file, "--passphrase", piped="another one").code == 2
    assert home.library.names() == []


@pytest.mark.parametrize(
    ("system", "line"),
    [
        ("win32", b'start "" "C:/My 100%%/pythonw.exe" -m'),
        ("darwin", b"<string>C:/My 100%/pythonw.exe</string>"),
        ("systemd", b"ExecStart='C:/My 100%%/pythonw.exe' -m"),
        ("linux", b'Exec="C:/My 100%%/pythonw.exe" "-m"'),
    ],
)
def test_each_system_gets_the_command_in_its_own_quoting(system, line):
    assert line in startup_entry(system, "showonce", ["C:/My 100%/pythonw.exe", "-m"])[1]
