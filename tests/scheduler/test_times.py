from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from showonce.recipes.errors import InputError
from showonce.scheduler.relative import as_template, fill_in
from showonce.scheduler.triggers.timetable import Timetable, read_timetable


def moment(text):
    return datetime.fromisoformat(text).timestamp()


def upcoming(cron, start, count=3, zone="America/New_York"):
    return [one.strftime("%d %H:%M %Z") for one in Timetable(cron, zone).upcoming(moment(start), count)]


def test_words_and_cron_are_read():
    expected = {
        "Weekdays at 9": "0 9 * * 1-5",
        "every weekday at 9:30 pm": "30 21 * * 1-5",
        "at noon on weekends": "0 12 * * 0,6",
        "daily at 12am": "0 0 * * *",
        "every day at 9 and 17": "0 9,17 * * *",
        "Mondays, Wed and friday at 08:05": "5 8 * * 1,3,5",
        "every week on sunday at midnight": "0 0 * * 0",
        "friday to monday at 7": "0 7 * * 5,6,0,1",
        "on the 1st and 15th at 6": "0 6 1,15 * *",
        "last day of the month at 18": "0 18 L * *",
        "every 15 minutes": "*/15 * * * *",
        "every 5 seconds on weekdays": "*/5 * * * * 1-5",
        "every 60 minutes": "0 * * * *",
        "hourly": "0 * * * *",
        "@daily": "0 0 * * *",
        " */2  * * * * * ": "*/2 * * * * *",
        "0 9 * * MON-FRI": "0 9 * * MON-FRI",
    }
    assert {words: read_timetable(words, "UTC").cron for words in expected} == expected


@pytest.mark.parametrize(
    ("when", "zone", "cause"),
    [
        ("", "UTC", "not a time"),
        ("61 * * * *", "UTC", "not a time"),
        ("* * * *", "UTC", "not a time"),
        ("R R * * *", "UTC", "not a time"),
        ("every other monday at 9", "UTC", "not a time"),
        ("0 0 30 2 *", "UTC", "never comes"),
        ("every 7 minutes", "UTC", "uneven gaps"),
        ("weekdays", "UTC", "needs a time of day"),
        ("daily at 25", "UTC", "not a time of day"),
        ("daily at 9 and 17:30", "UTC", "same minutes"),
        ("on the 31st at 9", "UTC", "some months"),
        ("hourly", "Berlin", "did you mean Europe/Berlin"),
        ("hourly", "../etc/passwd", "not a time zone"),
    ],
)
def test_a_time_that_is_unclear_is_refused(when, zone, cause):
    with pytest.raises(InputError, match=cause):
        read_timetable(when, zone)


def test_a_sixth_field_leads_and_is_seconds():
    assert Timetable("15 30 9 * * *", "UTC").after(moment("2030-01-01T00:00Z")) == moment(
        "2030-01-01T09:30:15Z"
    )


@pytest.mark.parametrize(
    ("cron", "times"),
    [
        ("0 9-9 * * *", ["01 09:00", "02 09:00", "03 09:00"]),
        ("5-5/2 9,17-17 * * *", ["01 09:05", "01 17:05", "02 09:05"]),
        ("0 9 * * MON-1", ["07 09:00", "14 09:00", "21 09:00"]),
        ("0 9 */2 * 1", ["07 09:00", "21 09:00", "11 09:00"]),
        ("0 9 2 * 1", ["02 09:00", "07 09:00", "14 09:00"]),
    ],
)
def test_equal_ranges_and_the_two_day_fields_mean_what_they_do_to_cron(cron, times):
    assert upcoming(cron, "2030-01-01T00:00Z", zone="UTC") == [f"{time} UTC" for time in times]


def cron_fields(first, last):
    """A field's text, with the values that it stands for."""
    ends = st.tuples(st.integers(first, last), st.integers(first, last)).map(sorted)
    steps = st.integers(1, 4)
    part = st.one_of(
        st.integers(first, last).map(lambda one: (str(one), {one})),
        ends.map(lambda two: (f"{two[0]}-{two[1]}", set(range(two[0], two[1] + 1)))),
        st.builds(lambda two, n: (f"{two[0]}-{two[1]}/{n}", set(range(two[0], two[1] + 1, n))), ends, steps),
        steps.map(lambda step: (f"*/{step}", set(range(first, last + 1, step)))),
        st.just((f"{first}-{last}", set(range(first, last + 1)))),
    )
    return st.just(("*", set(range(first, last + 1)))) | st.lists(part, min_size=1, max_size=2).map(
        lambda parts: (",".join(text for text, _ in parts), set().union(*(values for _, values in parts)))
    )


@settings(max_examples=100, deadline=None, derandomize=True)
@given(cron_fields(0, 23), cron_fields(1, 31), cron_fields(0, 7))
def test_any_hours_and_days_come_as_crons_own_rule_has_them(hour, day, weekday):
    needs = all if "*" in (day[0][0], weekday[0][0]) else any
    start = datetime(2030, 1, 1, tzinfo=UTC)
    expected = [
        one + timedelta(hours=min(hour[1]))
        for one in (start + timedelta(days) for days in range(700))
        if needs([one.day in day[1], one.isoweekday() % 7 in {number % 7 for number in weekday[1]}])
    ]
    timetable = Timetable(f"0 {hour[0]} {day[0]} * {weekday[0]}", "UTC")
    for first in expected[:8]:
        times = timetable.upcoming(start.timestamp() - 1, len(hour[1]))
        assert times == [first.replace(hour=one) for one in sorted(hour[1])]
        start = first.replace(hour=0) + timedelta(1)


def test_a_time_of_day_comes_once_when_the_clocks_go_back_or_forward():
    assert upcoming("30 1 * * *", "2030-11-02T12:00Z") == ["03 01:30 EDT", "04 01:30 EST", "05 01:30 EST"]
    assert upcoming("30 1 * * *", "2030-11-03T06:10Z", 1) == ["04 01:30 EST"]
    assert upcoming("30 2 * * *", "2030-03-09T12:00Z", 2) == ["10 03:30 EDT", "11 02:30 EDT"]
    assert upcoming("30 2,3 * * *", "2030-03-09T12:00Z", 2) == ["10 03:30 EDT", "11 02:30 EDT"]


def test_what_runs_every_hour_goes_on_through_a_clock_change():
    assert upcoming("30 * * * *", "2030-11-03T05:00Z") == ["03 01:30 EDT", "03 01:30 EST", "03 02:30 EST"]
    assert upcoming("30 * * * *", "2030-03-10T06:00Z", 2) == ["10 01:30 EST", "10 03:30 EDT"]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.sampled_from(["30 1 * * *", "30 2 * * *", "15 * * * *", "0 */2 * * *", "0,30 0-3 * * *"]),
    st.sampled_from(["America/New_York", "Europe/Berlin", "Australia/Lord_Howe"]),
    st.sampled_from(["2030-03-09", "2030-03-30", "2030-04-06", "2030-10-05", "2030-10-26", "2030-11-02"]),
    st.integers(0, 2 * 24 * 3600),
)
def test_the_latest_missed_time_is_the_last_of_them_all(cron, zone, day, seconds):
    timetable = Timetable(cron, zone)
    first = last = timetable.after(datetime.fromisoformat(day).replace(tzinfo=UTC).timestamp())
    while (following := timetable.after(last)) <= first + seconds:
        assert following > last
        last = following
    assert timetable.latest(first, first + seconds) == last


def test_days_are_worked_out_from_the_day_of_the_run():
    expected = {
        "Yesterday": "2032-03-30",
        "1 month ago": "2032-02-29",
        "in 2 weeks": "2032-04-14",
        "last wednesday": "2032-03-24",
        "next monday": "2032-04-05",
        "first day of this week": "2032-03-29",
        "last day of last month": "2032-02-29",
        "first day of next year": "2033-01-01",
    }
    assert {words: fill_in(as_template(words, True), date(2032, 3, 31)) for words in expected} == expected


def test_in_text_only_a_day_in_braces_is_relative():
    assert as_template("yesterday", False) is as_template("{price} today", False) is None
    assert fill_in(as_template("Sales {yesterday} {x}", False), date(2030, 1, 1)) == "Sales 2029-12-31 {x}"


@pytest.mark.parametrize(
    ("words", "cron"),
    [
        ("every morning at 8", "0 8 * * *"),
        ("weekdays 9am", "0 9 * * 1-5"),
        ("weekdays at 9.30", "30 9 * * 1-5"),
        ("every Monday at 8 a.m.", "0 8 * * 1"),
        ("Friday afternoons at 3", "0 15 * * 5"),
        ("every night at 2", "0 2 * * *"),
        ("nightly at 11", "0 23 * * *"),
        ("17:00 every workday", "0 17 * * 1-5"),
        ("Tues & Thurs @ 7", "0 7 * * 2,4"),
        ("every day at half past 6", "30 6 * * *"),
        ("twice a day at 9 and 17", "0 9,17 * * *"),
        ("Mon - Fri, at 8 o'clock", "0 8 * * 1,2,3,4,5"),
        ("first Monday of the month at 9", "0 9 * * 1#1"),
        ("last friday of each month at noon", "0 12 * * L5"),
        ("every half hour", "*/30 * * * *"),
        ("hourly from 9 to 12 on weekdays", "0 9,10,11,12 * * 1-5"),
        ("every 30 mins between 9am and 11am", "*/30 9,10 * * *"),
    ],
)
def test_times_are_taken_as_people_write_them(words, cron):
    assert read_timetable(words, "UTC").cron == cron
