"""Tables and files as back offices give them, each taught from a sentence alone."""

import time
from pathlib import Path

import pytest
from aiohttp import web
from support.scrap_site import field, table
from support.teaching import SHARED_BROWSER, follow, press, type_into

pytestmark = SHARED_BROWSER

PARCELS = ["Alpha", "Bravo", "Delta", "Echo"]


async def test_a_table_is_read_as_a_person_sees_it(so, site, task):
    style = """<style>.reader { position: absolute; width: 1px; height: 1px; overflow: hidden }
      .acts { position: relative; left: -9999em } tr:hover .acts { left: 0 }</style>"""
    rows = [
        (
            f"<label class=reader>Tick {name}</label><input type=checkbox>",
            f"<b>{name}</b><div class=acts><a href=#>Change</a> | <a href=#>Drop</a></div>",
            "<span class=reader>Yes</span>",
        )
        for name in PARCELS
    ]
    headers = [
        "<span class=reader>Tick all</span>",
        "Parcel <span class=reader>Sort ascending.</span>",
        "Paid",
    ]
    site.page("/", style + table(headers, rows))
    await task.teach(lambda page: page.get_by_text("Paid").click(modifiers=["Alt"]), "List them", writes=0)
    (read,) = (await task.finishes()).outputs.values()
    assert read == [{"Parcel": name, "Paid": True} for name in PARCELS]

    # A stored recipe may call a column by all that a screen reader says of it.
    recipe, heard = task.lesson.recipe, "Parcel Sort ascending."
    listing = recipe.steps[-1].read_list
    listing.columns = {heard: listing.columns["Parcel"]}
    so.home.library.save(recipe, task.lesson.evidence, {})
    (read,) = (await task.finishes()).outputs.values()
    assert read == [{heard: name} for name in PARCELS]


async def test_a_pdf_that_a_browser_would_show_is_kept_as_a_file(site, task):
    inline = {"Content-Disposition": "inline; filename=invoice.pdf"}
    site.route(
        "/pdf",
        lambda request: web.Response(
            body=f"%PDF-1.4 {request.fields['of']}".encode(), content_type="application/pdf", headers=inline
        ),
    )
    links = [(name, f"<a href='/pdf?of={name}' target=_blank>PDF</a>") for name in PARCELS]
    site.page("/", table(["Parcel", "Invoice"], links))

    async def script(page):
        await follow(page.locator("tr", has_text="Bravo"), "PDF")
        await page.wait_for_timeout(1000)

    await task.teach(script, "Get the invoice of Bravo", writes=0)
    assert Path((await task.finishes(parcel="Echo")).outputs["download"]).read_bytes() == b"%PDF-1.4 Echo"


async def test_an_export_may_take_far_longer_while_it_shows_progress(site, task, monkeypatch):
    monkeypatch.setattr("showonce.executor.timing.BUSY", 1)
    monkeypatch.setattr("showonce.executor.timing.ANSWER", 1)
    began = {}

    def start(request):
        began[request.fields["ledger"]] = time.time()
        site.store(request)
        return {"job": len(began) - 1}

    def progress(request):
        ledger = list(began)[int(request.fields["job"])]
        return {"part": (time.time() - began[ledger]) / {"Wages": 1.5, "Sales": 8}[ledger]}

    site.route("/save", start)
    site.route("/progress", progress)
    attached = {"Content-Disposition": "attachment"}
    site.route("/file", lambda request: web.Response(text=request.fields["ledger"], headers=attached))
    site.page(
        "/",
        f"""{field("Ledger")}<button id=go>Export</button><p id=state></p><script>go.onclick = async () => {{
          const {{job}} = await (await post('/save', {{ledger: ledger.value}})).json();
          const ask = async () => (await (await fetch('/progress?job=' + job)).json()).part;
          for (let part = 0; part < 1; part = await ask()) {{
            state.innerHTML = `<progress value=${{part}}></progress>`;
            await new Promise((done) => setTimeout(done, 600));
          }}
          state.innerHTML = `The file is ready. <a href="/file?ledger=${{ledger.value}}">Download</a>`;
        }}</script>""",
    )

    async def script(page):
        await type_into(page, "#ledger", "Wages")
        await press(page, "Export")
        async with page.expect_download():
            await follow(page, "Download")

    await task.teach(script, "Export the ledger Wages")
    assert Path((await task.finishes(ledger="Sales")).outputs["download"]).read_text() == "Sales"
    assert site.saved == [{"ledger": "Sales"}]


@pytest.mark.parametrize(
    "head",
    [
        "<thead><tr><th colspan=3>Parcels<tr><td>Name<td>Net<td>Gross</thead>",
        "<thead><tr><th rowspan=2>Name<th colspan=2>Weight<tr><th>Net<th>Gross</thead>",
        "<tr><td colspan=3>Parcels<tr><td><b>Name</b><td><b>Net</b><td><b>Gross</b>",
    ],
    ids=["title", "two-rows", "bold"],
)
async def test_each_column_has_its_own_header(site, task, head):
    site.page("/", f"<table>{head}<tr><td>Alpha<td>1<td>2<tr><td>Bravo<td>3<td>4</table>")
    await task.teach(lambda page: page.get_by_text("Net").click(modifiers=["Alt"]), "List them", writes=0)
    (read,) = (await task.finishes()).outputs.values()
    assert read == [{"Name": "Alpha", "Net": 1, "Gross": 2}, {"Name": "Bravo", "Net": 3, "Gross": 4}]
