"""Typing what was read, and positions."""

import random
from datetime import date
from decimal import Decimal

import pytest
from showonce.recipes.cells import infer, typed
from showonce.recipes.values import parse_ordinal, show, show_ordinal


@pytest.mark.parametrize(
    ("label", "texts", "first"),
    [
        ("Stock", ["12", "", "-3"], Decimal(12)),
        ("Stock", ["007", "12"], "007"),
        ("Order number", ["1041"], "1041"),
        ("Mobile", ["+4712345678"], "+4712345678"),
        ("Serial", ["1234567890123456"], "1234567890123456"),
        ("Price", ["$1,234", "$5.50"], Decimal(1234)),
        ("Price", ["1.234 €", "5,50 €"], Decimal(1234)),
        ("Price", ["1,234"], "1,234"),
        ("Price", ["$5", "€5"], "$5"),
        ("Size", ["5 kB"], "5 kB"),
        ("Due", ["03/04/2026", "25/04/2026"], date(2026, 4, 3)),
        ("Due", ["03/04/2026"], "03/04/2026"),
        ("Paid", ["Yes", "No"], True),
    ],
)
def test_a_column_gets_a_type_only_if_nothing_is_lost(label, texts, first):
    assert typed(texts[0], *infer(label, texts)) == first


@pytest.mark.parametrize("text", ["€5.00", "$007", "$5,50", "n/a", "$5.00 each"])
def test_a_cell_in_another_form_does_not_fit(text):
    with pytest.raises(ValueError, match="not"):
        typed(text, "number", "$#,##0.00")


def test_a_number_written_in_a_form_is_read_back():
    chance = random.Random(1)
    for _ in range(300):
        number = Decimal(chance.randrange(-(10**9), 10**9)) / 100
        form = chance.choice(["0.00", "0,00", "#,##0.00", "#.##0,00", "# ##0,00"])
        assert typed(show(number, form), "number", form) == number


def test_positions_are_read_as_people_say_them():
    said = ["3", "3rd", "The Third", "last", "second to last", "2nd-last"]
    assert list(map(parse_ordinal, said)) == [3, 3, 3, -1, -2, -2]
    assert all(parse_ordinal(show_ordinal(place)) == place for place in range(-120, 120) if place)
    with pytest.raises(ValueError, match="not a position"):
        parse_ordinal("0")
