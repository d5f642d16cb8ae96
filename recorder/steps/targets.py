"""Naming an element so that it is found again: as a record, a control in a record's row, or a control."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from ...browser.network.request import endpoint_of
from ...browser.vocabulary import actions_in
from ...recipes.evidence import Fingerprint
from ...recipes.target import RECORD_ROLES, Scope, Target
from ...recipes.template import literal, placeholders, replace_holes
from ...recipes.values import fold
from ..capture.events import Described, RowText
from ..params.clicked_values import NEAR, lists_its_kind, with_details_free
from ..params.parameters import Mention, Parameters

_ROW_TAGS = ("tr", "li", "article")
_NOT_NOUNS = ("list", "index", "admin", "search", "add", "new", "edit", "change")

Key = tuple[RowText, Mention]


@dataclass
class Named:
    target: Target
    fingerprint: Fingerprint


@dataclass
class Naming:
    element: Described
    parameters: Parameters
    page: str
    writes: bool  # using it sent something
    opens_editor: bool = False  # as a double click may, or a click before a choice
    chooser: str = ""  # the label of the list that it may be an option of
    typed: Mention | None = None  # into it

    def named(self) -> Named:
        element = self.element
        if element.role in ("cell", "beside", "css"):
            return self._place()
        has_own_name = element.labelled and not element.is_field
        own = None if element.is_field else self.parameters.mention_of(element.name)
        # What only the markup calls "red" is a value if the teacher said so with --param.
        own = own if own and (has_own_name or (own.name and own.name not in self.parameters.params)) else None
        keys = [(row, one) for row, one in self._row_keys() if one is not own and (row.in_list or not own)]
        if own and not own.entered and element.twins == 1 and element.column and element.links_by_id:
            # A value that will be entered later may stand in the row already, and does not name it.
            keys = [(row, one) for row, one in keys if one.fields or one.searched or not one.entered]
        if own and not (keys and (element.twins > 1 or keys[0][0].column)):
            return self._record_by_name(own)
        if own and own.searched and element.column and any(row.inside for row in element.row_texts):
            return self._found_by_search(own, keys)
        if keys:
            return self._in_row(keys, named_by_value=own is not None)
        part = self.parameters.mention_within(element.name) if has_own_name else None
        if part and not part.names_record and (not part.fields or element.listed or element.in_popup):
            return self._record_by_name(part)
        return self._by_markup() or self._constant()

    def _by_markup(self) -> Named | None:
        """A field with no label of its own is not called after a value that was read beside it."""
        element = self.element
        hint = element.fingerprint.get("field") or element.fingerprint.get("id")
        read = {"".join(one.value.split()) for one in self.parameters.outputs}
        if not (element.is_field and hint and "".join(element.name.split()) in read):
            return None
        return Named(
            self._target(element.role, literal(hint)), {**element.fingerprint, "name": "", "aliases": []}
        )

    def _place(self) -> Named:
        """Where a value stands: in its record's row, else wherever tells it from its twins."""
        element = self.element
        name = element.name if element.role == "css" else literal(element.name)
        in_own_row = [key for key in self._row_keys() if key[0].column or key[0].part]
        # What a cell is about to be given, or held until now, names its row only if nothing else does.
        in_own_row.sort(key=lambda key: (key[1].entered and not key[1].searched, key[0].inside))
        if in_own_row and (
            element.role == "cell" or element.twins > 1 or (element.role == "css" and element.part)
        ):
            (row, mention), *rest = in_own_row
            key = self._key_template(row.text, mention, row.column)
            also = [
                self._key_template(other.text, one, other.column)
                for other, one in rest
                if one is not mention and not one.entered
            ]
            part = element.part if element.role == "css" and element.part != ":scope" else None
            target = self._target(element.role, part or name, row=key, also=also, column=row.column)
            return Named(target, {**element.fingerprint, "key": row.key})
        if element.role != "cell":
            return self._among_twins(name)
        rows = sorted(
            (one for one in element.row_texts if one.column), key=lambda one: (one.repeats, one.key["column"])
        )
        if not rows or (element.standing and element.standing.count == 1):
            return Named(self._target("cell", name), element.fingerprint)
        target = self._target("cell", name, row=self.parameters.embedded(rows[0].text), column=rows[0].column)
        return Named(target, {**element.fingerprint, "key": rows[0].key})

    def _row_keys(self) -> list[Key]:
        """The texts round the element that name its record, the most telling first."""
        keys = [(row, mention) for row in self.element.row_texts if (mention := self._mention_in(row))]
        # The category Garden says more than the Garden in "Garden Hose".
        whole = [mention for row, mention in keys if self.parameters.mention_of(row.text) and row.column]
        keys = [key for key in keys if key[1] not in whole or self.parameters.mention_of(key[0].text)]

        def vagueness(key: Key) -> tuple[bool, bool, bool, int, int]:
            row, mention = key
            is_new_value = mention.entered and not mention.searched
            return (
                is_new_value,
                row.repeats,
                not self.parameters.mention_of(row.text),
                row.level,
                -len(mention.value),
            )

        return sorted(keys, key=vagueness)

    def _mention_in(self, row: RowText) -> Mention | None:
        element, exact = self.element, self.parameters.mention_of(row.text)
        mention = exact or (
            self.parameters.mention_within(row.text) if row.in_list and len(row.text) < 100 else None
        )
        is_own_label = element.is_field and fold(row.text).strip(" :*") == fold(element.name)
        if not mention or ((row.is_label or is_own_label) and not row.column and not row.inside):
            return None
        is_row = row.key.get("rowTag") in _ROW_TAGS
        # A field stands beside what it suggests, and a record's own page names it in many places.
        is_suggested = element.is_field and mention is self.typed and not row.column
        is_own_page = mention.chosen_on not in ("", endpoint_of(self.page)) and not (is_row or row.inside)
        if is_suggested or (element.twins == 1 and is_own_page):
            return None
        # A field nearby only shows what was chosen in it.
        is_shown_choice = mention.is_option and not (row.column or row.inside or element.in_popup)
        if is_shown_choice and element.twins == 1 and (element.is_field or not mention.searched):
            return None
        # "Delete Blue Kettle?" in a dialog only repeats a record that was chosen before.
        if ((not exact and mention.names_record) or mention.is_label) and not is_row:
            return None
        # A value that is being entered names no record, unless a list was searched for it.
        from_list = mention.searched or element.in_popup or row.column or element.role == "option"
        is_entry = mention.entered and not from_list
        if row.in_list and not (is_entry and element.twins == 1 and not row.inside):
            return mention
        is_lone_result = row.level <= NEAR and not mention.names_record and not element.is_field
        return mention if is_lone_result and not is_entry else None

    def _record_by_name(self, mention: Mention) -> Named:
        element = self.element
        if element.role == "radio" and self.parameters.mention_of(element.name) is mention:
            mention.names_record = True
            noun = element.group or self._noun(mention, None)
            name = self.parameters.hole(mention, element.name, noun, element, "choice")
        else:
            name = self._key_template(element.name, mention, element.column)
        return Named(self._target(element.role, name, column=element.column), element.fingerprint)

    def _found_by_search(self, own: Mention, others: list[Key]) -> Named:
        """What else the sentence says of its row narrows it, and is not its name."""
        element = self.element
        key = self._key_template(element.name, own, element.column)
        also = [self._key_template(row.text, one, row.column) for row, one in others if not one.entered]
        inside = next(row for row in element.row_texts if row.inside)
        target = self._target(element.role, key, row=key, also=also, column=element.column)
        return Named(target, {**element.fingerprint, "key": inside.key})

    def _in_row(self, keys: list[Key], *, named_by_value: bool) -> Named:
        element, (row, mention) = self.element, keys[0]
        key = self._key_template(row.text, mention, row.column)
        rest = [(other, one) for other, one in keys[1:] if other.level == row.level and one is not mention]
        also = [self._key_template(other.text, one, other.column) for other, one in rest if not one.entered]
        keyed = {**element.fingerprint, "key": row.key}
        if self._is_whole_cell() and element.column != row.column and not named_by_value:
            column = literal(element.column or "")
            return Named(self._target("cell", column, row=key, also=also, column=row.column), keyed)
        kinds = element.fingerprint.get("classes")
        if kinds and not row.inside and self._is_scripted_link():
            return Named(
                self._target("element", literal(kinds[0]), row=key, also=also, column=row.column), keyed
            )
        if not also and not named_by_value and (row.inside or self._is_plain_part(row)):
            if fold(row.text) == fold(element.name):
                return Named(self._target(element.role, key, column=row.column), element.fingerprint)
            return Named(self._target("text", key, column=row.column), keyed)
        name = self._name_in_row(row) or self.parameters.embedded(
            element.name, "option" if named_by_value else None
        )
        is_toggle = element.role in ("checkbox", "switch") and not named_by_value
        if not element.labelled:  # its markup may count the rows
            name = re.sub(r"(?<![\w{])\d+|(?<=[_-])\d+(?![\w]*\})", "{*}", name)
        if is_toggle and re.search(r"\d", replace_holes(name, lambda _: "")):
            name = "{*}"  # it has no label, and is called after the data beside it or a generated id
        shows_data = (
            element.role == "link" and element.twins == 1 and element.column and not actions_in(element.name)
        )
        if shows_data and not self.writes and not placeholders(name):
            name = "{*}"
        return Named(self._target(element.role, name, row=key, also=also, column=row.column), keyed)

    def _name_in_row(self, key: RowText) -> str | None:
        """A label such as "Select Garden Hose" repeats a cell, which the next row has another of."""
        name = self.element.name
        for cell in self.element.row_texts:
            is_data = cell.column and not (cell.inside or cell.is_label or cell is key) and len(cell.text) > 2
            if is_data and name.endswith(f" {cell.text}") and not self.parameters.mention_of(cell.text):
                return self.parameters.embedded(name.removesuffix(cell.text)) + "{*}"
        return None

    def _is_whole_cell(self) -> bool:
        """Whether its column is what matters, since its text is another in each row."""
        element, cell = self.element, self.element.cell
        if not (cell and element.column and element.role in ("text", "element")):
            return False
        is_whole = fold(element.name) == fold(cell.text) or element.box == cell.box
        return is_whole and (self.opens_editor or (cell.in_grid and not element.reacts))

    def _is_scripted_link(self) -> bool:
        """One whose text is its record's own, as a phone number is, and so is no name for it."""
        element = self.element
        is_data = (
            element.twins == 1 and not actions_in(element.name) and not self.parameters.is_named(element.name)
        )
        return element.role == "text" and element.fingerprint.get("tag") == "a" and is_data

    def _is_plain_part(self, key: RowText) -> bool:
        """A click on a row's subject or its blank space is a click on the row."""
        element = self.element
        is_in_menu = element.in_popup or element.fingerprint.get("tag") == "li"
        if is_in_menu and fold(key.text) in fold(element.name) and len(element.name) > len(key.text):
            return False  # "Mute Ann" has no twin only because it repeats its row's name
        if element.role == "text":
            return element.twins == 1 and not self.writes and not actions_in(element.name)
        is_wide = any(width > 60 for width in element.box[2:3])
        return (
            element.role == "element"
            and element.fingerprint.get("tag") in ("td", "tr", "li", "div")
            and is_wide
        )

    def _key_template(self, text: str, mention: Mention, column: str | None) -> str:
        mention.names_record, mention.chosen_on = True, endpoint_of(self.page)
        mention.is_option |= self.element.role == "option" or self.element.in_popup
        if self.parameters.mention_of(text) is mention:
            return self.parameters.hole(mention, text, self._noun(mention, column), kind="choice")
        template = self.parameters.embedded(text, self._noun(mention, column))
        start, end = template.find("{"), template.rfind("}") + 1
        return with_details_free(template[:start], template[start:end], template[end:])

    def _constant(self) -> Named:
        element, name = self.element, self._fixed_name()
        is_data = (
            element.labelled
            and element.twins == 1
            and element.role in ("link", "text")
            and not lists_its_kind(element)
            and not actions_in(element.name)
        )
        if is_data and element.column:
            return Named(self._target(element.role, name, column=element.column), element.fingerprint)
        if element.role == "link" and element.twins > 1 and element.twins_in_column == 1:
            return Named(self._target(element.role, name, column=element.column), element.fingerprint)
        if is_data and element.listed and element.links_by_id:
            return Named(Target(role=element.role, name=name, record=True), element.fingerprint)
        return self._among_twins(name)

    def _fixed_name(self) -> str:
        """A label that repeats a value, as "Delete Blue Kettle" does, will repeat another."""
        element = self.element
        if not element.labelled or (element.is_field and len(element.name.split()) <= 4):
            return literal(element.name)
        name = replace_holes(self.parameters.embedded(element.name), lambda _: "{*}")
        name = self.parameters.without_days(name)
        return re.sub(r"\d+", "{*}", name) if "{*}" in name else name  # and its number is that record's

    def _shows_choice(self, row: RowText) -> bool:
        mention = self.parameters.mention_of(row.text)
        is_suggested = self.typed and self.parameters.mention_within(row.text) is self.typed
        return (mention is not None and mention.is_option) or (bool(is_suggested) and not row.column)

    def _among_twins(self, name: str) -> Named:
        """By its row, else its container, and only then by position."""
        element, role = self.element, self.element.role
        dialog = next((one for one in element.containers if one.kind == "dialog"), None)
        twins, nth = (dialog.twins, dialog.nth) if dialog else (element.twins, element.nth)
        if twins == 1 and (element.labelled or not element.column):
            return Named(self._target(role, name), {**element.fingerprint, "twins": 1})
        rows = [one for one in element.row_texts if one.in_list and not one.inside and not one.repeats]
        rows = [one for one in rows if one.twins < 2 and not self._shows_choice(one)]
        rows.sort(key=lambda one: not any(map(str.isalpha, one.text)))  # a bare number may be a count
        row = rows[0] if rows and role not in RECORD_ROLES else None
        container = next((one for one in element.containers if one.twins == 1 and twins > 1), None)
        if row and (row.key.get("rowTag") in _ROW_TAGS or not container):
            target = self._target(role, name, row=self.parameters.embedded(row.text), column=row.column)
            is_label = element.is_field and row.namesakes > 1 and not placeholders(target.row or "")
            again = {"rowTwins": row.namesakes} if is_label else {}
            return Named(target, {**element.fingerprint, "key": row.key, **again})
        if container:
            target = self._target(role, name, **{container.kind: self.parameters.embedded(container.name)})
            return Named(target, {**element.fingerprint, "twins": 1})
        target = self._target(role, name)
        target.nth = nth if twins > 1 and nth and role not in RECORD_ROLES else None
        return Named(target, {**element.fingerprint, "twins": twins})

    def _target(self, role: str, name: str, **within: object) -> Target:
        in_dialog = any(container.kind == "dialog" for container in self.element.containers)
        scope = Scope.model_validate({"dialog": "" if in_dialog else None, **within})
        return Target(role=role, name=name, scope=None if scope == Scope() else scope)

    def _noun(self, mention: Mention, column: str | None) -> str:
        """What a record is: its column's header or, failing that, the sentence's or the address's word."""
        if column and fold(column) not in ("name", "title"):
            return column
        if mention.is_option and 0 < len(self.chooser.split()) <= 4:
            return self.chooser
        path = re.sub(r".*/([^/]*)\.\w+$", r"\1", urlsplit(self.page).path)  # a file's folder says little
        words = [part for part in path.split("/") if re.fullmatch(r"[a-z]{3,}", part)]
        listed = words[-1] if words and words[-1] not in _NOT_NOUNS else ""
        said = self.parameters.sentence.noun_before(mention.spans[0]) if mention.spans else ""
        said = "" if said in _NOT_NOUNS or self.parameters.is_named(said) else said
        return _singular(said or listed) or column or "item"


def _singular(noun: str) -> str:
    return re.sub(r"(?<!s)s$", "", re.sub(r"ies$", "y", noun))
