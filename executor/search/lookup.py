"""The search for one target, shared by the ways of locating it."""

from dataclasses import dataclass, field
from typing import Any

from ...browser.world import Element
from ...recipes.evidence import Fingerprint
from ...recipes.target import Target
from ..run import Turn
from .query import Match, query_for, search


class Skip:
    """The step is not needed on this page."""


Outcome = Element | Skip | None


@dataclass(eq=False)
class Lookup:
    turn: Turn
    target: Target
    print: Fingerprint | None
    match: Match = field(default_factory=lambda: Match("absent"))
    rounds: int = 0
    tried: set[object] = field(default_factory=set)
    near: list[str] = field(default_factory=list)  # near misses from all pages of a list
    hint: str = ""  # what else might have helped

    @property
    def query(self) -> dict[str, Any]:
        return query_for(self.turn, self.target, self.print)

    @property
    def wants_record(self) -> bool:
        return self.target.names_record

    @property
    def lacks_record(self) -> bool:
        return self.target.is_record or self.match.state in ("no_row", "many_rows")

    async def look(self) -> Match:
        self.match = await search(self.turn, self.target, self.print)
        return self.match

    async def found(self) -> Element | None:
        """The target, if it is now on screen under its own name."""
        match = await self.look()
        return match.element if match.state == "found" else None

    async def page_state(self) -> list[int]:
        return [state["changes"] for _, state in await self.turn.tab.call_everywhere("activity", False)]

    def first_time(self, attempt: object) -> bool:
        is_new = attempt not in self.tried
        self.tried.add(attempt)
        return is_new
