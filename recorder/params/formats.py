"""What type a demonstrated value has, and the form in which the page had it written."""

import re
from datetime import date
from decimal import Decimal

from ...browser.vocabulary import words_of
from ...recipes.params import Param, ParamType
from ...recipes.template import Hole, literal
from ...recipes.values import bare_amount, date_readings, fold, number_readings
from ..capture.events import Described

_COUNTED = {"price", "amount", "quantity", "qty", "count", "total", "cost", "hours", "age", "weight", "rate"}


def param_for(shown: str, said: str, element: Described | None, kind: ParamType | None) -> Param:
    if kind == "choice" and element and element.options:
        return Param(type="choice", example=shown, choices=element.options, others=True)
    days = date_readings(shown).keys() & date_readings(said).keys()
    if len(days) == 1 and kind != "choice":
        return Param(type="date", example=next(iter(days)).isoformat())
    numbers = number_readings(bare_amount(shown)).keys() & number_readings(bare_amount(said)).keys()
    if element and kind is None and len(numbers) == 1 and not re.match(r"0\d", shown):
        # Digits alone may be a code or a postcode, which is text.
        counted = (
            element.numeric
            or element.role in ("slider", "spinbutton")
            or not _COUNTED.isdisjoint(words_of(element.name))
        )
        if counted or (
            re.search(r"\d[.,]\d\d$", bare_amount(shown))
            and not re.search("version|code", element.name, re.I)
        ):
            return Param(type="number", example=str(next(iter(numbers))))
    return Param(example=said if kind is None and said.isdigit() else shown)


def written_as(shown: str, name: str, param: Param, element: Described | None) -> str:
    example = str(param.example or param.default)
    if param.type == "date":
        return str(Hole(name, date_form(shown, example)))
    if param.type != "number":
        return str(Hole(name))
    amount = bare_amount(shown)
    picture = next(
        (form for number, form in number_readings(amount).items() if number in number_readings(example)), "0"
    )
    plain = picture == "0" or (element is not None and element.input_type in ("number", "range"))
    before, _, after = shown.partition(amount)
    return literal(before) + str(Hole(name, None if plain else picture)) + literal(after)


def output_as(shown: str, name: str, read: str, meaning: Decimal | date | None) -> str:
    """As the page showed it, unless the teacher wrote its number or date in another way."""
    if fold(shown) == fold(read) or meaning is None:
        return str(Hole(name))
    if isinstance(meaning, date):
        return str(Hole(name, date_form(shown, meaning.isoformat()) or "%Y-%m-%d"))
    before, amount, after = shown.partition(bare_amount(shown))
    return literal(before) + str(Hole(name, number_readings(amount).get(meaning, "0"))) + literal(after)


def date_form(shown: str, iso: str) -> str | None:
    form = next((form for day, form in date_readings(shown).items() if day.isoformat() == iso), "%Y-%m-%d")
    if re.search(r"(?<!\d)[1-9](?!\d)", shown):
        form = form.replace("%d", "%-d").replace("%m", "%-m")
    return None if form == "%Y-%m-%d" else form


def spelled_day(day: date) -> re.Pattern[str]:
    """With its month's name, and perhaps its weekday and year."""
    month, number = rf"{day:%b}[a-z]*\.?", rf"0?{day.day}(?:st|nd|rd|th|\.)?"
    both = rf"(?:{month} {number}|{number} (?:of )?{month})"
    return re.compile(rf"\b(?:{day:%a}[a-z]*,? )?{both}(?:,? {day.year})?(?!\w)")
