"""Finding the source of each field of a demonstrated request."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping

from ...recipes.evidence import Origin, RecordedField, Source
from ...recipes.values import fold
from ..network.bodies import family_of, key_of
from ..network.request import CREDENTIAL, Request
from ..redaction import holds_secret
from ..vocabulary import has_sign, words_of
from .sources import Act, Sources
from .spelling import digest, is_much_the_same, is_on, is_token, is_word, letters, spelling_of

MAX_TRACED = 400  # fields; those from a step are all kept
KEPT_TEXT = 200  # letters of a text that was added to, which must still be there
MAX_PATH = 300
NO_COINCIDENCE = 3  # characters
_STRICTEST_FIRST = ("text", "items", "number", "date", "markup", "cents", "letters", "within", "boolean")


def trace(request: Request, sources: Sources, counters: Collection[str] = ()) -> list[RecordedField]:
    """`counters` are the names of fields that the demonstration saw vary."""
    parts = _with_lists_joined(request.parts, sources)
    if sources.acts and sources.acts[-1].kind == "drag":  # what it rearranges is another order each time
        counters = [*counters, *(name for name in parts if family_of(name) != name)]
    found_in = {
        name: [] if name in counters else _origins(name, text, sources) for name, text in parts.items()
    }
    origins = _best(_without_tokens(found_in, parts, sources), sources)
    entered = {act.step for act in sources.entries}
    bound = {origin.step for found in origins.values() for origin in found or ()}
    # With nothing entered and the record accounted for, what else the request says is the control's doing.
    is_action = not entered - {act.step for act in sources.entries if act.in_row and act.ticked}
    knows_record = all(act.step in bound for act in sources.recent if act.picks)
    fields = []
    for name, text in parts.items():
        if found := origins[name]:
            fields.append(_from_step(name, text, found, sources))
        elif found is None or text in sources.secrets or name in counters:
            fields.append(RecordedField(name=name, source="varies"))
        elif not name.startswith("/") or re.search(r"\d|%", text):
            fields.append(_from_page(name, text, sources, is_action=is_action, knows_record=knows_record))
    for one in fields:
        if holds_secret(parts[one.name], sources.secrets):
            _without_digests(one, sources)
    if sources.is_blank_form and request.kind == "document":  # an unticked box is not sent
        unsent = [
            key for key in sources.context.choices if key not in parts and not sources.context.form[key]
        ]
        fields += [
            RecordedField(name=key, source="form", key=key, digest=digest(""), sure=False) for key in unsent
        ]
    return sorted(fields, key=lambda one: one.source != "step")[: max(MAX_TRACED, len(bound))]


def _without_tokens(
    origins: dict[str, list[Origin]], parts: Mapping[str, str], sources: Sources
) -> dict[str, list[Origin]]:
    """A row may hold a form's token. It is taken for one only if another field names that record."""

    def record_of(origin: Origin) -> str | None:
        return None if origin.is_entry else sources.turns_of(origin.step)[-1].record

    tokens = {name for name, text in parts.items() if CREDENTIAL.search(name) and is_token(text)}
    named = {record_of(one) for name in origins.keys() - tokens for one in origins[name]} - {None}
    return origins | {name: [one for one in origins[name] if record_of(one) not in named] for name in tokens}


def _without_digests(field: RecordedField, sources: Sources) -> None:
    """A short secret is soon guessed from the digest of a text that holds it."""
    if field.source != "control":
        field.digest, field.source = "", "varies" if field.source == "script" else field.source
    for origin in field.origins:
        is_secret = any(
            one in sources.secrets for one in sources.turns_of(origin.step)[-1].texts.get("text", [])
        )
        origin.rest = origin.rest if is_secret or origin.rest == "kept" else ""


def list_of(name: str) -> str:
    """A form may number a list's fields by their rows, as in `selected[3]`."""
    return family_of(name) if family_of(name) != name else re.sub(r"\[\d+\]$", "[*]", name)


def families(parts: Mapping[str, str]) -> dict[str, list[str]]:
    """The names in each list."""
    found: dict[str, list[str]] = defaultdict(list)
    for name in parts:
        if (family := list_of(name)) != name:
            found[family].append(name)
    return found


def is_id_of(text: str, ids: list[str]) -> bool:
    return bool(text) and any(
        fold(text) == fold(one) or (not text.isdecimal() and letters(text) == letters(one) != "")
        for one in ids
    )


def listed_ids(text: str, ids: list[str]) -> list[str]:
    """A list has a line for each record, or commas between them."""
    lines = text.split("\n")
    return [part for line in lines for part in ([line] if is_id_of(line, ids) else line.split(",")) if part]


def _with_lists_joined(parts: dict[str, str], sources: Sources) -> dict[str, str]:
    """The rows that were ticked, the options chosen and the paragraphs typed are each one field."""
    for family, names in families(parts).items():
        joined = "\n".join(parts[name] for name in names)
        acts = [
            sources.turns_of(one.step)[-1]
            for one in _origins(family, joined, sources)
            if one.spelling != "within"
        ]
        is_ordered = family_of(names[0]) == family  # else each number means another row or field
        if any(
            (act.ticked and act.record is not None)
            or (is_ordered and (act.kind == "select" or (len(names) > 1 and act.record is None)))
            for act in acts
        ):
            parts = {name: text for name, text in parts.items() if name not in names} | {family: joined}
    return parts


def _origins(name: str, text: str, sources: Sources) -> list[Origin]:
    own = [act for act in sources.acts if act.context.field == name and act.enters]
    if found := [origin for act in own for origin in _of_act(name, text, act, sources, is_own=True)]:
        return found
    context = sources.context
    if (
        name in context.form
        and name not in context.hidden
        and sources.form_as_loaded[name] == context.form[name]
        and is_much_the_same(text, context.form[name])
    ):
        return []
    found = [origin for act in sources.acts for origin in _of_act(name, text, act, sources, is_own=False)]
    is_old = name in context.hidden and sources.form_as_loaded[name] == text
    recent = {act.step for act in sources.entries}
    found = [one for one in found if not (is_old and one.step in recent and one.is_entry)]
    records = [one for one in found if not one.is_entry]
    return records if records and name.startswith("/") else found


def _of_act(name: str, text: str, act: Act, sources: Sources, *, is_own: bool) -> list[Origin]:
    as_record = _as_record(name, text, act, sources)
    as_tick = None if as_record else _as_tick(name, text, act, sources, is_own)
    as_entry = None if sources.finds_record(act) else _as_entry(text, act, is_own)
    return [origin for origin in (as_record, as_tick, as_entry) if origin]


def _as_record(name: str, text: str, act: Act, sources: Sources) -> Origin | None:
    if act.record is None:
        return None
    lines = _ticked_rows(text, act, sources) if act.ticked else [text]
    slots = (slot for slot, ids in sources.ids_of(act).items() if any(is_id_of(line, ids) for line in lines))
    # The row's other cells name it only by chance, unless they look like a code.
    is_code = len(text) >= NO_COINCIDENCE and re.search(r"\d", text)
    if (slot := next(slots, None)) and (slot != "cell" or is_code):
        return Origin(step=act.step, slot=slot)
    is_path = (
        len(text) < MAX_PATH and "://" not in text and not text.startswith("/") and not name.startswith("/")
    )
    is_in_path = act.picks and is_path and act.record in filter(None, text.split("/"))
    return Origin(step=act.step, slot="name", spelling="within") if is_in_path else None


def _ticked_rows(text: str, act: Act, sources: Sources) -> list[str]:
    """A list is that of the ticked rows only if it has no other, as a form that sends every row's id does."""
    if not act.in_row:
        return text.split("\n")
    ticks = [one for one in sources.acts if one.ticked and one.in_row]
    ids = [id for one in ticks for found in sources.ids_of(one).values() for id in found]
    parts = listed_ids(text, ids)
    return parts if all(is_id_of(part, ids) for part in parts) else [text]


def _as_tick(name: str, text: str, act: Act, sources: Sources, is_own: bool) -> Origin | None:
    is_flag = fold(text) in ("true", "false") or _agree(name, act.context.field or act.context.name)
    fits = is_own or (act in sources.recent and is_flag and is_on(text) == act.ticked)
    return Origin(step=act.step, spelling="boolean") if act.ticked is not None and fits else None


def _as_entry(text: str, act: Act, is_own: bool) -> Origin | None:
    for slot, given in ((slot, given) for slot, texts in act.texts.items() for given in texts):
        if act.adds:
            old = letters(act.context.held)[:KEPT_TEXT]
            if letters(given) and letters(given) in letters(text):
                return Origin(
                    step=act.step, spelling="within", rest="kept" if old and old in letters(text) else ""
                )
        elif act.kind == "select" and given and sorted(text.split("\n")) == sorted(given.split("\n")):
            return Origin(step=act.step, slot=slot, spelling="items")
        elif origin := spelling_of(text, given, act.step, slot):
            return origin
        if is_own and not text and not given:
            return Origin(step=act.step, slot=slot)
    return None


def _best(origins: dict[str, list[Origin]], sources: Sources) -> dict[str, list[Origin] | None]:
    """Of the fields that hold an entry, its own or else the most exact. None for what the page made of it."""

    def rank(name: str, origin: Origin) -> tuple[bool, int]:
        act = sources.turns_of(origin.step)[-1]
        is_own = name == act.context.field or _agree(name, act.context.field)
        return not is_own, _STRICTEST_FIRST.index(origin.spelling)

    best: dict[tuple[str, bool], tuple[bool, int]] = {}
    for name, found in origins.items():
        for origin in found:
            key = origin.step, origin.is_entry
            best[key] = min(best.get(key, (True, 99)), rank(name, origin))
    kept: dict[str, list[Origin] | None] = {}
    for name, found in origins.items():
        own = [one for one in found if not one.is_entry or rank(name, one) == best[one.step, True]]
        is_copy = any(
            one.spelling != "boolean"
            and len(sources.turns_of(one.step)[-1].texts.get(one.slot, [""])[0]) >= NO_COINCIDENCE
            for one in found
        )
        kept[name] = own or (None if is_copy else [])
    return kept


def _from_step(name: str, text: str, origins: list[Origin], sources: Sources) -> RecordedField:
    acts = [sources.turns_of(one.step)[-1] for one in origins]
    is_own = any(act.context.field == name for act in acts)
    is_id = name.startswith("/") or (
        key_of(name).lower() in ("id", "ids", "pk") and any(act.picks for act in acts)
    )
    is_long = len(text) >= NO_COINCIDENCE and all(
        one.spelling != "boolean" and not one.slot.startswith(("data", "cell")) for one in origins
    )
    sure = is_own or is_id or is_long
    return RecordedField(
        name=name,
        source="step",
        origins=origins,
        sure=sure,
        key=name if is_own else "",
        digest="" if sure else digest(text),
    )


def _from_page(
    name: str, text: str, sources: Sources, *, is_action: bool, knows_record: bool
) -> RecordedField:
    context = sources.context

    def of(source: Source, key: str = "", *, sure: bool = True) -> RecordedField:
        kept = "" if CREDENTIAL.search(name) or is_token(text) else digest(text)
        return RecordedField(name=name, source=source, key=key, sure=sure, digest=kept)

    if name == context.submitter:
        is_label = context.is_named_apart and fold(text) == fold(context.name)
        return RecordedField(name=name, source="control", digest=digest(text), key=name if is_label else "")
    is_data = sources.was_loaded(text) or (
        fold(text) in map(fold, context.cells) and fold(text) != fold(context.name)
    )
    is_choice = is_word(text) and not CREDENTIAL.search(name)
    names_action = has_sign("operation_field", " ".join(words_of(key_of(name))))
    key = name if name in context.form else next((key for key in context.form if _agree(name, key)), "")
    if (
        key
        and is_much_the_same(text, context.form[key])
        and key not in (act.context.field for act in sources.entries)
    ):
        is_alone = set(context.form) == set(context.hidden)
        if key in context.hidden and is_choice and not is_data and (is_alone or names_action):
            return of("control")
        is_kept = sources.form_as_loaded[key] == context.form[key]
        return of("form" if is_kept else "derived", key, sure=bool(text) and key not in context.hidden)
    if text in sources.loaded.get(key_of(name), ()):
        return of("loaded", key_of(name))
    if CREDENTIAL.search(name) or (is_token(text) and not name.startswith("/")):
        return RecordedField(name=name, source="varies")
    if is_choice and (
        text in context.words
        or (is_action and (knows_record or text in ("true", "false")) and name.count(".") < 3)
    ):
        return of("control")
    if len(text) >= NO_COINCIDENCE and (
        key := next((key for key, held in context.form.items() if held == text), "")
    ):
        return of("form", key, sure=False)
    if re.search(r"\d", text) and (
        key := next((key for key, texts in sources.loaded.items() if text in texts), "")
    ):
        return of("loaded", key, sure=False)
    return RecordedField(name=name, source="script", digest=digest(text))


def _agree(name: str, key: str) -> bool:
    """Whether a field of a script's request is named after one of the form."""
    return (
        bool(key) and letters(key_of(name)) == letters(key_of(key)) and not letters(key_of(name)).isdecimal()
    )
