"""The library, schedules, sheets and workflows in the console, judged by what the shop stored."""

import re
from contextlib import suppress
from datetime import date, datetime
from zipfile import ZipFile
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import expect
from showonce.app.background import Background
from showonce.app.demo.shop import PASSWORD
from showonce.store.wordings.names import read_names
from support.console_server import press, serving, until
from support.mail_sink import mail_sink
from support.office.certificates import Certified
from support.scrap_site import Site
from support.stored_recipes import overwrite

REPRICES = """async def main(trigger):
    rows = await read_sheet("prices.csv")
    for row in rows:
        await change_price(product=row["product"], price=row["price"])
    await write_sheet("done.csv", rows)
    return {"rows": rows}
"""


def csv(name, text, encoding="utf-8"):
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode(encoding)}


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value


def card(page, title):
    return page.locator("section.card").filter(has=page.get_by_role("heading", name=title, exact=True))


def test_a_renamed_recipe_and_parameter_are_followed_by_schedule_workflow_and_runs(page, visit, server, shop):
    server.copy("old-name")
    run = server.run("old-name", product="Desk Lamp", price=41)
    server.schedule("follower", recipe="old-name", params={"product": "Desk Lamp", "price": "42"})
    source = 'async def main(trigger):\n    é = "é"; await old_name(product="Oak Bookend", price=43)\n'
    server.api("PUT", "workflows/caller", source=source)
    visit("recipes/old-name")
    press(page, "Rename")
    page.get_by_label("New name").fill("new-name")
    press(page.get_by_role("dialog"), "Rename")
    expect(page.get_by_role("heading", level=1)).to_have_text("new-name")
    press(page, "Edit price")
    page.get_by_role("dialog").get_by_label("Name", exact=True).fill("amount")
    press(page.get_by_role("dialog"), "Save")
    page.get_by_role("button", name="Edit amount").wait_for()

    assert server.api("POST", "workflows/caller/runs", wait=True)["status"] == "done"
    server.api("POST", "schedules/follower/run")
    until(lambda: shop.prices()["Desk Lamp"] == "42.00")
    assert shop.prices()["Oak Bookend"] == "43.00"
    earlier = server.api("GET", f"runs/{run['id']}")
    assert (earlier["recipe"], earlier["params"]) == ("new-name", {"product": "Desk Lamp", "amount": 41})
    visit("recipes/new-name/versions")
    expect(page.get_by_role("group", name="The change").first).to_contain_text("amount")


def test_deleting_names_and_marks_what_needs_it_and_is_undone(page, visit, server):
    server.schedule("needy", recipe=server.copy("doomed"), params={"product": "Desk Lamp", "price": "1"})
    server.api("PUT", "workflows/leaning", source='async def main(trigger):\n    await doomed("A", 1)\n')
    visit("recipes/doomed")
    press(page, "Delete")
    expect(page.get_by_role("dialog")).to_contain_text("The schedule needy needs it. The workflow leaning")
    press(page.get_by_role("dialog"), "Delete")
    page.get_by_role("button", name="Bring back doomed").wait_for()
    page.get_by_role("link", name="Schedules").click()
    expect(card(page, "needy")).to_contain_text("Its recipe doomed is gone.")
    assert server.api("GET", "workflows/leaning")["trouble"]
    press(page, "Undo")
    expect(page.get_by_role("heading", level=1)).to_have_text("doomed")
    assert server.api("GET", "workflows/leaning")["trouble"] is None
    assert server.home.library.evidence("doomed").steps


def test_a_colleague_imports_a_recipe_gives_their_login_and_runs_it(page, visit, server, shop, tmp_path):
    visit("recipes/change-price")
    press(page, "Export")
    expect(page.get_by_role("dialog")).to_contain_text("product: Blue Kettle")
    downloaded(page, "Download the file").save_as(file := tmp_path / "change-price.showonce")
    with serving(tmp_path / "colleague") as colleague:
        page.goto(f"{colleague.address}#/recipes")
        press(page, "Import")
        page.get_by_label("A colleague’s file").set_input_files(file)
        press(page, "Look at it")
        review = page.get_by_role("dialog", name="Import change-price?")
        expect(review).to_contain_text(re.compile(f"It opens{shop.site}It saves by.*POST /products"))
        assert colleague.home.library.names() == []
        review.get_by_label("Your user name").fill("admin")
        review.get_by_label("Your password").fill(PASSWORD)
        press(review, "Import")
        page.get_by_label("Product", exact=True).fill("Linen Apron")
        page.get_by_label("Price", exact=True).fill("44")
        press(page, "Run")
        page.get_by_role("link", name="See each step").wait_for()
        page.goto("about:blank")
    assert shop.prices()["Linen Apron"] == "44.00"


def test_an_excel_csv_with_other_headings_and_bad_cells_is_run_from_the_page(page, visit, server, shop):
    shop.execute("INSERT INTO products VALUES (NULL, 'Café Mug', 'Kitchen', '1.00', '1')")
    visit(f"recipes/{server.copy('by-sheet')}/sheet")
    text = "Article,New price\nCafé Mug,45\nDesk Lamp,forty\nOak Bookend,\n"
    page.get_by_label("Drop a spreadsheet").set_input_files(csv("list.csv", text, "cp1252"))
    press(page, "Run each row")
    expect(page.get_by_role("dialog").get_by_role("status")).to_have_text("Café Mug,45")
    press(page, "That is right")
    page.get_by_role("dialog", name="Which column").get_by_label("Product").select_option("Article")
    press(page, "Use these columns")
    page.get_by_label("Row 3, New price").fill("46")
    before = shop.prices()["Oak Bookend"]
    press(page, "Skip what is still bad")
    results = downloaded(page, "Download the results").path().read_text(encoding="utf-8-sig")
    prices = shop.prices()
    assert (prices["Café Mug"], prices["Desk Lamp"], prices["Oak Bookend"]) == ("45.00", "46.00", before)
    assert "Desk Lamp,46,done" in results and "Oak Bookend,,not_run" in results


def test_a_row_that_was_finished_by_hand_is_done_in_its_result_file(page, visit, server):
    visit(f"recipes/{server.copy('by-hand')}/sheet")
    page.get_by_label("Drop a spreadsheet").set_input_files(csv("few.csv", "product,price\nNo Such,1\n"))
    press(page, "Run each row")
    page.get_by_role("link", name="Row 2").click()
    expect(card(page, "Details")).to_contain_text("few.csv")
    press(page, "I did it by hand")
    press(page, "Yes, I looked")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_role("link", name="few.csv").click()
    assert "No Such,1,done" in downloaded(page, "few.result.csv").path().read_text()


def test_a_schedule_is_edited_and_its_table_arrives_dated_in_a_folder_and_by_mail(
    page, visit, server, tmp_path
):
    server.schedule("stock", recipe=server.reader("list-products"))
    with mail_sink() as sink:
        visit("settings")
        mail = card(page, "Mail server")
        for label, value in (
            ("Server", "127.0.0.1"),
            ("Port", str(sink.port)),
            ("Send as", "me@shop.example"),
        ):
            mail.get_by_label(label, exact=True).fill(value)
        press(mail, "Try it and save")
        page.get_by_text("It answers, and is saved.").wait_for()
        visit("schedules")
        press(page, "Edit: stock")
        page.get_by_label("When", exact=True).fill("every Monday at 8 a.m.")
        expect(page.get_by_label("When", exact=True)).to_have_accessible_description(re.compile("Berlin|UTC"))
        page.get_by_text("Send me its tables").click()
        page.get_by_label("Put them in this folder").fill(str(tmp_path))
        page.get_by_label("Mail them to").fill("ann@shop.example")
        page.get_by_label("As", exact=True).select_option("CSV")
        press(page, "Save")
        expect(card(page, "stock")).to_contain_text("every Monday at 8 a.m.")
        press(page, "Run now: stock")
        [attachment] = until(lambda: sink.mails)[0].iter_attachments()
    schedule = next(one for one in server.api("GET", "schedules") if one["name"] == "stock")
    name = f"stock {datetime.now(ZoneInfo(schedule['tz'])).date()}.csv"
    assert datetime.fromisoformat(schedule["next"]).strftime("%a %H:%M") == "Mon 08:00"
    assert "Watering Can" in until(lambda: list(tmp_path.glob(name)))[0].read_text()
    assert attachment.get_filename() == name
    assert downloaded(page, "Download the latest of stock").suggested_filename == name


def test_a_night_run_that_fails_reaches_the_inbox_and_a_webhook_once(page, visit, server, shop):
    sheet = server.http.put("/api/uploads/night.csv", content="product,price\nNo Such,1\nDesk Lamp,47\n")
    with Site() as site:
        site.route("/hook", site.store)
        visit("settings")
        page.get_by_label("Webhook address").fill(f"{site.url}/hook")
        press(page, "Save and send a test")
        page.get_by_text("The webhook took the test notice.").wait_for()
        server.schedule("night", recipe=server.copy("at-night"), rows=sheet.json()["path"])
        server.api("POST", "schedules/night/run")
        visit("schedules")
        expect(card(page, "night")).to_contain_text(re.compile("stopped.*1 done, 1 stopped"))
        assert 'row "No Such" under "Name"' in until(lambda: site.saved[1:])[0]["text"]
    server.api("PUT", "notices", webhook="")
    visit("inbox")
    expect(page.get_by_role("listitem").filter(has_text="night")).to_contain_text("No Such")
    assert shop.prices()["Desk Lamp"] == "47.00"


def test_a_changed_password_is_stored_where_the_run_stopped(page, visit, server, shop):
    recipe = server.home.library.load(server.copy("locked-out"))
    server.home.logins.remove(recipe.site, recipe.account)
    server.home.secrets.set(recipe.site, recipe.account, "password", "last year's")
    run = server.run("locked-out", product="Desk Lamp", price=48)
    visit(f"runs/{run['id']}")
    expect(page.locator("main")).not_to_contain_text("showonce")
    press(page, "Store a new password")
    page.get_by_label("The password of admin").fill(PASSWORD)
    press(page, "Store")
    press(page, "Run")
    page.get_by_role("link", name="See each step").wait_for()
    assert shop.prices()["Desk Lamp"] == "48.00"


def test_a_new_password_is_taken_while_the_run_waits_and_kept_once_it_works(page, visit, server, shop):
    recipe = server.home.library.load(server.copy("asks-anew", "Anew {product} at {price}"))
    server.home.logins.remove(recipe.site, recipe.account)
    server.home.secrets.set(recipe.site, recipe.account, "password", "last year's")
    visit("ask")
    for words in ("Anew Desk Lamp at 51", "yes"):
        page.get_by_label("What shall I do?").fill(words)
        press(page, "Ask")
        expect(page.get_by_label("What shall I do?")).to_have_value("")
    for password in ("another wrong one", PASSWORD):
        press(page, "Give a new password")
        assert server.home.secrets.get(recipe.site, recipe.account, "password") == "last year's"
        page.get_by_label("The new password of admin").fill(password)
        press(page, "OK")
    page.get_by_role("link", name="See each step").wait_for()
    assert server.home.secrets.get(recipe.site, recipe.account, "password") == PASSWORD
    assert shop.prices()["Desk Lamp"] == "51.00"

    page.get_by_label("What shall I do?").fill("same for Oak Bookend")
    press(page, "Ask")
    press(page, "Run")
    until(lambda: shop.prices()["Oak Bookend"] == "51.00")
    assert "Oak Bookend" in read_names(server.home.library.folder(recipe.name))["product"]


def test_the_network_is_set_and_checked_in_settings(page, visit, server, tmp_path):
    with Site((own := Certified(tmp_path, "own")).serving()) as site:
        visit("settings")
        press(page, "Trust a site’s certificate")
        page.get_by_label("Site", exact=True).fill(site.url)
        press(page, "Look at it")
        expect(page.get_by_role("dialog")).to_contain_text(own.fingerprint[:8])
        press(page, "Trust it")
        press(page, f"Forget {site.url}")
    until(lambda: not server.api("GET", "network")["trusted"])
    press(page, "Check everything")
    expect(page.get_by_text("Working: The browser")).to_be_visible()
    expect(page.get_by_text("Not set up:")).to_contain_text("A model")


def test_a_password_typed_into_a_login_step_goes_to_the_secret_store(page, visit, server):
    name = server.copy("typed-in")
    recipe = server.home.library.load(name)
    overwrite(server.home.library, recipe.model_copy(update={"account": "typist"}))
    visit(f"recipes/{name}")
    page.get_by_text("First it signs in").click()
    press(page, "Edit login step 2")
    page.get_by_label("New password").fill("Tulip-77")
    press(page.get_by_role("dialog"), "Save")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert server.home.secrets.get(recipe.site, "typist", "password") == "Tulip-77"
    assert "Tulip" not in server.home.library.text(name)


def test_a_workflow_takes_a_mended_sheet_repeats_no_row_and_gives_its_file(page, visit, server, shop):
    server.api("PUT", "workflows/reprice", source=REPRICES)

    def give(second):
        visit("workflows/reprice/files")
        page.get_by_label("Drop a file").set_input_files(
            csv("prices.csv", f"product,price\nDesk Lamp,49\n{second},50\n")
        )
        with page.expect_response(lambda answer: answer.request.method == "POST" and "/files" in answer.url):
            press(page, "Add the file")

    give("Oak Bookned")
    assert server.api("POST", "workflows/reprice/runs", wait=True)["status"] == "failed"
    shop.execute("UPDATE products SET price = '1.00' WHERE name = 'Desk Lamp'")
    give("Oak Bookend")
    visit("workflows/reprice")
    page.get_by_role("link", name="Its last run").click()
    press(page, "Read its files again and go on")
    page.get_by_role("link", name="Open the run").click()
    assert (shop.prices()["Desk Lamp"], shop.prices()["Oak Bookend"]) == ("1.00", "50.00")
    expect(card(page, "Outputs").get_by_role("cell", name="Oak Bookend")).to_be_visible()
    assert "Oak Bookend,50" in downloaded(page, "done.csv").path().read_text()


def test_deleting_a_workflow_cancels_the_run_that_waits_for_approval(page, visit, server):
    approval = server.await_approval("short-lived", "Desk Lamp", 51)
    visit("workflows/short-lived")
    press(page, "Delete")
    expect(page.get_by_role("dialog")).to_contain_text("One of its runs has not ended")
    press(page.get_by_role("dialog"), "Delete")
    expect(page.get_by_role("heading", level=1)).to_have_text("Workflows")
    assert server.api("GET", f"workflow-runs/{approval['run_id']}")["status"] == "stopped"


def test_a_workflows_text_stays_as_typed_and_its_schedule_fills_in_the_day(page, visit, server):
    server.api(
        "PUT", "workflows/echo", source='async def main(trigger):\n    return {"said": trigger["code"]}\n'
    )
    visit("workflows/echo")
    page.get_by_label("Code", exact=True).fill("1.10")
    press(page, "Run")
    expect(card(page, "Outputs")).to_contain_text("1.10")
    server.schedule("dated", workflow="echo", input={"code": "Sales {today}"})
    [run] = server.api("POST", "schedules/dated/run")
    assert server.api("GET", f"workflow-runs/{run}")["input"] == {"code": f"Sales {date.today()}"}
    with_sheet = {"workflow": "echo", "when": "daily at 9", "rows": "prices.csv"}
    assert "rows" in server.http.post("/api/schedules", json=with_sheet).json()["fields"]


def test_a_delivery_to_a_broken_workflow_is_kept_and_goes_on_once_it_is_mended(server, shop):
    source = 'async def main(trigger):\n    await fragile(trigger["product"], 52)\n'
    server.copy("fragile")
    server.api("PUT", "workflows/hooked", source=source)
    headers = {"Authorization": f"Bearer {server.api('POST', 'workflows/hooked/webhook')['key']}"}

    def deliver():
        own = headers | {"Idempotency-Key": "one"}
        return server.http.post("/hooks/hooked", json={"product": "Watering Can"}, headers=own).json()["id"]

    server.api("DELETE", "recipes/fragile")
    run = deliver()
    assert deliver() == run
    assert run in [one["run"]["id"] for one in server.api("GET", "inbox")["failures"]]
    server.api("POST", "deleted/fragile/restore")
    assert server.ended(server.api("POST", f"workflow-runs/{run}/resume"))["result"]["status"] == "done"
    assert shop.prices()["Watering Can"] == "52.00"


def test_runs_are_found_by_value_and_day(page, visit, server):
    for id, product, day in (("spring", "Zebra Rug", 3), ("autumn", "Zebra Rug", 9), ("other", "Mat", 9)):
        server.add_run(id, params={"product": product}, started_at=datetime(2020, day, 15, 12).astimezone())
    visit("runs")
    page.get_by_label("Search the runs").fill("zebra")
    page.get_by_label("From").fill("2020-09-15")
    page.get_by_label("To", exact=True).fill("2020-09-15")
    press(page, "Search")
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page.locator("tbody a")).to_have_attribute("href", "#/runs/autumn")


def test_asking_for_what_is_in_doubt_warns_and_the_talk_outlasts_a_look_at_that_run(page, visit, server):
    server.copy("doubted", "Doubt {product} at {price}")
    server.add_run("maybe", recipe="doubted", status="in_doubt", params={"product": "Desk Lamp", "price": 53})
    visit("ask")
    page.keyboard.type("Doubt Desk Lamp at 53\n")
    page.get_by_role("link", name="An earlier run with these values").click()
    page.get_by_role("button", name="It was saved").wait_for()
    page.go_back()
    expect(page.get_by_role("log")).to_contain_text("Doubt Desk Lamp at 53")


def test_typed_work_outlasts_another_tab_a_slip_and_a_move(page, visit, server):
    name = server.copy("unsent")
    visit(f"recipes/{name}/yaml")
    editor = page.get_by_label("recipe.yaml")
    editor.fill(text := editor.input_value().replace(f"name: {name}", "name: other"))
    page.get_by_role("link", name="Steps").click()
    press(page, "Edit step 4")
    page.get_by_label("Message to expect").fill("Fine")
    page.keyboard.press("Escape")
    expect(page.get_by_label("Message to expect")).to_have_value("Fine")
    press(page, "Cancel")
    page.get_by_role("link", name="YAML").click()
    expect(editor).to_have_value(text)
    press(page, "Save")
    expect(editor).to_have_accessible_description(re.compile("use Rename"))
    page.get_by_role("link", name="Steps").click()
    press(page, "Edit step 4")
    page.get_by_label("Message to expect").fill("Fine")
    press(page, "Move up")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert server.home.library.load(name).steps[2].expect.text == "Fine"


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        (
            'Login step 3 of x: the site refused the login ("Use --force"); sign in again with '
            "`showonce login http://a.example`, or store a new password with `showonce secret set a b`. "
            "Nothing was saved.",
            'Login step 3 of x: the site refused the login ("Use --force"). Nothing was saved.',
        ),
        ('There is no recipe "a" (`showonce list` shows them all).', 'There is no recipe "a".'),
        (
            "w may not read /home/ann/my files/a.csv. To allow it: `showonce workflow grant w a.csv`.",
            "w may not read a.csv.",
        ),
        ("The model m at h refused access (HTTP 401). Check OPENAI_API_KEY.", "(HTTP 401). Check its key."),
        (
            "Held back: POST /var/list/add. No commit was sent.",
            "Held back: POST /var/list/add. No save was sent.",
        ),
    ],
)
def test_advice_for_a_terminal_does_not_reach_a_page(page, visit, server, said, shown):
    visit(f"runs/{server.add_run('worded', status='stopped', message=said)}")
    expect(page.locator(".notice.stopped p").first).to_have_text(re.compile(f"{re.escape(shown)}$"))


def test_a_backup_moves_everything_to_a_computer_with_another_key(
    page, visit, server, shop, tmp_path, monkeypatch
):
    server.schedule("moving", recipe="change-price", params={"product": "Blue Kettle XL", "price": "54"})
    visit("settings")
    press(page, "Back up everything")
    page.get_by_label("Passphrase").fill("a long passphrase")
    downloaded(page, "Download the backup").save_as(file := tmp_path / "backup.zip")
    assert PASSWORD.encode() not in b"".join(map((archive := ZipFile(file)).read, archive.namelist()))
    monkeypatch.setenv("SHOWONCE_HOME_KEY", "the-key-of-another-computer-altogether")
    with serving(tmp_path / "new") as new:
        page.goto(f"{new.address}#/settings")
        press(page, "Restore a backup")
        page.get_by_label("The backup").set_input_files(file)
        page.get_by_label("Passphrase").fill("a long passphrase")
        press(page, "Restore")
        page.get_by_text("The schedule moving is paused.").wait_for()
        new.api("POST", "schedules/moving/run")
        until(lambda: shop.prices()["Blue Kettle XL"] == "54.00")
        page.goto("about:blank")


def test_one_click_keeps_the_console_and_its_worker_after_the_terminal_closes(page, shop, tmp_path):
    with serving(tmp_path / "home", shop) as server:
        page.goto(f"{server.address}#/settings")
        press(page, "Keep Showonce running")
        page.get_by_role("dialog", name="Showonce keeps running").wait_for()
    [entry] = tmp_path.glob("config/autostart/*.desktop")
    background = Background(server.home)
    try:
        until(lambda: is_up(page, server))
        page.reload()
        page.get_by_text("Showonce runs in the background").wait_for()
        press(page, "Stop that")
        press(page.get_by_role("dialog"), "Stop")
        until(lambda: not background.is_running)
        assert not entry.exists()
    finally:
        (server.home.path / "background.key").unlink(missing_ok=True)


def is_up(page, server):
    with suppress(PlaywrightError):
        return page.request.get(server.address.replace("/?", "/api/machine?")).json()["workers"] == 1
    return False
