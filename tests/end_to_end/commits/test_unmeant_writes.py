"""Writes that do not look like what they are: a new record over an old one, a link, an autosave."""

import pytest
from showonce.store.running import Started
from support.scrap_site import field, form, hidden, html, redirect, table
from support.teaching import SHARED_BROWSER, press, save, see, type_into

pytestmark = SHARED_BROWSER


async def test_a_task_that_creates_does_not_replace_a_record_of_that_name(site, task):
    texts = {"alarm": "Leave by the east stairs"}

    def page(request):
        name = request.fields["name"]
        box = field("Text", f'value="{texts.get(name, "")}"')
        return html(f"<h1>{name}</h1>" + form(hidden("page", name) + box + field("Owner")))

    site.page("/", f'<form action="/edit">{field("Name")}<button>Open</button></form>')
    site.route("/edit", page)

    async def show(page):
        await type_into(page, "#name", "parking")
        await press(page, "Open")
        await type_into(page, "#text", "North gate")
        await save(page)

    await task.teach(show, "Create parking with North gate", name="parking", text="North gate")
    assert (await task.stops(name="alarm", text="Mondays")).cause == "exists"
    await task.finishes(name="toner", text="Basement")
    assert site.saved == [{"page": "toner", "text": "Basement", "owner": ""}]


@pytest.mark.parametrize("answer", ["redirect", "list"])
async def test_a_link_that_changes_a_row_is_a_commit_wherever_it_stands(site, task, answer):
    tickets = ["Printer", "Lift", "Door", "Lamp", "Tap"]
    gone = set()

    def listing(request):
        if "id" in request.fields:
            gone.add(ticket := tickets[int(request.fields["id"])])
            site.saved.append(ticket)
            if answer == "redirect":
                return redirect("/")
        rows = [
            (one, f'<a href="/?op=7&id={at}">Weg</a>') for at, one in enumerate(tickets) if one not in gone
        ]
        return html(table(["Subject", "Do"], rows) + f"<dl><dt>Open</dt><dd>{len(rows)}</dd></dl>")

    site.route("/", listing)

    async def show(page):
        await page.get_by_role("row", name="Printer").get_by_role("link").click()
        await page.get_by_text("4", exact=True).click(modifiers=["Alt"])

    await task.teach(show, "Put away Printer", ticket="Printer")
    await task.finishes(dry_run=True, ticket="Lift")
    assert site.saved == []
    result = await task.finishes(ticket="Door")
    assert (site.saved, result.wrote, result.outputs) == (["Door"], True, {"open": 3})


async def test_a_draft_is_in_the_ledger_and_is_not_saved_again_under_the_same_id(so, site, task):
    autosave = "onchange=\"fetch('/draft', {method: 'POST', body: new URLSearchParams({city: value})})\""
    site.page("/", form(field("City", autosave) + field("Street")))
    site.route("/draft", lambda _: {})

    async def show(page):
        await type_into(page, "#city", "Leeds")
        await type_into(page, "#street", "Mill Lane")
        await press(page, "Save")
        await see(page)

    await task.teach(show, "Add Mill Lane in Leeds", city="Leeds", street="Mill Lane")
    values = {"city": "York", "street": "Foss Bank"}
    result = await so.run(task.name, values, id="once")
    draft, commit = so.home.ledger.claims("once")
    assert (result.status, draft.step_key, commit.outcome) == ("done", "draft", "done")

    killed = Started.of(task.lesson.recipe, site.url, values, "once").cut_short([draft])
    assert (killed.status, killed.wrote) == ("failed", True)
    so.home.ledger.claim("killed", draft.step_key, draft.iteration)
    assert (await so.run(task.name, values, id="killed")).status == "in_doubt"
    assert (len(site.received("/draft")), len(site.saved)) == (1, 1)
