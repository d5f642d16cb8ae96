"""A commit's request is held, and leaves only if it is the demonstrated one."""

import asyncio

import pytest
from showonce.app.report import render_report
from showonce.executor.commit.questions import answer_page
from support.order_desk import SAVE, SHIP, teach_amount, teach_shipping
from support.scrap_site import field, form, hidden, table
from support.stored_recipes import overwrite
from support.teaching import SHARED_BROWSER, fills_and_saves, follow, press, see, type_into

pytestmark = SHARED_BROWSER


async def test_a_renamed_button_finishes_and_another_action_in_its_place_never_leaves(desk, site, task):
    await teach_shipping(task)
    desk.buttons = {"Save": SAVE, "発送": SHIP.replace("ship", "void")}
    result = await task.stops(customer="Borealis")
    assert result.cause == "held" and result.steps[-1].held[0].sent == "POST /api/act void"
    desk.buttons = {"Save": SAVE, "発送": SHIP}
    assert (await task.finishes(customer="Borealis")).repairs
    assert site.saved == [{"id": 12, "do": "ship"}]


@pytest.mark.parametrize(
    ("code", "expected", "sent"),
    [(SAVE.replace("ID", "11"), "12 (Borealis)", "11"), (SAVE.replace(".value", ".value * 100"), "7", "700")],
    ids=["record", "value"],
)
async def test_an_unchanged_button_cannot_send_another_record_or_value(so, desk, task, code, expected, sent):
    await teach_amount(task)
    desk.buttons["Save"] = code
    result = await task.stops(customer="Borealis", amount="7")
    assert [(one.expected, one.sent) for one in result.steps[-1].held] == [(expected, sent)]
    assert f"<td>{expected}</td><td>{sent}</td>" in render_report(so.home, result)
    assert so.home.ledger.claims(result.id) == []


async def test_a_save_that_the_page_sends_twice_leaves_once(desk, site, task):
    await teach_amount(task)
    desk.buttons["Save"] = (
        f"{SAVE}; post('/api/save', {{id: ID, amount: byId('amount').value}}).catch(() => 0)"
    )
    await task.finishes(customer="Borealis", amount="7")
    assert site.saved == [{"id": 12, "amount": "7"}]


async def test_an_untaught_write_beside_the_save_stays_behind(desk, site, task):
    await teach_amount(task)
    site.route("/api/mail-everyone", site.store)
    desk.buttons["Save"] = f"post('/api/mail-everyone', {{list: 'all'}}).catch(() => 0); {SAVE}"
    await task.finishes(customer="Borealis", amount="7")
    assert site.saved == [{"id": 12, "amount": "7"}]


async def test_a_token_that_the_save_waits_for_is_fetched(desk, site, task):
    await teach_amount(task)
    site.route("/api/renew", lambda _: {})
    desk.buttons["Save"] = f"post('/api/renew', {{}}).then(() => {SAVE})"
    await task.finishes(customer="Borealis", amount="7")
    assert site.saved == [{"id": 12, "amount": "7"}]


@pytest.mark.parametrize("kind", ["Worker", "SharedWorker"])
async def test_a_workers_request_is_held_like_the_pages(site, task, kind):
    send = "fetch('/save', {method: 'POST', body: new URLSearchParams({city: e.data})})"
    relay = f"const relay = port => port.onmessage = e => {send}.then(() => port.postMessage(0));"
    site.script(
        "/worker.js", relay + ("onconnect = e => relay(e.ports[0])" if kind != "Worker" else "relay(self)")
    )

    def serve(text):
        script = f"""const worker = new {kind}('/worker.js'), port = worker.port ?? worker;
            port.onmessage = () => notify('Saved.')"""
        button = f'<button onclick="port.postMessage({text})">Save</button>'
        site.page(
            "/",
            f"""{field("City")}{button}<script>{script}</script>""",
        )

    serve("byId('city').value")
    await task.teach(fills_and_saves("#city", "Lisbon"), "Add Lisbon")
    await task.finishes(city="Oslo")
    serve("'Paris'")
    assert (await task.run("stopped", city="Bern")).cause == "held"
    assert site.saved == [{"city": "Oslo"}]


async def test_a_sockets_message_is_held_like_a_request(site, task):
    site.socket("/live", lambda message: site.saved.append(message) or {"type": "ack"})

    def serve(value):
        script = """const socket = new WebSocket(`ws://${location.host}/live`);
            socket.onmessage = () => notify('Saved.')"""
        send = f"socket.send(JSON.stringify({{type: 'add', city: {value}}}))"
        site.page("/", f'{field("City")}<button onclick="{send}">Save</button><script>{script}</script>')

    serve("byId('city').value")
    await task.teach(fills_and_saves("#city", "Lisbon"), "Add Lisbon")
    serve("byId('city').value.slice(1)")
    assert (await task.stops(city="Oslo")).cause == "held"


async def test_two_runs_in_one_browser_have_each_their_own_guard(so, desk, site, task):
    await teach_amount(task)
    desk.extra = "<script>oninput = () => post('/api/act', {id: ID, do: 'void'}).catch(() => 0)</script>"
    await asyncio.gather(
        task.finishes(customer="Borealis", amount="7", dry_run=True),
        task.finishes(customer="Cobalt", amount="8"),
    )
    assert site.saved == [{"id": 13, "amount": "8"}]


async def test_reads_at_the_saves_own_address_are_no_commits_and_the_user_has_the_last_word(so, site, task):
    def rpc(request):
        method, params = request.fields["method"], request.fields["params"]
        site.saved += [params] * (method == "write")
        return {"result": ["Bolt", "Nut"] if method.startswith("list") else True}

    def serve(method):
        site.page(
            "/",
            f"""<button onclick="list()">Parts</button><ul id="parts"></ul><script>
            const call = async (method, ...params) =>
              (await (await post('/rpc', {{method, params}})).json()).result;
            const drop = name => call('write', name).then(() => notify('Saved.'));
            async function list() {{
              parts.innerHTML = (await call('{method}', 'Stock')).map(name =>
                `<li><b>${{name}}</b> <button onclick="drop('${{name}}')">Drop</button>`).join('');
            }}</script>""",
        )

    async def show(page):
        await press(page, "Parts")
        await page.get_by_role("button", name="Drop").first.click()
        await see(page)

    site.route("/rpc", rpc)
    serve("list")
    lesson = await task.teach(show, "Drop Bolt", part="Bolt")
    assert [step.commit for step in lesson.recipe.steps] == [False, False, True]
    await task.finishes(part="Nut", dry_run=True)
    serve("list2")
    assert "operations read" in (await task.stops(part="Nut", dry_run=True)).advice
    so.home.operations.tell(site.url, "POST /rpc list2", "read")
    await task.finishes(part="Nut", dry_run=True)
    assert site.saved == []


@pytest.mark.parametrize(
    "control",
    [
        lambda on: f'<button id="flip" aria-pressed="{str(on).lower()}">News</button>',
        lambda on: f'<button id="flip">{"Abbestellen" if on else "Abonnieren"}</button>',
        lambda on: f'<button id="flip" class="{"lit" if on else "dark"}">★</button>',
    ],
    ids=["pressed", "worded", "drawn"],
)
async def test_a_switch_that_is_already_so_is_left_alone(site, task, control):
    states = {"Acme": False, "Borealis": False, "Cobalt": True}
    script = """<script>box.onclick = async () =>
        box.innerHTML = (await (await post('/flip' + location.search, {})).json()).html</script>"""

    def customer(request):
        name = request.fields["name"]
        return f'<h1>{name}</h1><p id="box">{control(states[name])}</p>{script}'

    def flip(request):
        name = request.fields["name"]
        states[name] = not states[name]
        site.saved.append(name)
        return {"html": control(states[name])}

    async def show(page):
        await follow(page, "Acme")
        async with page.expect_response("**/flip*"):
            await page.locator("#flip").click()

    site.page("/", table(["Name"], [[f'<a href="/customer?name={name}">{name}</a>'] for name in states]))
    site.route("/customer", customer)
    site.route("/flip", flip)
    await task.teach(show, "Turn on the news for Acme", customer="Acme")
    assert not (await task.finishes(customer="Cobalt")).wrote
    await task.finishes(customer="Borealis")
    assert site.saved == ["Borealis"] and all(states.values())


@pytest.mark.parametrize("way", ["page", "browser"])
async def test_an_untaught_question_is_a_persons_and_the_answer_is_kept(desk, site, task, attended, way):
    def ask(question):
        desk.buttons["Save"] = "sure.showModal()" if way == "page" else f"confirm('{question}') && {SAVE}"
        desk.extra = f"""<dialog id="sure"><p>{question}</p><button onclick="sure.close()">No</button>
            <button onclick="sure.close(); {SAVE}">Yes</button></dialog>"""

    await teach_amount(task)
    ask("Keep this amount?")
    assert (await task.stops(customer="Borealis", amount="7")).cause == "question"
    clerk = attended("Yes")
    await task.finishes(customer="Borealis", amount="7")
    await task.finishes(customer="Cobalt", amount="8")
    assert len(clerk.asked) == 1 and "Keep this amount?" in clerk.asked[0]
    attended(None)
    ask("Mail 1,800 customers?")
    await task.run("stopped", customer="Cobalt", amount="9")
    assert [one["amount"] for one in site.saved] == ["7", "8"]


@pytest.mark.parametrize(
    "names",
    [
        ["Acme", "Bo", "Cy", "Jo Smith", "Jo Smith", "Kim"],
        ["Acme", "Jo Smith", "Cy", "Bo", *(f"Firm {number}" for number in range(48)), "Jo Smith"],
    ],
    ids=["next", "fourteenth"],
)
async def test_a_namesake_on_a_later_page_stops_the_run(site, task, names):
    def listing(request):
        start = int(request.fields.get("from", 0))
        rows = [[f'<a href="/edit?id={id + 21}">{name}</a>'] for id, name in enumerate(names)][
            start : start + 4
        ]
        return table(["Name"], rows) + f'<a rel="next" href="/?from={start + 4}">Next</a>' * (
            start + 4 < len(names)
        )

    async def show(page):
        await follow(page, "Acme")
        await fills_and_saves("#limit", "120")(page)

    site.route("/", listing)
    site.route("/edit", lambda request: form(hidden("id", request.fields["id"]) + field("Limit")))
    await task.teach(show, "Set the limit of Acme to 120", customer="Acme")
    assert (await task.stops(customer="Jo Smith", limit="5")).cause == "ambiguous"
    await task.finishes(customer="Cy", limit="5")
    assert site.saved == [{"id": "23", "limit": "5"}]


async def test_a_run_has_the_teachers_language_and_zone(so, site, task):
    zone = "<script>document.forms[0].zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone</script>"
    site.page("/", form(field("City") + hidden("zone", "")) + zone)

    async def show(page):
        await type_into(page, "#city", "Lisbon")
        await press(page, "Save")
        await see(page)

    evidence = (await task.teach(show, "Add Lisbon")).evidence
    assert evidence.profile.language and evidence.profile.zone and "Chrome" in evidence.profile.agent
    evidence.profile.language, evidence.profile.zone = "de-CH", "Asia/Tokyo"
    overwrite(so.home.library, task.lesson.recipe, evidence)
    await task.finishes(city="Oslo")
    assert site.saved == [{"city": "Oslo", "zone": "Asia/Tokyo"}]
    assert site.requests[0].raw.headers["Accept-Language"].startswith("de-CH")


async def test_a_save_that_leaves_while_a_question_is_looked_at_is_not_called_unsent(site, task, monkeypatch):
    send = "save({city: city.value})"
    site.page("/", f'{field("City")}<button onclick="{send}">Save</button>')
    await task.teach(fills_and_saves("#city", "Oslo"), "Move to Oslo")
    question = "<dialog id=trouble>The line is slow. <button>Reload</button></dialog>"
    site.page("/", f'{field("City")}<button onclick="trouble.showModal()">Save</button>{question}')

    async def answer_as_it_leaves(turn):
        await turn.tab.page.evaluate(send)
        return await answer_page(turn)

    monkeypatch.setattr("showonce.executor.commit.commit.answer_page", answer_as_it_leaves)
    await task.run("done", "in_doubt", city="Riga")
    assert site.saved == [{"city": "Riga"}]
