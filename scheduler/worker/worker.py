"""A worker: it runs what is queued, fires triggers, takes over from the dead, and sends what is due."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from ...browser.browsers import GetBrowser
from ...executor.state.services import Services
from ...recipes.results import RunResult
from ...store.database import Unavailable
from ..limits import Limits
from ..queue import durable, files
from ..queue.notices import Notifier
from ..queue.payload import SheetRow
from ..queue.queue import Queue
from ..queue.roster import BEATS_PER_LEASE, Roster, new_worker_id
from ..triggers.deliveries import Deliveries
from ..triggers.mailboxes import Mailboxes
from ..triggers.schedules import Prepare, Schedules
from .attempt import Attempt, PlayWorkflow
from .lease import Lease

NOTICE_SECONDS, QUIET_SECONDS = 2, 300  # between looks for notices; it doubles while there are some
PRUNE_SECONDS = 600
WIND_UP_SECONDS = 15  # for interrupted runs to store how they ended

ReasonToHalt = Callable[[SheetRow, RunResult], str | None]  # why a sheet's other rows should not be tried
Duty = Callable[[], float]  # does its work once, and returns the seconds until the next time


class Worker:
    def __init__(
        self,
        services: Services,
        browser: GetBrowser,
        prepare: Prepare,
        reason_to_halt: ReasonToHalt,
        limits: Limits,
        play_workflow: PlayWorkflow,
        mailboxes: Mailboxes,
    ) -> None:
        self._play_workflow, self._mailboxes = play_workflow, mailboxes
        home, self._reason_to_halt = services.home, reason_to_halt
        self.id = new_worker_id()
        self._services, self._browser, self._limits = services, browser, limits
        self._report = services.progress
        self._queue, self._roster = Queue(home), Roster(home.database)
        self._schedules = Schedules(self._queue, prepare)
        self._notifier = Notifier(home)
        self._deliveries = Deliveries(self._queue)
        self._attempts: dict[str, Attempt] = {}
        self._draining, self._halt = threading.Event(), threading.Event()
        self._last_beat = self._steady_since = 0.0
        self._is_cut_off, self._quiet = False, NOTICE_SECONDS

    async def work(self, stop: asyncio.Event) -> None:
        """Until `stop` is set and the runs in hand have ended."""
        self._loop, limits, home = asyncio.get_running_loop(), self._limits, self._services.home
        with self._queue.dispatching():  # a wrong setting shows now, not at the first run
            _ = home.history
        await self._browser()
        self._beat()
        chores = [self._take_over, self._fire, self._read_mail, self._prune, self._notify, self._deliver]
        # Duties have threads of their own, so that no run can delay a heartbeat or a schedule.
        with ThreadPoolExecutor(len(chores) + 1) as threads:

            def start(duty: Duty, until: threading.Event) -> asyncio.Future[None]:
                return self._loop.run_in_executor(threads, self._repeat, duty, until)

            duties, stopping = [start(self._beat, self._halt)], asyncio.ensure_future(stop.wait())
            drain_seconds, out_of_time = limits.grace + WIND_UP_SECONDS, None
            try:
                async with durable.serving(
                    home.database, self.id, self._attempt, limits.concurrency, limits.per_site, drain_seconds
                ):
                    duties += [start(duty, self._draining) for duty in chores]
                    self._report(f"Worker {self.id} is ready.")
                    try:
                        await asyncio.wait([stopping, *duties], return_when=asyncio.FIRST_COMPLETED)
                    finally:
                        self._draining.set()
                        out_of_time = self._loop.call_later(limits.grace, self._interrupt_all)
                        self._report(f"Stopping; runs in hand: {len(self._attempts)}.")
            finally:
                self._draining.set()
                self._halt.set()
                stopping.cancel()
                if out_of_time:
                    out_of_time.cancel()
            await asyncio.gather(*duties)
        with suppress(Unavailable):
            self._notify()
            self._roster.leave(self.id)

    async def _attempt(self, run_id: str, token: str) -> None:
        if first := self._attempts.get(token):  # DBOS handed it out again while this worker was silent
            # Once this returns DBOS forgets the run, and only a run that was taken is taken over.
            await asyncio.shield(first.taken)
            return
        lease = Lease(self._queue, self.id, run_id, token, self._halt)
        attempt = self._attempts[token] = Attempt(lease, self._services, self._browser, self._play_workflow)
        try:
            payload = await attempt.taken
            result = payload and await attempt.make(payload)
            row = payload and payload.row
            # Only what a browser met says anything of the rows to come.
            if row and result and result.steps and (cause := self._reason_to_halt(row, result)):
                await asyncio.to_thread(self._queue.halt_sheet, row.sheet, cause)
            if row and result:  # only now, so that no row starts that a halt is about to end
                with suppress(Unavailable):
                    await asyncio.to_thread(self._queue.advance, row.sheet)
        finally:
            del self._attempts[token]

    def _interrupt_all(self) -> None:
        for attempt in self._attempts.values():
            attempt.interrupt()

    def _repeat(self, duty: Duty, until: threading.Event) -> None:
        pause = 0.0
        while not until.wait(pause):
            try:
                pause = duty()
            except (Unavailable, *durable.TROUBLE) as error:
                pause = 1
                if isinstance(error, Unavailable) and not self._is_cut_off:
                    self._is_cut_off = True
                    self._report(f"{error} Waiting for it.")

    def _beat(self) -> float:
        started = [attempt for attempt in list(self._attempts.values()) if attempt.has_started]
        now, wanted = self._roster.renew(self.id, self._limits.lease)
        if now - self._last_beat > self._limits.lease / 2:
            self._steady_since = now
        self._last_beat = now
        if self._is_cut_off:
            self._is_cut_off = False
            self._report("The database is back.")
        for attempt in started:
            # One that is at a commit goes on to learn its outcome; the ledger refuses it any other.
            if attempt.lease.token not in wanted and not attempt.lease.has_claimed:
                self._loop.call_soon_threadsafe(attempt.interrupt)
        return self._limits.lease / BEATS_PER_LEASE

    def _take_over(self) -> float:
        """Only the first living worker does it, and only once the others have had their chance to renew.

        After an outage of the database or a sleep of the machine, every lease has run out.
        """
        lease = self._limits.lease
        if self._last_beat - self._steady_since >= lease / 3 and self._roster.living()[:1] == [self.id]:
            if count := self._queue.take_over():
                self._report(f"Took over from silent workers; runs: {count}.")
            if dead := durable.busy_workers() - set(self._roster.living()):
                durable.recover(dead)
                durable.look_for_work()
            if self._queue.advance():  # rows behind one that was cancelled, or that ended with its worker
                durable.look_for_work()
        return lease / BEATS_PER_LEASE

    def _fire(self) -> float:
        if self._schedules.fire_due(time.time()):
            durable.look_for_work()
        return 1 - time.time() % 1  # times are whole seconds

    def _read_mail(self) -> float:
        if self._mailboxes.poll_due(self._report):
            durable.look_for_work()
        return 1

    def _notify(self) -> float:
        troubles = self._notifier.send_due() if self._services.home.may_notify else {}
        for name, trouble in troubles.items():
            if trouble:
                self._report(f"{name} did not take a notice. {trouble}")
        self._quiet = min(2 * self._quiet, QUIET_SECONDS) if troubles else NOTICE_SECONDS
        return self._quiet

    def _deliver(self) -> float:
        self._deliveries.make_due()
        return NOTICE_SECONDS

    def _prune(self) -> float:
        files.prune_uploads(self._services.home)
        if self._roster.living()[:1] == [self.id]:
            self._roster.forget_the_dead()
            files.prune(self._services.home)
            durable.prune()
        return PRUNE_SECONDS
