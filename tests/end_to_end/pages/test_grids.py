"""Data grids: read whole, and edited in the named row's own cell."""

import json

import pytest
from support.teaching import SHARED_BROWSER, save, see

pytestmark = SHARED_BROWSER

GRIDS = ["tabulator", "react-data-grid", "split-grid"]
NAMES = ["Travel", "Training", "Software", *(f"Project {number}" for number in range(100, 160)), "Postage"]
KEEP = "(id, field, value) => edits.push({id, field, value})"
SEND = "(id, field, value) => save({id, field, value})"


def accounts(extra=0):
    return [
        {"id": 700 + at, "Purpose": name, "Budget": str(500 + at), "Spent": str(900 + at)}
        | {f"Month {chr(65 + month)}": f"m{month} of {at}" for month in range(extra)}
        for at, name in enumerate(NAMES)
    ]


def serve(site, tags, rows, on_edit=KEEP):
    titles = json.dumps(list(rows[0])[1:])
    site.route(
        "/",
        lambda _: (
            f"""{tags}<div id=sheet style="width: 700px"></div><button onclick="save({{edits}})">Save</button>
            <script>const edits = []; mountGrid(sheet, {titles}, {json.dumps(rows)}, {on_edit})</script>"""
        ),
    )


async def double_click(page, text="501", new="42"):
    await page.get_by_text(text, exact=True).dblclick()
    await page.keyboard.press("ControlOrMeta+a")
    await page.keyboard.type(new, delay=40)
    await page.keyboard.press("Enter")


async def type_over(page):
    await page.get_by_text("501", exact=True).click()
    await page.keyboard.type("42", delay=80)
    await page.keyboard.press("Enter")


@pytest.mark.parametrize(("grid", "extra"), [*((grid, 0) for grid in GRIDS), ("react-data-grid", 12)])
async def test_a_grid_is_read_whole(site, task, widget, grid, extra):
    serve(site, widget(grid), accounts(extra))

    async def point_at_header(page):
        await page.get_by_text("Budget").click(modifiers=["Alt"])
        await page.wait_for_timeout(400)

    await task.teach(point_at_header, "List the budgets", writes=0)
    (rows,) = (await task.finishes()).outputs.values()
    shown = [{name: text for name, text in row.items() if name != "id"} for row in accounts(extra)]
    assert [{name: str(cell) for name, cell in row.items()} for row in rows] == shown


@pytest.mark.parametrize(
    ("grid", "edit"),
    [*((grid, double_click) for grid in GRIDS), ("react-data-grid", type_over), ("split-grid", type_over)],
)
async def test_the_named_rows_cell_is_edited_though_it_is_not_drawn_yet(site, task, widget, grid, edit):
    serve(site, widget(grid), accounts())

    async def script(page):
        await edit(page)
        await save(page)

    await task.teach(script, "Set the budget of Training to 42")
    assert task.kinds == ["fill", "press", "click"]
    await task.finishes(purpose="Postage", budget="68")
    assert site.saved == [{"edits": [{"id": 763, "field": "Budget", "value": "68"}]}]


async def test_a_name_is_edited_in_a_grid_that_saves_each_cell(site, task, widget):
    rows = accounts()
    serve(site, widget("tabulator"), rows, SEND)

    def store(request):
        rows[request.fields["id"] - 700][request.fields["field"]] = request.fields["value"]
        return site.store(request)

    async def script(page):
        await double_click(page, "Training", "Courses")
        await see(page)

    site.route("/save", store)
    await task.teach(script, "Rename Training to Courses")
    await task.finishes(purpose="Project 140", new_purpose="Audit")
    assert site.saved == [{"id": 743, "field": "Purpose", "value": "Audit"}]


async def test_a_cell_that_opens_no_editor_stops_the_run(site, task, widget):
    serve(site, widget("split-grid"), accounts())

    async def script(page):
        await double_click(page)
        await save(page)

    await task.teach(script, "Set the budget of Training to 42")
    locked = "<script>addEventListener('dblclick', (event) => event.stopPropagation(), true)</script>"
    serve(site, widget("split-grid") + locked, accounts())
    assert "opened no editor" in (await task.stops(purpose="Travel", budget="68")).message


async def test_a_grid_that_cannot_be_scrolled_to_its_last_row_is_not_done(site, task, widget):
    stuck = "<style>[role=rowgroup] { max-height: 420px; overflow: clip }</style>"
    serve(site, widget("split-grid") + stuck, accounts())
    await task.teach(lambda page: page.get_by_text("Budget").click(modifiers=["Alt"]), "List them", writes=0)
    assert "more rows than" in (await task.stops()).message
