"""A run is on record before it starts."""

import json

import pytest
from showonce.recipes.errors import InputError
from showonce.recipes.yaml.io import loads
from showonce.store.home import Home
from showonce.store.running import Started

RECIPE = loads(
    "format: 1\nname: pay\nsite: https://bank.test\nsteps: [{open: /}, {click: {button: Pay}, commit: true}]"
)


@pytest.mark.parametrize(
    ("outcome", "status"),
    [("unclaimed", "stopped"), (None, "in_doubt"), ("done", "done"), ("unsent", "stopped")],
)
def test_a_run_that_dies_gets_the_result_that_its_claims_allow(home, outcome, status):
    started = Started.of(RECIPE, RECIPE.site, {"payee": "Ann"}, "run-1")
    with pytest.raises(SystemExit), home.history.running.hold(started):
        if outcome != "unclaimed":
            home.ledger.claim("run-1", started.last, "")
        if outcome not in (None, "unclaimed"):
            home.ledger.settle("run-1", started.last, "", outcome)
        assert Home(home.path).history.list() == []  # it is still somebody's
        raise SystemExit
    assert [(one.id, one.status, one.params) for one in Home(home.path).history.list()] == [
        ("run-1", status, {"payee": "Ann"})
    ]
    assert list((home.path / "running").iterdir()) == []


def test_evidence_of_a_later_format_is_refused_by_name(home):
    home.library.save(RECIPE)
    (home.library.folder("pay") / "evidence.json").write_text(json.dumps({"format": 3}))
    with pytest.raises(InputError, match=r"newer Showonce \(evidence format 3\)"):
        home.library.evidence("pay")
