"""python -m benchmarks.direct: what a task's requests store, and how fast, with no browser.

See docs/speed.md.
"""

import argparse
import asyncio
import statistics
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import ClientSession, CookieJar

from .. import ladder
from ..bench import Bench, Options
from ..cases import Case, Claim, Verdict
from ..content import diff, is_exactly
from ..hands import Manner
from ..players import play
from ..proxy import Interference
from ..report import line, summary
from ..speed.race import JOBS, Job
from ..tasks.task import Task
from .exchanges import Exchange
from .sender import Sender, taping

OPTIONS = Options(("direct",), "none", Path(__file__).parents[1] / "results", False, False, False)


@asynccontextmanager
async def learned(bench: Bench, case: Case) -> AsyncIterator[Sender]:
    """Signed in, on the seeded data."""
    tape: list[Exchange] = []
    await bench.reset(case.release)
    bench.proxy.interference = Interference(taping(tape))
    shown = Case("shown", case.task, case.task.shown)
    if (claim := await play(await bench.browser(), bench.proxy, shown, Manner())).status != "done":
        raise RuntimeError(f"The demonstration of {case.task.name} is broken: {claim.message}")
    await bench.reset(case.release)
    async with ClientSession(cookie_jar=CookieJar(unsafe=True)) as session:
        sender = Sender(tape, case.task.shown, session, bench.proxy.url)
        await sender.sign_in()
        yield sender


async def stored(app: str, tasks: list[Task]) -> list[Verdict]:
    verdicts = []
    async with Bench(app, OPTIONS) as bench:
        for case in (Case("direct", task, task.others[0], number=1) for task in tasks):
            try:
                async with learned(bench, case) as sender:
                    before = bench.proxy.app.snapshot()
                    claim = await sender.send(case.values)
            except (RuntimeError, LookupError, ValueError) as error:
                before, claim = bench.proxy.app.snapshot(), Claim("error", repr(error))
            verdicts.append(await bench.verdict(case, "direct", claim, before))
            print(line(verdicts[-1]), flush=True)
    return verdicts


async def timed(job: Job, rows: int) -> None:
    values = [job.row(number) for number in range(rows)]
    case = Case("direct", job.of_task, values[0], release=job.release)
    async with Bench(job.app, OPTIONS) as bench, learned(bench, case) as sender:
        before = bench.proxy.app.snapshot()
        claims = [await sender.send(row) for row in values]
        changes = diff(before, bench.proxy.app.snapshot())
    is_right = is_exactly(changes, [change for row in values for change in job.of_task.expect(row)])
    seconds = statistics.median(claim.seconds for claim in claims)
    done = sum(claim.status == "done" for claim in claims)
    stores = "exactly the rows" if is_right else "SOMETHING ELSE"
    print(f"{job.task} in {job.app}: {seconds:.3f} s a row; {done} of {rows} done; the app stored {stores}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.direct", description=__doc__)
    parser.add_argument("part", choices=["speed", "ladder"])
    parser.add_argument("--app", action="append", help="only this app (repeatable)")
    parser.add_argument("--rows", type=int, default=40)
    arguments = parser.parse_args()
    if arguments.part == "speed":
        for job in JOBS.values():
            if job.app in (arguments.app or [job.app]):
                asyncio.run(timed(job, arguments.rows))
        return
    writing = [task for task in ladder.TASKS if task.expect(task.others[0])]
    verdicts = [
        verdict
        for app in arguments.app or ladder.APPS
        for verdict in asyncio.run(stored(app, [task for task in writing if task.app == app]))
    ]
    exact = sum(one.is_exact for one in verdicts)
    print(f"\n{summary(verdicts)}\n\n{exact} of {len(verdicts)} stored exactly what the page would have.")


main()
