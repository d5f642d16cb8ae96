"""`showonce mcp` as the official client sees it, over its standard input and output."""

import asyncio
import os
import re
import sys
import threading

import pytest
from mcp import Client, StdioServerParameters
from mcp.shared.exceptions import MCPError
from showonce.app import Showonce
from showonce.app.demo.shop import Shop
from showonce.app.demo.site import serve
from showonce.app.demo.tour import demonstrate
from support.scrap_site import Site, field, form, html

from examples.servers import HttpServer, Response

PATIENCE = 60
READ_PRICES = """steps:
  - open: /products
  - read_list: {as: products, columns: {Name: text, Price: number}}
"""
SEND_FILE = """params: {papers: {type: list}, pin: {type: secret}}
steps:
  - open: /
  - fill: {textbox: Pin, with: "{pin}"}
  - upload: {file: Papers, with: "{papers}"}
  - {click: {button: Save}, commit: true, expect: {text: Saved}}
"""
REPRICE = '''"""Give every named product one price."""
async def main(trigger):
    for name in trigger["names"]:
        await change_price(product=name, price=trigger["price"])
    return len(trigger["names"])
'''


def client(*flags, answer_seconds=PATIENCE, **options):
    hurried = f"from showonce.app.mcp import calls; calls.ANSWER_SECONDS = {answer_seconds}"
    command = ["-c", f"{hurried}; from showonce.app.cli import main; main()", "mcp", *map(str, flags)]
    return Client(
        StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ)), **options
    )


def write_recipe(home, name, site, rest):
    folder = home.path / f"new-{name}"
    folder.mkdir()
    (folder / "recipe.yaml").write_text(f"format: 1\nname: x\nsite: {site}\n{rest}")
    folder.rename(home.library.folder(name))


async def tools_of(connected):
    return {tool.name: tool for tool in (await connected.list_tools()).tools if tool.name != "run-result"}


@pytest.mark.slow
async def test_the_shops_recipes_and_workflows_are_tools(home, tmp_path):
    shop, steps = Shop(tmp_path / "shop.db"), []

    async def on_progress(_count, _total, message):
        steps.append(message)

    with serve(shop) as site:
        async with Showonce() as showonce:
            names = {"product": "Blue Kettle", "price": "19.50"}
            await showonce.teach(
                "change-price", site, "Price Blue Kettle at 19.50", names, script=demonstrate
            )
            showonce.workflows.add("reprice", REPRICE)
        write_recipe(home, "broken", site, "steps: [")
        write_recipe(home, "roaming", site, 'params: {host: {}}\nsteps: [{open: "http://{host}/"}]')
        write_recipe(home, "по-цене", site, "steps: [{open: /}, {click: {link: Products}}]")
        before = shop.prices()
        async with client() as connected:
            tools = await tools_of(connected)
            [by_hand] = tools.keys() - {"change-price", "reprice"}
            assert by_hand.isascii() and tools[by_hand].title == "по-цене"
            assert all(tool.annotations.destructive_hint for tool in tools.values())
            inputs = tools["change-price"].input_schema
            assert (inputs["required"], inputs["properties"]["price"]["type"]) == (
                ["product", "price"],
                "number",
            )
            assert tools["reprice"].description == "Give every named product one price."

            lamp = {"product": "Desk Lamp", "price": 31.1}
            done = await connected.call_tool("change-price", lamp, progress_callback=on_progress)
            assert (done.is_error, done.structured_content["checked"]) == (False, True)
            assert any("Desk Lamp" in step for step in steps)
            for wrong in ({"site": "http://localhost"}, {"price": "cheap"}, {"price": None}):
                refused = await connected.call_tool("change-price", {**lamp, "price": 1, **wrong})
                assert refused.is_error and "Nothing ran" in refused.content[0].text
            failed = await connected.call_tool("change-price", {**lamp, "price": 99999})
            assert failed.is_error and "between 0 and 9999.99" in failed.content[0].text
            with pytest.raises(MCPError, match="no tool"):
                await connected.call_tool("broken")
            flow = await connected.call_tool("reprice", {"input": {"names": ["Oak Bookend"], "price": 2}})
            assert (flow.is_error, flow.structured_content["outputs"]) == (False, 1), flow.content

            async with connected.listen(tools_list_changed=True) as changes, asyncio.timeout(PATIENCE):
                write_recipe(home, "prices", site, READ_PRICES)
                await anext(changes)
            assert (await tools_of(connected))["prices"].annotations.read_only_hint
            read = await connected.call_tool("prices")
    assert {"Name": "Desk Lamp", "Price": 31.1} in read.structured_content["outputs"]["products"]
    assert shop.prices() == before | {"Desk Lamp": "31.10", "Oak Bookend": "2.00"}


@pytest.mark.slow
async def test_an_earlier_client_gets_no_secret_no_other_file_and_is_told_not_to_retry(home, tmp_path):
    allowed, private, changed = tmp_path / "allowed", tmp_path / "allowed-not.txt", asyncio.Event()
    allowed.mkdir()
    private.write_text("private")
    (allowed / "a.txt").write_text("public")
    (allowed / "link.txt").symlink_to(private)

    async def on_message(message):
        if getattr(message, "method", "") == "notifications/tools/list_changed":
            changed.set()

    with Site() as site:
        page = form(field("Pin", "type=password") + field("Papers", "type=file multiple"))
        site.page("/", page.replace("<form", '<form enctype="multipart/form-data"'))
        site.route("/save", lambda request: (site.store(request), html("Gateway timeout", 504))[1])
        async with client("--allow-folder", allowed, mode="legacy", message_handler=on_message) as connected:
            assert await tools_of(connected) == {}
            write_recipe(home, "send", site.url, SEND_FILE)
            await asyncio.wait_for(changed.wait(), PATIENCE)
            assert list((await tools_of(connected))["send"].input_schema["properties"]) == ["papers"]
            unset = await connected.call_tool("send", {"papers": ["a.txt"]})
            assert unset.is_error and "showonce secret set" in unset.content[0].text
            home.secrets.set(site.url, None, "pin", "7731-x")
            outside = [[str(private)], ["link.txt"], ["a.txt", "../allowed-not.txt"], f"a.txt, {private}"]
            for wrong in [*({"papers": papers} for papers in outside), {"papers": ["a.txt"], "pin": "1"}]:
                assert (await connected.call_tool("send", wrong)).is_error
            assert site.requests == []
            doubt = await connected.call_tool("send", {"papers": [str(allowed / "a.txt")]})
    assert site.saved == [{"pin": "7731-x", "papers": ("a.txt", b"public")}]
    assert (doubt.is_error, doubt.structured_content["status"]) == (True, "in_doubt")
    assert "Do not retry" in doubt.content[0].text and "7731" not in doubt.model_dump_json()


def test_a_folder_that_is_not_there_is_refused(cli, tmp_path):
    outcome = cli("mcp", "--allow-folder", tmp_path / "none")
    assert (outcome.code, outcome.out) == (2, "")


@pytest.fixture
def web(home):
    """Its /slow answers once `go` is set."""
    with HttpServer() as server:
        server.go = threading.Event()
        server.routes["/slow"] = lambda _: server.go.wait(PATIENCE) and Response("{}")
        server.routes["/pay"] = Response("{}")
        yield server
        server.go.set()


async def add_payments(web):
    source = f"""async def main(trigger):
    await http_request("{web.url}/pay", "POST", trigger["n"] * 2)
    await http_request("{web.url}/slow")
    if trigger["again"]:
        await http_request("{web.url}/pay", "POST", 0)
    return "paid"
"""
    async with Showonce() as showonce:
        showonce.workflows.add("pay", source, hosts=[web.host])


def payments(web):
    return [request.json for request in web.requests if request.path == "/pay"]


@pytest.mark.slow
async def test_a_long_call_answers_with_its_id_goes_on_and_takes_typed_input(web):
    await add_payments(web)
    as_text = {"input": {"n": "8", "again": "false"}}
    async with client(answer_seconds=1) as connected, asyncio.timeout(2 * PATIENCE):
        typed = (await tools_of(connected))["pay"].input_schema["properties"]["input"]["properties"]
        assert typed == {"n": {"type": "number"}, "again": {"type": "boolean"}}
        first, retry = [(await connected.call_tool("pay", as_text)).structured_content for _ in range(2)]
        assert (first["status"], retry["status"], retry["id"]) == ("running", "running", first["id"])
        web.go.set()

        async def ended(answer):
            while answer["status"] == "running":
                answer = (await connected.call_tool("run-result", {"id": answer["id"]})).structured_content
            return answer

        assert ((await ended(first))["outputs"], payments(web)) == ("paid", [16])
        assert "No call" in (await connected.call_tool("run-result", {"id": first["id"][:6]})).content[0].text
        anew = await ended((await connected.call_tool("pay", as_text)).structured_content)
        assert (anew["id"] != first["id"], payments(web)) == (True, [16, 16])
        wrong = await connected.call_tool("pay", {"input": {"n": 1, "again": "no"}})
        assert "input.again must be of the type boolean" in wrong.content[0].text


@pytest.mark.slow
async def test_a_retry_after_the_client_gave_up_repeats_no_write_even_on_a_new_server(web):
    await add_payments(web)
    arguments = {"input": {"n": 1, "again": True}}
    async with client() as connected, asyncio.timeout(PATIENCE):
        calling = asyncio.create_task(connected.call_tool("pay", arguments))
        while len(web.requests) < 2:
            await asyncio.sleep(0.05)
        calling.cancel()
        await asyncio.wait([calling])
    web.go.set()
    assert payments(web) == [2]
    async with client() as connected:
        retried = await connected.call_tool("pay", arguments)
    assert (retried.structured_content["status"], payments(web)) == ("done", [2, 0])
    assert "earlier call" in retried.content[-1].text


SEARCH = """<input type=search aria-label=Search id=q>
<button onclick="look()">Search</button><ul id=found></ul>
<script>async function look() {
  const rows = await (await post('/find', {q: byId('q').value})).json();
  byId('found').innerHTML = rows.map((row) => `<li>${row.name}</li>`).join('');
}</script>"""


@pytest.mark.slow
async def test_read_only_needs_evidence_and_holds_back_what_may_write(home):
    async def search(page):
        await page.get_by_label("Search").fill("lamp")
        await page.get_by_role("button", name="Search").click()
        await page.get_by_text("lamp 3").wait_for()

    with Site() as site:
        site.page("/", SEARCH)
        site.route("/find", lambda asked: [{"name": f"{asked.fields['q']} {n}"} for n in (1, 2, 3)])
        site.page("/news", "<h1>News</h1><script>fetch('/save', {method: 'DELETE'})</script>")
        write_recipe(home, "news", site.url, "steps: [{open: /news}, {read: {heading: News, as: title}}]")
        async with Showonce() as showonce:
            await showonce.teach("find", site.url, "Search for lamp", {"words": "lamp"}, script=search)
            assert not showonce.recipe("find").commits
            site.forget()
            held = await showonce.run("find", {"words": "desk"}, read_only=True)
        assert (held.status, site.received("/find")) == ("stopped", [])
        assert f'operations read {site.url} "POST /find"' in held.message
        async with client() as connected:
            tools = await tools_of(connected)
            assert [tools[name].annotations.read_only_hint for name in ("find", "news")] == [False, True]
            assert ((await connected.call_tool("news")).is_error, site.saved) == (True, [])
            home.operations.tell(site.url, "POST /find", "read")
            assert (await tools_of(connected))["find"].annotations.read_only_hint
            assert not (await connected.call_tool("find", {"words": "desk"})).is_error
    assert site.received("/find") == [{"q": "desk"}]


@pytest.mark.slow
async def test_a_parameter_that_is_not_ascii_gets_a_key_that_every_client_takes(home):
    with Site() as site:
        site.page("/", form(field("City")))
        steps = '[{open: /}, {fill: {textbox: City, with: "{größe}"}}, '
        steps += "{click: {button: Save}, commit: true, expect: {text: Saved}}]"
        write_recipe(home, "size", site.url, f"params: {{größe: {{}}}}\nsteps: {steps}")
        async with client() as connected:
            [key] = (await tools_of(connected))["size"].input_schema["required"]
            await connected.call_tool("size", {key: "XL"})
        assert re.fullmatch("[a-zA-Z0-9_.-]{1,64}", key) and site.saved == [{"city": "XL"}]
