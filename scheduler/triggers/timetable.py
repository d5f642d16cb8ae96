"""When a schedule is due. Moments are seconds since 1970."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo, available_timezones

from croniter import CroniterBadDateError, CroniterError, croniter
from rapidfuzz import process
from tzlocal import get_localzone_name

from ...recipes.errors import InputError
from .phrases import cron_of

_LONGEST = 200
_ALIKE = 85  # of 100, for a time zone that may have been meant
_RANGE = re.compile(r"(\w+)-(\w+)(?:/\d+)?")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_NUMBERS = {
    name: number
    for names, first in ((_MONTHS, 1), (_WEEKDAYS, 0))
    for number, name in enumerate(names, first)
}
_EXAMPLES = '"0 9 * * 1-5", "weekdays at 9", "every 15 minutes" or "on the 1st at 8:30"'


@dataclass(frozen=True)
class Timetable:
    cron: str
    zone: str

    def after(self, moment: float) -> float:
        """The first time later than `moment`.

        A time of day comes once on a night when the clocks change: at its first passing if it
        is repeated, and an hour on if it is skipped. What runs every hour just goes on.
        """
        zone, start = ZoneInfo(self.zone), self.local(int(moment))
        hour, day, _, weekday = self.cron.split()[-4:]
        every_hour = hour in ("*", "*/1", "0-23")
        times = croniter(
            _RANGE.sub(_single_if_equal, self.cron),
            start if every_hour else start.replace(tzinfo=None),
            day_or=not (day.startswith("*") or weekday.startswith("*")),  # cron's rule, also for */2
            second_at_beginning=True,
        )
        while True:
            time = times.get_next(datetime)
            if (due := (time if every_hour else time.replace(tzinfo=zone, fold=0)).timestamp()) > moment:
                return due

    def latest(self, first: float, now: float) -> float:
        """The last time from `first`, which is one, up to `now`. Quick however many lie between."""
        seconds = range(int(first), int(now) + 1)
        return seconds[bisect_left(seconds, True, key=lambda second: self.after(second) > now)]

    def upcoming(self, moment: float, count: int) -> list[datetime]:
        return [self.local(moment := self.after(moment)) for _ in range(count)]

    def local(self, moment: float) -> datetime:
        return datetime.fromtimestamp(moment, ZoneInfo(self.zone))


def read_timetable(when: str, zone: str | None) -> Timetable:
    """From cron or plain words, by default in this machine's time zone. Raises InputError."""
    if len(when) > _LONGEST:
        raise InputError(f"The time is longer than the limit of {_LONGEST} characters.")
    try:
        timetable = Timetable(_cron(when), _zone(zone))
        timetable.after(datetime.now().timestamp())
    except CroniterBadDateError:
        raise InputError(f'"{when}" never comes.') from None
    except CroniterError:
        raise InputError(f'"{when}" is not a time that I can read. Write it like {_EXAMPLES}.') from None
    except ValueError as error:
        raise InputError(f"{error}.") from None
    return timetable


def _single_if_equal(span: re.Match[str]) -> str:
    """To cron 9-9 is 9, and to croniter it is every value."""
    low, high = (int(end) if end.isdecimal() else _NUMBERS.get(end.lower(), end) for end in span.groups())
    return span[1] if low == high else span[0]


def _cron(when: str) -> str:
    aliases = {
        "@hourly": "0 * * * *",
        "@daily": "0 0 * * *",
        "@weekly": "0 0 * * 0",
        "@monthly": "0 0 1 * *",
        "@yearly": "0 0 1 1 *",
    }
    cron = aliases.get(when.strip().lower()) or (when.strip() and cron_of(when)) or " ".join(when.split())
    # croniter's R draws a new time whenever it is asked, so it could come twice a day.
    if len(cron.split()) not in (5, 6) or re.search(r"\b[rh]\b", cron, re.IGNORECASE):
        raise CroniterError
    return cron


def _zone(name: str | None) -> str:
    if name is None:
        try:
            name = get_localzone_name() or "UTC"
        except (LookupError, ValueError):
            raise ValueError("This machine's time zone has no name; give one with --tz") from None
    known = {zone.lower(): zone for zone in available_timezones()}
    if name.lower() in known:
        return known[name.lower()]
    close = process.extractOne(name.lower().replace(" ", "_"), list(known), score_cutoff=_ALIKE)
    hint = f"did you mean {known[close[0]]}?" if close else "write it like Europe/Berlin"
    raise ValueError(f'"{name}" is not a time zone ({hint})')
