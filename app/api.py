"""The Python API. The CLI is a thin skin on it."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Self

from playwright.async_api import Playwright

from ..browser.browsers import Browsers
from ..executor.specs import RunSpecs, checked_id, earlier_write
from ..executor.state.person import Person
from ..executor.state.services import Services, silent
from ..models.chat.gateway import Gateway
from ..recipes.errors import InputError
from ..recipes.recipe import Recipe
from ..recipes.results import RunResult
from ..scheduler.limits import TRIES, Limits
from ..store.home import Home

if TYPE_CHECKING:  # a run needs neither the recorder nor the synthesizer, and starts sooner without
    from ..executor.runner import Runner
    from ..jobs.results import JobResult, OnRow
    from ..recorder.demonstration import Script
    from ..recorder.generalise import Lesson
    from ..synthesizer.plan import Plan
    from ..workflows.agents.results import AgentResult
    from .asking import Catalogues
    from .library.api import LibraryApi
    from .mending.teacher import Choose, Teacher
    from .notices import Notices
    from .office.mail import MailApi
    from .office.network import NetworkApi
    from .queueing.api import ScheduleApi
    from .teaching import Review
    from .workflows.api import Workflows
    from .workflows.building import Builder


class Showonce:
    """Use as `async with Showonce() as showonce:`. It keeps a browser warm until the block ends."""

    def __init__(
        self,
        home: str | Path | None = None,
        model: str | None = None,
        *,
        person: Person | None = None,
        progress: Callable[[str], None] | None = None,
        playwright: Playwright | None = None,
    ) -> None:
        """`home` and `model` override SHOWONCE_HOME and SHOWONCE_MODEL. Only a `person` is asked.

        A program that has started `playwright` already can lend it.
        """
        self.home = Home(home)
        self._services = Services(self.home, Gateway(self.home, model), person, progress or silent)
        self._browsers = Browsers(self.home, playwright)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        try:
            await self._browsers.close()
        finally:
            await self._services.model.close()
            self.home.close()

    async def teach(
        self,
        name: str,
        url: str,
        say: str | None = None,
        params: Mapping[str, object] | None = None,
        *,
        also: bool = False,
        cdp: str | None = None,
        script: "Script | None" = None,
        review: "Review | None" = None,
        stop: asyncio.Event | None = None,
    ) -> "Lesson | None":
        """Record one demonstration and save it as a recipe. None if `review` discards it.

        A person demonstrates in a new window, or in the Chrome at `cdp`, until Done or `stop`.
        A `script` is given a headless Playwright page instead.
        With `also`, it is another example of that recipe.
        """
        from .teaching import brief_of, teach

        brief = brief_of(name, url, say, params or {}, also)
        return await teach(
            brief, self._browsers, self._services, cdp, script, review, stop or asyncio.Event()
        )

    async def recover(self, name: str, *, review: "Review | None" = None) -> "Lesson | None":
        """Save the demonstration that a crash cut short."""
        from .teaching import recover

        return await recover(name, self._services, review)

    async def login(
        self,
        url: str,
        account: str | None = None,
        *,
        cdp: str | None = None,
        stop: asyncio.Event | None = None,
    ) -> None:
        """Let a person sign in by hand, and keep that session for runs."""
        from .login import sign_in_by_hand

        await sign_in_by_hand(url, account, self._browsers, self._services, cdp, stop or asyncio.Event())

    async def run(
        self,
        name: str,
        params: Mapping[str, object] | None = None,
        *,
        site: str | None = None,
        dry_run: bool = False,
        show: bool = False,
        account: str | None = None,
        id: str | None = None,
        read_only: bool = False,
        choose: "Choose | None" = None,
    ) -> RunResult:
        """Raises InputError before anything runs; every later outcome is the result's status.

        Runs that are given the same `id` send each commit at most once between them; once one has written,
        the others give its result. With `show` and `choose`, the `person` is offered `show_me` at a stop.
        """
        spec = replace(
            RunSpecs(self.home, name, site, account, dry_run, show).of(params or {}), id=checked_id(id)
        )
        if read_only and spec.recipe.commits:
            raise InputError(f"{name} has a commit, so it cannot run as read-only.")
        spec = replace(spec, read_only=read_only)
        if spec.id and not dry_run and (earlier := earlier_write(self.home, spec)):
            return earlier
        await self._start_browser(show)
        teacher = self._teacher(name, has_asked=False, choose=choose) if show and choose else None
        return await self._runner(show, teacher).run(spec)

    async def show_me(
        self, run_id: str, *, script: "Script | None" = None, choose: "Choose | None" = None
    ) -> RunResult:
        """Go back to where a run stopped, be shown the way on, and finish it. No commit is repeated.

        A person shows it in a window, or a `script` on a headless page. `choose` may refuse the change.
        """
        from ..scheduler.queue.queue import Queue
        from .mending.later import spec_to_take_up

        stopped, show = self.home.history.get(run_id), script is None
        spec = spec_to_take_up(self.home, stopped, show=show)
        teacher = self._teacher(stopped.recipe, has_asked=True, script=script, choose=choose)
        result = await self._runner(show, teacher).run(spec)
        if result.wrote or (result.status == "done" and not result.dry_run):
            Queue(self.home).note_taken_up(stopped, result)
        return result

    async def check(self, name: str) -> RunResult:
        """Rehearse a recipe with the values that last worked. It is healthy if the result is done."""
        from .health import check_spec

        spec = check_spec(self.home, name)
        return await self._runner(False, unattended=True).run(spec)

    async def run_rows(
        self,
        name: str,
        file: str | Path,
        params: Mapping[str, object] | None = None,
        *,
        out: str | Path | None = None,
        again: bool = False,
        once: bool = False,
        parallel: int = 1,
        site: str | None = None,
        dry_run: bool = False,
        show: bool = False,
        account: str | None = None,
        encoding: str | None = None,
        columns: Mapping[str, str] | None = None,
        cells: Mapping[int, Mapping[str, str]] | None = None,
        skip_bad_rows: bool = False,
        on_row: "OnRow | None" = None,
        stop: asyncio.Event | None = None,
    ) -> "JobResult":
        """One run for each row of the file that is left, with `params` for every row.

        Rows like those saved before run with `again`, are skipped with `once`, and else are asked about.
        Raises InputError before anything runs. Setting `stop` lets the rows under way end.
        """
        from ..jobs.job import Job
        from ..jobs.running import JobRun
        from ..jobs.start import repeat_of
        from ..sheets import ReadOptions

        options = ReadOptions.model_validate(
            {
                "encoding": encoding,
                "columns": columns or {},
                "cells": cells or {},
                "skip_bad_rows": skip_bad_rows,
            }
        )
        job = Job(
            RunSpecs(self.home, name, site, account, dry_run, show), file, params or {}, options=options
        )
        job_run = JobRun(self.home, job, out, repeat_of(again, once), self._services.progress)
        return await job_run.run_here(self._runner(show), parallel, on_row, stop or asyncio.Event())

    async def queue(
        self,
        name: str,
        params: Mapping[str, object] | None = None,
        *,
        site: str | None = None,
        dry_run: bool = False,
        account: str | None = None,
        tries: int = TRIES,
        id: str | None = None,
    ) -> str:
        """Send a run to the workers, and return its id. An `id` that is already known queues nothing."""
        from .queueing.runs import queue_run

        spec = replace(RunSpecs(self.home, name, site, account, dry_run).of(params or {}), id=checked_id(id))
        return await asyncio.to_thread(queue_run, self.home, spec, tries)

    async def result(self, run_id: str) -> RunResult:
        """Wait until a queued run has ended."""
        from ..scheduler.queue.queue import Queue

        return await anext(Queue(self.home).results([run_id]))

    async def work(
        self,
        stop: asyncio.Event,
        *,
        concurrency: int = Limits.concurrency,
        per_site: int = Limits.per_site,
        lease: int = Limits.lease,
        grace: int = Limits.grace,
    ) -> None:
        """Be a worker until `stop` is set and the runs in hand have ended. One to a process."""
        from .worker import work

        await work(self._services, self._browsers, Limits(concurrency, per_site, lease, grace), stop)

    async def plan(self, text: str, after: "Plan | None" = None) -> "Plan":
        """Which recipes a request means, and with which values. Runs nothing.

        With `after`, the text may be an answer to that plan's question, or a correction of it.
        """
        from .asking import plan_request

        return await plan_request(text, self._catalogues.current(), self.home, self._services.model, after)

    async def run_plan(
        self, plan: "Plan", *, site: str | None = None, dry_run: bool = False, confirmed: bool = False
    ) -> list[RunResult]:
        """Ends at the first call that is not done. The wording of each call that is done is learned.

        A plan that `needs_confirming` runs only if `confirmed` says that a person has seen it.
        """
        from .asking import require_confirmed, run_calls

        require_confirmed(plan, confirmed=confirmed, dry_run=dry_run)
        return await run_calls(plan, self.home, partial(self.run, site=site, dry_run=dry_run), site, dry_run)

    async def agent(
        self,
        goal: str,
        *,
        manual: str | None = None,
        input: object = None,
        site: str | None = None,
        steps: int = 20,
        files: Iterable[str | Path] = (),
        writes: Iterable[str | Path] = (),
        hosts: Iterable[str] = (),
        yes: bool = False,
    ) -> "AgentResult":
        """Let the model pursue a goal, guided by the text of a `manual`, with `input` as its data.

        Without `yes`, the `person` confirms each commit; with no person, it stops before the first.
        """
        from ..workflows.agents.goal import Goal
        from .agent import pursue

        wanted = Goal(goal, manual, input, site, steps, yes)
        return await pursue(wanted, files, writes, hosts, self._services, self._browsers, self.workflows)

    @property
    def gateway(self) -> Gateway:
        """Not public. The console shows, tries and changes the model through it."""
        return self._services.model

    @cached_property
    def workflows(self) -> "Workflows":
        from .workflows.api import Workflows

        return Workflows(self._services, partial(self._browsers.get, headless=True))

    @cached_property
    def library(self) -> "LibraryApi":
        from .library.api import LibraryApi

        return LibraryApi(self.home)

    @cached_property
    def schedules(self) -> "ScheduleApi":
        from .queueing.api import ScheduleApi

        return ScheduleApi(self.home)

    @cached_property
    def notices(self) -> "Notices":
        from .notices import Notices

        return Notices(self.home)

    @cached_property
    def network(self) -> "NetworkApi":
        from .office.network import NetworkApi

        return NetworkApi(self.home)

    @cached_property
    def mail(self) -> "MailApi":
        from .office.mail import MailApi

        return MailApi(self.home)

    @cached_property
    def builder(self) -> "Builder":
        from .workflows.building import Builder

        return Builder(self.workflows, self._services, lambda: self._catalogues.current())

    @cached_property
    def _catalogues(self) -> "Catalogues":
        from .asking import Catalogues

        return Catalogues(self.home, self._services.progress)

    def recipes(self) -> list[str]:
        return self.home.library.names()

    def recipe(self, name: str) -> Recipe:
        return self.home.library.load(name)

    def remove(self, name: str) -> None:
        """With its earlier versions and its repairs. `library.undelete` brings them back."""
        self.home.trash.put(name)

    def runs(
        self,
        search: str = "",
        *,
        recipe: str | None = None,
        status: str | None = None,
        since: datetime | None = None,
        before: datetime | None = None,
        limit: int = 50,
    ) -> list[RunResult]:
        """Newest first. Each word of `search` must be in a run's values, outputs or message."""
        from ..store.overview import Overview, Search

        self.home.history.add_abandoned()
        return Overview(self.home.database).page(
            limit, None, status, Search(search, since, before), recipe=recipe
        )[0]

    def _teacher(
        self, name: str, *, has_asked: bool, script: "Script | None" = None, choose: "Choose | None" = None
    ) -> "Teacher":
        from .mending.teacher import Teacher

        return Teacher(name, self._services, has_asked=has_asked, script=script, choose=choose)

    def _runner(self, show: bool, teacher: "Teacher | None" = None, *, unattended: bool = False) -> "Runner":
        from ..executor.runner import Runner

        browser = partial(self._browsers.get, headless=not show)
        services = replace(
            self._services, teacher=teacher, person=None if unattended else self._services.person
        )
        return Runner(browser, self.home.ledger, self.home.history, services)

    async def _start_browser(self, show: bool) -> None:
        """That is mostly waiting, in which the executor and the database load."""
        loading = asyncio.create_task(asyncio.to_thread(self._runner, show))
        try:
            await self._browsers.get(headless=not show)
        finally:
            await loading
