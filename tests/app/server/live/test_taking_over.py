"""What a run makes of a person's turn at its page, and how long anything waits for one."""

import asyncio
import threading

import pytest
import pytest_asyncio
from showonce.app.server.live import limits
from showonce.executor import timing
from support.live_viewers import PATIENCE, until
from support.scrap_site import Site, field, form, hidden, redirect, table

pytestmark = pytest.mark.asyncio(loop_scope="module")

LAMP = {"product": "Lamp", "price": "7"}


class Latch:
    """Holds an answer back, so that a run is certain to be inside the step that asked for it."""

    def __init__(self, handler):
        self.reached, self.open, self._handler = threading.Event(), threading.Event(), handler

    async def __call__(self, request):
        self.reached.set()
        await asyncio.to_thread(self.open.wait, PATIENCE)
        return self._handler(request)


def edit_page(request, save="<button>Save</button>"):
    name = request.fields["name"]
    extras = """<a id="other" href="/edit?name=Kettle">Next</a>
      <a id="note" href="#" onclick="post('/note', {text: prompt('Note?')}); return false">Note</a>"""
    return f"<h1>{name}</h1>" + form(hidden("name", name) + field("Price"), save) + extras


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def taught(server):
    async def show(page):
        await page.get_by_role("link", name="Kettle").click()
        await page.get_by_label("Price").fill("5")
        await page.get_by_role("button").click()
        await page.get_by_role("status").wait_for()

    with Site() as site:
        stock(site)
        await server.showonce.teach(
            "price", site.url, params={"product": "Kettle", "price": "5"}, script=show
        )
        yield site


def stock(site):
    site.page(
        "/", table(["Name"], [[f'<a href="/edit?name={name}">{name}</a>'] for name in ("Kettle", "Lamp")])
    )
    site.route("/edit", edit_page)
    site.route("/save", site.store)
    site.route("/note", lambda _: {"ok": True})
    site.forget()
    return site


@pytest.fixture
def shop(taught):
    return stock(taught)


async def pause_at(latch, viewer):
    await until(latch.reached.is_set)
    await viewer.send("take_over")
    await viewer.control("asked")
    latch.open.set()


async def take_over_on_the_form(shop, viewer):
    await pause_at(shop._routes["/edit"], viewer)
    await viewer.control("take_over")


async def accept_offer(viewer, way):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(timing, "GRACE", 0.2)  # what is missing is not going to come
        await until(lambda: viewer.state.get("questions"))
    return await viewer.answer(way)


async def test_after_a_person_opens_another_record_the_run_starts_over(server, shop):
    shop.route("/edit", Latch(edit_page))
    async with server.watch(await server.start("run", name="price", params=LAMP)) as viewer:
        await take_over_on_the_form(shop, viewer)
        await viewer.click("#other")
        await viewer.place_of("h1:text('Kettle')")
        await viewer.send("hand_back")
        result = await viewer.result()
    assert (result["status"], shop.saved) == ("done", [{"name": "Lamp", "price": "7"}]), result["message"]


async def test_the_same_goes_for_a_record_that_is_swapped_in_place(server, shop):
    swap = """<i onclick="document.querySelector('h1').textContent =
        document.forms[0].name.value = 'Kettle'">Swap</i>"""
    shop.route("/edit", Latch(lambda request: edit_page(request) + swap + "<p>Recent: Lamp</p>"))
    async with server.watch(await server.start("run", name="price", params=LAMP)) as viewer:
        await take_over_on_the_form(shop, viewer)
        await viewer.click("i")
        await viewer.send("hand_back")
        await viewer.result()
    assert shop.saved == [{"name": "Lamp", "price": "7"}]


async def test_a_save_by_hand_is_not_repeated_nor_called_done(server, shop):
    shop.route("/edit", Latch(edit_page))
    async with server.watch(await server.start("run", name="price", params=LAMP)) as viewer:
        await take_over_on_the_form(shop, viewer)
        await viewer.click("#price")
        await viewer.send("text", text="99")
        await viewer.send("key", key="Enter")
        await viewer.send("hand_back")
        result = await viewer.result()
    assert shop.saved == [{"name": "Lamp", "price": "99"}]
    assert (result["status"], result["wrote"]) == ("failed", True)
    assert "POST /save" in result["message"] and "Nothing was saved" not in result["message"]


async def test_another_write_by_hand_is_named_when_the_person_walks_away(server, shop, monkeypatch):
    shop.route("/edit", Latch(edit_page))
    async with server.watch(await server.start("run", name="price", params=LAMP)) as viewer:
        await take_over_on_the_form(shop, viewer)
        await viewer.click("#note")
        await viewer.answer("ok", "hi")
        assert await until(lambda: shop.received("/note")) == [{"text": "hi"}]
        monkeypatch.setattr(limits, "AWAY", 0)
    result = await viewer.result()
    assert (result["status"], shop.saved) == ("failed", [])
    assert "not handed back" in result["message"] and "POST /note" in result["message"]


async def test_neither_taking_over_nor_stopping_nor_input_gets_into_a_commit(server, shop, monkeypatch):
    monkeypatch.setattr(limits, "WIND_UP", 0.3)
    shop.route("/save", latch := Latch(shop.store))
    async with server.watch(await server.start("run", name="price", params=LAMP)) as viewer:
        await until(latch.reached.is_set)
        await viewer.send("take_over")
        await viewer.control("asked")
        await viewer.send("open", url=f"{shop.url}/elsewhere")
        await viewer.send("stop")
        await until(lambda: viewer.state["ending"])
        monkeypatch.setattr(limits, "WIND_UP", PATIENCE)
        await asyncio.sleep(0.5)  # longer than a stuck run was given
        latch.open.set()
        result = await viewer.result()
    assert (result["status"], len(shop.saved), shop.received("/elsewhere")) == ("done", 1, [])


async def test_a_person_passes_a_captcha_that_stands_before_the_list(server, shop):
    def passed(_):
        answer = redirect("/")
        answer.set_cookie("human", "1")
        return answer

    listing, check = (
        shop._routes["/"],
        form(hidden("proof", "x"), "<button>I am not a robot</button>", "/check"),
    )
    shop.route("/check", passed)
    shop.route("/", lambda request: listing(request) if request.cookies else check)
    async with server.watch(await server.start("run", name="price", params=LAMP)) as viewer:
        assert "point" not in (await accept_offer(viewer, "take_over"))["buttons"]
        await viewer.control("take_over")
        await viewer.click("button")
        await viewer.send("hand_back")
        result = await viewer.result()
    assert (result["status"], shop.saved) == ("done", [{"name": "Lamp", "price": "7"}]), result["message"]


async def test_a_person_points_at_a_control_and_the_page_gets_only_the_runs_click(server, shop):
    redesigned = '<p style="height:300px"></p><button formaction="/delete">Delete</button>'
    redesigned += '<input type="submit" value="Make it so" style="float:right">'
    shop.route("/edit", lambda request: edit_page(request, redesigned))
    async with server.watch(await server.start("run", name="price", params=LAMP)) as viewer:
        await accept_offer(viewer, "point")
        await viewer.control("point")
        await viewer.click("[type=submit]")
        result = await viewer.result()
    server.showonce.home.repairs.forget("price")
    assert [repair["way"] for repair in result["repairs"]] == ["person"], result["message"]
    assert shop.saved == [{"name": "Lamp", "price": "7"}]


async def test_a_code_is_asked_of_a_viewer_and_not_waited_for_without_one(server, site, monkeypatch):
    site.page("/", form(field("Code")))
    steps = """steps:
      - open: /
      - fill: {textbox: Code, with: "{secret.code}"}
      - {click: {button: Save}, commit: true, expect: {text: Saved}}"""
    server.write_recipe("code", site, steps)
    async with server.watch(await server.start("run", name="code")) as viewer:
        assert (await viewer.answer("ok", "493817"))["entry"] == {"type": "password"}
        assert (await viewer.result())["status"] == "done"
    assert site.saved == [{"code": "493817"}] and "493817" not in str(viewer.session.state())
    monkeypatch.setattr(limits, "FIRST_LOOK", 0)
    unwatched = await server.start("run", name="code")
    await until(unwatched.ended.is_set)
    assert unwatched.result["status"] == "stopped" and unwatched.input.screen.size == (0, 0)


async def test_frames_wait_for_the_viewer_follow_new_tabs_and_end_with_an_abandoned_session(
    server, site, monkeypatch
):
    site.page("/", '<a href="/clock" target="_blank">Clock</a>')
    site.page(
        "/clock", "<h1></h1><script>setInterval(() => document.body.firstChild.textContent++, 20)</script>"
    )
    session = await server.start("teach", name="left", url=site.url)
    async with server.watch(session) as slow, server.watch(session) as quick:
        await quick.click("a")
        await until(lambda: [tab["shown"] for tab in quick.state["tabs"]] == [False, True])
        for count in range(1, 5):
            await until(lambda count=count: len(quick.frames) == count)
            await quick.send("drawn")
        assert len(slow.frames) == 1 and quick.frames[-1].startswith(b"\xff\xd8")
        await quick.send("open", url="file:///nothing")
        await until(lambda: quick.notices)
        await quick.send("key", key="hunter2" * 9)
        await until(lambda: len(quick.notices) == 2)
        assert "not a web address" in quick.notices[0] and "hunter2" not in quick.notices[1]
        pages = list(session.input.screen.tabs)
        monkeypatch.setattr(limits, "SESSIONS", 1)
        assert (await server.post("login", url=site.url)).status_code == 429
    await until(lambda: not session.viewers.connections)
    session.viewers._left_at -= limits.ABANDONED
    await until(session.ended.is_set)
    assert all(page.is_closed() for page in pages) and "saved from the inbox" in session.error


async def test_a_demonstration_is_discarded_even_while_its_page_is_held_up(server, site):
    site.page("/", '<button onclick="alert(1)">Go</button>')
    async with server.watch(await server.start("teach", name="held", url=site.url)) as viewer:
        await viewer.click("button")
        await until(lambda: viewer.state.get("questions"))
        await viewer.send("stop")
        await until(viewer.session.ended.is_set)
    assert "held" not in server.showonce.recipes() and not (server.showonce.home.drafts / "held").exists()


async def test_bad_requests_start_nothing(server, shop):
    before = len(server.sessions.list())
    for path, body in [
        ("run", {"name": "price", "params": {"product": "Lamp", "price": "cheap"}}),
        ("run", {"name": "price", "params": LAMP, "site": shop.other_url}),
        ("teach", {"name": "../up", "url": shop.url}),
        ("login", {"url": "not an address"}),
    ]:
        assert (await server.post(path, **body)).status_code == 422
    assert len(server.sessions.list()) == before
