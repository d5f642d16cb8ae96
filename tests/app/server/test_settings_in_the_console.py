"""Passwords, the network and running in the background, as they are set in the console."""

from contextlib import suppress

from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import expect
from showonce.app.background import Background
from showonce.app.demo.shop import PASSWORD
from showonce.store.wordings.names import read_names
from support.console_server import press, serving, until
from support.office.certificates import Certified
from support.scrap_site import Site
from support.stored_recipes import overwrite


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
