"""python -m benchmarks.speed: Showonce beside hand-made scripts and other replayers. See docs/speed.md."""

import argparse
import os

from . import large_pages, race, soak

PARTS = ("rows", "cold", "soak", "large")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    add = parser.add_argument
    add("--part", action="append", choices=PARTS, help="only this part (repeatable)")
    add("--job", action="append", choices=list(race.JOBS), help="only this job (repeatable)")
    add("--tool", action="append", choices=race.TOOLS, help="only this tool (repeatable)")
    add("--rows", type=int, default=100, help="of a job")
    add("--rounds", type=int, default=3, help="times that each tool does each job, in turn")
    add("--cold-rounds", type=int, default=7)
    add("--soak-rows", type=int, default=1000)
    arguments = parser.parse_args()
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"  # leave the real one alone
    parts = arguments.part or PARTS
    heats = [(arguments.rows, arguments.rounds)] * ("rows" in parts)
    heats += [(1, arguments.cold_rounds)] * ("cold" in parts)
    for job in (arguments.job or race.JOBS) if heats else ():
        race.measure(race.JOBS[job], arguments.tool or race.TOOLS, heats)
    if "soak" in parts:
        soak.measure(arguments.soak_rows)
    if "large" in parts:
        large_pages.measure()


main()
