"""What code makes of a model's reading of a reply. The model is scripted, so each limit is the code's."""

import pytest
from showonce.models.chat.gateway import Gateway
from showonce.store.home import Home
from showonce.synthesizer.index.catalogue import Catalogue
from showonce.synthesizer.profile import Profile
from support.sample_recipes import plan, taught
from support.scripted_model import ScriptedModel

ADD = taught(
    "add-product",
    "Add a product called {name} in {category}",
    name={"example": "Green Teapot"},
    category={"type": "choice", "choices": ["Kitchen", "Garden"]},
)
CATALOGUE = Catalogue([Profile(ADD)])
UNREAD = "it is more of an outdoors thing"


@pytest.fixture
async def reply(tmp_path, monkeypatch):
    with ScriptedModel() as endpoint:
        endpoint.use(monkeypatch)
        model = Gateway(Home(tmp_path))

        async def reply(text, *answers):
            first = await plan("Add a product called Wok in Kitchen", CATALOGUE, model)
            endpoint.replies = list(answers)
            revised = await plan(text, CATALOGUE, model, first)
            assert (endpoint.replies, revised.model_calls) == ([], len(answers))
            return revised

        yield reply
        await model.close()


async def test_model_may_cancel(reply):
    assert (await reply(UNREAD, {"does": "cancel"})).cancelled


async def test_model_never_confirms(reply):
    revised = await reply(UNREAD, {"does": "agree"})
    assert (revised.status, revised.confirmed) == ("needs_input", False)


async def test_value_from_the_model_is_words_of_the_reply_and_is_confirmed(reply):
    revised = await reply(UNREAD, {"does": "value"}, {"name": "Spade", "category": "outdoors"})
    assert revised.calls[0].params["name"] == "Wok"
    assert revised.calls[0].params.get("category") != "Kitchen"
    assert revised.guessed


async def test_words_that_only_may_be_a_name_are_put_to_the_model(reply):
    assert (await reply("I was thinking outdoors", {"does": "cancel"})).cancelled


@pytest.mark.parametrize("text", ["yes", "no, keep it", "maybe", "Garden"])
async def test_reply_that_code_can_read_reaches_no_model(reply, text):
    await reply(text)
