"""Records that go by a number, a query form that posts, and one action for the ticked rows."""

from urllib.parse import urlencode

from support.scrap_site import field, form, hidden, redirect, table
from support.teaching import SHARED_BROWSER, follow, press, save, see, type_into

pytestmark = SHARED_BROWSER

TICKETS = {6: "Loans", 8: "Members", 13: "Members", 17: "Loans", 21: "Members", 42: "Loans"}
JOIN_TICKED = """onclick="byId('ids').value =
    [...document.querySelectorAll('td :checked')].map((box) => box.value)
    + byId('more').textContent" """


def choice(label, name, options):
    listed = "".join(f"<option>{one}</option>" for one in options)
    return f'<p><label for="{name}">{label}</label> <select id="{name}" name="{name}">{listed}</select></p>'


def tracker(site, also_sends=""):
    """A filter that posts and is sent on to its query, over a list with a form for the ticked rows."""

    def query(request):
        if request.method == "POST":
            return redirect(f"/?{urlencode(request.fields)}")
        chosen = request.fields.get("component")
        filters = choice("Component", "component", ["", "Loans", "Members"])
        filters += hidden("order", "priority") + hidden("status", "open")
        rows = [
            [f'<input type="checkbox" value="{number}">', f'<a href="/t/{number}">#{number}</a>', component]
            for number, component in TICKETS.items()
            if component == chosen
        ]
        batch = choice("Change", "change", ["", "Milestone", "Owner"])
        batch += choice("Milestone", "milestone", ["", "Spring", "Autumn"])
        batch += f'<input type="hidden" id="ids" name="ids"><i id="more" hidden>{also_sends}</i>'
        return (
            form(filters, "<button>Update</button>", "/")
            + table(["", "Ticket", "Component"], rows)
            + form(batch, f"<span>to</span> <button {JOIN_TICKED}>Change tickets</button>")
        )

    site.route("/", query)


async def move_two(page):
    await page.select_option("#component", label="Loans")
    await press(page, "Update")
    for number in (6, 42):
        await page.locator(f'td [value="{number}"]').click()
    await page.select_option("#change", label="Milestone")
    await page.select_option("#milestone", label="Spring")
    await save(page, "Change tickets")


async def test_only_the_tickets_that_are_named_by_their_numbers_are_moved(site, task):
    tracker(site)
    lesson = await task.teach(move_two, "Move the Loans tickets 6 and 42 to the milestone Spring")
    assert lesson.recipe.examples == ["Move the {component} tickets {tickets} to the milestone {milestone}"]
    assert [step.target.name for step in lesson.recipe.steps if step.commit] == ["Change tickets"]
    await task.finishes(component="Members", tickets=["8", "21"], milestone="Autumn")
    assert site.saved == [{"change": "Milestone", "milestone": "Autumn", "ids": "8,21"}]

    site.forget()
    tracker(site, also_sends=",13")
    stopped = await task.stops(component="Members", tickets=["8", "21"], milestone="Autumn")
    assert "also 13" in stopped.message


async def test_a_sentence_that_names_some_rows_never_becomes_a_loop_over_all(site, task):
    rows = [[f'<input type="checkbox" name="id" value="{n}">', f"T{n}", one] for n, one in TICKETS.items()]
    site.page("/", form(table(["", "Ticket", "Component"], rows)))

    async def show(page):
        for number in (6, 42):
            await page.locator(f'td [value="{number}"]').click()
        await save(page)

    lesson = await task.teach(show, "Close the Loans tickets T6 and T42")
    loop = next(step for step in lesson.recipe.steps if step.kind == "for_each")
    assert loop.for_each == "tickets"


async def test_a_short_number_is_a_value_behind_its_sign_and_a_form_that_opens_saves_nothing(site, task):
    site.page("/", '<form action="/find"><input type="search" id="q" name="q" aria-label="Search"></form>')
    site.route("/find", lambda request: redirect(f"/t/{request.fields['q'].lstrip('#')}"))
    hint = "You may use wiki formatting in here."

    def note(request):
        return site.store(request) if request.method == "POST" else form(inner(request), action=request.path)

    def inner(request):
        return hidden("id", request.path.rpartition("/")[2]) + field(hint, name="comment")

    for number in TICKETS:
        opener = f'<form action="/note/{number}">{hidden("action", "new")}<button>Attach note</button></form>'
        site.page(f"/t/{number}", f"<h1>#{number}</h1>{opener}")
        site.route(f"/note/{number}", note)

    async def show(page):
        await type_into(page, "#q", "#17")
        await page.keyboard.press("Enter")
        await press(page, "Attach note")
        await type_into(page, "#comment", "Seen again")
        await save(page)

    lesson = await task.teach(show, "Note on ticket 17 that it was Seen again")
    assert [step.target.name for step in lesson.recipe.steps if step.commit] == ["Save"]
    await task.finishes(ticket="8", comment="Mended")
    assert site.saved == [{"id": "8", "comment": "Mended"}]


async def test_the_one_button_below_a_list_belongs_to_no_row(site, task):
    rows = [[f'<input type="checkbox" name="sel" value="{one}">', one] for one in ("Alpha", "Beta", "Gamma")]
    adding = form(field("Name"), '<input type="submit" value="Add">')
    removing = form(table(["", "Name"], rows), '<input type="submit" value="Remove selected items">')
    site.page("/", f"<div>{adding}{removing}</div>")

    async def show(page):
        await page.locator("[value=Alpha]").click()
        await save(page, "Remove selected items")

    lesson = await task.teach(show, "Remove the version Alpha")
    assert lesson.recipe.steps[-1].target.row is None
    await task.finishes(version="Gamma")
    assert site.saved == [{"sel": "Gamma"}]


async def test_a_default_in_a_form_for_new_records_is_not_taken_for_a_stored_value(site, task):
    def due():
        return field("Due", 'type="checkbox"') + field("Week", f'value="{len(site.saved)} weeks on"')

    def roadmap(request):
        if request.method == "POST":
            site.saved.append(request.fields)
            return redirect("/")
        listed = "".join(f"<h2>{one['name']}</h2><p>{one['about']}</p>" for one in site.saved)
        return f'<a href="/new">New milestone</a>{listed}'

    site.route("/", roadmap)
    site.route("/new", lambda _: form(field("Name") + due() + field("About"), action="/"))

    async def show(page):
        await follow(page, "New milestone")
        await type_into(page, "#name", "Spring")
        await page.click("#due")
        await type_into(page, "#week", "week 12")
        await type_into(page, "#about", "Faster lists")
        await press(page, "Save")
        await see(page, "Faster lists")

    await task.teach(show, "Add Spring for week 12 about Faster lists")
    await task.finishes(name="Autumn", week="week 40", about="Printing")
    assert site.saved == [{"name": "Autumn", "due": "on", "week": "week 40", "about": "Printing"}]


async def test_a_search_that_opens_its_one_hit_counts_only_if_that_has_the_very_name(site, task):
    titles, jumps = {1: "Slow list", 2: "Lost card", 3: "No paper left"}, []

    def find(request):
        hits = {key: title for key, title in titles.items() if request.fields["q"] in title}
        links = "".join(f'<li><a href="/t/{key}">{title}</a></li>' for key, title in hits.items())
        return redirect(f"/t/{next(iter(hits))}") if jumps else f"<ul>{links}</ul>"

    site.page("/", '<form action="/find"><input type="search" id="q" name="q" aria-label="Search"></form>')
    site.route("/find", find)
    for key, title in titles.items():
        heading = f"<h1><span>#{key}</span> <span>{title}</span></h1>"
        site.page(f"/t/{key}", heading + form(hidden("id", key) + field("Owner")))

    async def show(page):
        await type_into(page, "#q", "Slow list")
        await page.keyboard.press("Enter")
        await follow(page, "Slow list")
        await type_into(page, "#owner", "ann")
        await save(page)

    await task.teach(show, "Give the ticket Slow list to ann")
    jumps.append(True)
    await task.stops(ticket="No paper", owner="emil")
    await task.finishes(ticket="Lost card", owner="emil")
    assert site.saved == [{"id": "2", "owner": "emil"}]


async def test_a_form_may_send_every_rows_name_beside_the_one_that_is_ticked(site, task):
    people = ["Ann", "Emil", "Hedda"]
    rows = [
        [hidden("all", one) + one, f'<input type="checkbox" name="edits" value="{one}">'] for one in people
    ]
    site.page("/", form(table(["Name", "Can edit"], rows)))

    async def show(page):
        await page.click("[type=checkbox][value=Ann]")
        await save(page)

    await task.teach(show, "Let Ann edit it")
    await task.finishes(**dict.fromkeys(task.lesson.recipe.params, "Hedda"))
    assert site.saved == [{"all": people, "edits": "Hedda"}]
