"""A schedule's values that depend on the day of the run: "yesterday", or "Sales {yesterday}"."""

import re
from datetime import date
from typing import Any

from ..synthesizer.text.days import RELATIVE_DAY, in_figures
from ..workflows.values import map_texts

_IN_BRACES = re.compile(rf"\{{({RELATIVE_DAY.pattern})\}}", re.IGNORECASE)


def as_template(text: str, is_date: bool) -> str | None:
    """The value as `fill_in` takes it, or None if it is the same every day. Only a date needs no braces."""
    words = " ".join(text.split())
    if is_date and RELATIVE_DAY.fullmatch(words):
        return f"{{{words}}}"
    return text if _IN_BRACES.search(text) else None


def fill_in(template: str, today: date) -> str:
    return _IN_BRACES.sub(lambda day: in_figures(day[1], today), template)


def with_days(value: Any, day: date) -> Any:
    """`fill_in`, for each text in a workflow's input."""
    return map_texts(value, lambda text: fill_in(text, day))
