import random

import pytest
from showonce.recipes.text_edits import TextEdit, edit_between, places_of


@pytest.mark.parametrize(
    ("before", "after", "edit"),
    [
        (
            "Open now. Status: draft. Ask.",
            "Open now. Status: final. Ask.",
            ("Status: ", "draft", "final", ""),
        ),
        ("a red cup and a red pot", "a red cup and a blue pot", ("and a ", "red", "blue", "")),
        ("ann@old.example", "ann@new.example", ("", "old", "new", "")),
        ("Ring twice please", "Ring please", ("", "twice ", "", "")),
        ("Ring please", "Ring twice please", ("Ring ", "", "twice ", "")),
        ("これは草稿です", "これは完成です", ("", "草稿", "完成", "")),
        ("19.50", "19.99", None),
        ("2027-03-04", "2027-03-05", None),
        ("Kettle", "Kettles", None),
    ],
)
def test_an_edit_is_the_changed_words_with_what_tells_their_place(before, after, edit):
    assert edit_between(before, after) == (edit and TextEdit(*edit))


def test_a_part_of_a_word_or_a_number_is_no_place():
    assert places_of("draft", "drafty redraft draft") == [15]
    assert places_of("12", "112 12.50 12") == [10]


def test_an_edit_made_on_its_own_text_gives_the_demonstrated_result():
    chance, words = random.Random(7), ["a", "cup", "red", " ", " ", ". ", "\n", "12", "Note: ", "é", "茶"]
    for _ in range(2000):
        head, old, new, tail = ("".join(chance.choices(words, k=chance.randrange(6))) for _ in range(4))
        before, after = head + old + tail, head + new + tail
        if edit := edit_between(before, after):
            part = edit.lead + edit.old + edit.tail
            (at,) = places_of(part, before)
            assert before[:at] + edit.lead + edit.new + edit.tail + before[at + len(part) :] == after
