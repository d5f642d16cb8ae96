"""Many runs in one browser context: quicker, and none the worse for the run before it."""

from functools import partial

import pytest
from showonce.browser.browsers import Browsers
from showonce.executor.runner import Runner
from showonce.executor.specs import RunSpecs
from showonce.executor.state.services import Services
from showonce.models.chat.gateway import Gateway
from support.scrap_site import field, form, redirect
from support.teaching import SHARED_BROWSER, fills_and_saves, follow

pytestmark = SHARED_BROWSER

CITIES = ["Oslo", "Faro", "Bern", "Riga"]


async def show(page):
    await follow(page, "Cities")
    await fills_and_saves("#city", "Lisbon")(page)


async def run_in_turn(task, cities, before_each=lambda number: None):
    home, browsers, results = task.so.home, Browsers(task.so.home), []
    specs, services = RunSpecs(home, task.name), Services(home, Gateway(home, "none"))
    runner = Runner(partial(browsers.get, headless=True), home.ledger, home.history, services)
    try:
        async with await runner.open(specs.site, None) as context:
            for number, city in enumerate(cities):
                before_each(number)
                results.append(await runner.run(specs.of({"city": city}), context))
    finally:
        await browsers.close()
    return [result.status for result in results]


async def test_fixed_links_are_skipped_until_the_page_moves(site, task):
    site.page("/", '<a href="/cities">Cities</a>')
    site.page("/cities", form(field("City")))
    await task.teach(show, "Add Lisbon", city="Lisbon")

    def move_the_page(number):
        if number == 3:
            assert len(site.received("/")) == 2
            site.page("/", '<a href="/places">Cities</a>')
            site.page("/places", form(field("City")))
            site.route("/cities", lambda _: redirect("/archive"))
            site.page("/archive", form(field("City"), action="/wrong"))

    assert await run_in_turn(task, CITIES, move_the_page) == ["done"] * 4
    assert site.saved == [{"city": city} for city in CITIES]
    assert site.received("/wrong") == []


async def test_start_page_that_redirects_and_a_menu_are_skipped_too(site, task):
    site.route("/", lambda _: redirect("/home"))
    menu = '<button onclick="this.nextSibling.hidden = false">Add</button>'
    site.page("/home", menu + '<div hidden><a href="/edit?kind=city">Cities</a></div>')
    site.page("/edit", form(field("City")))

    async def by_the_menu(page):
        await page.get_by_role("button", name="Add").click()
        await show(page)

    await task.teach(by_the_menu, "Add Lisbon", city="Lisbon")
    assert await run_in_turn(task, CITIES) == ["done"] * 4
    assert site.saved == [{"city": city} for city in CITIES]
    assert len(site.received("/home")) == 2


async def test_link_with_a_query_is_never_passed_over(site, task):
    site.page("/", '<a href="/switch?to=north">North</a>')
    site.page("/switch", '<a href="/cities">Cities</a>')
    site.page("/cities", form(field("City")))

    async def by_the_switch(page):
        await follow(page, "North")
        await show(page)

    await task.teach(by_the_switch, "Add Lisbon", city="Lisbon")
    assert await run_in_turn(task, CITIES) == ["done"] * 4
    assert (len(site.received("/")), len(site.received("/switch"))) == (2, 4)


@pytest.mark.parametrize("address", ["/cities/7", "/cities?in=7"])
async def test_link_that_may_pick_something_is_always_followed(site, task, address):
    site.page("/", f'<a href="{address}">Cities</a>')
    site.page(address.partition("?")[0], form(field("City")))
    await task.teach(show, "Add Lisbon", city="Lisbon")
    assert await run_in_turn(task, CITIES[:3]) == ["done"] * 3
    assert len(site.received("/")) == 3


async def test_page_whose_address_has_a_fragment_is_loaded_afresh(site, task):
    button = """<button onclick="save({city: byId('city').value}); this.remove()">Save</button>"""
    site.page("/", field("City") + button)
    await task.so.teach(
        task.name, f"{site.url}/#/new", params={"city": "Lisbon"}, script=fills_and_saves("#city", "Lisbon")
    )
    site.forget()
    assert await run_in_turn(task, CITIES[:2]) == ["done"] * 2
    assert site.saved == [{"city": "Oslo"}, {"city": "Faro"}]
