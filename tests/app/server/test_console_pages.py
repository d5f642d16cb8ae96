"""The console as a person uses it, judged by the shop's database and the home folder."""

import re

import pytest
from playwright.sync_api import expect
from support.axe_bundle import axe_source
from support.console_server import csv_upload, downloaded, press, until

MARKUP = "<img src=x onerror=alert(1)>"
LOOKS = [
    "color-contrast",
    "link-in-text-block",
    "scrollable-region-focusable",
]  # the rules that styles decide
VIOLATIONS = """async rules =>
  (await axe.run({resultTypes: ["violations"], preload: false, ...(rules && {runOnly: rules})})).violations"""


@pytest.fixture(scope="module")
def repaired(server):
    return server.repair("repaired")


def test_a_request_is_asked_back_confirmed_and_run_with_the_keyboard_alone(page, visit, server, shop):
    server.copy("retag", "Retag {product} at {price}")
    visit("ask")
    assert "token" not in page.url
    page.reload()
    expect(page.get_by_label("What shall I do?")).to_be_focused()
    page.keyboard.type("Retag Desk Lamp\n")
    expect(page.get_by_role("heading", name="Which price?")).to_be_visible()
    page.keyboard.type("33\n")
    expect(page.get_by_role("heading", name="The plan")).to_be_visible()
    assert shop.prices()["Desk Lamp"] != "33.00"
    for key in ("Shift+Tab", "Shift+Tab", "Shift+Tab", "Enter"):
        page.keyboard.press(key)
    page.get_by_role("link", name="See each step").click()
    expect(page.get_by_text("checked", exact=True)).to_be_visible()
    assert shop.prices()["Desk Lamp"] == "33.00"


def test_the_microphone_is_sent_to_the_server(page, visit):
    visit("ask")
    press(page, "Speak")
    expect(page.get_by_text("Listening…")).to_be_visible()
    page.wait_for_timeout(700)  # the length of the recording, which is of the browser's test tone
    press(page, "Stop")
    expect(page.get_by_text(re.compile("No speech was heard|No sound was recorded"))).to_be_visible()


def test_the_run_form_shows_an_error_beside_its_field_and_a_rehearsal_saves_nothing(page, visit, shop):
    visit("recipes/change-price")
    before, price = shop.prices(), page.get_by_label("Price", exact=True)
    page.get_by_label("Product", exact=True).fill("Linen Apron")
    price.fill("cheap")
    press(page, "Run")
    expect(price).to_have_accessible_description(re.compile("cheap"))
    expect(price).to_be_focused()
    price.fill("77")
    press(page, "Rehearse")
    expect(page.get_by_text("rehearsed", exact=True)).to_be_visible()
    assert shop.prices() == before


def test_steps_and_parameters_are_edited_without_yaml_and_a_change_elsewhere_is_kept(page, visit, server):
    name, library, dialog = server.copy("by-form"), server.home.library, page.get_by_role("dialog")
    visit(f"recipes/{name}")
    press(page, "Edit price")
    dialog.get_by_label("Default").fill("cheap")
    press(dialog, "Save")
    expect(dialog.get_by_label("Default")).to_have_accessible_description(re.compile("cheap"))
    dialog.get_by_label("Default").fill("9.99")
    press(dialog, "Save")
    expect(page.get_by_role("button", name="Edit price")).to_be_focused()
    expect(page.get_by_text("default “9.99”")).to_be_visible()
    assert library.load(name).params["price"].default == "9.99"

    press(page, "Edit step 2")
    dialog.get_by_label("Name on the page").fill("Catalogue")
    library.file(name).write_text(elsewhere := f"# elsewhere\n{library.text(name)}")
    press(dialog, "Save")
    expect(dialog.get_by_role("alert")).to_contain_text("changed elsewhere")
    assert library.text(name) == elsewhere


@pytest.mark.parametrize("way", ["step", "kind"])
def test_a_value_is_made_a_secret_and_no_version_keeps_it(page, visit, server, way):
    name, library, dialog = server.copy(f"secret-by-{way}"), server.home.library, page.get_by_role("dialog")
    library.revise(name, library.text(name), f"# 19.50 is the word\n{library.text(name)}")
    visit(f"recipes/{name}")
    if way == "step":
        number = [step.kind for step in library.load(name).steps].index("fill", 2) + 1
        press(page, f"Edit step {number}")
        press(dialog, "Make it a secret")
        expect(dialog.get_by_text("This cannot be undone.")).to_be_visible()
        press(dialog, "Make it a secret")
    else:
        press(page, "Edit price")
        dialog.get_by_label("Kind").select_option("Secret")
        press(dialog, "Save")
    expect(page.get_by_text("secret, required")).to_be_visible()
    files = [path for path in library.folder(name).rglob("*") if path.is_file()]
    assert [path for path in files if b"19.50" in path.read_bytes() or path.suffix == ".png"] == []
    assert library.versions(name)


def test_a_broken_recipe_is_corrected_as_yaml_with_the_line_of_its_error_selected(page, visit, server):
    name, library = server.copy("by-yaml"), server.home.library
    sound = library.text(name)
    library.file(name).write_text(sound.replace("steps:", "stepz:"))
    visit(f"recipes/{name}")
    editor = page.get_by_label("recipe.yaml")
    press(page, "Save")
    expect(editor).to_have_accessible_description(re.compile(r'line \d+: unknown key "stepz"'))
    assert editor.evaluate("one => one.value.slice(one.selectionStart, one.selectionEnd)") == "stepz:"
    editor.fill(sound)
    press(page, "Save")
    expect(page.get_by_role("link", name="Spreadsheet")).to_be_visible()
    assert library.text(name) == sound


def test_a_spreadsheet_is_run_and_its_results_are_downloaded(page, visit, shop):
    visit("recipes/change-price/sheet")
    sheet = csv_upload("new prices.csv", "product,price\nWatering Can,8\n")
    page.get_by_label("Drop a spreadsheet").set_input_files(sheet)
    press(page, "Run each row")
    download = downloaded(page, "Download the results")
    assert download.suggested_filename == "new prices.result.csv"
    assert "Watering Can,8,done" in download.path().read_text()
    assert shop.prices()["Watering Can"] == "8.00"

    shop.execute("UPDATE products SET price = '1.00' WHERE name = 'Watering Can'")
    visit("recipes/change-price/sheet")
    copy = {"name": "copy.csv", "buffer": sheet["buffer"] + b"\nLinen Apron,9"}
    page.get_by_label("Drop a spreadsheet").set_input_files(sheet | copy)
    press(page, "Run each row")
    expect(page.get_by_role("dialog")).to_contain_text("Row 2 of copy.csv has the same values")
    press(page, "Skip them and run the rest")
    page.get_by_role("button", name="Download the results").wait_for()
    assert (shop.prices()["Watering Can"], shop.prices()["Linen Apron"]) == ("1.00", "9.00")


def test_the_inbox_settles_a_doubt_a_repair_and_an_approval(page, visit, server, shop, repaired):
    server.add_run("doubted", status="in_doubt", message="The answer was lost.", wrote=True)
    approval = server.await_approval("asks-first", "Blue Kettle XL", 44)
    visit("inbox")
    doubt, repair, question = (
        page.get_by_role("listitem").filter(has_text=words).first
        for words in ("The answer was lost.", "repaired, step", "Blue Kettle XL?")
    )
    press(doubt, "It was not saved")
    press(page, "Yes, I looked")
    expect(doubt).to_be_hidden()
    assert server.home.history.get("doubted").status == "stopped"
    expect(repair).to_contain_text(re.compile("Save changes|Unit price"))
    repair.get_by_role("button", name="Demonstration").click()
    expect(repair.locator("img").first).to_have_js_property("naturalWidth", 1280)
    press(repair, "Reject")
    press(page.get_by_role("dialog"), "Reject")
    until(lambda: any(one.rejected for one in server.home.repairs.list("repaired")))
    assert shop.prices()["Blue Kettle XL"] != "44.00"
    press(question, "Approve")
    expect(question).to_be_hidden()
    visit(f"runs/{approval['run_id']}")
    expect(page.get_by_text("Decided: yes.")).to_be_visible()
    expect(page.get_by_role("heading", name="Outputs")).to_be_visible()
    assert shop.prices()["Blue Kettle XL"] == "44.00"


def test_a_workflow_has_a_field_for_each_key_that_it_reads(page, visit, server):
    source = 'async def main(trigger):\n    return [trigger["code"], trigger["price"], trigger["tags"]]\n'
    server.api("PUT", "workflows/echo", source=source)
    visit("workflows/echo")
    page.get_by_label("Code", exact=True).fill("0042")
    page.get_by_label("Price", exact=True).fill("19.50")
    page.get_by_text("As JSON", exact=True).click()
    page.get_by_label("Input", exact=True).fill('{"tags": ["new"]}')
    press(page, "Run")
    page.wait_for_url(re.compile("#/runs/"))
    run = server.api("GET", f"workflow-runs/{page.url.rpartition('/')[2]}")
    assert run["input"] == {"code": "0042", "price": "19.50", "tags": ["new"]}


def test_a_workflows_fields_have_its_types_and_writing_is_a_grant_of_its_own(page, visit, server, tmp_path):
    source = 'async def main(trigger):\n    if trigger["urgent"]:\n        return trigger["code"].strip()\n'
    server.api("PUT", "workflows/typed", source=source)
    visit("workflows/typed/access")
    press(page, "Allow more")
    page.get_by_label("Kind").select_option("writes")
    page.get_by_label("Host or path").fill(str(tmp_path))
    press(page, "Allow")
    expect(page.get_by_text(f"It may write {tmp_path}")).to_be_visible()
    assert server.api("GET", "workflows/typed")["files"] == [str(server.home.path / "files/typed")]
    visit("workflows/typed")
    page.get_by_label("Urgent", exact=True).select_option("No")
    page.get_by_label("Code", exact=True).fill("42")
    press(page, "Run")
    page.wait_for_url(re.compile("#/runs/"))
    run = server.api("GET", f"workflow-runs/{page.url.rpartition('/')[2]}")
    assert run["input"] == {"urgent": False, "code": "42"}


def test_a_schedule_is_added_in_words_and_paused(page, visit, server):
    visit("schedules")
    press(page, "Add a schedule")
    page.get_by_label("What to run").select_option("change-price")
    expect(page.locator("dialog [aria-busy]")).to_have_count(0)
    for label, value in (("Product", "Desk Lamp"), ("Price", "5"), ("When", "whenever")):
        page.get_by_label(label, exact=True).fill(value)
    press(page, "Add")
    expect(page.get_by_label("When", exact=True)).to_have_accessible_description(re.compile("not a time"))
    page.get_by_label("When", exact=True).fill("0 3 29 2 *")
    press(page, "Add")
    press(page, "Pause: change-price")
    expect(page.get_by_role("button", name="Resume: change-price")).to_be_visible()
    schedule = next(one for one in server.api("GET", "schedules") if one["name"] == "change-price")
    assert (schedule["tz"], schedule["next"]) == ("Europe/Berlin", None)
    assert schedule["calls"][0]["params"] == {"product": "Desk Lamp", "price": "5"}


def test_teaching_starts_from_the_console_and_takes_no_recipes_name(page, visit, shop):
    visit("recipes")
    press(page, "Teach a task")
    name = page.get_by_label("Name", exact=True)
    page.get_by_label("Where it starts").fill(shop.site.removeprefix("http://"))
    name.fill("change price")
    press(page, "Start")
    expect(name).to_have_accessible_description(re.compile("A recipe has that name"))
    name.fill("another")
    press(page, "Start")
    expect(page.get_by_text("Recording")).to_be_visible()
    press(page, "Discard")
    press(page.get_by_role("dialog"), "Discard")
    expect(page.get_by_text("It was stopped.")).to_be_visible()


def test_a_sites_text_stays_text(page, visit, server):
    outputs = {"title": MARKUP, "rows": [{MARKUP: MARKUP}]}
    server.add_run("marked-up", status="stopped", message=MARKUP, params={"product": MARKUP}, outputs=outputs)
    visit("runs/marked-up")
    expect(page.get_by_text(MARKUP)).to_have_count(5)
    assert page.locator("main img").count() == 0


@pytest.fixture(scope="module")
def every_page(server, repaired):
    server.add_run("for-axe", status="in_doubt", outputs={"rows": [{"name": "Desk Lamp", "stock": 3}]})
    approval = server.await_approval("for-axe", "Oak Bookend", 3)
    server.api("POST", "schedules", workflow="for-axe", when="0 4 29 2 *")
    recipe = [f"recipes/repaired{tab}" for tab in ("", "/sheet", "/yaml", "/versions", "/repairs")]
    workflow = [f"workflows/for-axe{tab}" for tab in ("", "/code", "/access")]
    runs = [f"runs/{run}" for run in (repaired["id"], "for-axe", approval["run_id"])]
    sections = ["ask", "inbox", "recipes", "runs", "schedules", "workflows", "logins", "settings"]
    return [*sections, *recipe, *workflow, *runs]


@pytest.mark.parametrize(
    ("scheme", "width", "rules"), [("light", 1280, None), ("dark", 360, LOOKS)], ids=["desk", "phone"]
)
def test_axe_finds_nothing_and_no_page_is_wider_than_the_screen(
    page, visit, every_page, scheme, width, rules
):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    visit("nowhere")
    page.evaluate(axe_source())
    findings = []

    def examine(name):
        violations = page.evaluate(VIOLATIONS, rules)
        findings.extend((name, one["id"], one["nodes"][0]["html"]) for one in violations)
        if page.evaluate("document.documentElement.scrollWidth") > width:
            findings.append((name, "too wide"))

    for path in every_page:
        page.evaluate("path => { document.querySelector('h1').remove(); location.hash = `#/${path}` }", path)
        expect(page.locator("h1")).not_to_have_text(re.compile("not here|could not be|no such page"))
        examine(path)
        if opener := {"schedules": "Add a schedule", "recipes/repaired": "Edit step 4"}.get(path):
            press(page, opener)
            expect(page.get_by_role("dialog")).to_be_visible()
            examine(opener)
    assert findings == []
