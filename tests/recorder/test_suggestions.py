"""What is taken from a model's suggestions for a new recipe. The model is scripted."""

import pytest
from showonce.models.chat.gateway import Gateway
from showonce.recipes.recipe import Recipe
from showonce.recorder.suggestions import Suggestion, suggest
from showonce.store.home import Home
from support.scripted_model import ScriptedModel, refusal


@pytest.fixture
def endpoint(monkeypatch):
    with ScriptedModel() as endpoint:
        endpoint.use(monkeypatch)
        yield endpoint


@pytest.fixture
async def model(tmp_path, endpoint):
    model = Gateway(Home(tmp_path))
    yield model
    await model.close()


RECIPE = Recipe.model_validate(
    {
        "format": 1,
        "name": "ship",
        "site": "http://example.com",
        "params": {
            name: {"example": "Kim"} for name in ("price", "value", "value_2", "text", "item", "field")
        },
        "login": [{"fill": {"textbox": "Username", "with": "admin"}}],
        "steps": [{"click": {"button": "Ship"}}],
    }
)


async def test_only_vague_parameters_are_renamed_and_only_to_free_valid_names(model, endpoint):
    names = {"value": "Order ID", "value_2": "order_id", "text": "price", "item": "{evil}", "field": "kim"}
    endpoint.replies = [{"description": "Ships an\norder.", **names}]
    assert await suggest(RECIPE, model) == Suggestion("Ships an order.", {"value": "order_id"})
    assert "admin" not in endpoint.prompts[0]


async def test_the_model_sees_nothing_that_was_typed(model, endpoint):
    params = {"value": {"example": "Tr0ub4dor"}, "item": {"example": "Blue Kettle"}}
    steps = [{"click": {"link": "{item}"}}, {"fill": {"textbox": "Word", "with": "{value}"}}]
    endpoint.replies = [{"description": "Sets a word.", "value": "word", "item": "product"}]
    await suggest(Recipe.model_validate(RECIPE.model_dump() | {"params": params, "steps": steps}), model)
    assert "Blue Kettle" in endpoint.prompts[0]
    assert "Tr0ub4dor" not in endpoint.prompts[0]


async def test_nothing_is_suggested_when_the_model_fails_or_is_absent(model, endpoint, tmp_path):
    endpoint.replies = [refusal(401, "no")]
    assert await suggest(RECIPE, model) == Suggestion()
    assert await suggest(RECIPE, Gateway(Home(tmp_path), "none")) == Suggestion()
