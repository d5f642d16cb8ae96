"""Waiting for a server that answers 429 Too Many Requests."""

from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

MOST_SECONDS = 300  # of waiting, in one call
SHORTEST_PAUSE = 1  # so that "Retry-After: 0" starts no flood


def pause_for(retry_after: str | None, waited: float) -> float | None:
    """Seconds until the next try. None if that is too late. With no word from the server, it doubles."""
    asked = _seconds(retry_after or "")
    pause = max(waited if asked is None else asked, SHORTEST_PAUSE)
    return pause if waited + pause <= MOST_SECONDS else None


def _seconds(retry_after: str) -> float | None:
    """The header is a number of seconds, or a date (RFC 9110, section 10.2.3)."""
    with suppress(ValueError):
        return float(retry_after) if retry_after[:1].isdecimal() else _until(retry_after)
    return None


def _until(date: str) -> float:
    moment = parsedate_to_datetime(date)
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
