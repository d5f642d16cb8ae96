"""A recipe may name an output whose step was skipped, or that a loop has since collected."""

import pytest
from showonce.executor.errors import Stop
from showonce.executor.run import Run, Turn
from showonce.executor.state.services import Services
from showonce.executor.state.spec import RunSpec
from showonce.models.chat.gateway import Gateway
from showonce.recipes.evidence import Evidence
from showonce.recipes.results import StepReport
from showonce.recipes.yaml.io import loads

RECIPE = """
format: 1
name: copy
site: https://shop.test
steps:
  - {read: {css: "#code", as: code}, optional: true}
  - fill: {textbox: Code, with: "{outputs.code}"}
"""


@pytest.fixture
def typing(home):
    """The turn of the step that types the output, which has no value."""
    recipe = loads(RECIPE)
    spec = RunSpec(recipe, Evidence(), {}, [], recipe.site, None)
    run = Run("run", spec, Services(home, Gateway(home), None, print), home.ledger)
    report = StepReport(number=2, key="key", words="", outcome="not_finished")
    run.turns.append(
        Turn(step=recipe.steps[1], report=report, evidence=None, values=run.values, run=run, after=None)
    )
    return run.turns[0]


def test_a_step_that_needs_one_stops_the_run(typing):
    with pytest.raises(Stop, match=r"\{outputs.code\} has no value"):
        typing.render(typing.step.action.value)
