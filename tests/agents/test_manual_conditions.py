import pytest
from showonce.workflows.agents.manual import rules_in


@pytest.mark.parametrize(
    ("manual", "conditions"),
    [
        (
            "1. Count.\n2. If all is there, accept the order.\n3. Otherwise refuse it.",
            [("all is there", True)],
        ),
        ("If a part is short, refuse. Otherwise, approve the\norder.", [("a part is short", False)]),
        ("If it is paid then say thanks. Then accept the order.", [("it is paid", True)]),
        ("Accept the order only if it is paid. File it.", [("it is paid", True)]),
        ("- Unless it is late, accept the order", [("it is late", False)]),
        ("If it is late, say so.\r\n\r\nAccept the order.", [("", True)]),
        ("Accept the order even if it is late.", [("", True)]),
        ("If it is late, refuse the order.", []),
    ],
)
def test_the_conditions_under_which_a_manual_names_an_action(manual, conditions):
    assert [(one.condition, one.holds) for one in rules_in(manual) if one.names("accept_order")] == conditions
