"""The commands that need no browser."""

import base64
import io
import json
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest
from showonce.app import Lesson
from showonce.app.cli.interactive.review import review
from showonce.app.cli.reference import reference
from showonce.app.completing import complete
from showonce.recipes.evidence import Evidence, StepEvidence
from showonce.recipes.results import Repair, RunResult, StepReport
from showonce.recipes.yaml.io import loads
from showonce.synthesizer.plan import Plan, PlannedRun

SITE = "https://shop.test"
RECIPE = loads(f"""
format: 1
name: change-price
site: {SITE}
account: admin
params:
  product: {{example: Blue Kettle}}
  price: {{type: number, example: 19.50}}
steps:
  - open: /
  - click: {{link: "[red]Sale[/] \\e[2J"}}
  - click: {{link: "{{product}}"}}
  - fill: {{spinbutton: Price, with: "{{price}}"}}
  - click: {{button: Save}}
    commit: true
""")
HOSTILE = "<script>alert(1)</script>"
REPAIR = Repair(id="r1e2", step=1, way="similarity", before='button "Save"', after=HOSTILE)


def past_run(run_id, second):
    step = StepReport(number=1, key="key", words=HOSTILE, outcome="repaired", note=HOSTILE, picture="1.jpg")
    return RunResult(
        id=run_id,
        status="done",
        message=HOSTILE,
        recipe=RECIPE.name,
        params={"product": HOSTILE},
        site=SITE,
        started_at=datetime.fromtimestamp(second, UTC),
        steps=[step],
        repairs=[REPAIR],
    )


def test_the_reference_page_is_current():
    page = Path(__file__).parents[3] / "docs/cli.md"
    assert page.read_text(encoding="utf-8") == reference(), "run `make docs`"


def test_show_prints_a_pages_text_as_text(cli, home):
    home.library.save(RECIPE)
    shown = cli("show", "change-price").out
    assert '2  Click the link "[red]Sale[/] \\x1b[2J"\n' in shown
    assert '5  Click the button "Save"  (saves)\n' in shown
    assert "showonce run change-price product='Blue Kettle' price=19.50" in shown.replace('"', "'")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["show", "nothing"], 'no recipe "nothing"'), (["run"], "Missing argument"), (["runs", "-x"], "-x")],
)
def test_with_json_an_error_is_one_object_too(cli, arguments, cause):
    outcome = cli(*arguments, "--json")
    assert (outcome.code, outcome.json["status"]) == (2, "error")
    assert cause in outcome.json["message"]


def test_list_restore_and_rm(cli, home):
    home.library.save(RECIPE.model_copy(update={"description": "first"}))
    home.library.save(RECIPE)
    home.repairs.keep(RECIPE.name, SITE, "key", REPAIR, {})
    assert cli("restore", RECIPE.name).code == 0
    assert cli("rm", RECIPE.name, typed="n\n").code == 1
    assert [recipe["description"] for recipe in cli("list", "--json").json] == ["first"]
    assert cli("rm", RECIPE.name).code == 0
    assert cli("list", "--json").json == cli("repairs", "--json").json == []


def test_a_secret_is_set_by_recipe_changed_by_site_and_never_printed(cli, home):
    home.library.save(RECIPE)
    outcomes = [
        cli("secret", "set", RECIPE.name, piped="hunter1\n"),
        cli("secret", "set", f"{SITE}/admin/", "password", piped=" hunter2\n"),
        cli("secret", "list"),
    ]
    assert home.secrets.get(SITE, "admin", "password") == " hunter2"
    assert "hunter" not in repr(outcomes)
    assert cli("secret", "set", SITE).code == 2
    assert [cli("secret", "rm", SITE).code for _ in range(2)] == [0, 2]


def test_a_value_is_made_a_secret_and_its_variable_is_named(cli, home):
    steps = [{"open": "/{page}"}, {"fill": {"textbox": "Door word", "with": "open sesame"}}]
    params = {"page": {"default": "door"}}
    door = {"format": 1, "name": "door", "site": "https://my-shop.test", "params": params, "steps": steps}
    home.library.save(type(RECIPE).model_validate(door))
    for which, cause in (("1", "types nothing"), ("page", "not only typed"), ("9", "no step 9")):
        refused = cli("secret", "make", "door", which)
        assert (refused.code, cause in refused.err) == (2, True)
    assert cli("secret", "make", "door", 2).code == 0
    assert "sesame" not in home.library.text("door")
    assert home.secrets.get("https://my-shop.test", None, "door_word") == "open sesame"
    printed = cli("secret", "variable", "door", "door_word").out
    assert printed == "SHOWONCE_SECRET_HTTPS_MY___SHOP_TEST_443__DOOR_WORD\n"


def test_a_piped_secret_loses_a_byte_order_mark_and_must_be_text(cli, home):
    assert cli("secret", "set", SITE, piped="\ufeffhunter1\r\n").code == 0
    refused = cli("secret", "set", SITE, piped="\udcff\udcfeh\0i\0")
    assert (refused.code, home.secrets.get(SITE, None, "password")) == (2, "hunter1")


def test_import_moves_the_password_and_keeps_a_stored_one(cli, home, tmp_path):
    def import_with(password):
        change = {"type": "change", "selectors": [["#password"]], "value": password}
        file = tmp_path / "task.json"
        file.write_text(json.dumps({"steps": [{"type": "navigate", "url": SITE}, change]}))
        return cli("import", file, "--name", "task")

    assert "hunter1" not in repr(import_with("hunter1")) + home.library.file("task").read_text()
    assert "already stored" in import_with("hunter2").err
    assert home.secrets.get(SITE, None, "password") == "hunter1"


def test_runs_are_listed_newest_first_and_a_repair_is_rejected(cli, home):
    home.history.add(past_run("a", 1))
    home.history.add(past_run("b", 2))
    home.repairs.keep(RECIPE.name, SITE, "key", REPAIR, {})
    assert [run["id"] for run in cli("runs", "--json").json] == ["b", "a"]
    assert f'before: button "Save"\n  after:  {HOSTILE}' in cli("repairs").out
    assert cli("repairs", "reject", "r1").code == 0
    assert [repair["rejected"] for repair in cli("repairs", "--json").json] == [True]


def test_the_report_holds_both_pictures_and_no_markup_from_the_run(cli, home):
    home.library.save(RECIPE, Evidence(steps={"key": StepEvidence(picture="a.png")}), {"a.png": b"taught"})
    home.history.add(past_run("a", 1))
    (home.run_folder("a") / "1.jpg").write_bytes(b"today")
    page = Path(cli("report").out.strip()).read_text()
    assert f"data:image/png;base64,{base64.b64encode(b'taught').decode()}" in page
    assert f"data:image/jpeg;base64,{base64.b64encode(b'today').decode()}" in page
    assert ("<script" in page, page.count("&lt;script&gt;")) == (False, 5)


@pytest.mark.slow
def test_doctor_names_a_broken_recipe(cli, home):
    home.library.save(RECIPE)
    home.library.file(RECIPE.name).write_text("format: 2")
    outcome = cli("doctor", "--json")
    assert (outcome.code, [one["subject"] for one in outcome.json["findings"] if not one["ok"]]) == (
        1,
        ["recipes"],
    )


def reviewed(monkeypatch, *typed):
    monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
    return review(Lesson(RECIPE, Evidence(), []))


def test_the_review_applies_edits_and_shrugs_off_bad_ones(monkeypatch):
    edits = [
        "rename price cost",
        "default cost 5",
        "fix product Oak Desk",
        "skip 2",
        "commit 4",
        "skip 1",
        "undo",
    ]
    recipe = reviewed(monkeypatch, "skip 9", "what", 'fix "', *edits).recipe
    assert {name: param.default for name, param in recipe.params.items()} == {"cost": "5"}
    assert (len(recipe.steps), recipe.steps[1].click.name, recipe.commits) == (4, "Oak Desk", False)


def test_a_demonstration_is_discarded_only_when_confirmed(monkeypatch):
    assert reviewed(monkeypatch, "discard", "").recipe == RECIPE
    assert reviewed(monkeypatch, "discard", "y") is None


def test_a_missing_value_is_asked_for_until_it_is_valid():
    call = PlannedRun(recipe=RECIPE.name, params={"product": "Mug"})
    plan = Plan(status="needs_input", calls=[call], missing=["price"])
    answers = iter(["cheap", "5"])
    completed = complete(plan, [RECIPE], lambda question, secret: next(answers))
    assert (completed.status, completed.calls[0].params) == ("planned", {"product": "Mug", "price": "5"})
    assert complete(plan, [RECIPE], lambda question, secret: None) == plan


@pytest.mark.slow
def test_run_command_can_start_playwright_before_the_large_libraries_load():
    code = (
        "import sys, showonce.app.cli.commands.running; print(*{'pydantic', 'sqlalchemy'} & set(sys.modules))"
    )
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
        == "\n"
    )
