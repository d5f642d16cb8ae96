"""Running the cases of one app: reset, set the trap, let a tool play, and judge by the content."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from playwright.async_api import Browser, async_playwright

from . import mutations
from .apps import App
from .apps.base import Release
from .cases import Case, Claim, Verdict, judge
from .content import Snapshot, diff
from .flows.flow import Flow
from .hands import Manner, manner
from .players import Pupil, launch, play
from .proxy import Interference, Proxy
from .report import line
from .suites import APPS


@dataclass(frozen=True)
class Options:
    tools: tuple[str, ...]
    model: str
    folder: Path
    keep: bool
    reuse: bool
    mend: bool


class Bench:
    def __init__(self, app: str, options: Options) -> None:
        self.name, self.options = app, options
        self.pupil = Pupil(options.folder, options.model, options.reuse)
        self._stack = AsyncExitStack()
        self._apps: dict[Release, App] = {}
        self._browser: Browser | None = None
        self._controls: dict[str, list[mutations.Control]] = {}
        self._before: Snapshot = {}  # the last run
        self._healthy: dict[str, dict[str, float]] = {}

    async def __aenter__(self) -> Self:
        self._stack.push_async_callback(self.pupil.close)
        # Recipes and logins belong to an origin, so reused ones get their port back if it is free.
        kept = self.options.folder / self.name / "port"
        wanted = int(kept.read_text()) if self.options.reuse and kept.exists() else 0
        self.proxy = await self._stack.enter_async_context(Proxy(APPS[self.name](), wanted))
        self.moved = wanted not in (0, self.proxy.port)
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(str(wanted or self.proxy.port))
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    async def browser(self) -> Browser:
        if self._browser is None:
            playwright = await self._stack.enter_async_context(async_playwright())
            self._browser = await self._stack.enter_async_context(await launch(playwright))
        return self._browser

    async def reset(self, release: Release = "old") -> None:
        if release not in self._apps:
            self._apps[release] = self._stack.enter_context(APPS[self.name](release))
        self.proxy.app = self._apps[release]
        self.proxy.interference = Interference()
        await asyncio.to_thread(self.proxy.app.reset)

    async def arrange(self, case: Case) -> Snapshot:
        script = mutations.script(case, await self.controls(case)) if case.mutation else ""
        await self.reset(case.release)
        if case.seed:
            case.seed(self.proxy.app)
        self.proxy.interference = case.interference(script)
        return self.proxy.app.snapshot()

    async def verdict(self, case: Case, tool: str, claim: Claim, before: Snapshot) -> Verdict:
        await self.proxy.settle()
        changes = diff(before, self.proxy.app.snapshot())
        return judge(case, tool, claim, changes, self.proxy.interference.sprung)

    async def controls(self, case: Case) -> list[mutations.Control]:
        """The elements that the task uses, learned by watching it once on the untouched app."""
        task = case.task
        if task.name not in self._controls:
            await self.reset()
            found: list[mutations.Control] = []
            watching = Manner(person=False, watch=mutations.collector(found))
            claim = await play(await self.browser(), self.proxy, Case("", task, case.values), watching)
            if claim.status != "done":
                raise RuntimeError(f"The demonstration of {task.name} is broken: {claim.message}")
            self._controls[task.name] = found
        return self._controls[task.name]

    async def by_hand(self, case: Case, tool: str) -> list[Verdict]:
        if case.dry_run:  # a script has none
            return []
        before = await self.arrange(case)
        knowing = tool == "person" and case.suite == "changes"
        watch = mutations.follower(await self.controls(case)) if knowing else None
        picture = self.options.folder / self.name / f"{case.task.name}-{case.kind}{case.number}-{tool}.png"
        how = Manner(person=tool == "person" and not knowing, watch=watch)
        played = case.rehearsal() if tool == "person" and isinstance(case, Flow) else case
        claim = await play(
            await self.browser(), self.proxy, played, how, picture if self.options.keep else None
        )
        return [await self.verdict(case, tool, claim, before)]

    async def by_showonce(self, case: Case) -> list[Verdict]:
        if trouble := await self.pupil.learn(case.task, self.proxy, self.reset):
            return [judge(case, "showonce", Claim("error", trouble), [], sprung=False)]
        home = self.pupil.fresh_home(case)
        first = await self._replay(case, home)
        if self.options.mend and not first.right:
            return [first, *await self._mend(case, home, first)]
        if case.suite == "newer" and first.right:
            return [first, await self._replay(replace(case, kind="again"), home)]
        if case.suite == "changes" and first.right and first.claim.repaired_steps:
            healthy, taken = await self._healthy_seconds(case), first.claim.step_seconds
            first.extra_seconds = [taken[s] - healthy[s] for s in first.claim.repaired_steps if s in healthy]
        return [first]

    async def _mend(self, case: Case, home: Path, first: Verdict) -> list[Verdict]:
        """One showing, with the values that missed, and then a run with others."""
        showing, later = (replace(case, suite=suite) for suite in ("showing", "mended"))
        missed = first.claim
        if missed.status == "in_doubt" and not first.changes:
            missed = self.pupil.find_unsaved(home, missed)
        watch = mutations.follower(await self.controls(case)) if case.mutation else None
        before = await self.arrange(case) if not (missed.run and missed.status == "failed") else self._before
        token = manner.set(Manner(recorded=True, watch=watch))
        try:
            claim = await self.pupil.show(case, home, self.proxy.url, missed)
        finally:
            manner.reset(token)
        shown = [await self.verdict(showing, "showonce", claim, before)] if claim else []
        values = next(one for one in case.task.others if one != case.values)
        return [*shown, await self._replay(replace(later, values=values), home)]

    async def _replay(self, case: Case, home: Path) -> Verdict:
        before = self._before = await self.arrange(case)
        claim = await self.pupil.run(case, home, self.proxy.url, self.moved)
        return await self.verdict(case, "showonce", claim, before)

    async def _healthy_seconds(self, case: Case) -> dict[str, float]:
        if case.task.name not in self._healthy:
            plain = Case("healthy", case.task, case.values)
            verdict = await self._replay(plain, self.pupil.fresh_home(plain))
            self._healthy[case.task.name] = verdict.claim.step_seconds
        return self._healthy[case.task.name]


def run_cases(cases: list[Case], options: Options) -> list[Verdict]:
    """Run cases that share an app, printing each verdict as it comes."""

    async def main() -> list[Verdict]:
        verdicts = []
        async with Bench(cases[0].task.app, options) as bench:
            for case in cases:
                for tool in options.tools:
                    turn = bench.by_showonce(case) if tool == "showonce" else bench.by_hand(case, tool)
                    try:
                        judged = await turn
                    except RuntimeError as error:  # a case that cannot be set up must not lose the others
                        judged = [judge(case, tool, Claim("error", str(error)), [], sprung=False)]
                    for verdict in judged:
                        print(line(verdict), flush=True)
                        verdicts.append(verdict)
        return verdicts

    return asyncio.run(main())
