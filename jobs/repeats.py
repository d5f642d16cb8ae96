"""Which rows were saved before, and whether to skip them or to ask. Pure functions over data."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from ..store.jobs import Attempt, Listing, RowOutcome
from .job import content_of

_HOUR = 3600
# Counted from the job's last saved row. Each is shorter than the time between two files of a daily
# or a weekly task, so that the next such file is asked about.
EDITED_WITHIN = 12 * _HOUR
MENDED_WITHIN = 5 * 24 * _HOUR


@dataclass(frozen=True)
class Save:
    """A run that wrote, and that is not one of this job's."""

    values: str  # equal for a row with the same values
    at: float
    outcome: RowOutcome
    by_hand: bool  # a single run on the job's account, not a row of another file or a schedule's


@dataclass(frozen=True)
class Decision:
    """Rows are named by their keys."""

    continues: bool  # the file is the one that the job last had, perhaps mended or added to
    moved: dict[str, str]  # a row, and the equal one that has left the file, whose outcome is now its own
    finished: dict[str, Save]  # by hand since the job began, so they are skipped with no question
    had: list[str]  # the job has run them, but the file may be a new one
    elsewhere: dict[str, Save]  # saved by something else, which may or may not have been for this row


def decide(
    listing: Listing,
    values: Mapping[str, str],
    last: Listing | None,
    attempts: Mapping[str, Attempt],
    saves: Sequence[Save],
) -> Decision:
    """`listing` is the file now, `values` has each row's as a `Save` would, and `last` is the file before."""
    ran = {key: attempt for key, attempt in attempts.items() if not attempt.outcome.is_left}
    moved = _moved(listing.rows, ran)
    for key, gone in moved.items():
        ran[key] = ran.pop(gone)
    left = [key for key in listing.rows if key not in ran]
    if last is None or not _continues(listing, last, ran, bool(moved)):
        had = [key for key in listing.rows if key in ran]
        return Decision(False, moved, {}, had, _paired(left, values, saves))
    # Rows that are left come first: of two equal rows, the one that would be sent again takes the save.
    by_hand = [save for save in saves if save.by_hand and save.at >= last.begun_at]
    finished = _paired(left, values, by_hand)
    taken = {save.outcome.id for save in finished.values()}
    stuck = [key for key in listing.rows if key in ran and ran[key].outcome.status != "done"]
    spare = [save for save in by_hand if save.outcome.id not in taken and save.outcome.status == "done"]
    finished |= _paired(stuck, values, spare)
    taken = {save.outcome.id for save in finished.values()}
    others = [
        save
        for save in saves
        if save.outcome.id not in taken and not (last.repeats and save.at < last.begun_at)
    ]
    elsewhere = _paired([key for key in left if key not in finished], values, others)
    return Decision(True, moved, finished, [], elsewhere)


def _continues(listing: Listing, last: Listing, ran: Mapping[str, Attempt], has_moved: bool) -> bool:
    if listing.stamp == last.stamp:
        return True
    now, before = listing.rows.keys(), last.rows.keys()
    done = {key for key, attempt in ran.items() if attempt.outcome.status == "done"}
    if done & now != done & before:  # a row that is done has gone or changed, or an old one is back
        return False
    if has_moved and len(now) < len(before):  # of equal rows, either the saved one or the other was deleted
        return False
    kept = ran.keys() & now
    if last.stamp and kept and _lines(listing, kept).isdisjoint(_lines(last, before)):
        return False  # every one differs in a column that is only copied, such as the month
    ended = max((ran[key].ended_at or last.listed_at for key in kept), default=last.listed_at)
    is_mended = now != before and len(now) <= len(before)
    return listing.listed_at - ended < (MENDED_WITHIN if is_mended else EDITED_WITHIN)


def _lines(listing: Listing, keys: Collection[str]) -> set[tuple[str, str]]:
    return {(content_of(key), listing.rows[key]) for key in keys}


def _moved(rows: Collection[str], ran: Collection[str]) -> dict[str, str]:
    """Equal rows are numbered in the file's order, so mending the first gives the second its number."""
    gone: defaultdict[str, list[str]] = defaultdict(list)
    for key in ran:
        if key not in rows:
            gone[content_of(key)].append(key)
    return {key: gone[content_of(key)].pop() for key in rows if key not in ran and gone.get(content_of(key))}


def _paired(keys: Sequence[str], values: Mapping[str, str], saves: Sequence[Save]) -> dict[str, Save]:
    """A save stands for one row at most. Those that are done are taken first, and of them the newest."""
    free: defaultdict[str, list[Save]] = defaultdict(list)
    for save in sorted(saves, key=lambda save: (save.outcome.status == "done", save.at)):
        free[save.values].append(save)
    return {key: free[values[key]].pop() for key in keys if free.get(values[key])}
