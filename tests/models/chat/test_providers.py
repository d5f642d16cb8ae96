"""Stand-ins that answer as each provider's documentation says. They test protocol, never quality."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from showonce.models.chat.gateway import Gateway
from showonce.models.chat.providers import address_of
from showonce.models.chat.question import Question, one_of
from showonce.models.errors import ModelError, TooLong
from showonce.models.tools.context_window import LOCAL_ROOM, REMOTE_ROOM, room_of
from showonce.models.tools.schemas import closed, is_strict, reopened, structure
from support.scripted_model import Raw, ScriptedModel, completion, refusal

BLUE = {"colour": "blue"}
AT_ONCE = {"Retry-After": "0"}


def question(*options, text="Which?"):
    return Question("Choose.", text, one_of("colour", ["blue", *options]))


@pytest.fixture
def endpoint(home, monkeypatch):
    with ScriptedModel() as endpoint:
        endpoint.use(monkeypatch)
        yield endpoint


@pytest.fixture
async def model(home, endpoint):
    yield (model := Gateway(home, "scripted"))
    await model.close()


def formats(endpoint):
    asked = [one.get("response_format", {}) for one in endpoint.requests]
    return [one.get("json_schema", {}).get("strict", one.get("type")) for one in asked]


@pytest.mark.parametrize("options", [['24" monitor'], [str(number) for number in range(1000)]])
async def test_a_schema_past_openais_limits_is_not_strict_and_the_next_is(model, endpoint, options):
    endpoint.replies = [BLUE, BLUE]
    await model.ask(question(*options))
    await model.ask(question("red"))
    assert formats(endpoint) == [False, True]


async def test_anthropics_refusal_of_one_schema_degrades_that_call_alone(model, endpoint):
    def anthropic(body):
        asked = body.get("response_format")
        if asked and not asked.get("json_schema", {}).get("strict"):
            return refusal(400, "response_format.json_schema.strict: Input should be True")
        return BLUE

    endpoint.replies = [anthropic] * 4
    await model.ask(question('24" monitor'))
    await model.ask(question("red"))
    assert formats(endpoint) == [False, "json_object", None, True]


async def test_mistrals_parts_are_read_without_its_thinking(model, endpoint):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": '{"colour": "red"}'}]}
    endpoint.replies = [completion([thinking, {"type": "text", "text": json.dumps(BLUE)}])]
    assert (await model.ask(question("red"))).colour == "blue"


async def test_a_busy_server_is_asked_again_and_an_empty_account_is_not(model, endpoint):
    busy = [Raw(status, {"error": {"message": "busy"}}, headers=AT_ONCE) for status in (429, 503, 529)]
    endpoint.replies = [*busy, BLUE]
    assert (await model.ask(question())).colour == "blue"
    endpoint.replies = [
        Raw(429, {"error": {"message": "Check your plan", "code": "insufficient_quota"}}),
        BLUE,
    ]
    with pytest.raises(ModelError, match="Check your plan"):
        await model.ask(question())
    endpoint.replies = [busy[0]] * 6
    with pytest.raises(ModelError, match="429: busy"):
        await model.ask(question())
    assert len(endpoint.replies) == 1


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (
            Raw(200, {"error": {"code": 402, "message": "Add credits", "metadata": {"raw": "none left"}}}),
            r"402: Add credits \(none left",
        ),
        (refusal(403, "Project has no access to this model"), "no access to this model"),
        (
            Raw(400, [{"error": {"message": "API key not valid", "status": "INVALID_ARGUMENT"}}]),
            "API key not valid",
        ),
        (completion(None, "content_filter"), "content filter"),
        (refusal(400, "the request exceeds the available context size"), "cannot read this much at once"),
    ],
)
async def test_a_refusal_keeps_the_servers_words_and_is_not_sent_again(model, endpoint, answer, message):
    endpoint.replies = [answer, BLUE]
    with pytest.raises(ModelError, match=message):
        await model.ask(question())
    assert len(endpoint.requests) == 1


async def test_ollamas_small_context_is_noticed_and_kept_to(model, endpoint):
    endpoint.pages["/api/ps"] = {"models": [{"name": "scripted:latest", "context_length": 4096}]}
    endpoint.replies = [BLUE, BLUE]
    assert room_of(model) == REMOTE_ROOM
    await model.ask(question(text="word " * 1500))
    assert LOCAL_ROOM.prompt <= room_of(model).prompt < 4096
    with pytest.raises(TooLong, match="only about 4,096 tokens"):
        await model.ask(question(text="word " * 5000))


async def test_azures_own_address_and_geminis_temperature(home, endpoint, monkeypatch):
    path = "/openai/deployments/mine/chat/completions?api-version=2024-10-21"
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url.replace("/v1", path))
    endpoint.replies, model = [BLUE], Gateway(home, "gemini-3-flash")
    await model.ask(question())
    await model.close()
    [(asked, headers)] = endpoint.calls
    assert (asked, headers["api-key"], "temperature" in endpoint.requests[0]) == (path, "scripted-key", False)


@pytest.mark.parametrize(
    ("pasted", "base"),
    [
        ("https://mine.openai.azure.com/", "https://mine.openai.azure.com/openai/v1"),
        (
            "https://mine.services.ai.azure.com/openai/responses?api-version=1",
            "https://mine.services.ai.azure.com/openai/v1",
        ),
        (
            "https://generativelanguage.googleapis.com",
            "https://generativelanguage.googleapis.com/v1beta/openai",
        ),
        ("https://openrouter.ai/api/v1/chat/completions", "https://openrouter.ai/api/v1"),
        ("http://localhost:11434", "http://localhost:11434/v1"),
        ("https://gateway.example/team/v2/", "https://gateway.example/team/v2"),
    ],
)
def test_an_address_is_taken_as_it_is_pasted(pasted, base):
    assert address_of(pasted).base == base


_PLAIN = st.none() | st.booleans() | st.integers() | st.text("abc 1")
_JSON = st.recursive(
    _PLAIN, lambda inner: st.lists(inner) | st.dictionaries(st.text("ab"), inner), max_leaves=5
)


@settings(derandomize=True, max_examples=50)
@given(_JSON)
def test_a_tool_with_an_untyped_input_is_strict_and_loses_nothing(value):
    fields = {"input": {}, "size": {"enum": [1, 2]}}
    made = structure({"type": "object", "properties": fields, "required": list(fields)}, local=False)
    sent = json.dumps(value) if isinstance(value, list | dict) else value
    assert is_strict(closed(made))
    assert reopened({"input": sent, "size": 2}, made) == {"input": value, "size": 2}
