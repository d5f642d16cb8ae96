"""A workflow's input is typed by what its code does with it."""

import textwrap

import pytest
from showonce.app.workflows.outline import outline_of
from showonce.recipes.errors import InputError

RECIPE = """{format: 1, name: pay, site: 'http://127.0.0.1:9', params: {code: {}, sum: {type: number}},
steps: [{fill: {textbox: Code, with: '{code} {sum}'}}]}"""
HELPER = "def twice(value):\n    return twice(value) if value > 9 else value\n"


def shape(home, body):
    return outline_of(home, f"{HELPER}async def main(given):\n{textwrap.indent(body, '    ')}").trigger


@pytest.mark.parametrize(
    ("body", "sent", "taken"),
    [
        ('if given["x"]: pass', "false", False),
        ('if not given.get("x") and given["y"]: pass', "False", False),
        ('if given["x"]: return given["x"]', "false", False),
        ('if given["x"]: return given["x"]', "a note", "a note"),
        ('if given["x"]: await send_slack(given["x"])', "false", "false"),
        ('n = given["x"]\nreturn n * 2', "8", 8),
        ('return given["x"] + given["y"]', "8", 8),
        ('return given["x"] + given["y"]', "Ann", "Ann"),
        ('return "No. " + given["x"]', 8, "8"),
        ('return given["x"].strip()', "8", "8"),
        ('return given["x"] == 7', "7", 7),
        ('return given.get("x", 10)', "7.5", 7.5),
        ('return twice(given["x"])', "7", 7),
        ('n: int = given["x"]\nreturn n', "7", 7),
        ('await pay(given["x"], 1)', "1042", "1042"),
        ('await pay("a", sum=given["x"])', "19.50", 19.5),
        ('return [1 for row in given["x"] if row["on"]]', '[{"on": "false"}]', [{"on": False}]),
        ('return given["x"]', "8", "8"),
        ('n = given["x"]\nn = len(n)\nreturn n * 2', "abc", "abc"),
    ],
)
def test_text_is_read_as_the_type_that_the_code_expects(home, body, sent, taken):
    (folder := home.library.folder("pay")).mkdir()
    (folder / "recipe.yaml").write_text(RECIPE)
    fitted = shape(home, body).fit({"x": sent})["x"]
    assert (fitted, type(fitted)) == (taken, type(taken))


@pytest.mark.parametrize(
    ("body", "sent"),
    [
        ('if given["x"]: pass', "no"),
        ('return given["x"] * 2', "eight"),
        ('return given["x"] * 2', True),
        ('for name in given["x"]: print(name)', "Ann"),
    ],
)
def test_what_would_be_misread_is_refused(home, body, sent):
    with pytest.raises(InputError, match=r"input\.x must be"):
        shape(home, body).fit({"x": sent})
