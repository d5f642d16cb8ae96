"""Showing a run the way on through the live view, at once and from the inbox."""

import pytest
import pytest_asyncio
from support.changing_shop import Shop, change_price
from support.live_viewers import until

pytestmark = pytest.mark.asyncio(loop_scope="module")

LAMP = {"product": "Desk Lamp", "price": "7"}


@pytest_asyncio.fixture(loop_scope="module")
async def changed(server, site):
    shop, said = Shop(site), "Change the price of Blue Kettle to 19"
    await server.showonce.teach("price", f"{site.url}/", said, script=change_price("Blue Kettle", "19"))
    shop.add_field("Reason", "required")
    site.forget()


async def show_reason(viewer):
    await viewer.control("take_over")
    assert '"Reason"' in viewer.state["showing"]
    await viewer.click("#reason")
    await viewer.send("text", text="Sale")
    await viewer.send("hand_back")
    await until(lambda: viewer.state.get("questions"))
    changes = viewer.state["questions"][0]["details"]["changes"]
    await viewer.answer("always")
    return [one["after"] for one in changes if one["kind"] == "added"]


async def test_a_watched_run_offers_it_and_goes_on(server, site, changed):
    async with server.watch(await server.start("run", name="price", params=LAMP)) as viewer:
        await viewer.answer("show")
        assert (await show_reason(viewer))[0] == 'Type {reason} into the field "Reason"'
        result = await viewer.result()
    assert result["status"] == "done", result["message"]
    assert [(one["id"], one["reason"]) for one in site.saved] == [("12", "Sale")]


async def test_a_broken_check_is_mended_without_a_write(server, site, changed):
    broken = await server.showonce.check("price")
    async with server.watch(await server.start("show-me", run=broken.id)) as viewer:
        await show_reason(viewer)
        assert (await viewer.result())["dry_run"]
    assert (await server.showonce.check("price")).status == "done"
    assert site.saved == []
