"""Naming an element so that it is found again: as a record, a control in a record's row, or a control."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from ..browser.vocabulary import actions_in
from ..recipes.evidence import Fingerprint
from ..recipes.target import RECORD_ROLES, Scope, Target
from ..recipes.template import literal, placeholders
from ..recipes.values import fold
from .events import Described, RowText
from .parameters import Mention, Parameters
from .sentence import Sentence

NEAR = 3  # ancestors up to which a text outside any list can still name the element's record
_DETAIL = re.compile(r"(\s[-–—·|]\s|\s?[(<\[]|[,:]\s)")  # what follows differs from record to record
_ROW_TAGS = ("tr", "li", "article")
_FIELDS = ("textbox", "searchbox", "spinbutton", "combobox", "listbox", "slider", "file")


@dataclass
class Named:
    target: Target
    print: Fingerprint


def could_be_values(element: Described, sentence: Sentence) -> list[str]:
    """The texts at an element that are values if the sentence has them. "Save" is just a word in it."""

    def as_written(text: str) -> bool:
        return any(span.text == text and span.start > 0 for span in sentence.find(text))

    def is_value(text: str, surely_data: bool) -> bool:
        if len(text.split()) <= 2 and actions_in(text) and not (surely_data and as_written(text)):
            return False
        return surely_data or as_written(text)

    chosen = (
        element.column is not None
        or element.role in (*RECORD_ROLES, "radio")
        or (element.in_popup and element.role != "menuitem")
    )
    own = (
        element.labelled
        and element.role not in _FIELDS
        and (chosen or element.listed or element.role in ("link", "text", "tab"))
    )
    texts = [(element.name, chosen)] * own
    texts += [
        (row.text, row.column is not None or (row.inside and chosen))
        for row in element.row_texts
        if row.in_list or (row.level <= NEAR and element.role not in _FIELDS and not row.inside)
    ]
    parts = [
        (part, sure)
        for text, sure in texts
        for part in {text, _DETAIL.split(text)[0], re.sub(r"\.\w{1,5}$", "", text), text.lstrip("#@")}
    ]
    return [part for part, sure in sorted(parts) if is_value(part, sure)]


def name_element(element: Described, parameters: Parameters, page: str, *, writes: bool) -> Named:
    noun = _noun(element.column, page)
    own = parameters.mention_of(element.name) if element.labelled and element.role not in _FIELDS else None
    keys = _row_keys(element, parameters)
    beside = [(row, mention) for row, mention in keys if mention is not own and (row.in_list or not own)]
    if own and not (beside and (element.twins > 1 or beside[0][0].column)):
        return _record(
            element,
            element.role,
            _key_template(element.name, own, parameters, noun, element),
            element.column,
            None,
        )
    if beside:
        row, mention = beside[0]
        key = _key_template(row.text, mention, parameters, _noun(row.column, page), None)
        also = [
            _key_template(other.text, named, parameters, _noun(other.column, page), None)
            for other, named in beside[1:]
            if other.level == row.level and named is not mention and not named.fields
        ]
        if not also and not own and (row.inside or _is_plain_part(element, writes)):
            whole = fold(row.text) == fold(element.name)
            return _record(
                element, element.role if whole else "text", key, row.column, None if whole else row
            )
        varies = (
            element.role == "link"
            and element.twins == 1
            and element.column
            and not writes
            and not actions_in(element.name)
        )
        name = parameters.embedded(element.name, "option" if own else None)
        name = "{*}" if varies and not placeholders(name) else name
        target = Target(
            role=element.role,
            name=name,
            scope=Scope(row=key, also=also, column=row.column, dialog="" if _in_dialog(element) else None),
        )
        return Named(target, {**element.print, "key": row.key})
    if (
        element.labelled
        and element.role not in _FIELDS
        and (mention := parameters.mention_within(element.name))
        and not mention.names_record
        and (not mention.fields or element.listed or element.in_popup)
    ):
        return _record(
            element,
            element.role,
            _key_template(element.name, mention, parameters, noun, element),
            element.column,
            None,
        )
    return _constant(element, parameters)


def _row_keys(element: Described, parameters: Parameters) -> list[tuple[RowText, Mention]]:
    """The texts round the element that name its record, best first."""
    found = []
    for row in element.row_texts:
        exact = parameters.mention_of(row.text)
        mention = exact or (
            parameters.mention_within(row.text) if row.in_list and len(row.text) < 100 else None
        )
        is_own_label = (
            element.role in _FIELDS and fold(row.text).strip(" :*") == fold(element.name) and not row.column
        )
        # "Delete Blue Kettle?" in a dialog repeats a record that was chosen before.
        repeats = mention and not exact and mention.names_record and row.key.get("rowTag") not in _ROW_TAGS
        if not mention or is_own_label or repeats:
            continue
        # A value that is being entered names no record, unless the list was searched for it.
        entered = (
            bool(mention.fields)
            and not mention.searched
            and not (element.in_popup or row.column or element.role == "option")
        )
        lone = row.level <= NEAR and not mention.names_record and element.role not in _FIELDS
        if (row.in_list and not (entered and element.twins == 1 and not row.inside)) or (
            lone and not entered
        ):
            found.append((not exact, row.level, -len(mention.value), len(found), row, mention))
    return [(row, mention) for *_, row, mention in sorted(found, key=lambda one: one[:4])]


def _is_plain_part(element: Described, writes: bool) -> bool:
    """A click on a row's subject or its blank space is a click on the row."""
    if element.role == "text":
        return element.twins == 1 and not writes and not actions_in(element.name)
    return (
        element.role == "element"
        and element.print.get("tag") in ("td", "tr", "li", "div")
        and any(width > 60 for width in element.box[2:3])
    )


def _key_template(
    text: str, mention: Mention, parameters: Parameters, noun: str, element: Described | None
) -> str:
    mention.names_record = True
    if parameters.mention_of(text) is mention:
        is_radio = element is not None and element.role == "radio"
        suggestion = element.group if element and is_radio and element.group else noun
        return parameters.hole(mention, text, suggestion, element if is_radio else None, "choice")
    template = parameters.embedded(text, noun)
    head, brace, tail = template.rpartition("}")
    if detail := _DETAIL.search(tail):
        tail = tail[: detail.end()] + "{*}"
    if not placeholders(head[: head.rfind("{")]) and (
        details := list(_DETAIL.finditer(head[: head.rfind("{")]))
    ):
        head = "{*}" + head[details[-1].start() :]
    return head + brace + tail


def _record(element: Described, role: str, name: str, column: str | None, by: RowText | None) -> Named:
    scope = Scope(column=column, dialog="" if _in_dialog(element) else None)
    target = Target(role=role, name=name, scope=scope if scope != Scope() else None)
    return Named(target, {**element.print, "key": by.key} if by else element.print)


def _constant(element: Described, parameters: Parameters) -> Named:
    role, name = element.role, literal(element.name)
    if (
        element.labelled
        and (role not in _FIELDS or len(element.name.split()) > 4)
        and any(
            one.name in parameters.params and parameters.mention_within(element.name) is one
            for one in parameters.mentions
        )
    ):
        name = re.sub(r"\{\w+(:[^{}]+)?\}", "{*}", parameters.embedded(element.name))
    is_data = (
        element.labelled and element.twins == 1 and role in ("link", "text") and not actions_in(element.name)
    )
    if is_data and element.column:
        return _record(element, role, name, element.column, None)
    if is_data and element.listed and element.links_by_id:
        return Named(Target(role=role, name=name, record=True), element.print)
    dialog = next((one for one in element.containers if one.kind == "dialog"), None)
    scope, twins, nth = (
        ({"dialog": ""}, dialog.twins, dialog.nth) if dialog else ({}, element.twins, element.nth)
    )
    if twins > 1 or (element.column and not element.labelled):
        row = next(
            (
                row
                for row in element.row_texts
                if row.in_list and not row.inside and row.key.get("rowTag") in _ROW_TAGS
            ),
            None,
        )
        if row and role not in RECORD_ROLES:
            return Named(
                Target(
                    role=role, name=name, scope=Scope(row=parameters.embedded(row.text), column=row.column)
                ),
                {**element.print, "key": row.key},
            )
        if only := next((one for one in element.containers if one.twins == 1), None):
            scope, twins = {**scope, only.kind: parameters.embedded(only.name)}, 1
    position = nth if twins > 1 and nth and role not in RECORD_ROLES else None
    target = Target(role=role, name=name, scope=Scope.model_validate(scope) if scope else None, nth=position)
    return Named(target, {**element.print, "twins": twins})


def _in_dialog(element: Described) -> bool:
    return any(container.kind == "dialog" for container in element.containers)


def _noun(column: str | None, page: str) -> str:
    """What a record is: its column's header or, if that is only "Name", what the address calls it."""
    if column and fold(column) not in ("name", "title"):
        return column
    words = [part for part in urlsplit(page).path.split("/") if re.fullmatch(r"[a-z]{3,}", part)]
    listed = (
        words[-1]
        if words and words[-1] not in ("list", "index", "admin", "search", "add", "new", "edit", "change")
        else ""
    )
    return re.sub(r"(?<!s)s$", "", re.sub(r"ies$", "y", listed)) or column or "item"
