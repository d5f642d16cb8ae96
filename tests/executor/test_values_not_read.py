"""A recipe may name an output whose step was skipped, or that a loop has since collected."""

import pytest
from showonce.browser.calls import Call
from showonce.executor.endings import Stop
from showonce.executor.fence import Fence
from showonce.executor.run import Order, Run, Turn
from showonce.recipes.evidence import Evidence, step_keys
from showonce.recipes.results import StepReport
from showonce.recipes.yaml_io import loads

RECIPE = """
format: 1
name: copy
site: https://shop.test
steps:
  - {read: {css: "#code", as: code}, optional: true}
  - fill: {textbox: Code, with: "{outputs.code}"}
"""


@pytest.fixture
def typing():
    """The turn of the step that types the output, which has no value."""
    recipe = loads(RECIPE)
    run = Run("run", Order(recipe, Evidence(), {}, [], recipe.site, None), None, step_keys(recipe), {})
    report = StepReport(number=2, key="key", words="", outcome="not_finished")
    run.turns.append(Turn(run, recipe.steps[1], None, report))
    return run.turns[0]


def test_a_step_that_needs_one_stops_the_run(typing):
    with pytest.raises(Stop, match=r"\{outputs.code\} has no value"):
        typing.render(typing.step.action.value)


def test_a_request_that_holds_what_was_typed_of_one_is_still_a_write(typing):
    typing.acted_at, typing.held = 1, "B-77"
    upkeep = [Call("POST", "https://shop.test/session", "xhr", 1, {"code": code}) for code in ("B-77", "x")]
    assert [Fence(typing.run).is_write(call, typing) for call in upkeep] == [True, False]
