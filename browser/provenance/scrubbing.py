"""Taking a value out of evidence, once it has been made a secret."""

import re
from collections.abc import Collection
from typing import Any
from urllib.parse import unquote_plus

from ...recipes.evidence import Evidence, RecordedRequest, StepEvidence
from ...recipes.values import fold
from ..network.bodies import key_of
from ..redaction import MASK, MIN_LENGTH, Redactor, as_token
from .spelling import MIN_WITHIN, digest, letters

_ANYTHING = "{*}"


def scrub_evidence(
    evidence: Evidence, keys: Collection[str], values: Collection[str], *, by_text: bool
) -> Evidence:
    """`keys` are those of the steps that typed it. `by_text` is false if the site shows it anyway."""
    evidence = evidence.model_copy(deep=True)
    typing = {key: shown for key, shown in evidence.steps.items() if key in keys}
    scrubber = _Scrubber(evidence, {shown.id or key for key, shown in typing.items()}, values, by_text)
    scrubber.names |= {(shown.element or {}).get("field") or "" for shown in typing.values()}
    for key, shown in evidence.steps.items():
        scrubber.scrub(shown)
        shown.held = "" if key in keys else shown.held
        shown.picture = None  # nothing tells where a picture shows it
    return evidence


class _Scrubber:
    def __init__(self, evidence: Evidence, steps: set[str], values: Collection[str], by_text: bool) -> None:
        self._steps, self._values, self._by_text = steps, values, by_text
        self._digests = {digest(form) for one in values for form in (one, fold(one), letters(one))}
        self._redact = Redactor()
        for value in values if by_text else ():
            self._redact.add(value)
        requests = [one for shown in evidence.steps.values() for one in shown.requests]
        self.names = {  # of the fields that it was sent in; /2 is the second part of a path
            field.name
            for request in requests
            for field in request.fields or []
            if any(origin.step in steps for origin in field.origins)
        }

    def scrub(self, shown: StepEvidence) -> None:
        shown.page, shown.led_to = self._address(shown.page), self._address(shown.led_to)
        shown.sent_on_to = self._address(shown.sent_on_to)
        shown.element, shown.destination = self._traits(shown.element), self._traits(shown.destination)
        for cell in shown.row:
            cell.text, cell.key = self._redact(cell.text), self._traits(cell.key)
        shown.messages, shown.usual = (
            [*map(self._template, shown.messages)],
            [*map(self._template, shown.usual)],
        )
        shown.question = shown.question and self._template(shown.question)
        shown.left_as = shown.left_as and (self._template(shown.left_as[0]), shown.left_as[1])
        shown.cue = None if shown.cue and self._redact.said(shown.cue) != shown.cue else shown.cue
        shown.held = "" if shown.held in self._digests else shown.held
        shown.marks = [mark for mark in shown.marks if mark not in self._digests]
        shown.row_marks = [mark for mark in shown.row_marks if mark not in self._digests]
        for request in shown.requests:
            self._scrub_request(request)

    def _scrub_request(self, request: RecordedRequest) -> None:
        path, space, operation = request.endpoint.partition(" ")
        request.endpoint = f"{self._address(path)}{space}{operation}"
        request.redirect = self._address(request.redirect)
        request.naming = {name: word for name, word in request.naming.items() if word not in self._values}
        request.answer = {
            name: "yes" if kind.removeprefix("#") in self._digests else kind
            for name, kind in request.answer.items()
        }
        # So short a value was not traced into a longer text, so any text that a script made may hold it.
        may_hide = any(len(one) < MIN_WITHIN for one in self._values)
        for field in request.fields or []:
            own = [origin for origin in field.origins if origin.step in self._steps]
            if own or field.digest in self._digests or (may_hide and field.source == "script"):
                field.digest = ""
                field.source = "varies" if field.source in ("script", "control") else field.source
            for origin in field.origins:
                if (own or may_hide) and origin not in own and origin.rest != "kept":
                    origin.rest = ""

    def _address(self, address: str | None) -> str | None:
        keys = {key_of(name) for name in self.names}

        def in_query(part: re.Match[str]) -> str:
            is_it = key_of(unquote_plus(part[1])) in keys and unquote_plus(part[2]) in self._values
            return f"{part[1]}={MASK}" if is_it else part[0]

        def in_path(part: re.Match[str]) -> str:
            is_known = self._by_text and len(part[0]) >= MIN_LENGTH
            is_it = unquote_plus(part[0]) in self._values and (is_known or was_in_path)
            return "*" if is_it else part[0]

        if not address:
            return address
        was_in_path = any(name.startswith("/") for name in self.names)
        address = re.sub(r"(?<=[?&#])([^?&#=]+)=([^&#]+)", in_query, address)
        return self._redact(re.sub(r"(?<=/)[^/?#]+", in_path, address))

    def _template(self, template: str) -> str:
        return self._redact.said(template).replace(MASK, _ANYTHING)

    def _traits(self, traits: Any, key: str = "") -> Any:
        if isinstance(traits, dict):
            return {name: self._traits(item, name) for name, item in traits.items()}
        if isinstance(traits, list):
            kept = [one for one in traits if key != "neighbours" or not self._is_word_of_it(one)]
            return [self._traits(item, key) for item in kept]
        return self._address(traits) if key in ("href", "route") else self._redact(traits)

    def _is_word_of_it(self, word: str) -> bool:
        """The words round an element are kept in lower case, with letters and digits apart."""
        return self._by_text and any(
            as_token(word).search(re.sub(r"(\d+)", r" \1 ", fold(one))) for one in self._values
        )
