"""Writing each gesture as a step, with its values as parameters."""

import re
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote, quote_plus, unquote_plus

from ...browser.vocabulary import actions_in, words_of
from ...recipes.evidence import Fingerprint
from ...recipes.params import Param
from ...recipes.recipe import origin_of
from ...recipes.target import Target
from ...recipes.template import literal, placeholders, render_parts
from ...recipes.text_edits import TextEdit
from ...recipes.values import fold
from ..capture.events import Described
from ..gestures.login import Login, TypedSecret, secrecy
from ..gestures.merge import Gesture
from ..params.clicked_values import parts_of, with_details_free
from ..params.parameters import Mention, Parameters
from ..params.sentence import is_function_word
from .reading import Readings
from .targets import Named, Naming

MAX_NAME_WORDS = 4
LOOK_AHEAD = 3  # gestures between typing a search and clicking what it found


class StepWriter:
    """Words the gestures of one demonstration, in order."""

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
        self._counted, self._readings = counted, Readings(parameters)
        self.fingerprints: dict[Gesture, list[Fingerprint]] = {gesture: [] for gesture in gestures}
        self._site, self._gestures, self._parameters, self._login = site, gestures, parameters, login
        self._secrets, self._typed = secrets, typed
        self._secret_holes = {
            secret.value: f"{{secret.{secret.name}}}" for secret in secrets.values() if secret.value
        }
        self._downloads = 0

    def step(self, gesture: Gesture) -> dict[str, Any]:
        """The step as it stands in a file."""
        self._parameters.recall(gesture.began)
        word: Callable[[Gesture], object] = getattr(self, f"_{gesture.kind}", self._target)
        step: dict[str, Any] = {gesture.kind: word(gesture), "tab": gesture.event.tab}
        if gesture.kind == "click":
            step |= {"holding": gesture.event.holding, "selects": gesture.event.selects}
            step["optional"] = self._element(gesture).consent
        if gesture.of("download"):
            self._downloads += 1
            step["download"] = "download" if self._downloads == 1 else f"download_{self._downloads}"
        step["dialogs"] = [
            self._answer(dialog.value, dialog.question, dialog.accepted, dialog.values)
            for dialog in gesture.of("dialog")
            if dialog.value != "beforeunload"
        ]
        return step

    def _element(self, gesture: Gesture) -> Described:
        assert gesture.element
        return gesture.element

    def _before(self, gesture: Gesture) -> Gesture:
        return self._gestures[self._gestures.index(gesture) - 1]

    def _target(self, gesture: Gesture, element: Described | None = None) -> dict[str, Any]:
        element = element or self._element(gesture)
        parameters = Parameters(None, {}, []) if gesture in self._login.gestures else self._parameters
        writes = not gesture.only_lists
        # A status that was read names no button, and nothing on the page that it was read from.
        is_data = bool(element.column or element.listed or element.in_popup or element.role == "option")
        parameters.recall(
            gesture.began,
            lambda one: is_data and bool(one.fields or one.searched or one.read_on != gesture.page),
        )
        for text in (
            (element.name, *(row.text for row in element.row_texts if row.in_list))
            if not element.is_field
            else ()
        ):
            parameters.derive(text)
        counted = self._counted.get(gesture) if element is gesture.element else None
        typed = parameters.mention_of(gesture.event.value) if gesture.kind == "fill" else None
        naming = Naming(
            element,
            parameters,
            gesture.page,
            writes,
            self._opens_editor(gesture),
            self._chooser(gesture),
            typed,
        )
        named = Named(counted, element.fingerprint) if counted else naming.named()
        parameters.recall(gesture.began)
        if gesture.kind in ("click", "check") and gesture not in self._login.gestures:
            self._make_choosable(named.target, element, gesture)
            self._free_count(named.target, gesture)
        self.fingerprints[gesture].append(named.fingerprint)
        named.target.frame = gesture.event.frame
        return named.target.model_dump(exclude_defaults=True)

    def _free_count(self, target: Target, gesture: Gesture) -> None:
        """A button such as "Delete (3)" counts the rows that were ticked."""
        earlier = self._gestures[: self._gestures.index(gesture)]
        ticks = sum((one.kind == "check" and one.event.ticked) or one.event.selects for one in earlier)
        if ticks and gesture.kind == "click" and not target.is_record and re.search(r"[^\W\d]", target.name):
            target.name = re.sub(rf"(?<![\w.,]){ticks}(?![\w.,])", "{*}", target.name)

    def _opens_editor(self, gesture: Gesture) -> bool:
        after = next(iter(self._gestures[self._gestures.index(gesture) + 1 :]), None)
        chooses = (
            after
            and after.element
            and (after.kind in ("select", "pick_day") or after.element.role == "option")
        )
        return gesture.kind == "double_click" or (gesture.kind == "click" and bool(chooses))

    def _chooser(self, gesture: Gesture) -> str:
        """The label of the list that the gesture before opened."""
        opener = self._before(gesture).element
        return opener.name if opener and opener.role == "combobox" and opener.labelled else ""

    def _make_choosable(self, target: Target, element: Described, gesture: Gesture) -> None:
        """An option or radio button that the sentence does not name is a choice with a default."""
        if (
            element.role in ("option", "radio")
            and element.labelled
            and not any(map(placeholders, target.naming()))
        ):
            chooser = self._chooser(gesture) or "option"
            target.name, target.nth = (
                self._parameters.entered(element.name, element, element.group or chooser, "choice"),
                None,
            )

    def _open(self, gesture: Gesture) -> str:
        url = gesture.event.url
        address = url.removeprefix(self._site) or "/" if origin_of(url) == self._site else url
        address = literal(address if address.startswith(("/", "http")) else f"/{address}")
        for mention in self._parameters.mentions:
            forms = "|".join(re.escape(form) for form in {quote(mention.value), quote_plus(mention.value)})
            if match := re.search(rf"(?<=[/=])({forms})(?=$|[/&?#])", address):
                hole = self._parameters.hole(
                    mention, unquote_plus(match[0]), re.split(r"[/?&]", address[: match.start() - 1])[-1]
                )
                address = address[: match.start()] + hole + address[match.end() :]
        return address

    def _read(self, gesture: Gesture) -> dict[str, Any]:
        target = self._target(gesture)
        if "beside" in target:
            target["beside"] = self._readings.label(gesture.label)
        return target | self._readings.value(gesture)

    def _read_list(self, gesture: Gesture) -> dict[str, Any]:
        return self._readings.table(gesture)

    def _go(self, gesture: Gesture) -> str:
        return gesture.event.value

    def _press(self, gesture: Gesture) -> object:
        element, before = gesture.element, self._before(gesture)
        # Where the app put the focus among twins, it will again.
        if (
            not element
            or (element.twins > 1 and not before.is_on(element))
            or (before.kind == "press" and not before.is_on(element))
        ):
            return gesture.event.key
        return {**self._target(gesture), "key": gesture.event.key}

    def _pick_day(self, gesture: Gesture) -> str:
        opener = self._before(gesture)
        is_field = opener.element is not None and opener.element.takes_typing and opener.element.labelled
        return self._parameters.entered(
            str(gesture.event.day), self._element(gesture), opener.label if is_field else "date"
        )

    def _fill(self, gesture: Gesture) -> dict[str, Any]:
        typing = self._typing(gesture)  # first, since the field's label may repeat the value
        return {**self._target(gesture), **typing}

    def _typing(self, gesture: Gesture) -> dict[str, Any]:
        element, event = self._element(gesture), gesture.event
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
        return labels[0] if is_labelled and any(map(str.isalpha, labels[0])) else _short_name(field)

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
            self._element(gesture).input_type == "multiline"
            or self._parameters.mention_within(added[0])
            or self._edit(gesture)
        )
        return added if is_addition and added[0] != value else (value, None)

    def _edit(self, gesture: Gesture) -> TextEdit | None:
        """None where each run is given the whole new text."""
        parameters, element = self._parameters, self._element(gesture)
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
        element = self._element(gesture)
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

    def _select(self, gesture: Gesture) -> dict[str, Any]:
        target, element, labels = self._target(gesture), self._element(gesture), gesture.event.values
        if gesture in self._login.gestures:
            return {**target, "with": [literal(label) for label in labels]}
        if element.multiple:
            return {**target, "with": self._parameters.listed(labels, element)}
        return {**target, "with": self._option(labels[0] if labels else "", element)}

    def _option(self, label: str, element: Described) -> str:
        """The teacher may say "Ida Marsh" for "Ida Marsh (imarsh)", and each option has other details."""
        parameters = self._parameters
        part = (
            None
            if parameters.mention_of(label)
            else next(filter(parameters.mention_of, parts_of(label)), None)
        )
        if not part:
            return parameters.entered(label, element, _short_name(element), "choice")
        before, _, after = label.partition(part)
        place = parts_of(label).index(part)
        options = [
            parts_of(option)[place]
            for option in element.options
            if len(parts_of(option)) == len(parts_of(label))
        ]
        hole = parameters.entered(
            part, element.model_copy(update={"options": options}), element.name, "choice"
        )
        # Details stay as they were where only they tell this option from another.
        before, after = literal(before), literal(after)
        templates = [
            with_details_free(before, hole, after),
            before + with_details_free("", hole, after),
            with_details_free(before, hole, "") + after,
        ]
        unique = (one for one in templates if _count_fitting(one.replace(hole, literal(part)), element) < 2)
        return next(unique, before + hole + after)

    def _check(self, gesture: Gesture) -> dict[str, Any]:
        target, element = self._target(gesture), self._element(gesture)
        is_setting = (
            element.role != "radio" and not placeholders(str(target)) and "row" not in target.get("in", {})
        )
        if gesture in self._login.gestures or not is_setting:
            return {**target, "with": gesture.event.ticked}
        return {**target, "with": self._parameters.switch(gesture.event.ticked, element.name)}

    def _slide(self, gesture: Gesture) -> dict[str, Any]:
        element = self._element(gesture).model_copy(update={"numeric": True})
        return {
            **self._target(gesture),
            "with": self._parameters.entered(
                gesture.event.value, element, element.name if element.labelled else "value"
            ),
        }

    def _upload(self, gesture: Gesture) -> dict[str, Any]:
        return {
            **self._target(gesture),
            "with": self._parameters.file(gesture.event.values),
            "drop": gesture.event.drop,
        }

    def _drag(self, gesture: Gesture) -> dict[str, Any]:
        return {
            **self._target(gesture),
            "to": self._target(gesture, gesture.event.destination),
            "side": gesture.event.side,
        }

    def _answer(self, kind: str, question: str, accepted: bool, typed: list[str]) -> dict[str, Any]:
        answer: dict[str, Any] = {"kind": kind, "accept": accepted}
        if kind == "prompt" and accepted and typed:
            answer["with"] = self._parameters.entered(
                typed[0], Described(id=question, role="textbox", name=question), question
            )
        return answer if kind == "alert" else {**answer, "asks": self._parameters.embedded(question)}


def _short_name(field: Described) -> str:
    """Its label, unless that is a hint or one word of a sentence, and the markup has a better one."""
    words = [word for word in words_of(field.fingerprint.get("field", "")) if word.isalpha()]
    is_hint = len(words_of(re.sub(r"\(.*?\)", "", field.name))) > MAX_NAME_WORDS
    is_poor = is_hint or is_function_word(field.name)
    return words[-1] if is_poor and words and len(words[-1]) > 2 else field.name


def _count_fitting(template: str, field: Described) -> int:
    pattern = re.compile(".*".join(map(re.escape, render_parts(template, {}))))
    return sum(bool(pattern.fullmatch(option)) for option in field.options)


def _edges(text: str) -> tuple[str, str, str]:
    """The space before, the text, and the space after: a line break typed after a value is no part of it."""
    return text.partition(text.strip()) if text.strip() else (text, "", "")
