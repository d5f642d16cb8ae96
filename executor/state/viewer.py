"""A person who sees a headless run's page from elsewhere, and may take it over."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from playwright.async_api import Page

from ...browser.network.request import Request
from .person import Person
from .step import StepState

Help = Literal["take_over", "point", "show", "new_password"]


@dataclass
class Handover:
    """What a viewer has done with the run's page."""

    is_lent: bool = False  # they have it now
    is_recorded: bool = False  # and are showing what to do
    was_used: bool = False  # they did something in it
    writes: list[Request] = field(default_factory=list)  # among what they did


class Viewer(Person, ABC):
    wants_page = False
    wants_stop = False

    @property
    @abstractmethod
    def touches(self) -> int:
        """How many clicks, keys and the like they have given to a page."""

    @abstractmethod
    def follow(self, turns: Sequence[StepState], page: Page) -> None:
        """The run that has had these turns is about to take a step on this page."""

    @abstractmethod
    async def offer(self, reason: str, ways: list[Help]) -> Help | None:
        """The run cannot go on by itself. None if they do not help."""

    @abstractmethod
    async def lend(self, page: Page, way: Literal["take_over", "point"]) -> bool:
        """Give them the page until they hand it back. False if they never do."""
