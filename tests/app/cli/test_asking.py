"""`showonce ask` and `showonce dataset`, against a small shop whose stored prices are checked."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import pytest
from showonce.app import InputError, Showonce
from showonce.recipes.recipe import Recipe
from support.scripted_model import ScriptedModel

OPEN = [{"open": "/"}, {"click": {"link": "{product}"}}]
PRODUCT = {"example": "Blue Kettle"}
RECIPES = {
    "change-price": {
        "examples": ["Change the price of {product} to {price}"],
        "params": {"product": PRODUCT, "price": {"type": "number", "example": "19.50"}},
        "steps": [
            *OPEN,
            {"fill": {"textbox": "Price", "with": "{price}"}},
            {"click": {"button": "Save"}, "commit": True, "expect": {"text": "Saved"}},
        ],
    },
    "get-price": {
        "examples": ["Look up the price of {product}"],
        "params": {"product": PRODUCT},
        "steps": [*OPEN, {"read": {"textbox": "Price", "as": "price"}}],
    },
}


@pytest.fixture
def prices(home):
    prices = {"Blue Kettle": "19", "Red Kettle": "21", "Lamp": "$30.50", "Sample": "on request"}

    class Shop(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path[1:].isdigit():
                name, price = [*prices.items()][int(self.path[1:])]
                field = f'<label>Price <input name="price" value="{price}"></label>'
                self.send(f'<h1>{name}</h1><form method="post">{field}<button>Save</button></form>')
            else:
                self.send("".join(f'<li><a href="/{n}">{name}</a></li>' for n, name in enumerate(prices)))

        def do_POST(self):
            form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
            prices[[*prices][int(self.path[1:])]] = form["price"]
            self.send('<p role="status">Saved</p>')

        def send(self, html):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(html.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Shop) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        for name, fields in RECIPES.items():
            site = f"http://127.0.0.1:{server.server_port}"
            home.library.save(Recipe.model_validate({"format": 1, "name": name, "site": site, **fields}))
        yield prices
        server.shutdown()


@pytest.mark.slow
def test_an_output_feeds_the_next_run_and_the_plan_ends_where_it_cannot(cli, prices):
    request = (
        "Look up the price of Lamp and set the price of Red Kettle to that, "
        "then get the price of Sample and change the price of Lamp to it, "
        "then set the price of Blue Kettle to 1"
    )
    outcome = cli("ask", request, "--yes", "--json")
    assert "Plan 5: change-price" in outcome.err
    assert [run["status"] for run in outcome.json["runs"]] == ["done", "done", "done", "stopped"]
    assert (outcome.code, prices["Red Kettle"], prices["Lamp"], prices["Blue Kettle"]) == (
        3,
        "30.50",
        "$30.50",
        "19",
    )
    answer = outcome.json["answer"]
    assert answer.startswith(
        "From get-price: The price of Lamp is $30.50. Done: Change the price of Red Kettle to 30.5."
    )
    assert '"on request" is not a number' in answer


@pytest.mark.slow
def test_a_conversation_asks_back_takes_a_correction_and_answers(cli, prices):
    typed = ["update the price of Blue Kettle", "a dozen", "no, the red one", "y", "Lamp多少钱", "y", ""]
    outcome = cli("ask", typed="\n".join(typed) + "\n")
    assert (outcome.code, prices["Blue Kettle"], prices["Red Kettle"]) == (0, "19", "12"), outcome.err
    assert "price (for example 19.50):" in outcome.err
    assert "Lamp的price是$30.50。" in outcome.out


@pytest.mark.parametrize("words", [["update the price of Lamp", "--yes"], []])
def test_without_a_terminal_it_says_what_it_needs(cli, prices, words):
    outcome = cli("ask", *words, "--json")
    assert (outcome.code, outcome.json["status"], prices["Lamp"]) == (3, "needs_input", "$30.50")


@pytest.mark.slow
def test_a_confirmed_request_needs_no_model_next_time(cli, prices, monkeypatch):
    replies = [{"recipe": "change-price"}, {"product": "Lamp", "price": "8"}, {"wanted": "yes"}]
    with ScriptedModel(*replies, *replies) as endpoint:
        endpoint.use(monkeypatch)
        guess = cli("ask", "Lamp sells at 8", "--yes", "--json").json  # the model's word alone
        assert (guess["status"], guess["model_calls"], prices["Lamp"]) == ("needs_input", 3, "$30.50")
        assert (cli("ask", "Lamp sells at 8", typed="y\n").code, prices["Lamp"]) == (0, "8")
        plan = cli("ask", "Red Kettle sells at 9", "--plan", "--json").json
    assert (plan["calls"][0]["params"], plan["model_calls"]) == ({"product": "Red Kettle", "price": 9}, 0)
    pairs = [json.loads(line)["messages"] for line in cli("dataset").out.splitlines()]
    assert {tuple(message["role"] for message in pair) for pair in pairs} == {("system", "user", "assistant")}
    plans = {user["content"]: json.loads(reply["content"])["calls"] for _, user, reply in pairs}
    assert plans["Lamp sells at 8"] == [{"recipe": "change-price", "params": {"product": "Lamp", "price": 8}}]
    assert {request.startswith("Don't") for request, calls in plans.items() if not calls} == {True}
    assert '{\\"product\\": \\"Lamp\\", \\"price\\": \\"8\\"}' in cli("dataset", "--questions").out


async def test_a_recipe_edited_or_broken_between_requests_is_noticed(home, prices):
    notes, file = [], home.library.file("get-price")
    async with Showonce(progress=notes.append) as showonce:
        assert (await showonce.plan("Quote Lamp")).status == "no_match"
        file.write_text(file.read_text().replace("Look up the price of", "Quote"))
        assert (await showonce.plan("Quote Lamp")).status == "planned"
        async with Showonce() as later:
            assert (await later.plan("Quote Lamp")).status == "planned"
        file.write_text("format: 2")
        assert (await showonce.plan("Quote Lamp")).status == "no_match"
    assert "Left out" in notes[0]


async def test_a_bad_later_run_is_refused_before_the_first_runs(prices):
    async with Showonce() as showonce:
        plan = await showonce.plan("Change the price of Lamp to 5 and Red Kettle to 6")
        plan.calls[1].params["price"] = "cheap"
        with pytest.raises(InputError, match="not a number"):
            await showonce.run_plan(plan)
    assert prices["Lamp"] == "$30.50"
