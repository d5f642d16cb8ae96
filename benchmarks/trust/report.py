"""Results as lines, tables and JSON."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .results import Result

COLUMNS: dict[str, Callable[[Result], bool]] = {
    "cases": lambda result: True,
    "right status": lambda result: result.verdict.right_status,
    "wrong write": lambda result: result.verdict.wrong_write,
    "false done": lambda result: result.verdict.false_done,
    "dry run wrote": lambda result: result.verdict.dry_run_wrote,
    "must finish": lambda result: result.case.requires_done,
    "finished": lambda result: result.case.requires_done and not result.verdict.missed,
}


def line(result: Result) -> str:
    verdict = result.verdict
    text = f"{'MISS' if verdict.missed else 'ok':4}  {result.id:62} {result.status:9} {result.seconds:5.1f} s"
    if not verdict.missed:
        return text
    harms = [name.upper() for name in ("wrong write", "false done", "dry run wrote") if COLUMNS[name](result)]
    writes = "; ".join(map(str, result.finding.writes)) if result.finding else ""
    allowed = " or ".join(sorted(result.case.allowed))
    return (
        f"{text}  {', '.join(harms)}".rstrip()
        + f"\n      allowed: {allowed}; written: {writes or 'nothing'}\n      {result.message}"
    )


def tables(results: Sequence[Result]) -> str:
    lines = []
    for heading in ("protocol", "language"):
        groups: dict[str, list[Result]] = {}
        for result in results:
            groups.setdefault(getattr(result.task, heading), []).append(result)
        lines += ["", f"{heading:10}" + "".join(f"{name:>15}" for name in COLUMNS)]
        for group, members in [*groups.items(), ("all", results)]:
            lines.append(f"{group:10}" + "".join(f"{count:15}" for count in _totals(members).values()))
    if let_out := sum(result.verdict.wrong_write and result.case.let_out for result in results):
        lines += ["", f"Wrong writes by requests that the design itself lets out: {let_out}."]
    return "\n".join(lines)


def write_json(results: Sequence[Result], path: Path) -> None:
    document = {"totals": _totals(results), "cases": [_entry(result) for result in results]}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document, indent=1, ensure_ascii=False), encoding="utf-8")


def read_misses(path: Path) -> set[str]:
    return {case["id"] for case in json.loads(path.read_text(encoding="utf-8"))["cases"] if case["missed"]}


def _totals(results: Sequence[Result]) -> dict[str, int]:
    return {name: sum(map(counts, results)) for name, counts in COLUMNS.items()}


def _entry(result: Result) -> dict[str, Any]:
    return {
        "id": result.id,
        "protocol": result.task.protocol,
        "language": result.task.language,
        "dry_run": result.case.dry_run,
        "let_out": result.case.let_out,
        "allowed": sorted(result.case.allowed),
        "status": result.status,
        "message": result.message,
        "missed": result.verdict.missed,
        **asdict(result.verdict),
        "writes": [str(write) for write in result.finding.writes] if result.finding else [],
        "seconds": round(result.seconds, 2),
    }
