"""Replies read against what is open, with no model and no embeddings."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from showonce.recipes.results import RunResult
from showonce.synthesizer.answers import answer
from showonce.synthesizer.fitted.phrases import phrases
from showonce.synthesizer.index.catalogue import Catalogue
from showonce.synthesizer.profile import Profile
from support.sample_recipes import plan, taught

NUMBER = {"type": "number", "example": "24"}
RUNS = object()
ADD = taught(
    "add-product",
    "Add a product called {name} in {category} for {price}",
    name={"example": "Green Teapot"},
    category={"type": "choice", "choices": ["Kitchen", "Garden"]},
    price=NUMBER,
)
KETTLE = {"example": "Blue Kettle"}
SHOP = [
    ADD,
    taught(
        "change-price", "Change the price of {product} to {price}", "product", product=KETTLE, price=NUMBER
    ),
    taught("delete-product", "Delete the product {product}", "product", product=KETTLE),
]
TRACKER = [
    taught(
        "report",
        "Create a bug called {subject} with priority {priority} for {owner} due {day}",
        subject={"example": "Printer offline"},
        priority={"type": "choice", "choices": ["Low", "High"]},
        owner={"example": "Bo Chen"},
        day={"type": "date", "example": "2027-03-04"},
    ),
    taught("log-time", "Log {hours} hours on issue {issue}", "issue", hours=NUMBER, issue=NUMBER),
    taught("delete-ticket", "Delete the ticket {subject}", "subject", subject={"example": "Printer offline"}),
]
CATALOGUES = {id(one): Catalogue(map(Profile, one)) for one in (SHOP, TRACKER)}
DELETE, WOK = "Delete the product Stapler", "Add a product called Wok in Kitchen for 12"


@pytest.fixture
def talk(no_model):
    async def talk(*turns, library=SHOP):
        result = None
        for turn in turns:
            if turn is RUNS:
                result.has_run = True
            else:
                result = await plan(turn, CATALOGUES[id(library)], no_model, result)
        return result

    return talk


def calls(result):
    return "; ".join(map(str, result.calls))


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (
            ["add a product", "It's called Pan", "the kitchen one"],
            'add-product name="Pan" category="Kitchen" price=?',
        ),
        (["add a product", "No Stick Pan"], 'add-product name="No Stick Pan" category=? price=?'),
        (["add a product", "Pan", "the price should be 25"], 'add-product name="Pan" price=25 category=?'),
        ([WOK, "actually call it Big Wok"], 'add-product name="Big Wok" category="Kitchen" price=12'),
        ([WOK, "yes but make it 15"], 'add-product name="Wok" category="Kitchen" price=15'),
        ([WOK, "no, that's wrong", "Garden"], 'add-product name="Wok" category="Garden" price=12'),
        (["add a product", "never mind, delete the product Mug"], 'delete-product product="Mug"'),
        (
            ["Change the price of Mug to 5", RUNS, "same for Stapler"],
            'change-price product="Stapler" price=5',
        ),
        ([DELETE, RUNS, "I meant Red Kettle"], 'delete-product product="Red Kettle"'),
        (
            ["delete the Stapler and the Notebook"],
            'delete-product product="Stapler"; delete-product product="Notebook"',
        ),
    ],
)
async def test_a_reply_answers_corrects_repeats_or_starts_anew(talk, turns, expected):
    result = await talk(*turns)
    assert (calls(result), result.confirmed) == (expected, False)


@pytest.mark.parametrize("reply", ["yes", "ok", "go ahead", "Looks good, thanks!", "yes, delete it"])
async def test_a_yes_confirms_the_plan_that_was_shown_and_never_one_that_has_run(talk, reply):
    result = await talk(DELETE, reply)
    assert (result.status, calls(result), result.confirmed) == (
        "planned",
        'delete-product product="Stapler"',
        True,
    )
    assert (await talk(DELETE, RUNS, reply)).status == "no_match"


@pytest.mark.parametrize(
    "reply", ["no, that's wrong", "hello there", "maybe", "ok?", "yes, if Ann agrees", "ok wait"]
)
async def test_an_unclear_reply_is_asked_about_and_keeps_the_plan(talk, reply):
    result = await talk(WOK, reply)
    assert (result.status, result.confirmed) == ("needs_input", False)
    assert calls(await talk(WOK, reply, "yes")) == calls(await talk(WOK))


@settings(derandomize=True, deadline=None, max_examples=120)
@given(
    st.sampled_from([DELETE, WOK, "add a product"]),
    st.sampled_from(["", "no, ", "Actually, ", "ok, ", "sorry, "]),
    st.sampled_from([*phrases().acts["cancel"], "no, keep it", "it can stay where it is, leave it"]),
)
async def test_a_refusal_never_becomes_a_write_or_a_value(no_model, asked, opening, refusal):
    before = await plan(asked, CATALOGUES[id(SHOP)], no_model)
    result = await plan(opening + refusal, CATALOGUES[id(SHOP)], no_model, before)
    assert result.status != "planned"
    assert calls(result) in ("", calls(before))


async def test_a_corrected_plan_keeps_its_wording_to_be_learned(talk):
    result = await talk("set Desk Lamp's price to 12", "no, 15")
    assert result.calls[0].wording.example == "set {product}'s price to {price}"


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        (
            "Create a bug called Door squeaks with priority Low",
            'report subject="Door squeaks" priority="Low" owner=? day=?',
        ),
        ("Log 2 hours on issue #64", "log-time hours=2 issue=64"),
        ("Log 1:30 hours on issue 64", "log-time issue=64 hours=?"),
        ("Delete the customer Bob Tanaka", ""),
        ("remove the ticket WLAN slow", 'delete-ticket subject="WLAN slow"'),
    ],
)
async def test_a_request_is_taken_whole_or_asked_about(talk, request_, expected):
    assert calls(await talk(request_, library=TRACKER)) == expected


async def test_a_word_that_the_recipe_cannot_vary_is_named(talk):
    result = await talk(
        "Create a feature called Dark mode with priority Low for Ann Lee due 2027-05-06", library=TRACKER
    )
    assert (result.status, result.calls[0].params["subject"]) == ("needs_input", "Dark mode")
    assert '"feature"' in result.message


async def test_a_day_within_a_name_is_asked_about(talk):
    result = await talk(
        "Create a bug called VPN drops yesterday with priority Low for Ann Lee", library=TRACKER
    )
    assert result.status == "needs_input"


def test_rows_are_named_by_their_column_of_names():
    rows = [
        {"id": 3, "status": "New", "subject": "Door squeaks"},
        {"id": 2, "status": "New", "subject": "No toner"},
    ]
    run = RunResult.model_construct(
        status="done", recipe="list", params={}, outputs={"issues": rows}, dry_run=False, wrote=False
    )
    assert answer(["List"], [run], "en").endswith("Found 2 in issues: Door squeaks, No toner.")


@pytest.mark.parametrize("order", ["archive the invoice 77", "Shred the Annual Report"])
async def test_an_order_that_no_recipe_does_is_no_correction(talk, order):
    assert calls(await talk("Change the price of Mug to 5", order)) == 'change-price product="Mug" price=5'
    assert (await talk("Change the price of Mug to 5", RUNS, order)).fits_nothing
