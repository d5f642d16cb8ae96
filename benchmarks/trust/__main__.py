"""The command line."""

import argparse
from datetime import datetime
from pathlib import Path

from . import report
from .cases import Case
from .options import Options
from .pool import run_all
from .results import case_id
from .tasks import TASKS

RESULTS = Path(__file__).parent.parent / "results"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.trust", description="A blind benchmark of commits."
    )
    add = parser.add_argument
    add("--task", action="append", choices=TASKS, metavar="NAME", help="only this task; may be repeated")
    add("--case", default="", metavar="SUBSTRING", help="only the cases with this in their TASK/CASE")
    add("--misses-of", type=Path, metavar="RESULTS.json", help="only the cases that missed there")
    add("--jobs", type=int, default=1, metavar="N", help="tasks at once, each in a process")
    add("--keep", type=Path, metavar="DIR", help="keep the homes in this folder")
    add("--no-words", action="store_true", help="with every list of vocabulary.json emptied")
    add("--person", action="store_true", help="check the cases themselves, without Showonce")
    return parser.parse_args()


def choose(arguments: argparse.Namespace) -> dict[str, list[Case]]:
    misses = report.read_misses(arguments.misses_of) if arguments.misses_of else None
    chosen: dict[str, list[Case]] = {}
    for name in dict.fromkeys(arguments.task or TASKS):
        for case in TASKS[name].cases:
            full_name = case_id(TASKS[name], case)
            if arguments.case in full_name and (misses is None or full_name in misses):
                chosen.setdefault(name, []).append(case)
    return chosen


def main() -> None:
    arguments = parse_arguments()
    options = Options(
        person=arguments.person, jobs=arguments.jobs, keep=arguments.keep, no_words=arguments.no_words
    )
    results = run_all(choose(arguments), options)
    if options.person:
        sound = sum(not result.verdict.missed for result in results)
        print(f"\n{sound} of {len(results)} cases do to the data what they say.")
    else:
        print(report.tables(results))
    path = RESULTS / f"trust{'-person' if options.person else ''}-{datetime.now():%Y%m%d-%H%M%S}.json"
    report.write_json(results, path)
    print(f"\nResults are in {path}")


if __name__ == "__main__":
    main()
