"""What code makes of a model's answers. The scripted model agrees, so each stop is the code's."""

import pytest
from showonce.models.chat.gateway import Gateway
from showonce.store.home import Home
from showonce.synthesizer.index.catalogue import Catalogue
from showonce.synthesizer.match.by_model import by_model, or_offer
from showonce.synthesizer.match.by_words import Outcome
from showonce.synthesizer.plan import PlannedRun, asking_back, plan_of
from showonce.synthesizer.profile import Profile
from support.sample_recipes import LIBRARY, plan
from support.scripted_model import ScriptedModel

BY_NAME = {recipe.name: recipe for recipe in LIBRARY}


@pytest.fixture
async def ask(tmp_path, monkeypatch):
    with ScriptedModel() as endpoint:
        endpoint.use(monkeypatch)
        model = Gateway(Home(tmp_path))

        async def ask(text, recipe, values=None, wanted="yes", whole_planner=False):
            known = BY_NAME.get(recipe, LIBRARY[0])
            empty = {name: None for name, param in known.params.items() if param.type != "secret"}
            endpoint.replies = [{"recipe": recipe}, empty | (values or {}), {"wanted": wanted}]
            if whole_planner:
                return await plan(text, [known], model)
            return await by_model(text, Catalogue([Profile(known)]), model)

        ask.endpoint, ask.model = endpoint, model
        yield ask
        await model.close()


@pytest.mark.parametrize(
    ("text", "recipe", "values", "params"),
    [
        (
            "the desk lamp should cost 31 now",
            "change-price",
            {"product": "The Desk Lamp", "price": "31.00"},
            {"product": "desk lamp", "price": 31},
        ),
        (
            "Rake 5 goes from 40 to $5",
            "change-price",
            {"product": "Rake 5", "price": "$5"},
            {"product": "Rake 5", "price": 5},
        ),
        (
            "drop the price of Mug to 4",
            "change-price",
            {"product": "Mug", "price": "4"},
            {"product": "Mug", "price": 4},
        ),
        (
            'new: "Big Wok" under garden',
            "add-product",
            {"name": "Wok"},
            {"name": "Big Wok", "category": "Garden"},
        ),
        (
            "sell Wok and put it in Toys",
            "add-product",
            {"name": "Wok", "category": "Toys"},
            {"name": "Wok", "category": "Toys"},
        ),
        (
            "we sell Wok",
            "add-product",
            {"name": "Wok", "price": "19.50", "category": "Kitchen"},
            {"name": "Wok"},
        ),
        ("remove the Ana user", "delete-user", {"user": "the Ana user"}, {"user": "Ana"}),
        ("remove the test user", "delete-user", {"user": "test user"}, {"user": "test user"}),
        (
            "we sell Wok at twelve",
            "add-product",
            {"name": "Wok", "price": "12"},
            {"name": "Wok", "price": 12},
        ),
        ("remove Mug", "delete-product", {"product": "Mug"}, {"product": "Mug"}),
        (
            "I need Vega for May 5th, 2027",
            "book",
            {"room": "Vega", "day": "2027-05-05"},
            {"room": "Vega", "day": "2027-05-05"},
        ),
        (
            "label Home red and blue, not pinned",
            "tag",
            {"page": "Home", "tags": ["red", "blue"], "pinned": False},
            {"page": "Home", "tags": ["red", "blue"], "pinned": False},
        ),
        (
            "label Home red",
            "tag",
            {"page": "Home", "tags": ["red"], "pinned": True},
            {"page": "Home", "tags": ["red"]},
        ),
    ],
)
async def test_values_are_typed_and_come_from_the_request(ask, text, recipe, values, params):
    result = await ask(text, recipe, values)
    assert result.status == "planned", result.message
    assert result.calls[0].params == params


@pytest.mark.parametrize(
    ("text", "recipe", "values", "missing"),
    [
        ("make it cost 31", "change-price", {"product": "Blue Kettle", "price": "31"}, ["product"]),
        ("make it cost 31", "change-price", {"product": "it", "price": "31"}, ["product"]),
        ("reprice Lamp", "change-price", {"product": "Lamp", "price": "19.50"}, ["price"]),
        ("Lamp costs 31.50", "change-price", {"product": "Lamp", "price": "31"}, ["price"]),
        ("reprice Rake 5", "change-price", {"product": "Rake 5", "price": "5"}, ["price"]),
        ("raise Lamp by 5", "change-price", {"product": "Lamp", "price": "5"}, ["price"]),
        ("make Lamp 5 euros cheaper", "change-price", {"product": "Lamp", "price": "5"}, ["price"]),
        ("remove maria.garcia2", "delete-user", {"user": "maria"}, ["user"]),
        ("we sell Wok at 12", "add-product", {"name": "Wok"}, ["price"]),
        ("we sell Wok at twelve", "add-product", {"name": "Wok"}, ["price"]),
        ("we sell Wok at twelve", "add-product", {"name": "Wok", "price": "20"}, ["price"]),
        ("we sell Wok at a tenner", "add-product", {"name": "Wok", "price": "a tenner"}, ["price"]),
        ("we sell a Bamboo Rake", "add-product", {"name": "Rake"}, ["name"]),
        ("add a product", "add-product", {"name": "product"}, ["name"]),
        ("I need Vega next Friday", "book", {"room": "Vega", "day": "2027-05-05"}, ["day"]),
    ],
)
async def test_an_invented_or_unclear_value_is_asked_for(ask, text, recipe, values, missing):
    result = await ask(text, recipe, values)
    assert (result.status, result.missing) == ("needs_input", missing)


@pytest.mark.parametrize(
    ("text", "recipe", "values"),
    [
        ("don't delete Mug", "delete-product", {"product": "Mug"}),
        ("Don't delete Mug", "delete-product", {"product": "Don't delete Mug"}),
        ("Mug shouldn’t be deleted", "delete-product", {"product": "Mug"}),
        ("cancel Mug", "delete-product", {"product": "Mug"}),
        ("cancel the deletion of Mug", "delete-product", {"product": "Mug"}),
        ("undelete Mug", "delete-product", {"product": "Mug"}),
        ("cancel Vega on 5 May 2027", "book", {"room": "Vega", "day": "5 May 2027"}),
        ("remove Wok", "add-product", {"name": "Wok"}),
        ("unlock bob for leaving", "lock", {"user": "bob", "reason": "leaving"}),
        ("is Lamp 31", "change-price", {"product": "Lamp", "price": "31"}),
        ("make Lamp 31 if it sells", "change-price", {"product": "Lamp", "price": "31"}),
        ("make Lamp 31 and publish Mug", "change-price", {"product": "Lamp", "price": "31"}),
        ("make Lamp 31 and Mug 6", "change-price", {"product": "Lamp", "price": "31"}),
        ("remove Lamp and Mug", "delete-product", {"product": "Lamp"}),
        ("hide Mug", "delete-product", {"product": "Mug"}),
        ("不要删除Mug", "delete-product", {"product": "Mug"}),
        ("Mugを削除しないで", "delete-product", {"product": "Mug"}),
        ("取消Vega 5 May 2027", "book", {"room": "Vega", "day": "5 May 2027"}),
        ("order pizza", "none", None),
    ],
)
async def test_a_request_for_something_else_runs_nothing(ask, text, recipe, values):
    result = await ask(text, recipe, values)
    assert (result.status, result.calls) == ("no_match", [])


async def test_a_commit_that_is_wanted_on_a_later_day_is_asked_back(ask):
    result = await ask("remove Mug tomorrow", "delete-product", {"product": "Mug"})
    assert (result.status, '"tomorrow"' in result.message) == ("needs_input", True)


@pytest.mark.parametrize(("values", "wanted"), [({"product": "Mug"}, "no"), ({}, "yes")])
async def test_a_model_that_falters_leaves_the_offer_that_code_made(ask, values, wanted):
    result = await ask("finally remove Mug", "delete-product", values, wanted, whole_planner=True)
    assert (result.status, result.model_calls) == ("needs_input", 3)
    assert [option.message for option in result.options] == ['delete-product product="Mug"']


@pytest.mark.parametrize(("city", "status"), [("Benton", "planned"), ("Benton Colorado", "needs_input")])
def test_a_model_may_only_agree_with_values_that_learned_examples_found(city, status):
    tagged, by_the_model = (
        plan_of([PlannedRun(recipe="weather", params={"city": c})]) for c in ("Benton", city)
    )
    result = or_offer(by_the_model, Outcome(asking_back([tagged], "Unsure."), tagged=True))
    assert (result.status, result.calls[0].params) == (status, {"city": "Benton"})


@pytest.mark.parametrize(
    ("text", "status"),
    [("the price of Mug has gone up, it is 4", "planned"), ("Mug, 4, pronto", "needs_input")],
)
async def test_a_recipe_that_only_the_model_sees_in_the_request_is_offered(ask, text, status):
    result = await ask(text, "change-price", {"product": "Mug", "price": "4"}, whole_planner=True)
    assert (result.status, result.model_calls, result.calls[0].params["price"]) == (status, 3, 4)


async def test_a_plan_that_the_model_does_not_confirm_is_dropped(ask):
    assert (await ask("dust Mug", "delete-product", {"product": "Mug"}, wanted="no")).status == "no_match"


@pytest.mark.parametrize(
    "text",
    [
        "Create the user ana with password hunter2",
        "new user ana, password: hunter2",
        "set the password of ana to hunter2",
    ],
)
async def test_a_secret_in_the_request_reaches_no_model_and_no_plan(ask, text):
    result = await ask(text, "add-user", {"user": "ana"}, whole_planner=True)
    assert result.status == "no_match"
    assert ask.endpoint.requests == []
    assert "hunter2" not in result.model_dump_json()


async def test_the_model_is_not_asked_for_a_secret(ask):
    assert (await ask("sign ana up", "add-user", {"user": "ana"})).calls[0].params == {"user": "ana"}
    assert "password" not in str(ask.endpoint.requests)


@pytest.mark.parametrize(("text", "calls"), [("the lamp should cost 31", 0), ("the lamp sells at 31", 3)])
async def test_the_model_is_asked_only_when_the_words_leave_doubt(ask, text, calls):
    result = await ask(text, "change-price", {"product": "lamp", "price": "31"}, whole_planner=True)
    assert (result.calls[0].params, result.model_calls) == ({"product": "lamp", "price": 31}, calls)


@pytest.mark.parametrize(
    ("clause", "values", "products"),
    [
        ("change that please", {"product": None, "price": None}, ["Mug"]),
        ("change Wok please", {"product": "Wok", "price": None}, ["Mug", "Wok"]),
    ],
)
async def test_a_clause_with_no_value_of_its_own_is_no_second_task(ask, clause, values, products):
    fitting, wanted = {"recipe": "change-price"}, {"wanted": "yes"}
    first = {"product": "Mug", "price": "5"}
    ask.endpoint.replies = [{"recipe": "none"}, fitting, first, wanted, fitting, values, wanted]
    result = await plan(f"the Mug sells at 5 now, {clause}", [BY_NAME["change-price"]], ask.model)
    assert (result.status, [call.params["product"] for call in result.calls]) == ("needs_input", products)
    assert ("same task" in result.message) == (len(products) == 1)
