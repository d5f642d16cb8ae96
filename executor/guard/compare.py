"""Comparing a commit's request with the demonstrated one, each field by where it came from."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from ...browser.network.bodies import family_of, key_of
from ...browser.network.request import CREDENTIAL, Request, holds_value
from ...browser.provenance.fields import KEPT_TEXT, families, is_id_of, list_of, listed_ids
from ...browser.provenance.sources import Act, Sources
from ...browser.provenance.spelling import (
    digest,
    has_same_rest,
    is_much_the_same,
    is_on,
    is_token,
    is_word,
    letters,
    spelling_of,
    spells,
)
from ...recipes.evidence import Origin, RecordedField, RecordedRequest
from ...recipes.values import Value, fold, show
from ..state.step import Finding

AS_TAUGHT = "as in the demonstration"
NOTHING = "(not sent)"


def compare(
    request: Request,
    taught: RecordedRequest | None,
    sources: Sources,
    values: Mapping[str, Value],
    *,
    is_new: bool = False,
) -> list[Finding]:
    """With `is_new` it is another operation, whose fields may have other names and places."""
    if taught is None or taught.fields is None:
        return [
            *_own_fields(request, sources),
            *(_carried(request, taught, values, is_new) if taught else ()),
        ]
    return list(_Comparison(request, taught.fields, sources, is_new, taught.naming).findings())


def stops(finding: Finding, sources: Sources, *, is_substitute: bool) -> bool:
    is_repaired = any(act.is_repaired for act in sources.turns_of(finding.step))
    return (
        finding.grade in ("wrong", "doubtful") or is_substitute or (finding.grade == "moved" and is_repaired)
    )


def _own_fields(request: Request, sources: Sources) -> Iterator[Finding]:
    """With no demonstration, a field that a step filled must still hold what it was given."""
    for act in {act.context.field: act for act in sources.entries if act.kind == "fill"}.values():
        sent, texts = request.fields.get(act.context.field), act.texts.get("text", [""])
        texts = [*texts, *act.texts.get("value", [])]  # a list sends its option's value
        if (
            sent is not None
            and not act.adds
            and not any(
                is_much_the_same(part, text) or spelling_of(part, text, "", "text")
                for text in texts
                for part in (sent, *sent.split("\n"))
            )
        ):
            yield Finding("wrong", act.context.field, texts[0], sent)


def _carried(
    request: Request, taught: RecordedRequest, values: Mapping[str, Value], is_new: bool
) -> Iterator[Finding]:
    """Format 1 knew which field mentioned which parameter, and named a field without its places in lists."""
    for name, field in taught.carries.items():
        value = values.get(name, "")
        sent = [
            text
            for key, text in request.fields.items()
            if f"{family_of(key)}.".replace("*.", "").startswith(f"{field}.")
        ]
        if not show(value) or isinstance(value, list | bool) or request.carried({name: value}):
            continue
        if (sent or is_new) and letters(show(value)) not in letters(
            re.sub(r"<[^>]*>|&\w+;", "", "".join(sent))
        ):
            yield Finding("wrong", field, show(value), "\n".join(sent) if sent else NOTHING)


@dataclass
class _Comparison:
    request: Request
    fields: list[RecordedField]
    sources: Sources
    is_new: bool
    naming: Mapping[str, str]

    @cached_property
    def parts(self) -> dict[str, str]:
        """Each field, and each list as one."""
        parts = self.request.parts
        return parts | {
            family: "\n".join(parts[one] for one in names) for family, names in families(parts).items()
        }

    @cached_property
    def places(self) -> dict[str, set[str]]:
        """For each demonstrated field that lacks its step's value, those that hold it now."""
        return {}

    @cached_property
    def entered(self) -> list[str]:
        return [text for act in self.sources.entries for found in act.texts.values() for text in found]

    def findings(self) -> Iterator[Finding]:
        by_step: dict[tuple[str, bool], list[tuple[RecordedField, Origin]]] = {}
        for field in self.fields:
            for origin in field.origins:
                by_step.setdefault((origin.step, origin.is_entry), []).append((field, origin))
        for bound in by_step.values():
            yield from self._of_step(bound)
        for field in self.fields:
            yield from self._of_field(field)
        yield from self._of_new_fields()

    def _sent(self, field: RecordedField) -> str | None:
        return None if self.is_new and field.name.startswith("/") else self.parts.get(field.name)

    def _of_step(self, bound: list[tuple[RecordedField, Origin]]) -> Iterator[Finding]:
        """What a step gave must be in at least one of the fields that had it."""
        field, origin = max(bound, key=lambda pair: pair[0].sure)
        # Another number of the record's data may only have happened to be the same.
        is_chance = not field.sure and all(_is_by_chance(one, how) for one, how in bound)
        for act in self.sources.turns_of(origin.step):
            is_there = any(self._holds(self._sent(one), how, act) for one, how in bound)
            if not is_there and not self._needs_no_field(act, origin, field):
                yield from self._of_missing(field, origin, act, is_chance)

    def _of_missing(
        self, field: RecordedField, origin: Origin, act: Act, is_chance: bool
    ) -> Iterator[Finding]:
        """It may be in another row's field, or in one that a new release has renamed."""
        holding = [name for name, text in self.parts.items() if self._holds(text, origin, act, anyhow=True)]
        others, family = [name for name in holding if not self._is_taken(name, origin)], family_of(field.name)
        alike = [name for name in others if _shape(name) == _shape(field.name) or name == family]
        sent, expected = self._sent(field), self._expected(origin, act)
        is_own = bool(field.key) and act.context.field in others
        is_left_alone = sent is None or (
            is_own and not act.is_repaired and self._is_untouched(field.name, sent)
        )
        self.places.setdefault(field.name, set()).update(alike or others)
        if alike and (act.in_row or family != field.name) and (is_own or not act.is_repaired):
            if not is_own and family not in alike:
                yield Finding("differs", field.name, expected, sent or NOTHING)
        elif others and is_left_alone and self.sources.context.submitter not in others:
            yield Finding("moved", field.name, expected, f"in {others[0]}", origin.step)
        else:
            self.places[field.name] = set()
            yield Finding("differs" if is_chance else "wrong", field.name, expected, _or_nothing(sent))

    def _is_untouched(self, name: str, sent: str) -> bool:
        return name in self.sources.form_as_loaded and is_much_the_same(
            sent, self.sources.form_as_loaded[name]
        )

    def _needs_no_field(self, act: Act, origin: Origin, field: RecordedField) -> bool:
        """An app may leave out what is empty, unticked or unchanged."""
        if self._sent(field) is not None or not origin.is_entry:
            return False
        if origin.spelling == "boolean":
            return not act.ticked or act.context.form.get(act.context.field, "") != ""
        return any(not text.strip() or text == act.context.held for text in act.texts.get("text", [""]))

    def _is_taken(self, name: str, origin: Origin) -> bool:
        """In the demonstration that field held another step's value."""
        return not self.is_new and any(
            one.name == name and one.origins and all(other.step != origin.step for other in one.origins)
            for one in self.fields
        )

    def _holds(self, sent: str | None, origin: Origin, act: Act, *, anyhow: bool = False) -> bool:
        """`anyhow` allows a field that was not demonstrated any exact spelling."""
        if sent is None:
            return False
        if origin.spelling == "boolean":
            ticked = (
                act.context.chosen[0] in sent.split("\n")
                if act.context.chosen and not re.fullmatch("(?i)true|false", sent)
                else is_on(sent)
            )
            return ticked == bool(act.ticked) and (
                not anyhow or sent in ("true", "false", "on", *act.context.chosen)
            )
        if not origin.is_entry:
            if origin.spelling == "within":
                return fold(act.record or "") in fold(sent).split("/")
            ids = self._ids(origin, act)
            return (
                any(is_id_of(line, ids) for line in listed_ids(sent, ids))
                != (act.ticked is False and not act.in_row)
                or not ids
            )
        texts = [text for slot, found in act.texts.items() if anyhow or slot == origin.slot for text in found]
        if act.adds:
            kept = letters(act.context.held)[:KEPT_TEXT] if origin.rest else ""
            return any(letters(text) in letters(sent) for text in texts) and kept in letters(sent)
        found = [spelling_of(sent, text, "", "") for text in texts] if anyhow else []
        return any(spells(sent, text, origin) for text in texts) or any(
            one and one.spelling in ("text", "number", "date", "markup") for one in found
        )

    def _ids(self, origin: Origin, act: Act) -> list[str]:
        """A new release may keep the record's id elsewhere. Empty if this run met none."""
        ids = self.sources.ids_of(act)
        if origin.slot == "name" and not self.is_new:
            return ids["name"]
        usual = [*ids["markup"], *ids.get("data:id", [])]
        own = ids.get(origin.slot, [])
        if self.is_new:
            return [*own, *usual, *ids["name"], *(() if usual else ids["address"])]
        return [*own, *usual] if own and origin.slot != "cell" else [*own, *usual, *ids["address"]]

    def _expected(self, origin: Origin, act: Act) -> str:
        if origin.spelling == "boolean":
            return "ticked" if act.ticked else "unticked"
        if origin.is_entry:
            return next(iter(act.texts.get("text", [])), "")
        ids = [one for one in self._ids(origin, act) if one != act.record][:1]
        return f"{ids[0]} ({act.record})" if ids else act.record or ""

    def _of_field(self, field: RecordedField) -> Iterator[Finding]:
        sent, form = self._sent(field), self.sources.context.form
        if (
            field.source == "varies"
            or field.name in self.places
            or any(field.name in names for names in self.places.values())
        ):
            return
        is_as_taught = sent is not None and digest(sent) == field.digest
        match field.source:
            case "step" if sent is not None:
                yield from self._of_step_field(field, sent, is_as_taught)
            case "control" if sent is not None and self._is_label(field, sent):
                pass
            case "script" if sent and self._is_editors_own(field, sent):
                pass
            case "control" if not is_as_taught and not (
                self.is_new
                and field.name in self.naming
                and field.name not in form
                and field.name != self.sources.context.submitter
            ):
                is_missing = sent is None and (self.is_new or bool(self.sources.entries))
                yield Finding(
                    "differs" if is_missing else "wrong",
                    field.name,
                    AS_TAUGHT,
                    _or_nothing(sent),
                )
            case "form" | "derived" if field.key in form:
                yield from self._of_form_field(field, sent, is_as_taught)
            case "loaded" if (
                sent is not None and not is_as_taught and sent not in self.sources.loaded.get(field.key, ())
            ):
                yield Finding("differs", field.name, "as the page was given it", sent)
            case "script" | "form" | "derived" if (
                not is_as_taught and not self.is_new and (sent or field.source == "script")
            ):
                yield Finding("differs", field.name, AS_TAUGHT, _or_nothing(sent))

    def _is_label(self, field: RecordedField, sent: str) -> bool:
        """Where a form's buttons have different names, those say what they do, and a value is a label."""
        context = self.sources.context
        return (
            field.key == context.submitter != ""
            and context.is_named_apart
            and fold(sent) == fold(context.name)
        )

    def _is_editors_own(self, field: RecordedField, sent: str) -> bool:
        """Part of the document into which an editor put a step's text, such as a paragraph's random key."""
        root = field.name.partition(".")[0]
        has_entry = any(
            one.name.startswith(f"{root}.") and any(how.is_entry for how in one.origins)
            for one in self.fields
        )
        return root != field.name and has_entry and sent in self.sources.context.form.get(root, "")

    def _of_step_field(self, field: RecordedField, sent: str, is_as_taught: bool) -> Iterator[Finding]:
        """Beside the field that proves a step's value, another may have had it by chance, or as a slug."""
        given = [(origin, act) for origin in field.origins for act in self.sources.turns_of(origin.step)]
        held = [(origin, act) for origin, act in given if self._holds(sent, origin, act)]
        if not given:  # its step was edited, or not taken
            if not self._is_untouched(field.name, sent) and not any(
                spelling_of(sent, text, "", "") for text in self.entered
            ):
                yield Finding("differs", field.name, "a value of this run", sent)
        elif held:
            origin, act = held[0]
            if not origin.is_entry and not self._ids(origin, act):
                yield Finding(
                    "differs", field.name, f"the id of {act.record}, which the page did not show", sent
                )
            elif (
                origin.is_entry
                and not act.adds
                and not any(has_same_rest(sent, text, origin) for text in act.texts.get(origin.slot, [""]))
            ):
                yield Finding(
                    "differs", field.name, f"{self._expected(origin, act)}, in the demonstrated text", sent
                )
            elif not origin.is_entry and act.in_row and act.ticked:
                ids = [id for how, one in given for id in self._ids(how, one)]
                if strays := [line for line in listed_ids(sent, ids) if not is_id_of(line, ids)]:
                    yield Finding(
                        "wrong", field.name, "only the rows that were ticked", f"also {', '.join(strays)}"
                    )
        elif not (
            not field.sure
            and (is_as_taught or self._is_untouched(field.name, sent) or self.sources.was_loaded(sent))
        ):
            origin, act = given[0]
            is_slug = origin.is_entry and any(
                letters(sent) == letters(text) for text in act.texts.get(origin.slot, [])
            )
            if not is_slug:
                yield Finding(
                    "wrong" if field.sure and not self.is_new else "differs",
                    field.name,
                    self._expected(origin, act),
                    sent,
                )

    def _of_form_field(self, field: RecordedField, sent: str | None, is_as_taught: bool) -> Iterator[Finding]:
        sources, context = self.sources, self.sources.context
        now, loaded = context.form[field.key], sources.form_as_loaded[field.key]
        is_ours = field.key in (act.context.field for act in sources.entries) or letters(now) in set(
            map(letters, self.entered)
        ) - {""}
        # What was empty at first may have been filled from an answer that was still on its way.
        may_move = (
            field.source == "derived" or not field.sure or is_ours or (not loaded and sources.was_loaded(now))
        )
        expected, is_hidden = now if may_move else loaded, field.key in context.hidden
        is_another = bool(sent and field.digest) and not is_as_taught
        if sent is None:
            if is_on(expected) and not self.is_new:
                yield Finding("differs", field.name, expected, NOTHING)
        elif (
            is_another
            and field.source == "form"
            and not is_ours
            and field.key in context.choices
            and sources.is_blank_form
        ):
            yield Finding("doubtful", field.name, AS_TAUGHT, sent)  # the form now starts with another choice
        elif not (
            sent == expected
            or is_much_the_same(sent, expected)
            or (not field.sure and (is_as_taught or sent == loaded))
        ):
            if not ((is_hidden and is_token(sent)) or CREDENTIAL.search(field.name)):
                grade = "wrong" if field.sure and field.source == "form" else "differs"
                yield Finding(grade, field.name, expected, sent)
        elif is_another and is_hidden and is_word(sent) and not self._is_data(sent):
            yield Finding("differs", field.name, AS_TAUGHT, sent)  # it may say what the form does

    def _is_data(self, word: str) -> bool:
        return self.sources.was_loaded(word) or any(
            holds_value(one, word) for one in self.sources.context.titles.values()
        )

    def _of_new_fields(self) -> Iterator[Finding]:
        known = (
            {one.name for one in self.fields}
            | {name for names in self.places.values() for name in names}
            | set(self.naming)
        )
        shapes, context = {_shape(name) for name in known}, self.sources.context
        for name, sent in self.request.fields.items():
            if (
                name in known
                or list_of(name) in known
                or not sent
                or is_token(sent)
                or CREDENTIAL.search(name)
            ):
                continue
            is_shown = name in context.form and (name not in context.hidden or not is_word(sent))
            is_in_form = is_shown and is_much_the_same(sent, context.form[name])
            is_data = _shape(name) in shapes and (
                self.sources.was_loaded(sent) or fold(sent) in map(fold, context.form.values())
            )
            if not (is_in_form or is_data):
                yield Finding("differs", name, NOTHING, sent)


def _is_by_chance(field: RecordedField, origin: Origin) -> bool:
    key = origin.slot.removeprefix("data:")
    return origin.slot.startswith("data:") and key not in ("id", key_of(field.name))


def _shape(name: str) -> str:
    return re.sub(r"\d+", "*", name) if not name.startswith("/") else name


def _or_nothing(sent: str | None) -> str:
    return NOTHING if sent is None else sent
