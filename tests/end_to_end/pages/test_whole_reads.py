"""What is handed over as a list is that list, and all of it."""

import pytest
from showonce.recipes.evidence import step_keys
from support.scrap_site import html, table
from support.teaching import SHARED_BROWSER, follow, press

pytestmark = SHARED_BROWSER

ORDERS = [(f"Order {number}", number * 3) for number in range(1, 26)]


async def point_at_table(page):
    await page.locator("th").first.click(modifiers=["Alt"])


def paged(footer):
    def answer(request):
        page = int(request.fields.get("page", 1))
        return html(table(["Name", "Total"], ORDERS[10 * page - 10 : 10 * page]) + footer(page))

    return answer


@pytest.mark.parametrize("label", ["Next", "Seuraava"])
async def test_every_page_is_read_though_the_teacher_turned_none(site, task, label):
    site.route("/", paged(lambda page: f'<a href="/?page={page + 1}">{label}</a>' * (page < 3)))
    await task.teach(point_at_table, "List the orders", writes=0)
    (rows,) = (await task.finishes()).outputs.values()
    assert [(row["Name"], row["Total"]) for row in rows] == ORDERS


async def test_a_list_that_counts_more_rows_than_can_be_reached_is_not_done(site, task):
    site.route("/", paged(lambda _: "<p>全25件中 1〜10件</p>"))
    await task.teach(point_at_table, "List the orders", writes=0)
    assert "has 25 rows, but 10 could be read" in (await task.stops()).message


async def test_only_the_user_can_choose_the_first_pages(so, site, task):
    site.route("/", paged(lambda page: f'<a href="/?page={page + 1}">Next</a>' * (page < 3)))
    lesson = await task.teach(point_at_table, "List the orders", writes=0)
    recipe, evidence, step = lesson.recipe, lesson.evidence, lesson.recipe.steps[-1]
    shown = evidence.steps[step_keys(recipe)[id(step)]]
    step.read_list.pages = "first"  # as the recorder of the first release wrote it
    evidence.steps[step_keys(recipe)[id(step)]] = shown
    so.home.library.save(recipe, evidence)
    assert "`pages: 1`" in (await task.stops()).message
    step.read_list.pages = 2
    so.home.library.save(recipe, evidence)
    result = await task.finishes()
    assert [len(rows) for rows in result.outputs.values()] == [20]
    assert "first 2 pages" in result.message


async def test_a_repaired_link_gives_an_output_only_if_it_leads_where_the_taught_one_did(site, task):
    def menu(label, path):
        site.page(
            "/", f'<nav><a class="menu orders" href="{path}">{label}</a> <a href="/help">Help</a></nav>'
        )

    menu("Open orders", "/orders")
    site.page("/orders", table(["Name", "Total"], ORDERS[:3]))
    site.page("/returns", table(["Name", "Total"], ORDERS[3:5]))

    async def show(page):
        await follow(page, "Open orders")
        await point_at_table(page)

    await task.teach(show, "List them", writes=0)
    menu("Open orders returned", "/returns")
    assert "nothing shows that this gives the same data" in (await task.stops()).message
    menu("Open sales orders", "/orders")
    assert [len(rows) for rows in (await task.finishes()).outputs.values()] == [3]


async def test_a_repaired_button_that_leaves_no_evidence_gives_no_output(site, task):
    def buttons(label, rows):
        button = f"""<button onclick="byId('list').hidden = false">{label}</button>"""
        site.page("/", f"{button}<div id=list hidden>{table(['Name', 'Total'], rows)}</div>")

    buttons("Show paid orders", ORDERS[:3])

    async def show(page):
        await press(page, "Show paid orders")
        await point_at_table(page)

    await task.teach(show, "List them", writes=0)
    buttons("Show part paid orders", ORDERS[3:5])
    assert "nothing shows that this gives the same data" in (await task.stops()).message


async def test_a_header_that_counts_the_rows_names_its_column_whatever_their_number(site, task):
    site.page("/", table(["3 orders", "2024 total"], ORDERS[:3]))
    await task.teach(point_at_table, "List the orders", writes=0)
    for header, count in (("5 orders", 5), ("1 order", 1)):
        site.page("/", table([header, "2024 total"], ORDERS[:count]))
        (rows,) = (await task.finishes()).outputs.values()
        assert [(row["orders"], row["2024 total"]) for row in rows] == ORDERS[:count]


async def test_rows_that_a_script_built_of_other_elements_are_read_or_stop_but_are_never_none(site, task):
    def drawn(tag):
        script = f"""<script>for (const texts of [['Ann', '3'], ['Bo', '5']])
            document.querySelector('tbody').insertRow().append(...texts.map(
              (textContent) => Object.assign(document.createElement('{tag}'), {{textContent}})));</script>"""
        return f"<style>tr > * {{display: table-cell}}</style>{table(['Name', 'Total'], [])}{script}"

    site.page("/", drawn("a"))
    await task.teach(point_at_table, "List the members", writes=0)
    (rows,) = (await task.finishes()).outputs.values()
    assert rows == [{"Name": "Ann", "Total": 3}, {"Name": "Bo", "Total": 5}]
    site.page("/", drawn("app-cell"))
    assert "shows rows" in (await task.stops()).message


async def test_a_title_over_a_table_names_none_of_its_columns(site, task):
    title = '<thead><tr><th colspan="2">Mailboxes</th></tr></thead>'
    heads = "<thead><tr><th>Name</th><th>Quota</th></tr></thead>"
    site.page(
        "/", f"<table>{title}{heads}<tr><td>Ann</td><td>3</td></tr><tr><td>Bo</td><td>5</td></tr></table>"
    )
    await task.teach(
        lambda page: page.get_by_text("Ann").click(modifiers=["Alt", "Shift"]), "List them", writes=0
    )
    (rows,) = (await task.finishes()).outputs.values()
    assert rows == [{"Name": "Ann", "Quota": 3}, {"Name": "Bo", "Quota": 5}]
