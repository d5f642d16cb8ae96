"""What the queue costs when nothing goes wrong: time, a schedule's lateness, memory and database load."""

import argparse
import asyncio
import json
import tempfile
import time
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import psutil
from showonce.app.queueing.schedules import add_schedule, schedules_of, task_of
from showonce.browser.browsers import Browsers
from showonce.executor.runner import Runner
from showonce.executor.specs import RunSpecs
from showonce.executor.state.services import Services
from showonce.models.chat.gateway import Gateway
from showonce.scheduler.queue.queue import Queue
from showonce.scheduler.triggers.schedule import Schedule
from showonce.scheduler.triggers.timetable import Timetable
from showonce.store.home import Home

from .bank import Bank, queue_payments
from .postgres import Postgres
from .process import WorkerProcess, until

TICK_SECONDS, IDLE_SECONDS = 2, 5


async def direct(home: Home, runs: int) -> list[float]:
    """Seconds for each run in a warm browser: like a queued one, in a new context and with no pictures."""
    browsers, specs, seconds = Browsers(home), RunSpecs(home, "pay"), []
    services = Services(home, Gateway(home, "none"))
    runner = Runner(partial(browsers.get, headless=True), home.ledger, home.history, services)
    for _ in range(runs + 2):
        began, spec = time.time(), replace(specs.of({"reference": "direct"}), pictures=False)
        assert (await runner.run(spec)).status == "done"
        seconds.append(time.time() - began)
    await browsers.close()
    return seconds[2:]


def queued(queue: Queue, runs: int) -> float:
    """Seconds from queueing them until the last result is stored."""
    began, run_ids = time.time(), queue_payments(queue, ["queued"] * runs)
    until(lambda: not queue.count(), pause=0.02 if runs == 1 else 0.1)
    seconds = time.time() - began
    assert [result.status for result in queue.home.history.find(run_ids)] == ["done"] * runs
    return seconds


def lateness(queue: Queue, bank: Bank, ticks: int) -> list[float]:
    """From each time of a schedule to the bank's first request."""
    home, timetable = queue.home, Timetable(f"*/{TICK_SECONDS} * * * * *", "UTC")
    bank.visits.clear()
    add_schedule(
        home,
        Schedule(name="", tasks=[task_of(home, "pay", {"reference": "x"})], when="", timetable=timetable),
    )
    first = schedules_of(home).get("pay").next_at
    until(lambda: len(bank.visits) >= ticks)
    schedules_of(home).remove("pay")
    until(lambda: not queue.count())
    return [visit - first - number * TICK_SECONDS for number, visit in enumerate(bank.visits[:ticks])]


def megabytes(worker: WorkerProcess) -> int:
    """Proportional set size, with the driver and the browser."""
    total = 0
    for member in worker.family():
        with suppress(psutil.NoSuchProcess):
            total += member.memory_full_info().pss
    return round(total / 1e6)


def database_load(postgres: Postgres) -> dict[str, float]:
    """Running totals."""
    server = psutil.Process(postgres.pid)
    seconds = sum(server.cpu_times()[:4])
    for backend in server.children():
        with suppress(psutil.NoSuchProcess):
            seconds += sum(backend.cpu_times()[:2])
    [(statements, log)] = postgres.query(
        "costs",
        "SELECT sum(calls), pg_current_wal_lsn() - '0/0' FROM pg_stat_statements",
    )
    return {"statements": float(statements), "CPU ms": seconds * 1000, "log kB": float(log) / 1000}


def load_figures(postgres: Postgres, queue: Queue, bank: Bank, runs: int) -> dict[str, object]:
    def each(before: dict[str, float], count: float) -> dict[str, float]:
        return {
            name: round((total - before[name]) / count, 1) for name, total in database_load(postgres).items()
        }

    before = database_load(postgres)
    time.sleep(IDLE_SECONDS)
    idle, before, paid = each(before, IDLE_SECONDS), database_load(postgres), len(bank.payments)
    queue_payments(queue, ["load"] * runs)
    until(lambda: len(bank.payments) == paid + runs and not queue.count())
    busy = each(before, runs)
    queue.home.close()
    others = "SELECT count(*) FROM pg_stat_activity WHERE datname = 'costs' AND pid <> pg_backend_pid()"
    return {
        "database, idle worker, a second": idle,
        "database, a run, with queueing and the worker's polling": busy,
        "connections": postgres.query("postgres", others)[0][0],
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.chaos.costs", description=__doc__)
    parser.add_argument("--database", choices=["postgresql", "sqlite"], default="postgresql")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--ticks", type=int, default=5)
    options = parser.parse_args()
    runs, postgres, url = options.runs, None, None
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="costs-")))
        if options.database == "postgresql":
            postgres = stack.enter_context(Postgres("shared_preload_libraries=pg_stat_statements"))
            url = postgres.create("costs")
            postgres.query("costs", "CREATE EXTENSION pg_stat_statements")
        bank = stack.enter_context(Bank())
        queue = Queue(bank.home(folder / "home", url))
        directly = asyncio.run(direct(queue.home, runs - runs // 2))
        worker = stack.enter_context(WorkerProcess(queue.home.path, url, "--concurrency", "1"))
        worker.until()
        queued(queue, 2)
        each, alone = queued(queue, runs) / runs, median(queued(queue, 1) for _ in range(5))
        directly += asyncio.run(direct(queue.home, runs // 2))  # half before and half after
        late = lateness(queue, bank, options.ticks)
        figures = {
            "direct run, s": round(sum(directly) / runs, 3),
            "queued run, one after another, s": round(each, 3),
            "ratio": round(each * runs / sum(directly), 2),
            "one run on an idle worker, from queueing to result, median s": round(alone, 3),
            "schedule's lateness, median and worst s": [round(median(late), 2), round(max(late), 2)],
            "worker MB, idle": megabytes(worker),
        }
        bank.answer_seconds, paid = 0.5, len(bank.payments)
        queue_payments(queue, ["memory"])
        until(lambda: len(bank.payments) > paid)
        bank.answer_seconds, figures["worker MB, in a run"] = 0, megabytes(worker)
        until(lambda: not queue.count())
        figures |= load_figures(postgres, queue, bank, runs // 2) if postgres else {}
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()
