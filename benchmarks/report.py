"""Verdicts as lines and tables."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from statistics import median

from .cases import Verdict

HEADINGS = [
    "",
    "tool",
    "right",
    "wrong writes",
    "false done",
    "checked",
    "model calls",
    "repaired",
    "median s",
]


def line(verdict: Verdict) -> str:
    claim = verdict.claim
    harmful = verdict.wrong_writes or verdict.false_done
    mark = "ok  " if verdict.right else "BAD " if harmful else "miss"
    name = f"{verdict.app}/{verdict.task} {verdict.kind}#{verdict.number}"
    notes = [
        "unchecked" if verdict.tool == "showonce" and claim.status == "done" and not claim.checked else "",
        f"{len(claim.repairs)} repaired" if claim.repairs else "",
        f"{claim.model_calls} model calls" if claim.model_calls else "",
        "never met" if verdict.sprung is False else "",
        "FALSE DONE" if verdict.false_done else "",
        "WRONG WRITE" if verdict.wrong_writes else "",
    ]
    text = f"{mark} {verdict.suite} {verdict.tool:8} {name:52} {claim.status:8} {claim.seconds:5.1f}s "
    text += ", ".join(filter(None, notes))
    if not verdict.right:
        text += f"\n       {verdict.values} {claim.message}"
        text += f"\n       changed: {'; '.join(verdict.changes) or 'nothing'}"
        text += f"\n       gave: {str(claim.outputs)[:600]}" if claim.outputs else ""
    return text.rstrip()


def summary(verdicts: list[Verdict]) -> str:
    parts = []
    for suite, own in _grouped(verdicts, lambda verdict: verdict.suite).items():
        again = [verdict for verdict in own if verdict.kind == "again"]
        first = [verdict for verdict in own if verdict.kind != "again"]
        groups = _grouped(first, lambda verdict: verdict.app)
        if suite in ("traps", "changes", "flows"):
            groups |= dict(sorted(_grouped(first, lambda verdict: verdict.kind).items()))
        groups["all"] = first
        if suite == "newer":
            broken = {(v.app, v.task) for v in first if v.tool == "script" and not v.right}
            groups["tasks the script fails"] = [v for v in first if (v.app, v.task) in broken]
            groups["second run"] = again
        rows = [
            _row(name, tool, members)
            for name, group in groups.items()
            for tool, members in _grouped(group, lambda verdict: verdict.tool).items()
        ]
        parts += [f"## {suite}", _table([HEADINGS, *rows]), *_notes(first)]
    return "\n\n".join(parts)


def _notes(verdicts: list[Verdict]) -> list[str]:
    notes = []
    extra = sorted(s for v in verdicts if not v.claim.model_calls for s in v.extra_seconds)
    if extra:
        notes.append(
            f"Extra seconds of a step repaired without the model ({len(extra)} steps): median "
            f"{median(extra):.2f}, 95th percentile {extra[int(len(extra) * 0.95)]:.2f}, most {extra[-1]:.2f}."
        )
    unmet = _grouped((verdict for verdict in verdicts if verdict.sprung is False), lambda v: v.tool)
    notes += [f"{tool} never met the fault or change in {len(own)} cases." for tool, own in unmet.items()]
    return notes


def _row(name: str, tool: str, verdicts: list[Verdict]) -> list[str]:
    right = sum(verdict.right for verdict in verdicts)
    done = [verdict for verdict in verdicts if verdict.claim.status == "done" and verdict.kind != "dry-run"]
    own = [
        f"{sum(verdict.claim.checked for verdict in done)}/{len(done)}",
        str(sum(verdict.claim.model_calls for verdict in verdicts)),
        str(sum(bool(verdict.claim.repairs) for verdict in verdicts)),
    ]
    return [
        name,
        tool,
        f"{right}/{len(verdicts)} ({right / len(verdicts):.0%})",
        str(sum(bool(verdict.wrong_writes) for verdict in verdicts)),
        str(sum(verdict.false_done for verdict in verdicts)),
        *(own if tool == "showonce" else ["", "", ""]),
        f"{median(verdict.claim.seconds for verdict in verdicts):.1f}",
    ]


def _table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def _grouped(verdicts: Iterable[Verdict], key: Callable[[Verdict], str]) -> dict[str, list[Verdict]]:
    groups = defaultdict(list)
    for verdict in verdicts:
        groups[key(verdict)].append(verdict)
    return dict(groups)
