"""A check says whether a recipe still works, and writes nothing."""

import pytest_asyncio
from showonce.app.health import health_of
from support.changing_shop import change_price
from support.teaching import SHARED_BROWSER, follow, save

pytestmark = SHARED_BROWSER


@pytest_asyncio.fixture(loop_scope="module")
async def taught(task, shop):
    await task.teach(change_price("Blue Kettle", "19"), "Change the price of Blue Kettle to 19")
    return task


async def check(task, status):
    task.site.forget()
    result = await task.so.check(task.name)
    assert result.status == status, result.message
    assert [one.path for one in task.site.requests if one.method != "GET"] == []
    assert health_of(task.so.home, task.name).state == ("healthy" if status == "done" else "broken")
    return result


async def test_it_takes_the_values_that_last_worked_and_compares_the_request(taught):
    await taught.finishes(product="Desk Lamp", price="7")
    result = await check(taught, "done")
    assert result.params == {"product": "Desk Lamp", "price": 7}
    assert "step 4 of 4" in result.message and "was the demonstrated one" in result.message


async def test_a_new_required_field_is_named_with_its_step(shop, taught):
    shop.add_field("Reason", "required")
    assert "Step 4 of" in (await check(taught, "stopped")).message


async def test_a_button_that_now_does_something_else_is_broken(site, shop, taught):
    site.route("/archive", site.store)
    shop.buttons = "<button formaction=/archive>Put away</button>"
    await check(taught, "stopped")


async def test_a_renamed_button_is_healthy_and_said_to_need_a_repair(shop, taught):
    shop.buttons = "<button>Store it</button>"
    assert "has changed at step 4" in (await check(taught, "done")).message


async def test_a_save_that_became_a_link_is_not_followed(site, shop, taught):
    site.route("/now", site.store)
    shop.buttons = """<button type=button onclick="location = '/now?id=11'">Save</button>"""
    await taught.so.check(taught.name)
    assert site.received("/now") == []


async def test_another_record_stands_in_for_one_that_is_gone(shop, taught):
    del shop.names["11"]
    assert "It was tried with" in (await check(taught, "done")).message
    shop.add_field("Reason", "required")
    await check(taught, "stopped")


async def test_a_control_that_the_last_run_used_up_is_looked_for_on_other_records(site, shop, task):
    async def script(page):
        await follow(page, "Blue Kettle")
        await save(page, "Ship")

    def editor(request):
        shop.buttons = "" if request.fields["id"] in shipped else "<button>Ship</button>"
        return shop.editor(request)

    shipped, shop.fields = set(), lambda _: ""
    site.route("/edit", editor)
    await task.teach(script, "Ship Blue Kettle")
    shipped.add("11")
    await check(task, "done")
    shipped.update(shop.names)
    assert 'no button "Ship"' in (await check(task, "stopped")).message
