"""Finding one's way in the console: past runs, typed work that is kept, and advice that fits a page."""

import re
from datetime import datetime

import pytest
from playwright.sync_api import expect
from support.console_server import press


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
