"""What a person reads or downloads while they show the way on is an output of that run too."""

from pathlib import Path

import pytest_asyncio
from aiohttp import web
from support.scrap_site import table
from support.teaching import SHARED_BROWSER, follow

pytestmark = SHARED_BROWSER

FIGURES = '<dl><dt>Total</dt><dd id="total">{}</dd></dl> <a href="/file">Export</a> <a href="/help">Help</a>'


async def reads_total(page):
    await page.locator("#total").click(modifiers=["Alt"])


@pytest_asyncio.fixture(loop_scope="module")
async def show(site, task):
    """Teaches a task that reads, moves its page behind a question, and shows the way there."""

    async def show(script):
        async def by(page, *links):
            for link in links:
                await follow(page, link)
            await script(page)

        site.page("/", '<a href="/figures">Figures</a>')
        site.page("/figures", FIGURES.format(41))
        site.page("/help", "<h1>Help</h1>")
        site.route("/file", lambda _: web.Response(text="a,b", headers={"Content-Disposition": "attachment"}))
        await task.teach(lambda page: by(page, "Figures"), "Get the total", writes=0)
        site.page("/figures", '<h1>Which year?</h1><a href="/1">Earlier</a> <a href="/now">This year</a>')
        site.page("/now", FIGURES.format(42))
        stopped = await task.stops()
        return await task.so.show_me(stopped.id, script=lambda page: by(page, "This year"))

    return show


async def test_value_that_the_person_ends_on_is_read(show):
    result = await show(reads_total)
    assert (result.status, result.outputs) == ("done", {"total": 42})


async def test_file_that_the_person_downloads_is_kept(show):
    async def exports(page):
        async with page.expect_download():
            await follow(page, "Export")

    result = await show(exports)
    assert result.status == "done", result.message
    assert [Path(file).read_text() for file in result.outputs.values()] == ["a,b"]


async def test_run_is_not_done_without_a_value_from_a_page_that_was_left(task, show):
    async def reads_and_leaves(page):
        await reads_total(page)
        await follow(page, "Help")

    result = await show(reads_and_leaves)
    assert (result.status, result.outputs) == ("stopped", {})
    assert "has no total" in result.message
    assert (await task.finishes()).outputs == {"total": 42}


async def test_value_that_is_read_anew_replaces_the_step_and_keeps_its_name(site, task):
    site.page("/", FIGURES.format(41))
    await task.teach(reads_total, "Get the total", writes=0)
    site.page("/", FIGURES.format(42).replace("Total", "Grand sum"))
    result = await task.so.show_me((await task.stops()).id, script=reads_total)
    assert (result.status, result.outputs) == ("done", {"total": 42})
    site.page("/", FIGURES.format(43).replace("Total", "Grand sum"))
    assert (await task.finishes()).outputs == {"total": 43}


async def test_table_that_is_read_anew_replaces_the_step_and_keeps_its_name(site, task):
    async def reads_table(page):
        await page.locator("th").first.click(modifiers=["Alt"])

    site.page("/", "<h1>Products</h1>" + table(["Name", "Price"], [["Mug", 4], ["Wok", 9]]))
    await task.teach(reads_table, "List the products", writes=0)
    [name] = (await task.finishes()).outputs
    site.page("/", "<h1>Stock</h1>" + table(["Article", "Cost"], [["Mug", 5], ["Wok", 9]]))
    result = await task.so.show_me((await task.stops()).id, script=reads_table)
    rows = [{"Article": "Mug", "Cost": 5}, {"Article": "Wok", "Cost": 9}]
    assert result.outputs == (await task.finishes()).outputs == {name: rows}


async def test_of_two_new_values_neither_takes_the_old_name(site, task):
    async def reads_both(page):
        await page.locator("#tax").click(modifiers=["Alt"])
        await reads_total(page)

    site.page("/", FIGURES.format(41))
    await task.teach(reads_total, "Get the total", writes=0)
    site.page("/", FIGURES.format(42).replace("<dt>Total", '<dt>Tax</dt><dd id="tax">7</dd><dt>Grand sum'))
    result = await task.so.show_me((await task.stops()).id, script=reads_both)
    assert (result.status, result.outputs.get("total")) == ("stopped", None)
