"""Showing a change to a recipe beside what it was, and asking whether to keep it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..terminal.display import show_changes
from ..terminal.keyboard import answer_to
from ..terminal.output import note

if TYPE_CHECKING:
    from ...mending.teacher import Keeping, Proposal


def choose(proposal: "Proposal") -> "Keeping | None":
    announce(proposal)
    ways = [
        "[y]es, from now on",
        *["[s]ometimes: only when the page is like this"] * bool(proposal.if_sometimes),
    ]
    answers: dict[str, Keeping | None] = {"y": "always", "n": None, "": None}
    answers |= {"s": "sometimes"} if proposal.if_sometimes else {}
    while (said := answer_to(f"Keep this change? {', '.join(ways)}, or [N]o:")[:1].lower()) not in answers:
        pass
    return answers[said]


def announce(proposal: "Proposal") -> "Keeping":
    note()
    show_changes(proposal.changes, stderr=True)
    warn(proposal.affected)
    return "always"


def warn(sentences: Sequence[str]) -> None:
    for sentence in sentences:
        note(f"Warning: {sentence}", "yellow")
