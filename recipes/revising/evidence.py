"""Making one body of evidence of two."""

import re
from collections.abc import Collection, Iterable, Mapping

from ..evidence import Evidence, RecordedField, RecordedRequest, StepEvidence


def last_id(evidence: Evidence) -> int:
    """New steps are numbered from after it. A step that was removed may still be named by a commit."""
    shown = evidence.steps.values()
    named = [origin.step for one in shown for request in one.requests for origin in request.origins]
    numbers = (re.fullmatch(r"s(\d+)", text) for text in [*named, *(one.id for one in shown)])
    return max((int(number[1]) for number in numbers if number), default=0)


def renumber(steps: Iterable[StepEvidence], ids: Mapping[str, str]) -> None:
    for shown in steps:
        shown.id = ids.get(shown.id, shown.id)
        shown.named_by = {ids.get(step, step): slot for step, slot in shown.named_by.items()}
        origins = [one for request in shown.requests for one in (*request.origins, *request.echoes.values())]
        for origin in {id(one): one for one in origins}.values():
            origin.step = ids.get(origin.step, origin.step)


def with_earlier(new: StepEvidence, old: StepEvidence, sometimes: Collection[str]) -> StepEvidence:
    """What two showings of one step agree on. `sometimes` has the ids of steps that only one of them took."""
    both = new.model_copy(deep=True, update={"picture": old.picture or new.picture})
    both.usual = list(dict.fromkeys([*old.usual, *new.usual]))
    both.marks = [mark for mark in new.marks if mark in old.marks] or new.marks
    both.was_blank &= old.was_blank or not old.id
    if new.left_empty is not None:
        both.left_empty = list(dict.fromkeys([*(old.left_empty or []), *new.left_empty]))
    for write, earlier in zip(both.writes, old.writes, strict=False):
        if write.fields is not None and earlier.fields is not None:
            write.fields = _fields_of_both(write, earlier, sometimes)
            write.echoes = {name: one for name, one in write.echoes.items() if one.step not in sometimes}
    known = {one.signature for one in both.requests}
    both.requests += [one for one in old.requests if one.purpose != "write" and one.signature not in known]
    return both


def _fields_of_both(
    write: RecordedRequest, earlier: RecordedRequest, sometimes: Collection[str]
) -> list[RecordedField]:
    """A field that a step fills only sometimes is listed twice: as it is filled, and as it is left alone."""

    def is_filled_sometimes(field: RecordedField) -> bool:
        return any(one.step in sometimes for one in field.origins)

    fields, before = list(write.fields or []), earlier.fields or []
    for old in before:
        new = next((one for one in fields if one.name == old.name), None)
        if is_filled_sometimes(old) and old not in fields:
            fields = [one for one in fields if not (one is new and one.source in ("control", "script"))]
            fields.append(old)
        elif new and is_filled_sometimes(new) and old.source in ("form", "derived", "loaded"):
            fields.append(old)
        elif new and new.source == "script" and (old.source == "varies" or old.digest != new.digest):
            new.source, new.digest = "varies", ""
    return fields
