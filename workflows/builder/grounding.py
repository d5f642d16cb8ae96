"""Holds the addresses, files and numbers in a draft to the words that it was built from."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress

from .syntax import constants, parents, quoting

URL = re.compile(r"https?://[^\s'\"<>`]*[^\s'\"<>`.,;:!?)]")
MAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+", re.ASCII)
_ENDING = r"\.(?:csv|tsv|xlsx|xlsm|xls|ods|pdf)"
_FILE = re.compile(
    rf"""["'“‘`]([^"'“‘`\n]{{1,300}}{_ENDING})["'”’`]|(?<![^\s(])([^\s"'(]+{_ENDING})\b""", re.I
)
_NUMBER = re.compile(r"(?<![\w.])\d+(?:[.,]\d+)*")
_EXAMPLE = re.compile(r"\{[^{}]*\}")  # the numbers of sample JSON need not be used
# Counting, rounding, percentages, the calendar and HTTP need no source.
_COMMONPLACE = {0, 0.5, 1, 2, 7, 12, 24, 60, 100, 200, 201, 204, 300, 400, 404, 3600}


def files_in(words: str) -> list[str]:
    return [quoted or bare for quoted, bare in _FILE.findall(URL.sub(" ", words))]


def invented(source: str, given: str) -> dict[str, str]:
    """Each address or file that the user has not given, with the finding: it may be anybody's."""
    found = {}
    for constant in constants(ast.parse(source)):
        text = constant.value if isinstance(constant.value, str) else ""
        names = [*URL.findall(text), *MAIL.findall(text)] or re.findall(rf"^\S*\w{_ENDING}$", text)
        for name in (name for name in names if not _is_given(name, given)):
            cause = f"the task does not give {name}. Take it from the task, the trigger or a row."
            found[name] = f"{quoting(source, constant.lineno)} {cause}"
    return found


def _is_given(name: str, given: str) -> bool:
    if MAIL.fullmatch(name):
        return name.casefold() in map(str.casefold, MAIL.findall(given))
    if URL.fullmatch(name):  # code may add a query to an address, or fill in the end of one
        address = name.partition("?")[0].rstrip("/")
        return re.search(rf"{re.escape(address)}(?![\w-]|[.:]\w)", given) is not None
    return re.search(rf"(?<![\w-]){re.escape(name)}", given) is not None


def stray_numbers(source: str, given: str) -> Iterator[str]:
    tree = ast.parse(source)
    above = parents(tree)
    allowed = _COMMONPLACE.union(*(_forms(number) for number in _NUMBER.findall(_in_digits(given))))
    for constant in _numbers(tree):
        is_amount = isinstance(above[constant], ast.Compare | ast.BinOp | ast.Assign | ast.AugAssign)
        if is_amount and round(float(str(constant.value)), 6) not in allowed:
            yield f"{quoting(source, constant.lineno)} the task does not give the number {constant.value}."


def left_out(source: str, task: str) -> Iterator[str]:
    """What the task spells out and the code never uses."""
    tree = ast.parse(source)
    texts = "\n".join(str(constant.value) for constant in constants(tree))
    prose = _EXAMPLE.sub(" ", task)
    for name in dict.fromkeys([*URL.findall(prose), *MAIL.findall(prose), *files_in(prose)]):
        if re.split(r"[?{]", name)[0].rstrip("/").rpartition("/")[2].casefold() not in texts.casefold():
            yield f"The task names {name}, but the code never uses it."
    used = set().union(*(_forms(number) for number in _NUMBER.findall(texts)))
    for number in dict.fromkeys(_NUMBER.findall(_FILE.sub(" ", MAIL.sub(" ", URL.sub(" ", prose))))):
        is_time = re.search(
            rf"{number}(:\d|\s?[ap]m\b|st|nd|rd|th|[.)] )|:{number}", prose
        )  # or a list's item
        if not is_time and used.isdisjoint(_forms(number) - {0}) and _forms(number).isdisjoint({0, 1}):
            yield f"The task gives the number {number}, but the code never uses it."


def _numbers(tree: ast.AST) -> Iterator[ast.Constant]:
    return (constant for constant in constants(tree) if type(constant.value) in (int, float))


def _forms(number: str) -> set[float]:
    """As an English or a German number, and as a percentage that is taken, added or taken off."""
    values = set()
    for reading in (number.replace(",", ""), number.replace(".", "").replace(",", ".")):
        with suppress(ValueError):
            values.add(float(reading))
    shares = {share for value in values if value < 100 for share in (value, 100 - value, 100 + value)}
    return {round(form, 6) for form in (*values, *shares, *(share / 100 for share in shares))}


def _in_digits(words: str) -> str:
    from text_to_num import alpha2digit

    return alpha2digit(words, "en", threshold=0)
