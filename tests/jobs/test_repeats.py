"""Which rows are skipped, run or asked about."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from showonce.jobs.job import content_of
from showonce.jobs.repeats import Save, decide
from showonce.store.jobs import Attempt, Listing, RowOutcome

HOUR, DAY = 3600, 86400
OUTCOMES = {
    "d": RowOutcome(status="done", wrote=True),
    "f": RowOutcome(status="failed"),
    "?": RowOutcome(status="in_doubt", wrote=True),
    "-": RowOutcome(),
}
quick = settings(max_examples=200, derandomize=True, deadline=None)
sheets = st.text("abcd", min_size=1, max_size=6)
jobs = st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("df?-")), min_size=1, max_size=6).map(
    lambda rows: ["".join(column) for column in zip(*rows, strict=True)]
)
ages = st.integers(1, 400 * DAY)


def listing(rows, at=0, copied="same", **more):
    """Each letter is a row, and the file was written at that time."""
    keys = {f"{row}-{rows[: index + 1].count(row)}": copied for index, row in enumerate(rows)}
    return Listing(file="f", account=None, stamp=f"{rows}{at}", rows=keys, listed_at=at, begun_at=at, **more)


def saves(rows, at=1, by_hand=False):
    return [
        Save(row, at, RowOutcome(status="done", wrote=True, id=f"{by_hand}{at}-{index}"), by_hand)
        for index, row in enumerate(rows)
    ]


def decided(now, last=None, statuses="", others=()):
    pairs = zip(last.rows if last else (), statuses, strict=True)
    attempts = {key: Attempt(0, OUTCOMES[status], 0.5) for key, status in pairs}
    decision = decide(now, {key: content_of(key) for key in now.rows}, last, attempts, others)
    asked = {*decision.had, *decision.elsewhere}
    outcomes = {key: attempts.get(decision.moved.get(key, key)) for key in now.rows}
    left = {key for key, attempt in outcomes.items() if not attempt or attempt.outcome.is_left}
    return decision, letters(asked), letters(left - asked - decision.finished.keys())


def letters(keys):
    return "".join(sorted(map(content_of, keys)))


def left_of(rows, statuses):
    return "".join(sorted(row for row, status in zip(rows, statuses, strict=True) if status in "f-"))


@pytest.mark.parametrize(
    ("before", "statuses", "now", "age", "asked", "run"),
    [
        ("ab", "dd", "abc", HOUR, "", "c"),  # a row is added
        ("ab", "dd", "ba", HOUR, "", ""),  # sorted
        ("ab", "dd", "ab", DAY, "ab", ""),  # the next day's file has the same rows
        ("ab", "dd", "abc", 30 * DAY, "ab", "c"),
        ("ab", "dd", "ac", 60, "a", "c"),  # a row that was done is another now
        ("ab", "dd", "cd", 60, "", "cd"),
        ("ab", "df", "ac", 3 * DAY, "", "c"),  # mended after the weekend
        ("ab", "df", "ac", 7 * DAY, "a", "c"),
        ("ab", "df", "b", 30 * DAY, "", "b"),  # the rows that are done are taken out
        ("aa", "fd", "ca", 60, "", "c"),  # the first of two equal rows is mended
        ("aa", "fd", "a", 60, "a", ""),  # or one of them is deleted
    ],
)
def test_a_changed_file_is_the_same_one_or_is_asked_about(before, statuses, now, age, asked, run):
    assert decided(listing(now, age), listing(before), statuses)[1:] == (asked, run)


def test_equal_values_under_another_month_are_asked_about():
    assert decided(listing("ab", 60, "February"), listing("ab", 0, "January"), "dd")[1:] == ("ab", "")


def test_a_single_run_settles_a_row_in_doubt_but_first_one_that_would_be_sent():
    for count, finished in ((1, ["a-2"]), (2, ["a-2", "a-1"])):
        decision, _, _ = decided(listing("aa"), listing("aa"), "?f", saves("a" * count, by_hand=True))
        assert list(decision.finished) == finished


def test_a_single_run_from_before_the_job_is_asked_about():
    assert decided(listing("ab", 60), others=saves("a", by_hand=True))[1:] == ("a", "b")


@quick
@given(jobs, ages, sheets, sheets)
def test_the_same_command_asks_nothing_and_runs_what_is_left(job, age, by_hand, answered):
    rows, statuses = job
    last = listing(rows, repeats=True)
    others = saves(by_hand, by_hand=True) + saves(answered, at=-1)
    _, asked, run = decided(last.model_copy(update={"listed_at": age}), last, statuses, others)
    assert (asked, Counter(run)) == ("", Counter(left_of(rows, statuses)) - Counter(by_hand))


@quick
@given(jobs, st.data())
def test_mending_a_failed_row_asks_nothing_and_repeats_no_other(job, data):
    rows, statuses = job
    at = data.draw(st.integers(0, len(rows) - 1))
    statuses, mended = f"{statuses[:at]}f{statuses[at + 1 :]}", f"{rows[:at]}z{rows[at + 1 :]}"
    shuffled = "".join(data.draw(st.permutations(mended)))
    assert decided(listing(shuffled, HOUR), listing(rows), statuses)[1:] == ("", left_of(mended, statuses))


@quick
@given(jobs, sheets, ages, sheets, st.booleans())
def test_no_row_runs_unasked_while_a_save_could_be_its_own(job, now, age, elsewhere, by_hand):
    rows, statuses = job
    decision, _, run = decided(listing(now, age), listing(rows), statuses, saves(elsewhere, by_hand=by_hand))
    saved = Counter(rows) - Counter(left_of(rows, statuses)) + Counter(elsewhere)
    assert Counter(run) == Counter(now) - saved
    used = [save.outcome.id for save in (*decision.finished.values(), *decision.elsewhere.values())]
    assert len(used) == len(set(used))


@quick
@given(jobs, sheets, st.integers(6 * DAY, 400 * DAY))
def test_no_row_of_next_weeks_file_is_skipped_unasked(job, now, age):
    _, asked, run = decided(listing(now, age), listing(job[0]), job[1])
    assert Counter(asked + run) == Counter(now)
