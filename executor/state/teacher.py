"""A person who can show a run the way on, and the later run in which they do so."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from playwright.async_api import Page

from ...browser.provenance.showing import Past, Showing
from ...browser.window import Window
from ...recipes.recipe import Recipe
from ...recipes.revising.splicing import Spliced


class Teacher(Protocol):
    has_asked: bool  # for the page, before the run began. Otherwise each stop is offered to them

    async def offer(self, reason: str) -> bool: ...

    async def show(
        self, reason: str, recipe: Recipe, window: Window, page: Page, past: Past
    ) -> Showing | None:
        """Record them until they hand the page back. None if they never do."""
        ...

    async def has_finished(self, step: str, likely: bool) -> bool:
        """Whether what they saved is all that this step was for."""
        ...

    async def keep(self, always: Spliced, sometimes: Spliced | None) -> Spliced | None:
        """Propose the change, and store the one that they choose."""
        ...


@dataclass
class Lessons:
    """Where a run stands with its teacher."""

    is_wanted: bool | None = None  # their answer, if the stop under way was offered already
    unrepaired: set[str] = field(default_factory=set)  # keys of steps whose repairs may have misled it
    is_changed: bool = False  # since the last commit, whose evidence is therefore out of date


@dataclass(frozen=True)
class Resume:
    """How far an earlier run got. This one starts after its last commit."""

    key: str
    iteration: Sequence[int]
    address: str | None  # of the page after it; None where the next step opens one
    taken: frozenset[str]  # keys of the steps that it took
