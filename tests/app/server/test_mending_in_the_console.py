"""Health, corrections and what they would break, as a person meets them in the console."""

import pytest
from playwright.sync_api import expect

REPRICE = """
async def main(trigger):
    return await pointed(product="Desk Lamp", price=trigger["price"])
"""


@pytest.fixture
def recipe_page(page, server):
    def recipe_page(name):
        page.goto(f"{server.address}#/recipes/{name}")
        expect(page.get_by_role("heading", name="Steps")).to_be_visible()

    return recipe_page


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def test_a_correction_is_one_click_and_first_names_what_it_would_break(page, server, recipe_page):
    library = server.home.library
    server.api(
        "POST",
        "schedules",
        recipe=server.copy("pointed"),
        params={"product": "A", "price": 2},
        when="@yearly",
    )
    server.api("PUT", "workflows/reprice", source=REPRICE)
    recipe_page("pointed")
    press(page, "This is always the same (step 4)")
    warning = page.get_by_role("dialog")
    expect(warning).to_contain_text("The schedule pointed gives price")
    expect(warning).to_contain_text("The workflow reprice gives price")
    assert "price" in library.load("pointed").params
    press(warning, "Change it anyway")
    press(page, "This should vary (step 4)")
    expect(page.get_by_text("default “19.50”")).to_be_visible()
    assert len(library.versions("pointed")) == 2


def test_a_broken_recipe_shows_its_health_and_is_offered_in_the_inbox(page, server, shop, recipe_page):
    library, before = server.home.library, shop.prices()
    text = library.text(server.copy("ailing"))
    library.revise("ailing", text, text.replace("Price", "Wholesale discount"))
    recipe_page("ailing")
    press(page, "Check")
    expect(page.get_by_role("button", name="Show me")).to_be_visible()
    recipe_page("ailing")
    expect(page.get_by_text("Broken as of")).to_be_visible()
    page.get_by_role("link", name="Inbox").click()
    press(page.get_by_role("listitem").filter(has_text="ailing"), "Show me")
    expect(page.get_by_text("Do the part that is missing")).to_be_visible()
    press(page, "Stop")
    expect(page.get_by_role("link", name="See each step")).to_be_visible()
    assert shop.prices() == before
