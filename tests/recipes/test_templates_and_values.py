from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from showonce.app import InputError
from showonce.recipes.params import Param, bind
from showonce.recipes.template import literal, render
from showonce.recipes.values import number_readings, show

seeded = settings(derandomize=True, deadline=None)
BRACED = st.text("{}*a:. ", max_size=12)


@seeded
@given(BRACED, BRACED)
def test_text_stays_text_as_a_literal_and_as_a_value(fixed, value):
    assert render(literal(fixed) + " {a}", {"a": value}) == f"{fixed} {value}"


@seeded
@given(st.decimals(-(10**9), 10**9, places=3), st.sampled_from(["0", "0.00", "0,00", "#,##0.00", "#.##0,00"]))
def test_a_form_never_changes_a_number(number, picture):
    assert number in number_readings(show(number, picture))


@pytest.mark.parametrize(
    ("kind", "typed", "value"),
    [
        ("text", "007", "007"),
        ("number", "1.234,50", Decimal("1234.5")),
        ("number", "19,5", Decimal("19.5")),
        ("date", "4 March 2027", date(2027, 3, 4)),
        ("date", "31/01/2027", date(2027, 1, 31)),
        ("boolean", "No", False),
        ("list", 'a, "b, c"', ["a", "b, c"]),
        ("list", '["1.10", 2]', ["1.10", "2"]),
    ],
)
def test_values_as_people_type_them(kind, typed, value):
    assert Param(type=kind).parse(typed) == value


def test_every_problem_with_the_arguments_is_named_at_once():
    params = {"price": Param(type="number"), "day": Param(type="date"), "name": Param(example="Mug")}
    with pytest.raises(InputError) as refusal:
        bind("add", params, {"price": "1,234", "day": "03/04/2027", "nmae": "x"})
    for cause in (
        "could be 1.234 or 1234",
        "could be 2027-03-04 or 2027-04-03",
        "did you mean name?",
        "name needs a value",
    ):
        assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("kind", "typed", "cause"),
    [
        ("file", "~$report.xlsx", "there is no file"),
        ("file", "x" * 300, "there is no file"),
        ("list", "[" * 50_000, "nested too deeply"),
    ],
    ids=["tilde", "long name", "nested"],
)
def test_a_value_that_the_system_cannot_take_is_refused(kind, typed, cause):
    with pytest.raises(InputError, match=cause):
        bind("add", {"value": Param(type=kind)}, {"value": typed})
