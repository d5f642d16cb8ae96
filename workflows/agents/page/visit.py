"""The agent's stay on a site: a run of the executor whose steps are made up as it goes."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from urllib.parse import urlsplit

from ....browser.network.request import Request
from ....browser.provenance.sources import Context
from ....browser.tab import Tab
from ....browser.world import Element, Gone
from ....executor import timing
from ....executor.actions import ACTIONS
from ....executor.commit.watching import NO_REQUEST
from ....executor.context import RunContext
from ....executor.errors import LoginWanted, Stop
from ....executor.login.detect import raise_if_asked
from ....executor.login_flow import sign_in
from ....executor.run import Run, Turn
from ....executor.search.reachability import make_reachable
from ....executor.state.services import Services
from ....executor.state.spec import RunSpec
from ....executor.timing import until
from ....executor.waits import await_settled
from ....recipes.evidence import Evidence
from ....recipes.recipe import Recipe, origin_of
from ....recipes.results import StepReport
from ....recipes.steps import Open, Step
from ....recipes.template import literal
from .gate import Gate
from .outline import Outline, outline_of

LOGIN_PAGE_CONTROLS = 8  # with more, a password field is only a corner of a page that may be used


class Visit:
    def __init__(
        self, run_id: str, url: str, services: Services, confirm: Callable[[Request], Awaitable[bool]]
    ) -> None:
        """If a recipe of the site shows how to sign in, that login is used."""
        self._url, site, home = url, origin_of(url), services.home
        donors = [one for one in home.library.load_all()[0] if one.site == site and one.login]
        if len({donor.account for donor in donors}) == 1:
            recipe, evidence = donors[0], home.library.evidence(donors[0].name)
        else:
            recipe, evidence = Recipe(format=1, name="agent", site=site, steps=[Open(open="/")]), Evidence()
        spec = RunSpec(recipe, evidence, {}, [], site, recipe.account, pictures=False)
        self.run = run = Run(run_id, spec, services, home.ledger)
        if password := home.secrets.get(site, spec.account, "password"):
            run.hide(password)
        self.gate = Gate(run, confirm)

    @property
    def tab(self) -> Tab:
        """The newest that is on the site."""
        tabs = self.run.window.tabs
        if not tabs:
            raise Stop("the page closed itself")
        return next((tab for tab in reversed(tabs) if self.gate.is_on_site(tab.page.url)), tabs[0])

    async def begin(self, context: RunContext) -> None:
        self.run.enter(window := await context.window(self.run.spec.evidence.profile))
        window.traffic.screen = self.gate.admit
        window.on_tab = self._follow
        self._watch(window.tabs[0])
        await self._open()
        await self.sign_in_if_asked()
        if not self.gate.is_on_site(self.tab.page.url):
            raise Stop(f"{self._url} did not open")

    def _follow(self, tab: Tab) -> None:
        self.run.dialogs.follow(tab)
        self._watch(tab)

    def _watch(self, tab: Tab) -> None:
        tab.page.on(
            "dialog", lambda asked: setattr(self.gate, "wary", self.gate.wary or asked.type == "confirm")
        )

    async def _open(self) -> None:
        try:
            await self.act(await self.reach(Open(open=literal(self._url)), None))
        except Stop:
            if not self.gate.blocked:
                raise
            raise Stop(
                f"it leads to {self.gate.blocked[-1]}; if that is its login, run `showonce login {self._url}`"
            ) from None
        await self.settle()

    async def sign_in_if_asked(self) -> None:
        run = self.run
        if run.signed_in or not await self.tab.asks_for_login():
            return
        if not run.spec.recipe.login and len((await self.look()).controls) > LOGIN_PAGE_CONTROLS:
            return
        try:
            await raise_if_asked(run.turns[-1], lost=True)
        except LoginWanted as wanted:
            self.gate.signing_in = True
            try:
                await sign_in(run, wanted)
            finally:
                self.gate.signing_in = False
            await self._open()

    async def reach(self, step: Step, element: Element | None) -> Turn:
        """Scrolls to the element, and closes what covers it. Nothing can be written by that."""
        run = self.run
        key = run.keys[id(step)] = f"agent-{len(run.turns) + 1}"
        report = StepReport(number=len(run.turns) + 1, key=key, words=step.kind, outcome="not_finished")
        turn = run.new_turn(step, report)
        turn.tab, turn.element = self.tab, element
        run.turns.append(turn)
        if element:
            await make_reachable(turn, element)
            turn.act.context = Context(**await element.call("contextOf", False))
        return turn

    async def act(self, turn: Turn) -> None:
        turn.begin_action()
        with suppress(TimeoutError):  # the page stands still while a person decides on its request
            await ACTIONS[turn.step.kind](turn)

    async def settle(self) -> None:
        """Until no request waits at the guard, and the page has done what it is going to."""
        turn = self.run.turns[-1]
        watcher = turn.looking_at(turn.step, turn.tab)
        if turn.step.kind in ("click", "press"):
            await until(lambda: turn.requests or self.gate.busy, NO_REQUEST)
        while True:
            held = self.gate.busy
            while self.gate.busy:
                await asyncio.sleep(timing.POLL)
            watcher.tab, began = self.tab, time.time()
            with suppress(Gone, TimeoutError):
                await await_settled(watcher)
            if not (held or self.gate.busy):
                break
        if time.time() - began >= timing.ANSWER:  # a long poll, which need not be waited for again
            self.run.ignored |= {
                request.signature for request in self.run.window.traffic.pending if not request.may_write
            }

    async def look(self) -> Outline:
        tab = self.tab
        frames = await tab.call_everywhere("pageOutline")
        address = urlsplit(tab.page.url)
        own = [(world, seen) for world, seen in frames if seen["origin"] == self.run.spec.site]
        return outline_of(address.path, own, self.run.redact)
