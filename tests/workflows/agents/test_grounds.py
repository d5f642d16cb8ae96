"""What a model states has grounds, and its own words leave only marked or approved."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from showonce.models.tools.loop import Rejected
from showonce.workflows.agents.arithmetic import calculator
from showonce.workflows.agents.grounds import Grounds
from showonce.workflows.agents.schemas import Wanted
from showonce.workflows.own_words import NOTE
from support.moves import finish, last_said, move

from examples.servers import Response

LINE = {"sales": 66500, "profit": 25500}
PROSE = "The line did well, so keep its prices as they are."


def grounds_of(*sources):
    grounds = Grounds()
    for source in sources:
        grounds.note(source)
    return grounds


@pytest.fixture
def model(endpoint, home, monkeypatch):
    endpoint.use(monkeypatch)
    return endpoint


def run(cli, trigger, **options):
    return cli("workflow", "run", "flow", "--input", json.dumps(trigger), "--json", **options).json


@pytest.mark.parametrize(
    ("source", "stated"),
    [
        (LINE, "Sales of $66,500.00 left 25 500, or 25.5k. One thing and two more."),
        (LINE, "1. Sell more\n2. Spend less\n3. Wait"),
        ("Preis:\n1.234,50 € oder 2.000", [1234.5, 2000]),
        ("twenty-four lamps, a dozen bulbs, zwölf Kisten, drei Tage", [24, 12, 3]),
        ("on 5 March 2031 at 3:30pm", "2031-03-05T15:30"),
        ("bis 05.03.2031", "2031-03-05"),
        ("VAT is 19%", [0.19, "19 percent"]),
        ({"rows": ["a", "b", "c", "d"]}, "4 rows"),
        (
            "Ann <Ann@example.com>, see https://example.com/a/7/.",
            ["ann@example.com", "https://example.com/a/7"],
        ),
    ],
)
def test_what_the_source_says_may_be_stated_in_another_form(source, stated):
    assert grounds_of(source).require(stated, "") is None


@pytest.mark.parametrize(
    "stated",
    [
        *(
            "up by 15%",
            "a margin of 38.3 %",
            "up one percent",
            "thirty lorries",
            "66.5",
            "in 2031",
            "3 million",
        ),
        *(41000, {"a": [7.5]}, "order A-105", "bob@example.com", "https://example.com/offer"),
    ],
)
def test_anything_else_has_no_grounds(stated):
    with pytest.raises(Rejected, match="in neither"):
        grounds_of(LINE, "A-104 of ann@example.com at https://example.com").require(stated, "")


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.recursive(st.text() | st.integers() | st.floats(allow_nan=False, allow_infinity=False), st.lists))
def test_a_copy_always_has_grounds(value):
    grounds = grounds_of(value)
    grounds.require(value, "")
    assert grounds.own_words(value) == []


async def test_a_sum_of_given_numbers_is_grounds_and_no_other_sum_is():
    calculate = calculator(grounds := grounds_of(LINE)).use
    for formula in ("15", "12 + 3", "66500 * 0.15"):
        with pytest.raises(Rejected, match="in neither"):
            await calculate({"sums": [{"formula": formula}]})
    await calculate({"sums": [{"name": "15% margin", "formula": "25500 / 66500"}]})
    grounds.require("38%, or 38.3%", "")
    for wrong in ("15%", "39%"):
        with pytest.raises(Rejected):
            grounds.require(wrong, "")


def test_a_choice_or_a_rating_states_nothing():
    stars, count = ({"type": "integer", "minimum": 1, "maximum": most} for most in (5, 500))
    wanted = Wanted(
        {"type": "object", "properties": {"stars": stars, "count": count, "size": {"enum": [40]}}}
    )
    assert wanted.stated({"stars": 4, "count": 5, "size": 40}) == [5]


def test_a_made_up_percentage_is_not_mailed_and_prose_says_who_wrote_it(cli, add, model, smtp, web):
    add("""
        text = (await data_agent("Analyse it", trigger, {"text": "string"}))["text"]
        await send_mail("a@example.com", "Report", "Hello. " + text)
        await send_slack(text.upper()[:30])
        await send_slack("The report is out.")
    """)
    model.replies += [finish({"text": "Sales rose by 15%."}), move("give_up", reason="No figure.")]
    assert (run(cli, LINE)["status"], smtp.messages) == ("stopped", [])
    assert "15% is in neither" in last_said(model)
    model.replies += [finish({"text": PROSE})]
    assert run(cli, LINE)["status"] == "done"
    assert smtp.messages[0].get_content().splitlines() == [f"Hello. {PROSE}", "", NOTE]
    assert [text.endswith(NOTE) for text in web.slack_messages] == [True, False]


def test_a_request_with_a_models_own_words_waits_for_a_person_and_one_with_a_copy_does_not(
    cli, add, model, web
):
    web.routes["/notes"] = Response("{}")
    add(
        f"""
        found = await data_agent("Note it", trigger, {{"text": "string"}})
        await http_request("{web.url}/notes", "POST", found)
        await ask_approval("Go on?")
        await send_slack(found["text"])
        """,
        *("--allow-host", web.host),
    )
    model.replies += [finish({"text": PROSE}), finish({"text": PROSE}), finish({"text": "Garden Cart"})]
    assert (run(cli, LINE, typed="n\n")["status"], web.requests) == ("stopped", [])
    waiting = run(cli, LINE)
    assert (PROSE in waiting["approval"]["question"], web.requests) == (True, [])
    for _ in range(2):
        cli("workflow", "approve", waiting["id"])
        resumed = cli("workflow", "resume", waiting["id"], "--json").json
    assert (resumed["status"], web.slack_messages) == ("done", [PROSE])
    assert run(cli, "Two garden carts, please")["approval"]["question"] == "Go on?"
    assert web.requests[-1].json == {"text": "Garden Cart"} and len(web.requests) == 3


def test_the_commands_agent_mails_no_made_up_figure_or_address(cli, model, smtp):
    model.replies += [
        move("send_mail", to="ann@example.com", subject="Sales", body="They rose by 15%."),
        move("send_mail", to="bob@example.com", subject="Sales", body=PROSE),
        move("send_mail", to="ann@example.com", subject="Sales", body=PROSE),
        finish(),
    ]
    assert cli("agent", "Send ann@example.com a word on sales", "--yes").code == 0
    assert [(mail["To"], mail.get_content().splitlines()) for mail in smtp.messages] == [
        ("ann@example.com", [PROSE, "", NOTE])
    ]
