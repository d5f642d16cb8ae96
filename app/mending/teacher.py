"""The person who shows a run the way on: recording them, proposing the change, and storing it."""

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from playwright.async_api import Page

from ...browser.provenance.showing import Past, Showing
from ...browser.window import Window
from ...executor.state.services import Services
from ...recipes.recipe import Recipe
from ...recipes.revising.changes import Change, changes_between
from ...recipes.revising.splicing import Spliced
from ...recipes.yaml.io import dumps
from ...recorder.bar import Bar
from ...recorder.capture.events import Brief
from ...recorder.capture.log import Log
from ...recorder.demonstration import Demonstration, NewBar, Script, learn, record
from ...recorder.generalise import Generalised, gestures_of
from ...recorder.part import brief_for, showing_of
from ..dependants import affected

Keeping = Literal["always", "sometimes"]


@dataclass(frozen=True)
class Proposal:
    """A change to a recipe that is not saved yet."""

    recipe: str
    changes: list[Change]
    if_sometimes: (
        list[Change] | None
    )  # if it is only for when the page is as it was now; None if it cannot be
    affected: list[str]  # a sentence for each schedule, workflow or client that would not go on as it does


Choose = Callable[[Proposal], Keeping | None]


class Teacher:
    """At a browser window, or else a script. With no `choose`, every change is kept."""

    def __init__(
        self,
        name: str,
        services: Services,
        *,
        has_asked: bool,
        script: Script | None = None,
        choose: Choose | None = None,
    ) -> None:
        self.has_asked = has_asked
        self._name, self._services, self._script, self._choose = name, services, script, choose
        self._text = services.home.library.text(name)
        self._learned: Generalised | None = None
        self._showings = 0

    async def offer(self, reason: str) -> bool:
        person = self._services.person
        return person is not None and await person.confirm(f"{reason}. Show it the way on in the window?")

    async def show(
        self, reason: str, recipe: Recipe, window: Window, page: Page, past: Past
    ) -> Showing | None:
        home, self._showings = self._services.home, self._showings + 1
        if self._script and self._showings > 1:
            return None  # it has done all that it can
        brief, earlier = brief_for(recipe, page.url, past)
        log = Log(home.drafts / f".showing-{secrets.token_hex(6)}")
        try:
            if not (shown := await self.demonstrate(reason, page, brief, log, window, past)):
                return None
            if len(gestures_of(brief, log.events)) < 2:
                return Showing()
            self._learned = learn(brief, log, shown.typed, home.operations.told(recipe.site), earlier)
        finally:
            log.discard()
        return showing_of(self._learned, recipe, past, shown.typed)

    async def demonstrate(
        self, reason: str, page: Page, brief: Brief, log: Log, window: Window, past: Past
    ) -> Demonstration | None:
        self._services.progress(f"{reason}.")
        return await self._record(page, brief, log, window, past, asyncio.Event(), Bar)

    async def _record(
        self, page: Page, brief: Brief, log: Log, window: Window, past: Past, done: asyncio.Event, bar: NewBar
    ) -> Demonstration:
        return await record(
            page,
            brief,
            log,
            script=self._script,
            stop=done,
            say=self._services.progress,
            new_bar=bar,
            within=window,
            secrets=past.secrets.values(),
        )

    async def has_finished(self, step: str, likely: bool) -> bool:
        if self._script or not (person := self._services.person):
            return likely
        return await person.confirm(f"You saved something. Has that done what this step was for: {step}?")

    async def choose(self, proposal: Proposal) -> Keeping | None:
        return self._choose(proposal) if self._choose else "always"

    async def keep(self, always: Spliced, sometimes: Spliced | None) -> Spliced | None:
        home = self._services.home
        old = home.library.load(self._name)
        proposal = Proposal(
            self._name,
            changes_between(old, always.recipe),
            sometimes and changes_between(old, sometimes.recipe),
            affected(home, old, always.recipe),
        )
        chosen = {"always": always, "sometimes": sometimes or always, None: None}[await self.choose(proposal)]
        if chosen:
            self._store(chosen)
        return chosen

    def _store(self, chosen: Spliced) -> None:
        home, recipe, learned = self._services.home, chosen.recipe, self._learned
        text, pictures = dumps(recipe, over=self._text), learned.lesson.pictures if learned else {}
        home.library.revise(self._name, self._text, text, chosen.evidence, pictures)
        self._text, self._learned = text, None
        for secret in learned.secrets if learned else ():
            if secret.value:
                home.secrets.set(secret.origin, recipe.account, secret.name, secret.value)
        home.operations.learn(recipe, chosen.evidence)
