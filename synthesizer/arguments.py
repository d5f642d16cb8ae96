"""From the words that a request gives for each parameter to typed arguments, and to a plan."""

import json
import re
from contextlib import suppress
from datetime import datetime

from ..recipes.params import Param
from ..recipes.recipe import Recipe
from ..recipes.template import Hole, pieces, placeholders
from ..recipes.values import Value, date_readings, fold, number_readings, parse_boolean, to_json
from .enumerations import NOTHING, enumerated
from .plan import Call, Plan
from .wording import is_quoted

PROSE_WORDS = 5  # a demonstrated value this long is a message, not a name
_CURRENCY = re.compile(r"^[$€£¥#] ?| ?(?:[$€£¥]|dollars?|euros?|pounds?|usd|eur|gbp)$", re.I)


def is_prose(param: Param) -> bool:
    shown = param.example if param.type == "text" and isinstance(param.example, str) else ""
    return len(shown.split()) >= PROSE_WORDS or (" " in shown and shown.endswith((".", "!", "?")))


def looks_typed(param: Param, text: str, form: str | None) -> bool:
    """Whether the text is of the parameter's type, even if it could mean two values."""
    text = text[1:-1] if is_quoted(text) else text
    if param.type == "number":
        return bool(number_readings(_CURRENCY.sub("", text)))
    with suppress(ValueError):
        if param.type == "ordinal":
            return param.parse(text.removeprefix("the ")) is not None
        return (_in_form(text, form) if param.type == "date" else parse_boolean(text)) is not None
    return param.type == "date" and bool(date_readings(text))


def _in_form(text: str, form: str | None) -> Value:
    day = datetime.strptime(text, (form or "%Y-%m-%d").replace("%-", "%")).date()
    if form and "%y" not in form.lower():
        raise ValueError("the year is missing")
    return day


def _typed(recipe: Recipe, name: str, text: str) -> Value:
    """Raises ValueError with the cause."""
    param = recipe.params[name]
    quoted = is_quoted(text)
    text = text[1:-1] if quoted else text.strip()
    if param.type == "number":
        text = _CURRENCY.sub("", text)
    elif param.type == "date":
        holes = (piece for example in recipe.examples for piece in pieces(example) if isinstance(piece, Hole))
        for form in (hole.form for hole in holes if hole.name == name and hole.form):
            with suppress(ValueError):  # 03/04/2027 is read as the teacher wrote dates
                return _in_form(text, form)
    elif param.type == "list" and not quoted:
        return param.parse(_items(param, text))
    elif param.type == "ordinal":
        text = text.removeprefix("the ")
    elif not quoted and text.startswith("the ") and _takes_no_article(recipe, name):
        text = text.removeprefix("the ")
    return param.parse(text)


def _items(param: Param, text: str) -> list[str]:
    if fold(text) in map(fold, param.choices):
        return [text]
    if NOTHING.fullmatch(text):
        return []
    between_commas = [item.strip() for item in text.split(",")]
    if {*map(fold, between_commas)} <= {*map(fold, param.choices)}:
        return between_commas
    return [item[1:-1] if is_quoted(item) else item for item in enumerated(text)]


def _takes_no_article(recipe: Recipe, name: str) -> bool:
    """ "the desk lamp" is the record Desk Lamp. Text that gets typed keeps every word."""
    targets = (step.target for step in recipe.all_steps() if step.target)
    names_a_record = any(name in placeholders(text) for target in targets for text in target.naming())
    param = recipe.params[name]
    return (names_a_record or param.type == "choice") and not str(param.example).lower().startswith("the ")


def to_plan(recipe: Recipe, said: dict[str, str], unclear: dict[str, str] | None = None) -> Plan:
    """`said` has the request's words for each parameter; `unclear` the cause for those it gave unusably.

    A value that was given but cannot be used is asked for. It never falls back to the default.
    """
    problems, values = dict(unclear or {}), {}
    for name, param in recipe.params.items():
        if name in problems or param.type == "secret":
            continue
        if name in said:
            try:
                values[name] = to_json(_typed(recipe, name, said[name]))
            except ValueError as error:
                problems[name] = str(error)
        elif param.required:
            problems[name] = "none was found in the request"
    defaults = {
        name: param.default
        for name, param in recipe.params.items()
        if not param.required and name not in values and name not in problems
    }
    call = Call(recipe=recipe.name, params=values, defaults_used=list(defaults))
    if problems:
        causes = "; ".join(f"{name} ({cause})" for name, cause in problems.items())
        message = f"{recipe.name} needs a value for {causes}."
        return Plan(status="needs_input", calls=[call], missing=list(problems), message=message)
    shown = [f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in values.items()]
    shown += [f"{name}={json.dumps(value, ensure_ascii=False)} (default)" for name, value in defaults.items()]
    return Plan(status="planned", calls=[call], message=" ".join([recipe.name, *shown]))


def with_secrets(plan: Plan, said: dict[str, str]) -> Plan:
    for call in plan.calls:
        call.secrets = {name: text[1:-1] if is_quoted(text) else text for name, text in said.items()}
    return plan
