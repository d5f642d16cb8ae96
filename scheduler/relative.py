"""Days that are named from the day of a run: "yesterday", "in 2 weeks", "first day of last month"."""

import re
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_OFFSETS = {"yesterday": -1, "today": 0, "tomorrow": 1, "last": -1, "this": 0, "next": 1}
_UNIT = "day|week|month|year"
_PHRASE = (
    r"(?P<near>yesterday|today|tomorrow)"
    rf"|(?P<back>\d{{1,3}}) (?P<back_unit>{_UNIT})s? ago"
    rf"|in (?P<ahead>\d{{1,3}}) (?P<ahead_unit>{_UNIT})s?"
    r"|(?P<end>first|last) day of (?P<period_from>last|this|next) (?P<period>week|month|year)"
    rf"|(?P<weekday_from>last|next) (?P<weekday>{'|'.join(WEEKDAYS)})"
)
PHRASE = re.compile(rf"\b(?:{_PHRASE})\b", re.IGNORECASE | re.ASCII)
_IN_BRACES = re.compile(rf"\{{(?:{_PHRASE})\}}", re.IGNORECASE | re.ASCII)


def as_template(text: str, is_date: bool) -> str | None:
    """The value as `fill_in` takes it, or None if it is the same every day. Only a date needs no braces."""
    words = " ".join(text.split())
    if is_date and PHRASE.fullmatch(words):
        return f"{{{words}}}"
    return text if _IN_BRACES.search(text) else None


def fill_in(template: str, today: date) -> str:
    return _IN_BRACES.sub(lambda phrase: day_of(phrase, today).isoformat(), template)


def day_of(phrase: re.Match[str], today: date) -> date:
    words = {name: word.lower() for name, word in phrase.groupdict().items() if word}
    if "near" in words:
        return _moved(today, _OFFSETS[words["near"]], "day")
    if "back" in words:
        return _moved(today, -int(words["back"]), words["back_unit"])
    if "ahead" in words:
        return _moved(today, int(words["ahead"]), words["ahead_unit"])
    if "weekday" in words:
        direction = _OFFSETS[words["weekday_from"]]
        days = (WEEKDAYS.index(words["weekday"]) - today.weekday()) * direction % 7 or 7
        return _moved(today, direction * days, "day")
    period = words["period"]
    starts = {
        "week": today - timedelta(today.weekday()),
        "month": today.replace(day=1),
        "year": today.replace(month=1, day=1),
    }
    first = _moved(starts[period], _OFFSETS[words["period_from"]], period)
    return first if words["end"] == "first" else _moved(first, 1, period) - timedelta(1)


def _moved(day: date, count: int, unit: str) -> date:
    steps = {
        "day": relativedelta(days=1),
        "week": relativedelta(weeks=1),
        "month": relativedelta(months=1),
        "year": relativedelta(years=1),
    }
    return day + steps[unit] * count
