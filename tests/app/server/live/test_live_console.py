"""The live view as a person uses it, in the console's own page."""

import logging

import pytest
from support.live_viewers import until
from support.scrap_site import field, form, redirect

pytestmark = pytest.mark.asyncio(loop_scope="module")

PASSWORD = "Tulip-жук-93!"
LOGIN = form(field("User") + field("Password", "type=password"), "<button>Log in</button>", "/in")
ORDER = f"""<form method="post" action="/save" enctype="multipart/form-data"
    onsubmit="return confirm('Send it?')">
  {field("Customer")}
  <p><label>Carrier <select name="carrier"><option>Post<option disabled>Pigeon<option>Courier</select></label>
  {field("Due", "type=date")}{field("Invoice", "type=file")}<button>Save</button></form>
  <dl><dt>Balance</dt><dd id="balance">41.50</dd></dl>"""
ADD_CITY = """params: {city: {}}
steps:
  - open: /
  - fill: {textbox: City, with: "{city}"}
  - {click: {button: Save}, commit: true, expect: {text: Saved}}
"""


def behind_login(site, scrap):
    def sign_in(request):
        answer = redirect("/")
        if request.fields == {"user": "ada", "password": PASSWORD}:
            answer.set_cookie("in", "1")
        return answer

    site.route("/in", sign_in)
    site.route("/", lambda request: scrap if request.cookies else LOGIN)


async def sign_in(console):
    await console.click("#user")
    await console.page.keyboard.type("adx")
    for key in ("Backspace", "a", "Tab"):
        await console.page.keyboard.press(key)
    await console.page.keyboard.type(PASSWORD)
    await console.page.keyboard.press("Enter")


async def test_a_task_is_taught_through_the_view_and_then_replayed(server, site, tmp_path, caplog):
    caplog.set_level(logging.INFO)
    behind_login(site, ORDER)
    first, second = tmp_path / "räkning.txt", tmp_path / "next.txt"
    first.write_text("one")
    second.write_text("two")
    names = {"customer": "Åsa 東京", "carrier": "Courier", "due": "2031-03-04"}
    session = await server.start("teach", name="order", url=site.url, params=names)
    async with server.console(session, permissions=["clipboard-read", "clipboard-write"]) as console:
        page = console.page
        await sign_in(console)
        await console.click("#customer")
        await page.evaluate("navigator.clipboard.writeText('Åsa ')")
        await page.keyboard.press("ControlOrMeta+v")
        input_method = await page.context.new_cdp_session(page)
        await input_method.send(
            "Input.imeSetComposition", {"text": "とうきょう", "selectionStart": 5, "selectionEnd": 5}
        )
        await input_method.send("Input.insertText", {"text": "東京"})

        await console.click("select")
        await console.question.get_by_role("option", name="Courier").click()
        await console.answered()
        await console.click("#due")
        await console.question.get_by_label("Due").fill("2031-03-04")
        await console.press("OK")
        await console.answered()
        await console.click("#invoice")
        await console.question.get_by_label("asks for a file").set_input_files(first)
        await console.press("Upload")
        await console.answered()

        for undo in (True, False):
            await console.press("Read a value")
            await console.click("#balance")
            await console.view.get_by_role("listitem").filter(has_text="Read").wait_for()
            if undo:
                await console.press("Undo")
                await console.view.get_by_role("listitem").filter(has_text="Read").wait_for(state="detached")
        await console.view.get_by_role("button", name="Read a value").wait_for()
        await console.click("button")
        await console.question.get_by_text("Send it?").wait_for()
        await console.press("OK")
        await console.place_of("[role=status]")
        await console.press("Done")
        taught = await console.result()
        await page.get_by_text("Choose carrier in the drop-down").wait_for()

    assert site.saved == [{**names, "invoice": ("räkning.txt", b"one")}]
    assert set(taught["params"]) == {*names, "file"} and taught["warnings"] == []
    assert [step["commit"] for step in taught["steps"]] == [False] * 6 + [True], taught["steps"]
    other = {"customer": "Bo", "carrier": "Post", "due": "2032-11-30"}
    result = await server.showonce.run("order", {**other, "file": second})
    assert (result.status, result.outputs) == ("done", {"balance": 41.5}), result.message
    assert site.saved[1:] == [{**other, "invoice": ("next.txt", b"two")}]
    kept = [file for file in server.showonce.home.path.rglob("*") if file.is_file()]
    assert not [file for file in kept if b"Tulip" in file.read_bytes()]
    assert "Tulip" not in caplog.text + str(session.state())


async def test_a_person_signs_in_for_a_run_and_hands_it_back_by_keyboard(server, site):
    behind_login(site, form(field("City")))
    server.write_recipe("add-city", site, ADD_CITY)
    session = await server.start("run", name="add-city", params={"city": "Oslo"})
    async with server.console(session) as console:
        await console.question.get_by_text("wants you to sign in").wait_for()
        await console.press("Take over")
        await sign_in(console)
        await console.place_of("#city")
        await console.page.keyboard.press("Shift+Escape")
        await console.page.keyboard.press("Enter")
        result = await console.result()
    assert (result["status"], site.saved) == ("done", [{"city": "Oslo"}]), result["message"]
    assert "may have saved" not in result["message"]
    alone = await server.showonce.run("add-city", {"city": "Bergen"})
    assert (alone.status, site.saved[1:]) == ("done", [{"city": "Bergen"}])


async def test_signing_in_by_touch_on_a_phone_with_a_drop_down_in_another_sites_frame(server, site):
    site.page(
        "/realm",
        '<p style="height:60px"></p><select onchange="post(\'/save\', {realm: value})"><option>A<option>B',
    )
    frame = f'<iframe src="{site.other_url}/realm" style="margin:90px;padding:30px"></iframe>'
    behind_login(site, f'<h1>In</h1>{frame}<p style="height:3000px">')
    session = await server.start("login", url=site.url)
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
    async with server.console(session, **phone) as console:
        page = console.page
        for name, typed in (("#user", "ada"), ("#password", PASSWORD)):
            await page.touchscreen.tap(*await console.point(name))
            await console.view.get_by_role("button", name="Keyboard").tap()
            await page.keyboard.insert_text(typed)
        await page.touchscreen.tap(*await console.point("button"))
        await page.touchscreen.tap(*await console.point("select", "iframe"))
        await console.question.get_by_role("listbox").select_option("B")
        await console.press("OK")
        await until(lambda: site.saved)

        x, y = await console.point("iframe")
        finger = await page.context.new_cdp_session(page)
        swipe = [
            ("touchStart", [{"x": x, "y": y + 120}]),
            ("touchMove", [{"x": x, "y": y + 60}]),
            ("touchEnd", []),
        ]
        # The page's timer, which would take a slow machine's swipe for a held finger.
        await page.evaluate("() => { window.setTimeout = () => 0 }")
        for kind, points in swipe:
            await finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        await session.input.screen.page.wait_for_function("scrollY > 100")
        assert await page.evaluate("document.documentElement.scrollWidth") <= 360
        await console.press("Done")
        await console.result()
    assert site.saved == [{"realm": "B"}]
    assert [one["name"] for one in server.showonce.home.logins.load(site.url, None)["cookies"]] == ["in"]
