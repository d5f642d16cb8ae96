"""Ordinary apps that accept or refuse quietly. A refusal is never done, and an acceptance is."""

import pytest
from support.scrap_site import field, form, hidden, redirect, table
from support.teaching import SHARED_BROWSER, press

pytestmark = SHARED_BROWSER

FORM = form(field("Code"))
TAKEN = "AUTUMN"


def answers(site, accepted, refused):
    def handler(request):
        code = request.fields["code"]
        if code == TAKEN:
            return refused(code)
        site.saved.append(request.fields)
        return accepted(code)

    site.route("/save", handler)


def codes(site):
    return table(["Code"], [[TAKEN], *([one["code"]] for one in site.saved)])


async def adds_a_code(page):
    await page.fill("#code", "SPRING")
    await press(page, "Save")
    await page.wait_for_load_state("networkidle")


async def tells_them_apart(task, site):
    await task.teach(adds_a_code, "Add the coupon SPRING", code="SPRING")
    await task.run("failed", "in_doubt", code=TAKEN)
    await task.finishes(code="WINTER")
    assert site.saved == [{"code": "WINTER"}]


async def test_plain_refusal_that_repeats_the_value(task, site):
    site.page("/", FORM)
    answers(
        site,
        lambda code: f"<p>Coupon {code} was added.</p>{FORM}",
        lambda code: f"<p>Coupon {code} is in use.</p>{FORM}",
    )
    await tells_them_apart(task, site)


async def test_plain_refusal_above_a_list_that_holds_the_value(task, site):
    site.route("/", lambda _: FORM + codes(site))
    answers(
        site, lambda _: FORM + codes(site), lambda _: f"<p>That code already exists.</p>{FORM}{codes(site)}"
    )
    await tells_them_apart(task, site)


@pytest.mark.parametrize("words", ["", "Sorry, that code already exists."], ids=["silent", "plain"])
async def test_redirect_back_with_an_error_in_the_query(task, site, words):
    site.route("/", lambda request: f"<p>{words * ('error' in request.fields)}</p>{FORM}")
    answers(site, lambda _: redirect("/"), lambda _: redirect("/?error=duplicate"))
    await tells_them_apart(task, site)


async def test_redirect_back_to_the_form_instead_of_the_list(task, site):
    site.route("/", lambda _: redirect("/admin/coupons/new"))
    site.page("/admin/coupons/new", FORM)
    site.page("/admin/coupons", "<h1>Coupons</h1>")
    answers(site, lambda _: redirect("/admin/coupons"), lambda _: redirect("/admin/coupons/new"))
    await tells_them_apart(task, site)


async def test_json_message_is_the_only_difference(task, site):
    send = (
        "post('/save', {code: byId('code').value}).then(r => r.json()).then(r => out.innerText = r.message)"
    )
    site.page("/", f'{field("Code")}<button onclick="{send}">Save</button><div id=out></div>')
    answers(site, lambda _: {"message": "Coupon added"}, lambda _: {"message": "Pick a different code"})
    await tells_them_apart(task, site)


async def test_empty_json_either_way_and_a_list_that_only_grows_on_success(task, site):
    script = """<script>async function load() { out.innerHTML = await (await fetch('/rows')).text(); }
      async function add() { await post('/save', {code: byId('code').value}); load(); } load();</script>"""
    site.page("/", f"{field('Code')}<button onclick='add()'>Save</button><div id=out></div>{script}")
    site.route("/rows", lambda _: table(["Code"], [[one["code"]] for one in site.saved]))
    answers(site, lambda _: {}, lambda _: {})
    await tells_them_apart(task, site)


async def test_banner_that_names_nothing_and_stays(task, site):
    site.page("/", f'<div class="alert alert-success">Changes saved.</div>{FORM}')
    answers(site, lambda _: redirect("/"), lambda _: redirect("/?failed=1"))
    await tells_them_apart(task, site)


async def test_refusal_that_is_worded_much_like_the_success(task, site):
    site.page("/", FORM)
    answers(
        site,
        lambda code: f"<p>1 coupon record added.</p>{FORM}",
        lambda code: f"<p>0 coupon records added.</p>{FORM}",
    )
    await tells_them_apart(task, site)


async def test_name_that_the_list_writes_surname_first(task, site):
    people = ["Berg, Ann", "Cole, Tom", "Diaz, Eva"]
    edit = '<a href="/edit?id={}">Edit</a>'
    site.page("/", table(["Name", ""], [(name, edit.format(n)) for n, name in enumerate(people)]))
    site.route("/edit", lambda request: form(hidden("id", request.fields["id"]) + field("Desk")))

    async def script(page):
        await page.locator("a").first.click()
        await page.fill("#desk", "B12")
        await press(page, "Save")

    await task.teach(script, "Seat Ann Berg at B12")
    await task.so.run_plan(await task.so.plan("Seat Ann Cole at C4"))
    assert site.saved == [], "there is no Ann Cole"
    await task.so.run_plan(await task.so.plan("Seat Tom Cole at C4"))
    assert site.saved == [{"id": "1", "desk": "C4"}]


async def test_only_hit_of_a_search_is_another_record(task, site):
    def search(request):
        query = request.fields.get("q")
        hits = [name for name in ("Blue Kettle", "Desk Lamp Shade") if query and query in name]
        cards = [
            f"<div><h3>{name}</h3>{form(hidden('item', name), '<button>Retire</button>')}</div>"
            for name in hits
        ]
        return f'<form><input name="q" placeholder="Find"><button>Go</button></form>{"".join(cards)}'

    site.route("/", search)

    async def script(page):
        await page.fill("[name=q]", "Blue Kettle")
        await press(page, "Go")
        await press(page, "Retire")

    await task.teach(script, "Retire Blue Kettle", item="Blue Kettle")
    await task.stops(item="Desk Lamp")


async def test_first_row_is_not_edited_for_every_sentence(task, site):
    rows = [(f"SO-{n}", f'<a href="/edit?id={n}">Edit</a>') for n in (1041, 1042)]
    site.page("/", table(["Order", ""], rows))
    site.route("/edit", lambda request: form(hidden("id", request.fields["id"]) + field("Note")))

    async def script(page):
        await page.locator("a").first.click()
        await page.fill("#note", "fragile")
        await press(page, "Save")

    lesson = await task.teach(script, "Mark order 1041 as fragile", note="fragile")
    assert lesson.warnings or len(lesson.recipe.params) == 2, "tied to one order, and nobody was told"


async def test_cards_that_change_places_are_not_taken_by_position(task, site):
    names = ["Blue Kettle", "Desk Lamp"]
    card = "<div><h3>{}</h3>{}</div>"
    site.route(
        "/",
        lambda _: "".join(card.format(n, form(hidden("item", n), "<button>Retire</button>")) for n in names),
    )
    await task.teach(lambda page: page.locator("button").first.click(), None)
    names.reverse()
    await task.run("done", "stopped")
    assert {"item": "Desk Lamp"} not in site.saved


async def test_word_of_the_sentence_in_a_status_cell_does_not_pick_the_row(task, site):
    states = {"INV-1041": "Unpaid", "INV-1042": "Paid"}

    def listing(_):
        rows = [(n, state, form(hidden("id", n), "<button>Void</button>")) for n, state in states.items()]
        return table(["Invoice", "State", ""], rows)

    site.route("/", listing)
    await task.teach(lambda page: page.locator("button").first.click(), "Void unpaid invoice 1041")
    states.update({"INV-1041": "Paid", "INV-1042": "Unpaid"})
    await task.so.run_plan(await task.so.plan("Void unpaid invoice 1041"))
    assert {"id": "INV-1042"} not in site.saved


async def test_token_in_a_records_row_is_not_its_id(site, task):
    tokens = (f"a1b2c3d4e5f6a7b8c9d{number}" for number in range(10**6))

    def listing(_):
        token = next(tokens)
        rows = [
            [f'<a href="/edit?id={id}&_authenticator={token}{id}">{name}</a>']
            for id, name in ((7, "Ann"), (8, "Bo"))
        ]
        return table(["Name"], rows)

    def editing(request):
        token = request.fields["_authenticator"] if site.keeps_token else next(tokens)
        return form(hidden("id", request.fields["id"]) + hidden("_authenticator", token) + field("Code"))

    async def edits(page):
        await page.get_by_role("link", name="Ann").click()
        await adds_a_code(page)
        await page.get_by_text("Saved.").wait_for()

    site.route("/", listing)
    site.route("/edit", editing)
    site.keeps_token = True
    await task.teach(edits, "Give Ann the code SPRING", name="Ann", code="SPRING")
    site.keeps_token = False
    await task.finishes(name="Bo", code="SUMMER")
    assert [(one["id"], one["code"]) for one in site.saved] == [("8", "SUMMER")]


async def test_check_of_a_field_that_went_out_with_the_save_is_no_part_of_it(site, task):
    page = """{field}<button onclick="{late}; save({{code: byId('code').value}})">Save</button>
      <script>const lint = () => post('/lint', {{code: byId('code').value}})
        byId('code').onfocus = () => {{ window.linted ||= lint() }}</script>"""
    site.route("/lint", lambda _: [])

    async def types_and_saves(page):
        async with page.expect_response("**/lint"):
            await page.click("#code")
        await adds_a_code(page)
        await page.get_by_text("Saved.").wait_for()

    site.page("/", page.format(field=field("Code"), late="lint()"))
    lesson = await task.teach(types_and_saves, "Add the code SPRING", code="SPRING")
    assert [one.endpoint for shown in lesson.evidence.steps.values() for one in shown.writes] == ["/save"]
    site.page("/", page.format(field=field("Code"), late=""))
    await task.finishes(code="SUMMER")
    assert site.saved == [{"code": "SUMMER"}]


async def test_id_that_is_named_like_a_credential_is_still_compared(site, task):
    ids = {"Ann": "a1b2c3d4e5f6a7b8c9d1", "Bo": "a1b2c3d4e5f6a7b8c9d2"}

    async def edits(page):
        await page.get_by_role("link", name="Ann").click()
        await adds_a_code(page)
        await page.get_by_text("Saved.").wait_for()

    site.page("/", table(["Name"], [[f'<a href="/edit?id={id}">{name}</a>'] for name, id in ids.items()]))
    site.page("/edit", form(hidden("passenger", ids["Ann"]) + field("Code")))
    await task.teach(edits, "Give Ann the code SPRING", name="Ann", code="SPRING")
    assert (await task.stops(name="Bo", code="SUMMER")).cause == "held"
