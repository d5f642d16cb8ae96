"""Aligning two showings, with no browser."""

from hypothesis import given, settings
from hypothesis import strategies as st
from showonce.recipes.evidence import Evidence
from showonce.recipes.params import bind
from showonce.recipes.recipe import Recipe
from showonce.recipes.revising.alignment import align
from showonce.recipes.revising.changes import changes_between
from showonce.recipes.revising.second_example import with_example
from showonce.recipes.steps import When
from showonce.recipes.template import placeholders, render

quick = settings(max_examples=60, derandomize=True, deadline=None)
letters = st.lists(st.sampled_from("abcd"), max_size=7)
forms = st.lists(
    st.tuples(st.sampled_from(["Price", "Note", "Stock", "Size"]), st.sampled_from(["red", "green", "blue"])),
    unique_by=lambda entry: entry[0],
)


@quick
@given(letters, letters)
def test_every_item_stands_once_and_in_order_and_only_equals_are_paired(old, new):
    pairs = align(old, new, lambda one, other: one == other)
    assert [one for one, _ in pairs if one] == old
    assert [other for _, other in pairs if other] == new
    assert all(one == other for one, other in pairs if one and other)


@quick
@given(letters, letters, letters)
def test_what_was_only_inserted_leaves_the_rest_paired(head, inserted, tail):
    pairs = align(head + tail, head + inserted + tail, lambda one, other: one == other)
    assert all(other for _, other in pairs)


def shown(record, form):
    """As teaching writes a demonstration whose sentence names nothing."""
    steps = [{"fill": {"textbox": label, "with": f"{{{label.lower()}}}"}} for label, _ in form]
    return Recipe.model_validate(
        {
            "format": 1,
            "name": "edit",
            "site": "http://shop.test",
            "params": {label.lower(): {"default": text} for label, text in form},
            "steps": [
                {"open": "/"},
                {"click": {"link": record, "in": {"column": "Product"}}},
                *steps,
                {"click": {"button": "Save"}, "commit": True},
            ],
        }
    ), Evidence()


def performed(recipe, offered):
    """The record and the form, from a run that is given those of the values which the recipe takes."""
    values = bind(
        "edit", recipe.params, {name: offered[name] for name in recipe.params if name in offered}
    ).values

    def taken(steps):
        for step in steps:
            if not isinstance(step, When):
                yield step
            elif placeholders(step.when.value)[0] in values:
                yield from taken(step.steps)

    _, record, *fills, save = taken(recipe.steps)
    assert save.commit
    return render(record.click.name, values), sorted(
        (one.fill.name, render(one.fill.value, values)) for one in fills
    )


@quick
@given(forms, forms, st.sampled_from(["Kettle", "Lamp"]))
def test_the_recipe_can_do_what_each_example_did_and_no_more(first, second, record):
    recipe, _ = with_example(shown("Kettle", first), shown(record, second))
    for product, form in (("Kettle", first), (record, second)):
        offered = {"product": product} | {label.lower(): text for label, text in form}
        assert performed(recipe, offered) == (product, sorted(form))
    stayed = {label.lower() for label, text in first if (label, text) in second}
    assert stayed.isdisjoint(recipe.params)
    assert ("product" in recipe.params) == (record != "Kettle")


@quick
@given(forms, forms)
def test_the_same_example_again_changes_no_step(first, second):
    once = with_example(
        shown("Kettle", first), shown("Kettle", second), given=["price", "note", "stock", "size"]
    )
    twice = with_example(once, shown("Kettle", second), given=once[0].params)
    assert {one.kind for one in changes_between(once[0], twice[0])} == {"same"}
