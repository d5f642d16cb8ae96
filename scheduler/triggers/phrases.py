"""Plain words for a repeating time, as cron: "weekdays at 9" is `0 9 * * 1-5`."""

import re

from ...recipes.values import time_reading
from ...synthesizer.text.days import WEEKDAYS

_INTERVALS = {  # how many make the next unit, and the cron for every Nth
    "second": (60, "{} * * * * *"),
    "minute": (60, "{} * * * *"),
    "hour": (24, "0 {} * * *"),
}
_CLOCK = r"(?:noon|midnight|\d\d?(?::\d\d)?(?: ?[ap]m)?)"
_SURE_CLOCK = r"(?:noon|midnight|\d\d?:\d\d(?: ?[ap]m)?|\d\d? ?[ap]m)"  # which needs no "at"
_PART_OF_DAY = re.compile(r"\b(?:in the |at )?(morning|afternoon|evening|night)s?\b")
_WEEKS = {"first": "#1", "1st": "#1", "second": "#2", "2nd": "#2", "third": "#3", "3rd": "#3", "fourth": "#4"}
_AND = r"(?:,? and |, ?)"
_ORDINAL = r"\d\d?(?:st|nd|rd|th)"
_DAY_NUMBERS = {
    spelling: str(number % 7)
    for number, day in enumerate(WEEKDAYS, 1)
    for spelling in (day, f"{day}s", day[:3], day[:4], day[:5])
}


def cron_of(words: str) -> str | None:
    """None if the words are not understood. Raises ValueError if they are, and cron cannot do it."""
    words = _plain(words)
    if every := re.fullmatch(r"every (?:(\d{1,4}) )?(second|minute|hour)s?(?: (.+))?", words):
        return _repeating(int(every[1] or 1), every[2], every[3] or "")
    part = _PART_OF_DAY.search(words)
    rest = " ".join(_PART_OF_DAY.sub(" ", words).split())
    at = re.search(rf"\bat ({_CLOCK}(?:{_AND}{_CLOCK})*)(?!\S)", rest)
    at = at or re.search(rf"(?<!\S)((?:{_CLOCK}{_AND})*{_SURE_CLOCK})(?!\S)", rest)
    at = at or re.search(r"(?:(?<=day )|(?<=days )|(?<=daily ))(\d\d?)$", rest)
    days = _days(f"{rest[: at.start()]} {rest[at.end() :]}" if at else rest)
    if days and not at:
        raise ValueError(f'"{words}" needs a time of day, such as "{words} at 9"')
    return f"{_times(re.split(_AND, at[1]), part[1] if part else '')} {days}" if at and days else None


def _plain(words: str) -> str:
    words = " ".join(words.lower().replace("’", "'").split())
    spellings = [
        (r"(?<=[\d ])([ap])\.m\b\.?", r"\1m"),
        (r"\.$| o'clock|\b(?:once|twice) (?=a )|, (?=at )", lambda found: " " * found[0].startswith(",")),
        (r"\b(\d\d?)[.h](\d\d)(?!\d)", r"\1:\2"),
        (r"\bhalf past (\d\d?)", r"\1:30"),
        (r"\bquarter past (\d\d?)", r"\1:15"),
        (r"\bhourly\b|^an hour", "every hour"),
        (r"\bhalf(?: an)?[ -]hour\b", "30 minutes"),
        (r"\bmins?\b", "minutes"),
        (r"^a (?=day|week|month)", "every "),
        (r"\bnightly\b", "every night"),
        (r"\bmidday\b", "noon"),
        (r"\b(?:work(?:ing)?|business) ?(days?)\b", r"week\1"),
        (r" ?@ ?(?=\d)", " at "),
        (r" ?& ?", " and "),
    ]
    for pattern, plain in spellings:
        words = re.sub(pattern, plain, words)
    return words


def _repeating(count: int, unit: str, rest: str) -> str | None:
    span = re.search(rf"\b(?:from|between) ({_CLOCK}) (?:to|and|until) ({_CLOCK})(?!\S)", rest)
    days = _days(f"{rest[: span.start()]} {rest[span.end() :]}" if span else rest)
    *finer, hours = _interval(count, unit).split()[:-3]
    if days and span:
        (first, first_minute), (last, last_minute) = (_clock(one, "") for one in span.groups())
        if first_minute or last_minute or last <= first:
            raise ValueError(f'write "{span[0]}" with full hours on the 24-hour clock, such as from 9 to 17')
        is_hourly = finer == ["0"]  # then the last hour has its one time too
        hours = ",".join(map(str, range(first, last + is_hourly, count if unit == "hour" else 1)))
    return days and " ".join([*finer, hours, days])


def _interval(count: int, unit: str) -> str:
    whole, cron = _INTERVALS[unit]
    if count == whole:
        return {"second": "* * * * *", "minute": "0 * * * *", "hour": "0 0 * * *"}[unit]
    if not count or whole % count:
        even = ", ".join(str(number) for number in range(1, whole + 1) if not whole % number)
        raise ValueError(f"every {count} {unit}s would leave uneven gaps; use one of {even}")
    return cron.format(f"*/{count}" if count > 1 else "*")


def _clock(clock: str, part_of_day: str) -> tuple[int, int]:
    plain = {"noon": "12:00", "midnight": "0:00"}.get(clock, f"{clock}:00" if clock.isdigit() else clock)
    if not (time := time_reading(plain)):
        raise ValueError(f'"{clock}" is not a time of day')
    hour, is_bare = int(time[:2]), clock[-1].isdigit()
    if is_bare and part_of_day == "night" and hour == 12:
        hour = 0
    elif is_bare and part_of_day not in ("", "morning") and (6 if part_of_day == "night" else 1) <= hour < 12:
        hour += 12
    return hour, int(time[3:])


def _times(clocks: list[str], part_of_day: str) -> str:
    hours, minutes = map(set, zip(*(_clock(clock, part_of_day) for clock in clocks), strict=True))
    if len(minutes) > 1:
        raise ValueError("the times of one schedule must have the same minutes; add a schedule for each")
    return f"{minutes.pop()} {','.join(map(str, sorted(hours)))}"


def _days(words: str) -> str | None:
    """Cron's last three fields."""
    words = " ".join(re.sub(r"\b(?:every|each|on|the)\b", " ", words).split())
    if words in ("", "day", "daily"):
        return "* * *"
    if words.removesuffix("s") in ("weekday", "weekend"):
        return "* * 1-5" if words.startswith("weekday") else "* * 0,6"
    if span := re.fullmatch(r"(\w+)(?: to | through | ?[-–] ?)(\w+)", words):
        if not {span[1], span[2]} <= _DAY_NUMBERS.keys():
            return None
        first, last = int(_DAY_NUMBERS[span[1]]), int(_DAY_NUMBERS[span[2]])
        return "* * " + ",".join(str((first + step) % 7) for step in range((last - first) % 7 + 1))
    named = re.split(_AND, re.sub(r"^week(?:ly)? ", "", words))
    if all(day in _DAY_NUMBERS for day in named):
        return "* * " + ",".join(_DAY_NUMBERS[day] for day in named)
    words = re.sub(r"^month(?:ly)? | of month$", "", words)
    which, _, day = words.partition(" ")
    if day in _DAY_NUMBERS and which in (*_WEEKS, "last"):
        return f"* * L{_DAY_NUMBERS[day]}" if which == "last" else f"* * {_DAY_NUMBERS[day]}{_WEEKS[which]}"
    if words in ("first", "first day", "last day"):
        return "L * *" if words == "last day" else "1 * *"
    if re.fullmatch(rf"{_ORDINAL}(?:{_AND}{_ORDINAL})*", words):
        days = [int(day) for day in re.findall(r"\d+", words)]
        if max(days) > 28:
            raise ValueError(f'some months have no day {max(days)}; use "last day of the month", or cron')
        return f"{','.join(map(str, days))} * *"
    return None
