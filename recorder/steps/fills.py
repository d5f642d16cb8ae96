"""Writing what the teacher typed: a value, an addition, an edit, a search for a record, or a secret."""

import re
from collections.abc import Mapping
from typing import Any

from ...browser.vocabulary import actions_in, words_of
from ...recipes.params import Param
from ...recipes.target import Target
from ...recipes.template import literal
from ...recipes.text_edits import TextEdit
from ...recipes.values import fold
from ..capture.events import Described
from ..gestures.login import Login, TypedSecret, secrecy
from ..gestures.merge import Gesture
from ..params.parameters import Mention, Parameters
from ..params.sentence import is_function_word

MAX_NAME_WORDS = 4
LOOK_AHEAD = 3  # gestures between typing a search and clicking what it found


class Fills:
    """The typing of one demonstration, in order. It may add to `secrets`."""

    def __init__(
        self,
        site: str,
        gestures: list[Gesture],
        parameters: Parameters,
        login: Login,
        secrets: dict[Gesture, TypedSecret],
        typed: Mapping[str, str],
        counted: Mapping[Gesture, Target],
    ) -> None:
        self._site, self._gestures, self._parameters, self._login = site, gestures, parameters, login
        self._counted = counted
        self._secrets, self._typed = secrets, typed
        self._secret_holes = {
            secret.value: f"{{secret.{secret.name}}}" for secret in secrets.values() if secret.value
        }

    def typing(self, gesture: Gesture) -> dict[str, Any]:
        """What a `fill` holds beside its target."""
        element, event = gesture.acted_on, gesture.event
        if secrecy(gesture):
            return {"with": self._secret(gesture)}
        if gesture in self._login.gestures:
            return {
                "with": "{login.account}" if gesture is self._login.account_field else literal(event.value),
            }
        text, place = self._added_text(gesture)
        if not place and (record := self._record_searched_for(gesture)):
            record.searched = True
            said = "".join(map(self._parameters.sentence.noun_before, record.spans[:1]))
            noun = element.name if element.role == "combobox" else said or "name"
            return {"with": self._parameters.hole(record, record.value, noun)}
        if not place and (edit := self._edit(gesture)):
            return self._replacing(edit, element)
        if (mention := self._parameters.signed_mention_of(text)) and (
            element.role == "searchbox" or "search" in actions_in(element.name)
        ):
            mention.searched = True
        is_pasted = mention and mention.read_at and mention.value == text
        lead, core, tail = _edges(text) if (place or "\n" in text) and not is_pasted else ("", text, "")
        suggestion = "text" if element.name == "Code editor" else self._label_of(element)
        if (
            mention
            and mention.spans
            and element.role != "cell"
            and (mention.searched or not element.labelled)
        ):
            is_editor = element.input_type == "multiline" and not element.fingerprint.get("field")
            suggestion = self._parameters.sentence.noun_before(mention.spans[0]) or (
                "text" if is_editor else suggestion
            )
        if element.role == "cell" and element.cell and self._parameters.mention_of(element.cell.text):
            suggestion = f"new {suggestion}"
        if len(suggestion.split()) > 6:  # an instruction, not a label
            suggestion = element.input_type
        return {
            "with": lead + self._parameters.entered(core, element, suggestion) + tail,
            "at": place,
        }

    def _label_of(self, field: Described) -> str:
        """In a form that is laid out as a table, its row says more than its column."""
        labels = [row.text for row in field.row_texts if row.column and row.key.get("column") == 0]
        is_form = field.is_field and field.twins > 1 and field.name == field.column
        is_labelled = (
            is_form and labels and not any(self._parameters.is_named(row.text) for row in field.row_texts)
        )
        return labels[0] if is_labelled and any(map(str.isalpha, labels[0])) else short_name(field)

    def _added_text(self, gesture: Gesture) -> tuple[str, str | None]:
        """Text added to what a field held is not that text again: the next record holds another."""
        value, before = gesture.event.value, gesture.event.before
        if not before.strip() or self._parameters.mention_of(value):
            return value, None
        added = (
            (value.removeprefix(before), "end")
            if value.startswith(before)
            else (value.removesuffix(before), "start")
        )
        is_addition = (
            gesture.acted_on.input_type == "multiline"
            or self._parameters.mention_within(added[0])
            or self._edit(gesture)
        )
        return added if is_addition and added[0] != value else (value, None)

    def _edit(self, gesture: Gesture) -> TextEdit | None:
        """None where each run is given the whole new text."""
        parameters, element = self._parameters, gesture.acted_on
        is_required = not parameters.has_sentence and element.input_type != "multiline"
        is_given = is_required or parameters.mention_of(gesture.event.value)
        return (
            None
            if is_given or element.numeric or element.role not in ("textbox", "cell")
            else gesture.event.edit
        )

    def _replacing(self, edit: TextEdit, element: Described) -> dict[str, Any]:
        parameters, (before, core, after) = self._parameters, _edges(edit.new)
        mention = parameters.mention_of(edit.old)
        old = parameters.hole(mention, edit.old, "old text") if mention else parameters.embedded(edit.old)
        label = re.fullmatch(r"(\w+) ?[:=] ?", edit.lead)
        new = before + parameters.entered(core, element, label[1] if label else "new text") + after
        lead, tail = parameters.embedded(edit.lead), parameters.embedded(edit.tail)
        return {"replacing": lead + old + tail, "with": lead + new + tail}

    def _record_searched_for(self, gesture: Gesture) -> Mention | None:
        typed, at = fold(gesture.event.value), self._gestures.index(gesture)
        for later in self._gestures[at + 1 : at + 1 + LOOK_AHEAD]:
            if later.kind == "fill" or not later.element or later in self._counted:
                break
            if later.kind == "press" or later.is_on(gesture.element):
                continue
            element = later.element
            appeared = {
                message.text
                for one in self._gestures[at : self._gestures.index(later)]
                for message in one.messages
            }
            is_result = (
                element.listed or element.in_popup or element.column or element.role in ("option", "link")
            )
            for text in [element.name] * bool(is_result) + [
                row.text
                for row in element.row_texts
                if row.in_list or (row.level < 3 and row.text in appeared)
            ]:
                mention = self._parameters.mention_of(text) or self._parameters.mention_within(text)
                if typed and mention and typed in fold(mention.value):
                    return mention
            if (
                typed
                and later.kind != "read"
                and typed in fold(element.name)
                and (element.role == "option" or element.in_popup or element.column)
                and not self._parameters.mention_of(typed)
            ):
                return self._parameters.adopt(element.name, gesture.label)
        return None

    def _secret(self, gesture: Gesture) -> str:
        if gesture in self._secrets:
            return f"{{secret.{self._secrets[gesture].name}}}"
        element = gesture.acted_on
        if element.secrecy == "code" and "time" in element.name.lower():
            return "{secret.code}"
        value = self._typed.get(element.id, "")
        # After a crash no value is known, so two fields cannot be told to hold the same one.
        known = self._secret_holes.get(value) if value else None
        if known is None or (
            element.passwords > 1 and "secret." in known and not re.search("old|current", element.name, re.I)
        ):
            # It must not share a name with the login's, whose stored value it would pick up.
            suggestion = (
                "new password" if fold(element.name) == "password" and self._secrets else element.name
            )
            mention = self._parameters.mention_of(value)
            name = mention.name if mention and mention.name else self._parameters.free_name(suggestion)
            self._parameters.params[name] = Param(type="secret")
            if mention:
                mention.name = name
            elif self._parameters.has_sentence:  # optional like any other typed value, but kept as a secret
                self._secrets[gesture] = TypedSecret(name, self._site, value)
            self._secret_holes[value] = f"{{{name}}}"
        return self._secret_holes[value]


def short_name(field: Described) -> str:
    """Its label, unless that is a hint or one word of a sentence, and the markup has a better one."""
    words = [word for word in words_of(field.fingerprint.get("field", "")) if word.isalpha()]
    is_hint = len(words_of(re.sub(r"\(.*?\)", "", field.name))) > MAX_NAME_WORDS
    is_poor = is_hint or is_function_word(field.name)
    return words[-1] if is_poor and words and len(words[-1]) > 2 else field.name


def _edges(text: str) -> tuple[str, str, str]:
    """The space before, the text, and the space after: a line break typed after a value is no part of it."""
    return text.partition(text.strip()) if text.strip() else (text, "", "")
