"""A run stops, a person shows the way on, and later runs know it."""

import pytest
import pytest_asyncio
from showonce.app import InputError
from support.changing_shop import change_price
from support.scrap_site import field, form, hidden, redirect, table
from support.teaching import SHARED_BROWSER, fills_and_saves, follow, press, save, see, type_into

pytestmark = SHARED_BROWSER

LAMP, MUG = {"product": "Desk Lamp", "price": "7"}, {"product": "Red Mug", "price": "9"}


@pytest_asyncio.fixture(loop_scope="module")
async def taught(task, shop):
    await task.teach(change_price("Blue Kettle", "19"), "Change the price of Blue Kettle to 19")
    return task


async def show(task, script, *, keeping="always", ends="done", values=LAMP):
    """Run until it stops, and show the way on from the history."""
    stopped = await task.run("stopped", "failed", "in_doubt", **values)
    if stopped.status == "in_doubt":
        with task.so.home.database.transaction() as connection:
            task.so.home.history.resolve(connection, stopped.id, saved=False)
    proposals = []
    result = await task.so.show_me(
        stopped.id, script=script, choose=lambda one: proposals.append(one) or keeping
    )
    assert result.status == ends, result.message
    task.stopped, task.result = stopped, result
    return [(one.kind, one.after or one.before) for p in proposals for one in p.changes if one.kind != "same"]


def saved(site, *names):
    return [tuple(one.get(name) for name in ("id", *names)) for one in site.saved]


async def types_reason(page):
    await type_into(page, "#reason", "Sale")


async def test_a_new_required_field_becomes_a_step_with_a_default(site, shop, taught):
    shop.add_field("Reason", "required")
    assert await show(taught, types_reason) == [
        ("added", 'Type {reason} into the field "Reason"'),
        ("added", '{reason} is "Sale" unless it is given'),
    ]
    await taught.finishes(**MUG)
    await taught.finishes(**MUG, reason="Damage")
    assert saved(site, "price", "reason") == [("12", "7", "Sale"), ("13", "9", "Sale"), ("13", "9", "Damage")]
    assert len(taught.so.home.library.versions(taught.name)) == 1
    assert taught.so.recipe(taught.name).examples == ["Change the price of {product} to {price}"]


async def test_the_new_field_is_proven_by_the_request_from_then_on(site, shop, taught):
    shop.add_field("Reason", "required")
    await show(taught, types_reason)
    site.forget()
    shop.script = "<script>document.forms[0].onsubmit = () => { reason.value = 'Other' }</script>"
    assert (await taught.stops(**MUG)).cause == "held"


async def test_a_person_who_also_saves_is_not_followed_by_a_second_save(site, shop, taught):
    async def script(page):
        await types_reason(page)
        await save(page)

    shop.add_field("Reason")
    shop.demands = "reason"
    await show(taught, script)
    await taught.finishes(**MUG)
    assert saved(site, "price", "reason") == [("12", "7", "Sale"), ("13", "9", "Sale")]
    assert taught.so.home.history.get(taught.stopped.id).status == "done"
    with pytest.raises(InputError, match="did not stop"):
        await taught.so.show_me(taught.stopped.id, script=script)


async def test_a_refused_commit_is_sent_again_once_the_form_is_whole(site, shop, taught):
    shop.add_field("Reason")
    shop.demands = "reason"
    await show(taught, types_reason)
    assert saved(site, "price", "reason") == [("12", "7", "Sale")]


async def tells(page):
    await save(page, "Tell them")


async def test_a_new_question_in_the_page_becomes_the_commit(site, shop, taught):
    shop.ask_in_a_dialog()
    await show(taught, tells)
    await taught.finishes(**MUG)
    assert saved(site, "price") == [("12", "7"), ("13", "9")]
    assert [step.commit for step in taught.so.recipe(taught.name).steps[-2:]] == [False, True]


async def test_a_question_that_comes_only_sometimes_is_answered_only_then(site, shop, taught):
    shop.ask_in_a_dialog(only_for="Lamp")
    await show(taught, tells, keeping="sometimes")
    await taught.finishes(**MUG)
    await taught.finishes(product="Desk Lamp", price="8")
    assert saved(site, "price") == [("12", "7"), ("13", "9"), ("12", "8")]


async def test_a_new_page_that_asks_first_is_learned(site, shop, taught):
    shop.ask_on_a_page()
    await show(taught, lambda page: save(page, "Confirm"))
    assert (await taught.finishes(**MUG)).checked
    assert saved(site, "price") == [("12", "7"), ("13", "9")]


async def test_a_step_that_is_gone_is_dropped_with_its_parameter(site, shop, task):
    await task.teach(
        change_price("Blue Kettle", "19", ("#note", "Spring")), "Change the price of Blue Kettle to 19"
    )
    shop.fields = lambda product: field("Price", f"value={product['price']}")

    async def nothing(page):
        pass

    assert [kind for kind, _ in await show(task, nothing)] == ["dropped", "dropped"]
    await task.finishes(**MUG)
    assert site.saved == [{"id": "12", "price": "7"}, {"id": "13", "price": "9"}]


async def test_a_form_that_was_split_in_two_is_followed(site, shop, task):
    await task.teach(
        change_price("Blue Kettle", "19", ("#note", "Spring")),
        "Change the price of Blue Kettle to 19, noting Spring",
    )
    shop.fields = lambda product: field("Price", f"value={product['price']}")
    shop.buttons, shop.action = "<button>Next</button>", "/second"
    site.route(
        "/second",
        lambda request: (
            f"<h1>{shop.names[request.fields['id']]}</h1>"
            + form("".join(hidden(*pair) for pair in request.fields.items()) + field("Note"))
        ),
    )

    async def script(page):
        await press(page, "Next")
        await page.get_by_label("Note").wait_for()

    await show(task, script, values=LAMP | {"note": "Summer"})
    await task.finishes(**MUG, note="Winter")
    assert saved(site, "price", "note") == [("12", "7", "Summer"), ("13", "9", "Winter")]


async def test_a_field_on_another_page_takes_the_same_parameter(site, shop, taught):
    shop.fields, shop.buttons = lambda product: f"<a href=/pricing?id={product['id']}>Money</a>", ""
    site.route(
        "/pricing",
        lambda request: (
            f"<h1>{shop.names[request.fields['id']]}</h1>"
            + form(
                hidden("id", request.fields["id"]) + field("Net amount", "value=5", "net"),
                "<button>Apply</button>",
            )
        ),
    )

    async def script(page):
        await follow(page, "Money")
        await type_into(page, "#net", "7")
        await save(page, "Apply")

    await show(taught, script)
    await taught.finishes(**MUG)
    assert saved(site, "net") == [("12", "7"), ("13", "9")]


async def test_another_value_than_the_runs_changes_nothing_and_is_not_done(site, shop, taught):
    async def script(page):
        await type_into(page, "#price", "99")
        await types_reason(page)
        await save(page)

    shop.add_field("Reason", "required")
    assert await show(taught, script, ends="failed") == []
    assert '"99"' in taught.result.message and "POST /save" in taught.result.message
    assert taught.so.home.library.versions(taught.name) == []


async def test_another_record_than_the_runs_never_enters_the_recipe(site, shop, taught):
    values = {"product": "Desk Lump", "price": "7"}
    assert await show(taught, lambda page: follow(page, "Red Mug"), ends="stopped", values=values) == []
    assert site.saved == [] and taught.so.home.library.versions(taught.name) == []


async def test_a_change_that_is_not_kept_lets_the_run_stop(site, shop, taught):
    shop.add_field("Reason", "required")
    await show(taught, types_reason, keeping=None, ends="stopped")
    assert site.saved == [] and taught.so.home.library.versions(taught.name) == []


async def test_a_later_showing_does_not_repeat_the_commit_before_the_stop(site, shop, task):
    label = {"extra": ""}
    site.route(
        "/label",
        lambda request: (
            f"<h1>{shop.names[request.fields['id']]}</h1><p role=status>Price changed.</p>"
            + form(
                hidden("id", request.fields["id"]) + field("Copies") + label["extra"],
                "<button>Print</button>",
                "/print",
            )
        ),
    )
    site.route(
        "/save", lambda request: (shop.store(request), redirect(f"/label?id={request.fields['id']}"))[1]
    )
    site.route("/print", site.store)

    async def script(page):
        await follow(page, "Blue Kettle")
        await type_into(page, "#price", "19")
        await press(page, "Save")
        await see(page, "Price changed.")
        await type_into(page, "#copies", "30")
        await save(page, "Print")

    await task.teach(script, "Change the price of Blue Kettle to 19 and print 30 labels", writes=2)
    label["extra"] = field("Reason", "required")
    await show(task, types_reason, values=LAMP | {"copies": "4"})
    assert task.stopped.status == "failed"
    assert saved(site, "price", "copies", "reason") == [("12", "7", None, None), ("12", None, "4", "Sale")]


async def test_a_task_that_was_done_since_is_only_rehearsed(site, shop, taught):
    shop.add_field("Reason", "required")
    stopped = await taught.stops(**LAMP)
    await show(taught, types_reason)
    again = await taught.so.show_me(stopped.id, script=types_reason)
    assert again.dry_run and len(site.saved) == 1


async def test_a_change_inside_a_loop_serves_its_later_passes(site, shop, task):
    async def script(page):
        for product in ("Blue Kettle", "Stapler"):
            await change_price(product, "19")(page)
            await follow(page, "Home")

    await task.teach(script, "Set the price of Blue Kettle and Stapler to 19", writes=2)
    [products] = [name for name, param in task.lesson.recipe.params.items() if param.type == "list"]
    shop.add_field("Reason", "required")
    await show(task, types_reason, values={products: ["Desk Lamp", "Red Mug"], "price": "7"})
    assert saved(site, "price", "reason") == [("12", "7", "Sale"), ("13", "7", "Sale")]


async def test_steps_that_the_person_goes_back_over_are_not_taken_twice(site, task):
    names = ("Anvil", "Brace", "Chisel", "Drill")
    rows = table(["", "Name"], [[f'<input type="checkbox" name="id" value="{one}">', one] for one in names])
    menu = '<nav><a href="/tools">Tools</a></nav>'
    site.page("/", menu)
    site.page("/tools", menu + form(rows))

    def archives(*chosen, reason=""):
        async def script(page):
            await follow(page, "Tools")
            for name in chosen:
                await page.click(f"[value={name}]")
            if reason:
                await type_into(page, "#reason", reason)
            await save(page)

        return script

    await task.teach(archives("Anvil", "Brace"), "Archive the tools Anvil and Brace")
    site.page("/tools", menu + form(rows + field("Reason", "required")))
    three = ["Brace", "Chisel", "Drill"]
    changes = await show(task, archives(*three, reason="Worn"), values={"tools": three})
    assert changes == [
        ("added", 'Type {reason} into the field "Reason"'),
        ("added", '{reason} is "Worn" unless it is given'),
    ]
    await task.finishes(tools=["Anvil", "Drill"])
    assert site.saved == [{"id": three, "reason": "Worn"}, {"id": ["Anvil", "Drill"], "reason": "Worn"}]


async def test_a_field_that_comes_only_with_the_first_save_is_filled_between_two(site, task):
    def save_or_ask(request):
        if "sure" in request.fields:
            return site.store(request)
        kept = field("City", f'value="{request.fields["city"]}"') + field("Sure", 'type="checkbox"')
        return '<p role="alert">Confirm the move, then save again.</p>' + form(kept, action="/move")

    site.page("/", form(field("City"), action="/move"))
    site.route("/move", site.store)
    await task.teach(fills_and_saves("#city", "Oslo"), "Move to Oslo")
    site.route("/move", save_or_ask)
    await show(task, lambda page: page.click("#sure"), values={"city": "Bern"})
    await task.finishes(city="Riga")
    assert site.saved == [{"city": "Bern", "sure": "on"}, {"city": "Riga", "sure": "on"}]


async def test_one_button_in_the_place_of_a_choice_and_its_go(site, task):
    rows = table(
        ["", "Name"], [[f'<input type="checkbox" name="id" value="{n}">', n] for n in ("Awl", "Bit", "Cog")]
    )
    actions = '<select name="action" aria-label="Action"><option></option><option>Retire</option></select>'
    site.page("/", form(rows + actions, "<button>Go</button>"))

    async def chooses(page):
        await page.click("[value=Awl]")
        await page.select_option("select", "Retire")
        await save(page, "Go")

    await task.teach(chooses, "Take the tool Awl off the list")
    site.page("/", form(rows, '<button name="action" value="Retire">Retire</button>'))
    await show(task, lambda page: save(page, "Retire"), values={"tool": "Bit"})
    await task.finishes(tool="Cog")
    assert site.saved == [{"id": one, "action": "Retire"} for one in ("Bit", "Cog")]


async def test_a_field_that_is_gone_leaves_the_sentence_without_its_value(site, task):
    site.page("/", form(field("Priority") + field("Summary")))

    async def reports(page):
        await type_into(page, "#priority", "minor")
        await type_into(page, "#summary", "Slow list")
        await save(page)

    await task.teach(reports, "Report the minor defect Slow list")
    site.page("/", form(field("Summary")))
    await show(
        task, lambda page: page.wait_for_load_state(), values={"priority": "major", "summary": "No ink"}
    )
    assert task.so.recipe(task.name).examples == ["Report the defect {summary}"]
    assert site.saved == [{"summary": "No ink"}]


async def test_a_record_whose_link_only_holds_its_name_is_known_when_the_person_starts_anew(site, task):
    cards = "".join(
        f'<div class="card"><a href="/acme/{name}">acme/{name}</a></div>'
        for name in ("handbook", "billing", "website")
    )
    site.page("/", f"<main>{cards}</main>")

    def serve(label):
        for name in ("handbook", "billing", "website"):
            site.page(f"/acme/{name}", f"<h1>{name}</h1>" + form(hidden("of", name) + label))

    def notes(name, selector):
        async def script(page):
            await page.goto(f"{site.url}/")
            await follow(page, f"acme/{name}")
            await fills_and_saves(selector, "Read")(page)

        return script

    serve(field("Note"))
    await task.teach(notes("handbook", "#note"), "Leave the note Read on the project handbook")
    serve('<details><summary>More</summary><textarea id="words" name="words"></textarea></details>')

    async def anew(page):
        await page.goto(f"{site.url}/")
        await follow(page, "acme/billing")
        await page.click("summary")
        await fills_and_saves("#words", "Read")(page)

    await show(task, anew, values={"project": "billing", "note": "Read"})
    await task.finishes(project="website", note="Due")
    assert site.saved == [{"of": "billing", "words": "Read"}, {"of": "website", "words": "Due"}]
