"""Requests planned with no model."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from showonce.recipes.errors import InputError
from support.sample_recipes import LIBRARY, NUMBER, plan, taught


def price(product, amount):
    return "change-price", {"product": product, "price": amount}


@pytest.mark.parametrize(
    ("text", "call"),
    [
        ("Change the price of Desk Lamp to 31", price("Desk Lamp", 31)),
        (
            "  could you please CHANGE the  price of the desk lamp to $31.50, thanks!",
            price("desk lamp", 31.5),
        ),
        ("Change the price of “Back to 5” to 6.", price("Back to 5", 6)),
        ("Change the price of Back to School Kit to 1.234,50", price("Back to School Kit", 1234.5)),
        ("Change the price of Salt and Pepper Set to 0", price("Salt and Pepper Set", 0)),
        ("Change the price of Do Not Disturb Sign to -2", price("Do Not Disturb Sign", -2)),
        ("Change the price of Kid's Mug to 3", price("Kid's Mug", 3)),
        ("Add a product called the hobbit", ("add-product", {"name": "the hobbit"})),
        ("Add a product called 007", ("add-product", {"name": "007"})),
        (
            'Add a product called "Cut and  paste, if {x}!"',
            ("add-product", {"name": "Cut and  paste, if {x}!"}),
        ),
        ("Add a product called Wok for 12", ("add-product", {"name": "Wok", "price": 12})),
        ("Add a product called Wok in Garden", ("add-product", {"name": "Wok", "category": "Garden"})),
        ("Delete the user bob", ("delete-user", {"user": "bob"})),
        ('Rename "Back to School" to Term', ("rename", {"old": "Back to School", "new": "Term"})),
        ("Book Atlas on 03/04/2027", ("book", {"room": "Atlas", "day": "2027-04-03"})),
        ("Book Stoke on Trent on 5 May 2027", ("book", {"room": "Stoke on Trent", "day": "2027-05-05"})),
        ("Rake has 4 left", ("stock", {"item": "Rake", "count": 4})),
        (
            "Comment on ticket 4: I can't see it, thanks!",
            ("comment", {"id": 4, "text": "I can't see it, thanks!"}),
        ),
        ("Create the user ana", ("add-user", {"user": "ana"})),
        ("Tag Home with red, blue", ("tag", {"page": "Home", "tags": ["red", "blue"]})),
        ("ランプの価格を31に変更。", ("kakaku", {"item": "ランプ", "price": 31})),
    ],
)
async def test_a_request_shaped_like_an_example_is_planned(no_model, text, call):
    result = await plan(text, LIBRARY, no_model)
    assert (result.status, result.model_calls) == ("planned", 0)
    assert [(each.recipe, each.params) for each in result.calls] == [call]


@pytest.mark.parametrize(
    "text",
    [
        "Don't change the price of Lamp to 5",
        "cancel Book Atlas on 03/04/2027",
        "Change the price of Lamp to 5 tomorrow",
        "Change the price of Lamp to 5%",
        "Change the price of everything to 5",
        "Add a product called Wok. Then rename it",
        "Add a product called Wok but don't save",
        "Add a product called Wok tomorrow",
        "Delete Mug if it is sold out",
        "Delete Mug, not Lamp",
        "Delete it",
        "Delete all products",
        "Rename Back to School to Term",
        "cancel Rake has 4 left",
        "Don't say Rake has 4 left",
        "Comment on ticket 4: done and delete Mug",
    ],
)
async def test_a_request_that_only_looks_like_an_example_is_not_planned(no_model, text):
    assert (await plan(text, LIBRARY, no_model)).status != "planned"


@pytest.mark.parametrize(
    ("text", "missing", "cause"),
    [
        ("Lock bob’s account", ["reason"], "none was found"),
        ("Change the price of Lamp to 1,234", ["price"], "could be"),
        ("Rename Back to School to Term", ["new", "old"], "in quotes"),
    ],
)
async def test_what_is_absent_or_ambiguous_is_asked_for(no_model, text, missing, cause):
    result = await plan(text, LIBRARY, no_model)
    assert (result.status, result.missing) == ("needs_input", missing)
    assert cause in result.message


async def test_defaults_are_listed(no_model):
    result = await plan("Add a product called Wok", LIBRARY, no_model)
    assert result.calls[0].defaults_used == ["price", "category"]


async def test_two_recipes_with_one_example_are_not_guessed_between(no_model):
    twins = [taught(name, "Close {id}", id={}) for name in ("close-ticket", "close-account")]
    assert (await plan("Close 7", twins, no_model)).status == "needs_input"


async def test_other_wordings_get_the_nearest_examples_and_how_to_get_a_model(no_model):
    result = await plan("order a pizza", LIBRARY, no_model)
    assert result.status == "no_match"
    assert "The nearest recipes:\n  change-price: Change the price of {product}" in result.message
    assert "showonce teach NAME URL --say 'order a pizza'" in result.message.replace('"', "'")
    assert "showonce model install" in result.message


@pytest.mark.parametrize("text", [" ", "x" * 4001])
async def test_an_empty_or_overlong_request_is_refused(no_model, text):
    with pytest.raises(InputError):
        await plan(text, LIBRARY, no_model)


async def test_many_possible_splits_are_not_tried_one_by_one(no_model):
    names = "abcdefgh"
    recipe = taught("many", "Go " + " to ".join(f"{{{n}}}" for n in names) + " end", **{n: {} for n in names})
    assert (await plan("Go " + "x to " * 700 + "x", [recipe], no_model)).status != "planned"


quotable = st.text(st.characters(exclude_characters="“”", exclude_categories=["Cs"]), min_size=1, max_size=30)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(old=quotable, new=quotable)
async def test_quoted_values_arrive_unchanged(no_model, old, new):
    result = await plan(f"Rename “{old}” to “{new}”", LIBRARY, no_model)
    assert result.calls[0].params == {"old": old, "new": new}


async def test_a_secret_where_the_example_has_one_is_used_but_never_shown(no_model):
    recipe = taught(
        "add-user", "Create {user} with password {password}", user={}, password={"type": "secret"}
    )
    result = await plan('Create ana with password "hunter2!"', [recipe], no_model)
    assert (result.calls[0].params, result.calls[0].secrets) == ({"user": "ana"}, {"password": "hunter2!"})
    assert "hunter2" not in result.model_dump_json() + repr(result)
    assert (await plan("Create ana with password hunter2!", [recipe], no_model)).status == "no_match"


async def test_an_example_may_quote_words_of_its_own(no_model):
    recipe = taught("close", 'Close it with the "x".')
    assert (await plan('Close it with the "x".', [recipe], no_model)).status == "planned"


@pytest.mark.parametrize(
    ("said", "items"),
    [
        ("Kx, b7 and Q", ["Kx", "b7", "Q"]),
        ("Kx, b7, and Q", ["Kx", "b7", "Q"]),
        ("Kx and Q", ["Kx", "Q"]),
        ("Kx", ["Kx"]),
        ("nothing", []),
        ("Trinidad and Tobago, Peru and Chad", ["Trinidad and Tobago", "Peru", "Chad"]),
        ('"Salt, fine" and "Oil and Vinegar"', ["Salt, fine", "Oil and Vinegar"]),
    ],
)
async def test_an_enumeration_is_a_list(no_model, said, items):
    recipe = taught("tick", "Select {names} and click Submit.", names={"type": "list"})
    result = await plan(f"Select {said} and click Submit.", [recipe], no_model)
    assert (result.status, result.calls[0].params) == ("planned", {"names": items})


@pytest.mark.parametrize(
    ("example", "params", "text", "values"),
    [
        ("Set the dials to [{a},{b}]", {"a": NUMBER, "b": NUMBER}, "Set the dials to [12,15]", [12, 15]),
        ('For {user}, click the "Like" button', {"user": {}}, 'For ana, click the "Like" button', ["ana"]),
    ],
)
async def test_an_examples_own_commas_and_quotes_are_fixed_text(no_model, example, params, text, values):
    result = await plan(text, [taught("task", example, **params)], no_model)
    assert (result.status, list(result.calls[0].params.values())) == ("planned", values)
