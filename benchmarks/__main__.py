"""python -m benchmarks: Showonce and a codegen-style script on real apps. See benchmarks/README.md."""

import argparse
import json
import os
import random
import signal
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from datetime import datetime
from itertools import repeat
from pathlib import Path

from .apps import HELD_OUT
from .bench import Options, run_cases
from .cases import Case, Claim, Verdict
from .report import summary
from .suites import APPS, SUITES

RESULTS = Path(__file__).parent / "results"


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("suite", nargs="?", default="all", choices=[*SUITES, "all"], help="`shown` repeats the taught values")
    add("--app", action="append", choices=list(APPS), help="only this app (repeatable)")
    add("--task", action="append", help="only this task (repeatable)")
    add("--kind", action="append", help="only this kind of trap or change (repeatable)")
    add("--number", action="append", type=int, help="only the case printed with this # (repeatable)")
    add("--sample", type=int, metavar="N", help="a fixed random choice of N cases from each benchmark")
    add("--held-out", action="store_true", help=f"include {HELD_OUT}")
    add("--model", default="none", help="none, local or a model's name")
    add("--tool", default="both", choices=["showonce", "script", "both", "person"])
    add("--keep", type=Path, metavar="DIR", help="keep each home, as DIR/APP/TASK/{taught,CASE}")
    add("--reuse", action="store_true", help="do not teach again what --keep's folder already holds")
    add("--after", type=Path, metavar="FILE", help="only the cases of these results that wanted a model")
    add("--mend", action="store_true", help="after a miss, show it once and run it with other values")
    add("--jobs", type=int, default=1, help="apps to run at once")
    return parser


def chosen(arguments: argparse.Namespace) -> list[Case]:
    apps = arguments.app or [app for app in APPS if arguments.held_out or app != HELD_OUT]
    suites = [name for name in SUITES if name != "shown"] if arguments.suite == "all" else [arguments.suite]
    picked = []
    for suite in suites:
        cases = [
            case
            for case in SUITES[suite]()
            if case.task.app in apps
            and case.task.name in (arguments.task or [case.task.name])
            and case.kind in (arguments.kind or [case.kind])
            and case.number in (arguments.number or [case.number])
        ]
        size = min(len(cases), arguments.sample or len(cases))
        picked += [cases[index] for index in sorted(random.Random(0).sample(range(len(cases)), size))]
    if arguments.after:
        wanting = {
            verdict.case_key for verdict in read_verdicts(arguments.after) if verdict.claim.wanted_model
        }
        return [case for case in picked if case.key in wanting]
    return picked


def read_verdicts(path: Path) -> list[Verdict]:
    stored = json.loads(path.read_text(encoding="utf-8"))["verdicts"]
    return [Verdict(**{**verdict, "claim": Claim(**verdict["claim"])}) for verdict in stored]


def run_app(app: str, arguments: argparse.Namespace, options: Options) -> list[Verdict]:
    # Cases hold functions, which cannot be sent to another process, so each process picks its own.
    return run_cases([case for case in chosen(arguments) if case.task.app == app], options)


def main() -> None:
    arguments = parser().parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop the apps on the way out
    if arguments.reuse and not arguments.keep:
        parser().error("--reuse needs --keep DIR")
    apps = list(dict.fromkeys(case.task.app for case in chosen(arguments)))
    if not apps:
        parser().error("no case fits these options")
    tools = ("showonce", "script") if arguments.tool == "both" else (arguments.tool,)
    with tempfile.TemporaryDirectory(prefix="bench-homes-") as scratch:
        folder = (arguments.keep or Path(scratch)).resolve()
        options = Options(
            tools, arguments.model, folder, bool(arguments.keep), arguments.reuse, arguments.mend
        )
        with ProcessPoolExecutor(arguments.jobs) as pool:
            each = pool.map if arguments.jobs > 1 else map
            verdicts = [v for own in each(run_app, apps, repeat(arguments), repeat(options)) for v in own]
    if arguments.after:  # a run that never asks goes the same way with a model
        redone = {(verdict.case_key, verdict.tool) for verdict in verdicts}
        verdicts += [old for old in read_verdicts(arguments.after) if (old.case_key, old.tool) not in redone]
    RESULTS.mkdir(exist_ok=True)
    path = RESULTS / f"{arguments.suite}-{datetime.now():%Y%m%d-%H%M%S}-{os.getpid()}.json"
    results = {"command": sys.argv[1:], "model": arguments.model, "verdicts": list(map(asdict, verdicts))}
    path.write_text(json.dumps(results, indent=1, ensure_ascii=False), encoding="utf-8")
    print(f"\n{summary(verdicts)}\n\nModel: {arguments.model}. Every verdict is in {path}")


if __name__ == "__main__":
    main()
