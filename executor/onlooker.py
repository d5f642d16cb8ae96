"""A person who sees a headless run's page from elsewhere, and may take it over."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Literal

from playwright.async_api import Page

from .person import Person

if TYPE_CHECKING:
    from .run import Run

Help = Literal["take_over", "point"]


class Onlooker(Person, ABC):
    wants_page = False
    wants_stop = False

    @property
    @abstractmethod
    def touches(self) -> int:
        """How many clicks, keys and the like they have given to a page."""

    @abstractmethod
    def follow(self, run: "Run", page: Page) -> None:
        """The run is about to take a step on this page."""

    @abstractmethod
    async def offer(self, cause: str, ways: list[Help]) -> Help | None:
        """The run cannot go on by itself. None if they do not help."""

    @abstractmethod
    async def lend(self, page: Page, way: Help) -> bool:
        """Give them the page until they hand it back. False if they never do."""
