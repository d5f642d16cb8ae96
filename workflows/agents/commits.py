"""What an agent has written: each commit is confirmed first, claimed, sent once and accounted for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from ...executor.state.services import Services
from ...models.tools.loop import Unwanted
from ...recipes.results import NOTHING_SAVED, Status
from ..action import ActionFailed
from .grounds import Grounds

# `asked` led only to "Are you sure?".
Outcome = Literal["done", "unchecked", "asked", "refused", "unsent"]
GO_ON = "If nothing else is left to do, finish."


@dataclass(eq=False)
class Commit:
    key: str
    identity: object
    words: str
    outcome: Outcome | None = None  # None until it is known
    said: str = ""


class Commits:
    def __init__(self, run_id: str, services: Services, yes: bool, on_claim: Callable[[], None]) -> None:
        self.run_id = run_id
        self.made: list[Commit] = []
        self.wrote = False  # an action that failed may have written a part
        self._services, self._yes, self._on_claim = services, yes, on_claim
        self.grounds = Grounds()

    def require_given(self, value: Any) -> None:
        """A number that stands nowhere was guessed. So was an address, which matters if no person sees it."""
        self.grounds.require(value, "Work it out with calculate, or leave it out.", addresses=self._yes)

    def require_new(self, identity: object) -> None:
        if any(one.identity == identity and one.outcome != "asked" for one in self.made):
            raise Unwanted(f"That was sent already, and is never sent twice. {GO_ON}")

    async def begin(self, identity: object, words: str) -> Commit:
        """Just before it is sent. Raises Unwanted for a repeat, and ActionFailed unless it is confirmed."""
        self.require_new(identity)
        if not self._yes:
            person = self._services.person
            if person is None:
                raise ActionFailed(
                    "stopped",
                    f"Its next step is a commit: {words}. No one is here to confirm it; pass --yes.",
                )
            if not await person.confirm(f"Commit: {words}. Go ahead?"):
                raise ActionFailed("stopped", f"You declined the commit: {words}.")
        self.made.append(commit := Commit(f"commit-{len(self.made) + 1}", identity, words))
        self._services.home.ledger.claim(self.run_id, commit.key, "")
        self._on_claim()
        return commit

    def settle(self, commit: Commit, outcome: Outcome, said: str = "") -> None:
        commit.outcome, commit.said = outcome, said
        kept = "unsent" if outcome == "asked" else outcome
        self._services.home.ledger.settle(self.run_id, commit.key, "", kept)

    @property
    def saved(self) -> list[Commit]:
        return [one for one in self.made if one.outcome in ("done", "unchecked")]

    @property
    def doubtful(self) -> list[Commit]:
        return [one for one in self.made if one.outcome is None]

    def summarise(self, status: Status, cause: str) -> tuple[Status, str]:
        """The status that the writes call for, and a message that lists them."""
        parts = [cause.removesuffix(f" {NOTHING_SAVED}") if self.saved or self.doubtful else cause]
        if self.saved:
            parts.append(f"{'Saved' if status == 'done' else 'Already saved'}: {_listed(self.saved)}.")
        if self.doubtful:
            parts.append(
                f"This may or may not have been saved, so look in the app first: {_listed(self.doubtful)}."
            )
            status = "in_doubt"
        elif status == "stopped" and self.saved:
            status = "failed"
        elif status in ("done", "stopped") and not self.saved and not cause.endswith(NOTHING_SAVED):
            parts.append(NOTHING_SAVED)
        return status, " ".join(filter(None, parts))


def _listed(commits: list[Commit]) -> str:
    def note(commit: Commit) -> str:
        if commit.outcome == "unchecked":
            return " (not checked: the app gives no sign)"
        return f' (the app says "{commit.said}")' if commit.said else ""

    return "; ".join(commit.words + note(commit) for commit in commits)
