"""What the routes of one server share."""

import threading
from collections import OrderedDict
from functools import cached_property
from typing import Annotated

from fastapi import Depends, Request

from ...recipes.errors import InputError
from ...recipes.recipe import Recipe
from ...store.library_cache import LibraryCache
from ...store.overview import Overview
from ...store.seen import Seen
from ...synthesizer.plan import Plan
from ..api import Showonce
from ..speech import Hearing
from .live import Sessions


class Console:
    def __init__(self, showonce: Showonce, token: str) -> None:
        self.token = token
        self.showonce, self.home = showonce, showonce.home
        self.sessions = Sessions(showonce)
        self.overview = Overview(self.home.database)
        self.seen = Seen(self.home.path / "inbox-seen.txt")
        self.plans: OrderedDict[str, Plan] = OrderedDict()  # they can hold secrets, so only memory has them
        self.plans_run: set[str] = set()
        self._cache, self._reading = LibraryCache(self.home.library), threading.Lock()

    @cached_property
    def hearing(self) -> Hearing:
        return Hearing(self.home, lambda speech: speech.install(None, lambda *_: None))

    def library(self) -> dict[str, Recipe | InputError]:
        """By name, with the error of one that is broken. Only files that changed are read."""
        with self._reading:
            self._cache.refresh()
            found = {name: one.recipe for name, one in self._cache.recipes.items()} | self._cache.errors
        return {name: found[name] for name in sorted(found, key=str.casefold)}


async def _of(request: Request) -> Console:
    return request.app.state.console


Here = Annotated[Console, Depends(_of)]
