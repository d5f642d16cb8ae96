"""Which texts at a clicked element are values, if the sentence has them. "Save" is just a word in it."""

import re
from collections.abc import Collection

from ...browser.vocabulary import actions_in
from ...recipes.target import RECORD_ROLES
from ..capture.events import Described, RowText
from .navigation import is_navigation
from .sentence import Sentence, is_function_word, unsigned

NEAR = 3  # ancestors up to which a text outside any list can still name the element's record
PROSE_WORDS = 8  # a longer sentence beside a control is its instructions
DETAIL = re.compile(r"\s[-–—·|]\s|\s?[(<\[]|[,:]\s")  # what follows differs from record to record


def could_be_values(element: Described, sentence: Sentence, links_after: Collection[str]) -> list[str]:
    if lists_its_kind(element):
        return []
    is_menu = is_navigation(element, links_after, sentence)
    texts = [(element.name, _is_chosen(element))] if _may_be_named_by_value(element) and not is_menu else []
    rows = [row for row in element.row_texts if _may_name_row(row, element) and not (is_menu and row.inside)]
    texts += [(row.text, _is_data(row, element)) for row in rows]
    values = [part for text, sure in texts for part in parts_of(text) if _is_value(part, sure, sentence)]
    is_command = not (element.column or element.links_by_id or element.role in RECORD_ROLES)
    return [text for text in values if not (is_command and text == element.name and sentence.is_verb(text))]


def lists_its_kind(element: Described) -> bool:
    """As "Products" does, leading to /shop/product/, even from a table's column."""
    last = element.fingerprint.get("href", "").strip("/").rpartition("/")[2]
    plurals = (f"{last}s", f"{last}es", f"{last.removesuffix('y')}ies")
    return element.role == "link" and last.isalpha() and element.name.lower().replace(" ", "") in plurals


def _is_chosen(element: Described) -> bool:
    is_option = element.role in (*RECORD_ROLES, "radio") or (element.in_popup and element.role != "menuitem")
    return is_option or element.column is not None or (element.listed and element.links_by_id)


def _may_be_named_by_value(element: Described) -> bool:
    if not element.labelled or element.is_field or (element.twins > 1 and element.listed):
        return False
    others = [other.get("role") for other in element.fingerprint.get("others", [])]
    if element.role in ("checkbox", "switch") and element.role not in others and not element.column:
        return False  # the only one of its kind is a setting, and no choice among values
    return _is_chosen(element) or element.listed or element.role in ("link", "text", "tab")


def _may_name_row(row: RowText, element: Described) -> bool:
    if not row.in_list and row.text.endswith(".") and len(row.text.split()) > PROSE_WORDS:
        return False
    if row.inside:
        is_command = element.role in ("button", "menuitem", "tab") and row.text == element.name
        return row.in_list and element.twins == 1 and not is_command
    return not row.is_label and (row.in_list or (row.level <= NEAR and not element.is_field))


def _is_data(row: RowText, element: Described) -> bool:
    is_heading = bool(re.fullmatch(r"\w+s", row.text))  # "Products", beside its Add link
    names_card = row.in_list and not row.repeats and not is_heading and not element.is_field
    return row.column is not None or names_card or (row.inside and _is_chosen(element))


def parts_of(text: str) -> list[str]:
    """A sentence may give a file without its extension, "Berg, Ann" in two, or INV-1041 by its number."""
    stem, code = re.sub(r"\.\w{1,5}$", "", text), re.sub(r"^\D{1,6}(?=\d{3,}$)", "", text)
    last = text.rpartition("/")[2] if re.fullmatch(r"[^\s/]+/[^\W\d][^\s/]*", text) else ""  # of owner/name
    details = [part.strip(" )>]") for part in DETAIL.split(text)[:2]]
    return [part for part in dict.fromkeys([text, stem, code, unsigned(text), last, *details]) if part]


def with_details_free(before: str, name: str, after: str) -> str:
    """The template of a record's name, with `{*}` for the details that stand before or after it."""
    if details := list(DETAIL.finditer(before)):
        before = "{*}" + before[details[-1].start() :]
    if detail := DETAIL.search(after):
        after = after[: detail.end()] + "{*}"
    return before + name + after


def _is_value(text: str, surely_data: bool, sentence: Sentence) -> bool:
    as_written = sentence.spells(text)
    if len(text.split()) <= 2 and actions_in(text):
        return surely_data and as_written
    return (surely_data or as_written) and not is_function_word(text)
