"""A job in words: what is about to run, and afterwards what happened and what to do."""

from collections import Counter
from pathlib import Path

from ..recipes.results import EXIT_CODES, Status
from .job import Job
from .results import JobResult, RowResult

_ROWS_NAMED = 10
_ORDER = ("done", "stopped", "failed", "in_doubt", "not_run")


def opening(job: Job, left: int) -> list[str]:
    """What is said before the first row."""
    sheet = job.sheet
    unused = [column for column in sheet.columns if column not in sheet.matched.values()]
    lines = [*sheet.notes, *(f"Skipped {line}" for row in sheet.bad_rows[:_ROWS_NAMED] for line in row.lines)]
    if left:
        lines.append(f"{job.file.name}: {left:,} of {len(job.rows):,} rows to run on {job.specs.site}.")
        lines += [f"Default used for every row: {name}={value}" for name, value in job.defaults.items()]
        lines += [f"Columns that are only copied to the results: {', '.join(unused)}"] * bool(unused)
    return lines


def job_result(job: Job, rows: list[RowResult], message: str, out: Path) -> JobResult:
    return JobResult(
        status=_worst_status(rows),
        message=message,
        recipe=job.specs.recipe.name,
        site=job.specs.site,
        file=str(job.file),
        out=str(out),
        dry_run=job.specs.dry_run,
        defaults_used=list(job.defaults),
        counts=_counts_of(rows),
        rows=rows,
    )


def _counts_of(rows: list[RowResult]) -> dict[str, int]:
    counts = Counter[str](row.status for row in rows)
    return {status: counts[status] for status in _ORDER}


def _worst_status(rows: list[RowResult]) -> Status:
    worst = max(rows, key=lambda row: EXIT_CODES.get(row.status, EXIT_CODES["stopped"]), default=None)
    return "done" if worst is None else "stopped" if worst.status == "not_run" else worst.status


def summary(name: str, rows: list[RowResult], cut_short: str, dry_run: bool) -> str:
    """`name` is the file's, and `cut_short` a sentence on why it ended early."""
    if not rows:
        return f"{name} has no rows, so nothing ran."
    counts = _counts_of(rows)
    earlier = sum(row.earlier and row.status == "done" for row in rows)
    if earlier == len(rows):
        return f"Nothing ran: every row of {name} was done before. Add --again to start over."
    tally = {status.replace("_", " "): f"{count:,}" for status, count in counts.items() if count}
    words = [f"{count} {status}" for status, count in tally.items()]
    if earlier:
        words[0] += f" ({earlier:,} of them before)"
    sentences = [cut_short, f"{_rows(len(rows))} in {name}: {', '.join(words)}."]
    if unchecked := sum(row.status == "done" and row.wrote and not row.checked for row in rows):
        sentences.append(f"For {_rows(unchecked)} the app gave no sign of whether it saved.")
    if stuck := [row.row for row in rows if row.status != "done" and row.wrote]:
        sentences.append(
            f"{rows_named(stuck)} may have saved something and will not be run again: look in the app."
        )
    if dry_run:
        sentences.append("This was a rehearsal, and nothing was saved.")
    elif left := sum(row.is_left for row in rows):
        sentences.append(f"The same command runs only the {_rows(left)} left.")
    return " ".join(filter(None, sentences))


def rows_named(numbers: list[int]) -> str:
    named = ", ".join(map(str, numbers[:_ROWS_NAMED]))
    more = f" and {len(numbers) - _ROWS_NAMED:,} more" if numbers[_ROWS_NAMED:] else ""
    return f"Rows {named}{more}" if numbers[1:] else f"Row {named}"


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"
