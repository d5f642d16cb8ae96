"""The ways in which an app writes a value that it was given."""

import hashlib
import html
import re
import unicodedata
from datetime import datetime
from decimal import Decimal

from ...recipes.evidence import Origin
from ...recipes.values import DATE_FORMS, bare_amount, fold, number_readings, time_reading

MIN_WITHIN = 3  # a shorter value inside a longer text is a coincidence
_OFF = ("", "0", "false", "off", "no", "null")
_DATE_FORMS = (*DATE_FORMS, "%Y%m%d")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def is_word(text: str) -> bool:
    """Such as a programmer writes to name an action, a route or a state."""
    return bool(re.fullmatch(r"/?[^\W\d][\w.$:/-]{0,60}", text)) and not is_token(text)


def is_token(text: str) -> bool:
    """Made anew each time: a clock's reading, a random number or a key."""
    return bool(
        re.fullmatch(r"\d{10,}(\.\d+)?|0\.\d{8,}|\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*", text)
        or (
            re.fullmatch(r"[\w+/=.:|-]{6,}", text, re.ASCII)
            and len(re.findall(r"\d[A-Za-z]|[A-Za-z]\d", text)) > (2 if len(text) > 16 else 1)
            and "$" not in text
        )
    )


def is_on(text: str) -> bool:
    """A form may send a hidden 0 before a ticked box's 1."""
    return fold(text.rpartition("\n")[2]) not in _OFF


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", fold(text)))


def numbers(text: str) -> set[Decimal]:
    return set(number_readings(bare_amount(text))) if len(text) < 40 else set()


def spelling_of(sent: str, given: str, step: str, slot: str) -> Origin | None:
    """The strictest spelling by which `sent` is `given`."""
    if not given.strip() or not sent.strip():
        return None
    origin = Origin(step=step, slot=slot)
    if _plain(sent) == _plain(given):
        return origin
    origin.forms = [
        (entered, form)
        for entered, day in _days(given).items()
        for form, other in _days(_date_in(sent)).items()
        if day == other
    ]
    origin.rest = _rest(sent, given)
    for origin.spelling in ("number", "cents", "date", "markup", "letters", "within"):
        if spells(sent, given, origin) and (origin.spelling != "within" or len(given) >= MIN_WITHIN):
            origin.rest = origin.rest if origin.spelling == "within" else ""
            return origin
    return None


def spells(sent: str, given: str, origin: Origin) -> bool:
    """Whether `sent` is `given`, written as the demonstration's value was."""
    match origin.spelling:
        case "cents":
            return bool({100 * one for one in numbers(given)} & numbers(sent)) or not (given or sent)
        case "date":
            entered, days = _days(given), _days(_date_in(sent))
            return not (given or sent) or any(
                a in entered and entered[a] == days.get(b) for a, b in origin.forms
            )
        case "letters" if not numbers(given):
            return letters(_unmarked(sent)) == letters(given) or _same_time(sent, given)
        case "within":
            texts = (sent, _unmarked(sent), _unescaped(sent))
            return any(_token(given).search(fold(text)) for text in texts)
        case "items":
            return sorted(map(_plain, sent.split("\n"))) == sorted(map(_plain, given.split("\n")))
        case _:  # a demonstration's 19.55 or "Bolt" does not show what becomes of 19.50 or "Nut & Bolt"
            is_amount = not re.match(r"0\d|\+", given)
            return (
                _plain(sent) == _plain(given)
                or (is_amount and bool(numbers(given) & numbers(sent)))
                or (("<" in sent or "&" in sent) and _unspaced(_unmarked(sent)) == _unspaced(given))
            )


def has_same_rest(sent: str, given: str, origin: Origin) -> bool:
    return origin.spelling != "within" or origin.rest == _rest(sent, given)


def is_much_the_same(sent: str, held: str) -> bool:
    """For a field that no step set, whose spelling the demonstration may not have shown."""
    if (a := numbers(held)) and (b := numbers(sent)):
        return bool(a & b or {100 * one for one in a} & b)
    if fold(sent) in ("true", "false", *_OFF):
        return is_on(sent) == is_on(held)
    if set(_days(_date_in(sent)).values()) & set(_days(held).values()):
        return True
    return sorted(letters(_unmarked(sent))) == sorted(letters(_unmarked(held))) and not numbers(held)


def _plain(text: str) -> str:
    """Browsers change line ends, and apps trim."""
    lines = unicodedata.normalize("NFKC", text).strip().splitlines()
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())


def _unspaced(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).split())


def _unmarked(text: str) -> str:
    return html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>|<!--.*?-->", " ", text))


def _unescaped(text: str) -> str:
    """As a statement or a script quotes it."""
    return re.sub(r"\\(?=['\"\\])|'(?=')", "", text)


def _token(given: str) -> re.Pattern[str]:
    edge = r"[^\W_]" if given.isascii() else r"\d"  # some scripts have no spaces
    return re.compile(rf"(?<!{edge})(?<!\d[.,]){re.escape(fold(given))}(?!{edge})(?![.,]\d)")


def _rest(sent: str, given: str) -> str:
    text = sent if _token(given).search(fold(sent)) else _unescaped(sent)
    return digest(_token(given).sub("", fold(text)))


def _same_time(sent: str, given: str) -> bool:
    return ":" in given and time_reading(given) is not None and time_reading(given) == time_reading(sent[:5])


def _date_in(sent: str) -> str:
    return sent[:10] if re.match(r"\d{4}-\d\d-\d\d[T ]", sent) else sent


def _days(text: str) -> dict[str, datetime]:
    """The day that each form reads in the text."""
    days = {}
    for form in _DATE_FORMS if 7 < len(text) <= 20 and re.search(r"\d{4}", text) else ():
        try:
            days[form] = datetime.strptime(text.strip(), form)
        except ValueError:
            continue
    return days
