"""Habits of apps that draw everything by script, with little markup to say what is what."""

from support.scrap_site import field, table
from support.teaching import SHARED_BROWSER, follow, press, save, see, type_into

pytestmark = SHARED_BROWSER

SEGMENTS = ["Hotel", "Restaurant", "Shop"]


async def test_a_request_that_tells_only_the_new_address_is_no_commit(site, task):
    site.route("/seen", lambda _: {"ok": True})
    site.page(
        "/",
        f"""<a href=/app/customers id=go>Customers</a><div id=view hidden>{field("Name")}
        <button onclick="save({{name: byId('name').value}})">Save</button></div>
        <script>go.onclick = (event) => {{
          event.preventDefault();
          history.pushState(null, '', go.href);
          view.hidden = false;
          const headers = {{'content-type': 'application/json'}};
          fetch('/seen', {{method: 'PATCH', headers, body: '{{"last": "/customers"}}'}});
        }}</script>""",
    )

    async def script(page):
        await follow(page, "Customers")
        await type_into(page, "#name", "Acme")
        await save(page)

    lesson = await task.teach(script, "Add Acme")
    assert [step.commit for step in lesson.recipe.steps] == [False, False, False, True]
    await task.finishes(name="Borealis")
    assert site.saved == [{"name": "Borealis"}]


async def test_a_bare_list_that_floats_over_the_page_holds_options(site, task):
    items = "".join(f"<li><div>{one}</div></li>" for one in SEGMENTS)
    site.page(
        "/",
        f"""<div class=part><div>Segment</div><div id=box style="border: 1px solid">
        <input readonly id=chosen style="pointer-events: none"></div></div>
        <div style="height: 200px">{table(["Segment"], [[one] for one in SEGMENTS * 2])}</div>
        <div id=over hidden style="position: fixed; top: 60px; background: white"><ul>{items}</ul></div>
        <button onclick="save({{segment: chosen.value}})">Save</button><script>
        box.onclick = () => over.hidden = false;
        over.onclick = ({{target}}) => (chosen.value = target.textContent, over.hidden = true)</script>""",
    )

    async def script(page):
        await page.click("#box")
        await page.locator("#over").get_by_text("Shop").click()
        await save(page)

    lesson = await task.teach(script, "Put it in the segment Shop")
    assert lesson.recipe.examples == ["Put it in the segment {segment}"]
    await task.finishes(segment="Hotel")
    assert site.saved == [{"segment": "Hotel"}]


async def test_a_list_that_stays_open_over_the_next_field_is_closed_by_a_click_beside_it(site, task):
    options = "".join(f"<div role=option style='height: 40px'>{one}</div>" for one in SEGMENTS)
    site.page(
        "/",
        f"""<h2>New user</h2><button id=open>Roles</button>{field("Name")}
        <div role=listbox id=list hidden style="position: fixed; inset: 85px 0 auto; background: white">
        {options}</div><p style="margin-top: 200px">
        <button onclick="save({{role: list.title, name: byId('name').value}})">Save</button><script>
        onclick = ({{target}}) => list.hidden = !target.closest('#open, #list');
        list.onclick = ({{target}}) => list.title = target.textContent</script>""",
    )

    async def script(page):
        await press(page, "Roles")
        await page.get_by_role("option", name="Shop").click()
        await page.get_by_text("New user").click()
        await type_into(page, "#name", "Ann")
        await save(page)

    await task.teach(script, "Add Ann with the role Shop")
    await task.finishes(name="Bo", role="Hotel")
    assert site.saved == [{"role": "Hotel", "name": "Bo"}]


async def test_a_notice_that_only_asks_for_patience_is_no_message(site, task):
    site.page(
        "/",
        f"""{field("Name")}<button id=go>Save</button><script>go.onclick = async () => {{
          await save({{name: byId('name').value}});
          const wait = document.createElement('p');
          Object.assign(wait, {{role: 'status', textContent: 'Einen Moment'}});
          setTimeout(() => document.body.append(wait), 150);
          setTimeout(() => wait.remove(), 400);
        }}</script>""",
    )

    async def script(page):
        await type_into(page, "#name", "Acme")
        await press(page, "Save")
        await see(page)
        await page.wait_for_timeout(700)

    lesson = await task.teach(script, "Add Acme")
    assert [one.messages for one in lesson.evidence.steps.values() if one.messages] == [["Saved."]]
