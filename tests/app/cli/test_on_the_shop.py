"""The commands that drive a browser, judged by the demo shop's database."""

import asyncio
import json

import pytest
from showonce.app import Showonce
from showonce.app.demo.shop import PASSWORD, USERNAME, Shop
from showonce.app.demo.site import serve
from showonce.app.demo.tour import demonstrate
from showonce.app.queueing.schedules import prepare, schedules_of

pytestmark = pytest.mark.slow


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path / "shop.db")


@pytest.fixture
def site(shop):
    with serve(shop) as address:
        yield address


@pytest.fixture
def taught(home, site):
    async def teach():
        async with Showonce() as showonce:
            sentence = "Change the price of Blue Kettle to 19.50"
            names = {"product": "Blue Kettle", "price": "19.50"}
            await showonce.teach("change-price", site, sentence, names, script=demonstrate)

    asyncio.run(teach())


def test_the_demo_plays_through_and_leaves_the_home_folder_alone(cli, home):
    outcome = cli("demo")
    assert outcome.code == 0, outcome.out + outcome.err
    assert "repaired (similarity)" in outcome.out
    assert list(home.path.iterdir()) == []


def test_run_exits_with_its_status(cli, shop, taught):
    before = shop.prices()

    def run(*arguments):
        outcome = cli("run", "change-price", *arguments, "--json")
        return outcome.code, outcome.json["status"]

    assert run("product=Desk Lamp", "price=cheap") == (2, "error")
    assert run("product=Desk Lamp", "price=31", "--dry-run") == (0, "done")
    assert run("product=Desk", "price=31") == (3, "stopped")
    assert run("product=Desk Lamp", "price=99999") == (4, "failed")
    assert shop.prices() == before
    assert run("product=Desk Lamp", "price=31") == (0, "done")
    assert shop.prices() == {**before, "Desk Lamp": "31.00"}


def test_ask_commits_only_when_confirmed(cli, shop, taught):
    request, before = "Change the price of Desk Lamp to 31", shop.prices()
    assert cli("ask", request, "--plan", "--json").json["status"] == "planned"
    assert (cli("ask", request).code, cli("ask", request, typed="n\n").code) == (3, 3)
    assert shop.prices() == before
    answer = cli("ask", request, "--yes", "--json").json
    assert (answer["status"], len(answer["calls"]), len(answer["runs"])) == ("done", 1, 1)
    assert shop.prices() == {**before, "Desk Lamp": "31.00"}


def test_an_imported_recording_runs_with_a_new_value(cli, shop, site, tmp_path):
    def step(kind, name, **more):
        return {"type": kind, "selectors": [[f"aria/{name}"]], **more}

    leaves = {"assertedEvents": [{"type": "navigation"}]}
    steps = [
        {"type": "navigate", "url": site},
        step("change", "Username", value=USERNAME),
        step("change", "Password", value=PASSWORD),
        *(step("click", name, **leaves) for name in ("Log in", "Products", "Desk Lamp")),
        step("change", "Category", value="Garden"),
        step("change", "Price", value="5"),
        step("click", "Save", **leaves),
        {"type": "waitForElement", "selectors": [["text/was saved"]]},
    ]
    file = tmp_path / "lamp.json"
    file.write_text(json.dumps({"title": "lamp", "steps": steps}))
    assert cli("import", file).code == 0
    assert cli("run", "lamp", "price=6").code == 2
    assert cli("run", "lamp", "price=6", "category=Garden", "--json").json["status"] == "done"
    [lamp] = [product for product in shop.products() if product.name == "Desk Lamp"]
    assert (lamp.category, lamp.price) == ("Garden", "6.00")


def test_check_names_the_broken_step_saves_nothing_and_can_be_scheduled(cli, home, shop, taught):
    before = shop.prices()
    assert cli("check").code == 0
    text = home.library.text("change-price")
    home.library.revise("change-price", text, text.replace("Price", "Wholesale discount"))
    outcome = cli("check", "change-price", "--json")
    [found] = outcome.json["recipes"]
    assert (outcome.code, found["health"]) == (3, "broken") and f"Step {found['step']} of" in found["message"]
    assert cli("check", "no-such-recipe").code == 2
    assert cli("check", "--cron", "daily at 6", "--json").json["name"] == "check"
    [payload] = prepare(home, schedules_of(home).get("check").schedule)
    assert (payload.recipe, payload.dry_run, payload.is_check) == ("change-price", True, True)
    assert shop.prices() == before
