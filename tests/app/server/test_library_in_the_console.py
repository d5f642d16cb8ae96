"""Renaming, deleting, sharing and backing up in the console."""

import re
from zipfile import ZipFile

from playwright.sync_api import expect
from showonce.app.demo.shop import PASSWORD
from support.console_server import card, downloaded, press, serving, until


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
