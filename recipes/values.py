"""Typed values: reading them as people write them, and writing them as a page wants them."""

import re
import unicodedata
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path, PurePath

Value = str | Decimal | date | bool | Path | list[str]

AND = "(?:and|&|und)"  # before the last item of a list
_TRUE = {"true", "yes", "y", "on", "1"}
_FALSE = {"false", "no", "n", "off", "0"}
_WHOLE = r"\d+|[1-9]\d{0,2}(?P<group>[G '])\d{3}(?:(?P=group)\d{3})*"
_NUMBERS = {  # by decimal mark; G is the other mark
    point: re.compile(
        rf"(?P<sign>[+-]?)(?P<whole>{_WHOLE.replace('G', other)}|(?=.\d))(?:[{point}](?P<decimals>\d*))?"
    )
    for point, other in (".,", ",.")
}
_ORDINALS = (
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh",
    "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth", "eighteenth",
    "nineteenth", "twentieth",
)  # fmt: skip
_COUNTED = rf"[1-9]\d{{0,5}}(?:st|nd|rd|th)|{'|'.join(_ORDINALS)}"
ORDINAL = rf"(?:{_COUNTED})(?:(?:[ -](?:to|from))?[ -]last)?|last"
_MOMENT = re.compile(r"(.*?\d)(?:t|,? (?:at |um )?)(\d\d?:\d\d(?: ?[ap]m)?|\d\d? ?[ap]m)")
_LONGEST_DATE, _LONGEST_MOMENT = 20, 39  # characters
_NUMBER_PICTURE = re.compile(r"(?:#(.)##)?0(?:([.,])(0*)#?)?")
DATE_FORMS = (
    "%Y-%m-%d", "%Y/%m/%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%d %B %Y",
    "%d %b %Y", "%B %d, %Y", "%b %d, %Y", "%B %d %Y", "%b %d %Y", "%b. %d, %Y", "%Y年%m月%d日",
)  # fmt: skip


class Shown(str):
    """Text as a page showed it. Written in a form, it is the number or date that it means."""

    meaning: Decimal | date | None = None


def fold(text: str) -> str:
    """Text without its case and spacing, for comparing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def bare_amount(text: str) -> str:
    return text.strip("$€£¥% \u00a0")


def numbers_by_mark(text: str) -> dict[str, tuple[Decimal, str]]:
    """For each decimal mark that the text fits, the number and the picture (`#,##0.00`) that writes it so."""
    readings = {}
    for point, pattern in _NUMBERS.items():
        if found := pattern.fullmatch(text):
            sign, whole, group, decimals = found.groups("")
            digits = f"{sign}{whole.replace(group, '') or 0}{'.' * bool(decimals)}{decimals}"
            picture = (f"#{group}##0" if group else "0") + (point + "0" * len(decimals) if decimals else "")
            readings[point] = Decimal(digits), picture
    return readings


def number_readings(text: str) -> dict[Decimal, str]:
    """Each number the text can mean, with its picture. By itself, 1.234 is taken as it stands."""
    text = fold(text)
    by_mark = {} if re.search(r"(?<!\d),|,$", text) else numbers_by_mark(text)  # that comma is punctuation
    if "." in by_mark and "." in text:
        return dict([by_mark["."]])
    return dict(by_mark[point] for point in ",." if point in by_mark)


def date_readings(text: str) -> dict[date, str]:
    """Each day the text can mean, with the `strftime` form that reads it that way."""
    text = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", fold(text))
    readings: dict[date, str] = {}
    if len(text) > _LONGEST_DATE or not re.search(r"\d{4}", text):
        return readings
    for form in DATE_FORMS:
        try:
            readings.setdefault(datetime.strptime(text, form).date(), form)
        except ValueError:
            continue
    return readings


def time_reading(text: str) -> str | None:
    """The time of day as HH:MM, if the text is one."""
    if not re.fullmatch(r"\d\d?(:\d\d?)? ?([^\d\s]{2,4})?", text := fold(text)):
        return None  # every cell of a page comes by here, and strptime is slow to refuse
    for form in ("%H:%M", "%I:%M %p", "%I:%M%p", "%I %p", "%I%p"):
        try:
            return datetime.strptime(text, form).strftime("%H:%M")
        except ValueError:
            continue
    return None


def moment_readings(text: str) -> set[str]:
    """Each day and time that the text can mean, as a browser's own field holds them."""
    parts = _MOMENT.fullmatch(fold(text)) if len(text) <= _LONGEST_MOMENT else None
    time = time_reading(parts[2]) if parts else None
    return {f"{day.isoformat()}T{time}" for day in date_readings(parts[1])} if parts and time else set()


def parse_moment(text: str) -> str:
    readings = sorted(moment_readings(text))
    if len(readings) != 1:
        doubt = f"could be {' or '.join(readings)}" if readings else "is not a day and a time"
        raise ValueError(f'"{text}" {doubt}; write it as YYYY-MM-DD HH:MM')
    return readings[0]


def parse_number(text: str) -> Decimal:
    readings = list(number_readings(text))
    if not readings:
        raise ValueError(f'"{text}" is not a number')
    if len(readings) > 1:
        raise ValueError(f'"{text}" could be {readings[0]} or {readings[1]}; write it as one of those')
    return readings[0]


def parse_date(text: str) -> date:
    readings = list(date_readings(text))
    if not readings:
        raise ValueError(f'"{text}" is not a date; write it as YYYY-MM-DD')
    if len(readings) > 1:
        raise ValueError(f'"{text}" could be {readings[0]} or {readings[1]}; write it as one of those')
    return readings[0]


def parse_boolean(text: str) -> bool:
    if fold(text) not in _TRUE | _FALSE:
        raise ValueError(f'"{text}" is neither yes nor no')
    return fold(text) in _TRUE


def parse_ordinal(text: str) -> int:
    """A place counted from 1. The last is -1, and the second to last -2."""
    words = fold(text).removeprefix("the ")
    if not re.fullmatch(rf"{ORDINAL}|#?[1-9]\d{{0,5}}\.?", words):
        raise ValueError(f'"{text}" is not a position such as 3, 3rd, third or last')
    digits, word = re.search(r"\d+", words), re.split("[ -]", words)[0]
    place = int(digits[0]) if digits else _ORDINALS.index(word) + 1 if word in _ORDINALS else 1
    return -place if words.endswith("last") else place


def show_ordinal(place: int) -> str:
    if place < 0:
        return "last" if place == -1 else f"{show_ordinal(-place)} to last"
    ending = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{ending}"


def show(value: Value, form: str | None = None) -> str:
    """The text to type or look for. A form pads a number, but never rounds it."""
    match value:
        case list() if form in ("first", "last"):
            return value[-(form == "last")] if value else ""
        case str() | Path() if form in ("name", "stem"):
            return getattr(PurePath(value), form)
        case str() | Path() if form == "slug":
            return "-".join(re.findall(r"[^\W_]+", fold(value.stem if isinstance(value, Path) else value)))
        case bool():
            return "true" if value else "false"
        case Decimal():
            return _show_number(value, form or "0")
        case date():
            return _show_date(value, form) if form else value.isoformat()
        case list():
            return ", ".join(value)
        case str() if form in ("upper", "lower"):
            return value.upper() if form == "upper" else value.lower()
        case Shown() if form and value.meaning is not None:
            return show(value.meaning, form)
        case _:
            return str(value)


def to_json(value: Value) -> str | int | float | bool | list[str]:
    if isinstance(value, Decimal):
        whole = value == value.to_integral_value()
        return int(value) if whole else float(value) if Decimal(str(float(value))) == value else show(value)
    return value if isinstance(value, bool | list) else show(value)


def _show_number(number: Decimal, picture: str) -> str:
    marks = _NUMBER_PICTURE.fullmatch(picture)
    group, point, zeros = marks.groups("") if marks else ("", "", "")
    whole, _, fraction = f"{number:,f}".partition(".")
    if zeros:
        fraction = fraction.rstrip("0").ljust(len(zeros), "0")
    point = point or ("," if group == "." else ".")
    return whole.replace(",", group) + (point + fraction if fraction else "")


def _show_date(day: date, form: str) -> str:
    # %-d and %-m (no leading zero) are missing from Windows' strftime.
    return day.strftime(form.replace("%-d", str(day.day)).replace("%-m", str(day.month)))


def searchable(text: str) -> str:
    """Folded, and without accents."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", fold(text)))
