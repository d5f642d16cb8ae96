"""Who carries out a case: Showonce, or the demonstration itself as a script or as a person."""

import asyncio
import os
import shutil
import time
import traceback
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from playwright.async_api import Browser, Dialog, Error, Page, Playwright
from showonce.app import RunResult, Showonce
from showonce.browser.browsers import Browsers
from showonce.models.chat.gateway import Gateway
from showonce.scheduler.queue.queue import Queue
from showonce.store.home import Home

from .cases import Case, Claim
from .hands import Manner, manner
from .proxy import Proxy
from .tasks.task import Task

SCRIPT_TIMEOUT = 4_000  # a script that has lost its way would otherwise wait 30 s
PERSON_TIMEOUT = 15_000
PAGE_TIMEOUT = 30_000
RUN_SECONDS = 400
BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]


async def launch(playwright: Playwright) -> Browser:
    return await playwright.chromium.launch(
        executable_path=next(filter(None, map(shutil.which, BROWSERS)), None)
    )


async def play(browser: Browser, proxy: Proxy, case: Case, how: Manner, picture: Path | None = None) -> Claim:
    """Run the demonstration with the case's values. Reaching its end is its `done`."""
    began = time.monotonic()
    token = manner.set(how)
    async with await browser.new_context() as context:
        page = await context.new_page()
        quick = not how.person and not how.watch
        page.set_default_timeout((SCRIPT_TIMEOUT if quick else PERSON_TIMEOUT) + case.delay * 1000)
        page.set_default_navigation_timeout(PAGE_TIMEOUT)
        try:
            await page.goto(proxy.url + case.task.start)
            await case.task.demonstrate(page, case.values)
        except Error as error:
            if picture:
                await page.screenshot(path=picture)
            return Claim("exit 1", " ".join(error.message.split())[:300], seconds=time.monotonic() - began)
        finally:
            manner.reset(token)
        claim = Claim("done", seconds=time.monotonic() - began)
        await proxy.settle(quiet=0.4)  # closing at once, as codegen does, would cut off its last request
        return claim


class WatchedGateway(Gateway):
    """Notes that a run would have asked a model."""

    def __init__(self, model: str) -> None:
        super().__init__(Home(), model)
        self.inquiries: list[bool] = []  # shared with its metered copies

    @property
    def available(self) -> bool:
        self.inquiries.append(True)
        return super().available


class Pupil:
    """Showonce, with one home for each task. A case runs in a copy, so it inherits no repairs."""

    def __init__(self, folder: Path, model: str, reuse: bool) -> None:
        os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"  # leave the real one alone
        self.folder, self.reuse = folder, reuse
        self._lessons: dict[str, str] = {}
        # Started once for all homes, as they are for a program that makes many runs.
        self._browsers, self._gateway = Browsers(Home()), WatchedGateway(model)

    async def close(self) -> None:
        await self._browsers.close()
        await self._gateway.close()

    @contextmanager
    def _at(self, home: Path, *, with_model: bool) -> Iterator[Showonce]:
        showonce = Showonce(home, "none")
        showonce._browsers = self._browsers
        if with_model:
            showonce._services = replace(showonce._services, model=self._gateway)
        try:
            yield showonce
        finally:
            showonce.home.close()

    def home(self, task: Task) -> Path:
        return self.folder / task.app / task.name / "taught"

    async def learn(self, task: Task, proxy: Proxy, reset: Callable[[], Awaitable[None]]) -> str:
        """Teach the task unless that is done. Returns why it could not be taught, or nothing."""
        if task.name not in self._lessons:
            home = self.home(task)
            if self.reuse and (home / "recipes" / task.name / "recipe.yaml").exists():
                self._lessons[task.name] = ""
            else:
                shutil.rmtree(home.parent, ignore_errors=True)
                await reset()
                self._lessons[task.name] = await self._teach(task, proxy.url)
        return self._lessons[task.name]

    async def _teach(self, task: Task, site: str) -> str:
        async def demonstrate(page: Page) -> None:
            await task.demonstrate(page, task.shown)

        try:
            with self._at(self.home(task), with_model=False) as showonce:
                teaching = showonce.teach(task.name, site + task.start, task.said, script=demonstrate)
                lesson = await asyncio.wait_for(teaching, RUN_SECONDS)
        except Exception as error:  # noqa: BLE001  # a crash is a result
            return f"not taught: {_describe(error)}"
        for warning in lesson.warnings:
            print(f"     {task.app}/{task.name} taught with a warning: {warning}", flush=True)
        return ""

    def fresh_home(self, case: Case) -> Path:
        home = self.home(case.task).with_name(f"{case.suite}-{case.kind}-{case.number}".replace("--", "-"))
        shutil.rmtree(home, ignore_errors=True)
        return shutil.copytree(self.home(case.task), home, symlinks=True)

    async def run(self, case: Case, home: Path, site: str, moved: bool) -> Claim:
        self._gateway.inquiries.clear()
        try:
            with self._at(home, with_model=True) as showonce:
                plan = await showonce.plan(case.task.request(case.values, showonce.recipe(case.task.name)))
                if plan.status != "planned" or len(plan.calls) != 1:
                    return Claim("error", f"not planned: {plan.message}")
                values = plan.calls[0].params | plan.calls[0].secrets
                running = showonce.run(
                    case.task.name, values, site=site if moved else None, dry_run=case.dry_run
                )
                result = await asyncio.wait_for(running, RUN_SECONDS)
        except Exception as error:  # noqa: BLE001  # a crash is a result
            return Claim("error", _describe(error))
        return self._claim_of(result)

    async def show(self, case: Case, home: Path, site: str, missed: Claim) -> Claim | None:
        """One showing: where the run stopped or, if it did not stop, as another example. None for that."""
        task = case.task

        async def from_the_start(page: Page) -> None:
            def leave(dialog: Dialog) -> Awaitable[None] | None:
                return dialog.accept() if dialog.type == "beforeunload" else None

            page.on("dialog", leave)
            await page.goto(site + task.start)
            await task.gestures(page, case.values)

        async def the_rest(page: Page) -> None:
            page.set_default_timeout(PERSON_TIMEOUT)
            await (case.rest(page, case.values) if case.rest else from_the_start(page))

        try:
            with self._at(home, with_model=False) as showonce:
                async with asyncio.timeout(RUN_SECONDS):
                    if missed.run:
                        return self._claim_of(await showonce.show_me(missed.run, script=the_rest))
                    said, script = (
                        replace(task, shown=case.values).said,
                        partial(task.demonstrate, values=case.values),
                    )
                    await showonce.teach(task.name, site + task.start, said, also=True, script=script)
        except Exception as error:  # noqa: BLE001  # a crash is a result
            return Claim("error", _describe(error))
        return None

    def find_unsaved(self, home: Path, claim: Claim) -> Claim:
        """As a person does who looks in the app after a run in doubt, and finds nothing."""
        with self._at(home, with_model=False) as showonce:
            [run] = showonce.home.history.list(limit=1)
            return replace(claim, run=Queue(showonce.home).resolve(run.id, saved=False).id)

    def _claim_of(self, result: RunResult) -> Claim:
        return Claim(
            status=result.status,
            message=result.message,
            run=result.id * result.can_be_shown,
            checked=result.checked,
            outputs=result.outputs,
            model_calls=result.model_calls,
            wanted_model=bool(self._gateway.inquiries),
            repairs=[f"{repair.way}: {repair.before} -> {repair.after}" for repair in result.repairs],
            seconds=result.seconds,
            step_seconds={f"{step.block} {step.number}": step.seconds for step in result.steps},
            repaired_steps=[f"{s.block} {s.number}" for s in result.steps if s.outcome == "repaired"],
        )


def _describe(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if "site-packages" not in frame.filename][-3:]
    where = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in ours)
    return f"{type(error).__name__}: {' '.join(str(error).split())[:500]} ({where})"
