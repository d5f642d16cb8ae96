"""Writing each gesture as a step, with its values as parameters."""

import re
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote, quote_plus, unquote_plus

from ...recipes.evidence import Fingerprint
from ...recipes.recipe import origin_of
from ...recipes.target import Target
from ...recipes.template import literal, placeholders, render_parts
from ..capture.events import Described
from ..gestures.login import Login, TypedSecret
from ..gestures.merge import Gesture
from ..params.clicked_values import parts_of, with_details_free
from ..params.parameters import Parameters
from .fills import Fills, short_name
from .reading import Readings
from .targets import Named, Naming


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
        self._fills = Fills(site, gestures, parameters, login, secrets, typed, counted)
        self._downloads = 0

    def step(self, gesture: Gesture) -> dict[str, Any]:
        """The step as it stands in a file."""
        self._parameters.recall(gesture.began)
        word: Callable[[Gesture], object] = getattr(self, f"_{gesture.kind}", self._target)
        step: dict[str, Any] = {gesture.kind: word(gesture), "tab": gesture.event.tab}
        if gesture.kind == "click":
            step |= {"holding": gesture.event.holding, "selects": gesture.event.selects}
            step["optional"] = gesture.acted_on.consent
        if gesture.of("download"):
            self._downloads += 1
            step["download"] = "download" if self._downloads == 1 else f"download_{self._downloads}"
        step["dialogs"] = [
            self._answer(dialog.value, dialog.question, dialog.accepted, dialog.values)
            for dialog in gesture.of("dialog")
            if dialog.value != "beforeunload"
        ]
        return step

    def _before(self, gesture: Gesture) -> Gesture:
        return self._gestures[self._gestures.index(gesture) - 1]

    def _target(self, gesture: Gesture, element: Described | None = None) -> dict[str, Any]:
        element = element or gesture.acted_on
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
            str(gesture.event.day), gesture.acted_on, opener.label if is_field else "date"
        )

    def _fill(self, gesture: Gesture) -> dict[str, Any]:
        typing = self._fills.typing(gesture)  # first, since the field's label may repeat the value
        return {**self._target(gesture), **typing}

    def _select(self, gesture: Gesture) -> dict[str, Any]:
        target, element, labels = self._target(gesture), gesture.acted_on, gesture.event.values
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
            return parameters.entered(label, element, short_name(element), "choice")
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
        target, element = self._target(gesture), gesture.acted_on
        is_setting = (
            element.role != "radio" and not placeholders(str(target)) and "row" not in target.get("in", {})
        )
        if gesture in self._login.gestures or not is_setting:
            return {**target, "with": gesture.event.ticked}
        return {**target, "with": self._parameters.switch(gesture.event.ticked, element.name)}

    def _slide(self, gesture: Gesture) -> dict[str, Any]:
        element = gesture.acted_on.model_copy(update={"numeric": True})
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


def _count_fitting(template: str, field: Described) -> int:
    pattern = re.compile(".*".join(map(re.escape, render_parts(template, {}))))
    return sum(bool(pattern.fullmatch(option)) for option in field.options)
