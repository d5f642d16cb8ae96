"""What pages that were loaded afresh say of a commit."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...browser.provenance.answers import given_texts
from ...browser.provenance.sources import Act, Sources
from ...browser.provenance.spelling import digest
from ...browser.provenance.views import View, cells_of, marks_of, new_cells, row_of, unmarked_rows
from ...recipes.evidence import StepEvidence
from ...recipes.values import date_readings, fold
from .judge import ReadBack
from .values import showing, showing_whole

NEW_LINES = 12  # that one new record may add to a page, beside its values
QUOTED = 200  # characters


@dataclass(eq=False)
class Entry:
    """One value that the commit was to store, and all that has been seen of it since."""

    act: Act
    taught_over: str  # digest of what the demonstration's field held at first
    was_echoed: bool  # the demonstration's page showed it back
    seen: dict[str, str] = field(default_factory=dict)  # same, altered or old -> the text
    in_form: bool = False  # its own field held it

    @property
    def texts(self) -> list[str]:
        """None for a checkbox, whose state no list spells out."""
        texts = self.act.texts.get("text", [self.act.record or ""] if self.act.is_option else [])
        return [text for text in texts if text.strip()]

    @property
    def value(self) -> str:
        return next(iter(self.texts), "")[:QUOTED]


@dataclass
class Stored:
    sources: Sources
    shown: StepEvidence  # empty for a step that has none
    entries: Sequence[Entry]
    was_taken: bool  # the app answered as it did in the demonstration
    is_gone: bool = False
    is_marked: bool = False
    is_unchanged: bool = False
    saw_record: bool = False  # its own page was loaded
    marks: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # records that did not change as the demonstrated did

    @property
    def pick(self) -> Act | None:
        return self.sources.pick

    def note_page(self, before: View, now: View, *, is_records: bool) -> None:
        """`is_records` if the page is the record's own, or the list from which it was chosen."""
        record = self.pick.record if self.pick else None
        if not before or not now or not (is_records or row_of(before, record)):
            return
        new, given = new_cells(before, now, record), given_texts(self.sources)
        # A list that had not yet loaded the first time makes an older record look new.
        if record or self.was_taken or len(set(now) - set(before)) <= len(self.entries) + NEW_LINES:
            self._note_values(new, given)
        marks = marks_of([text for text in new if text not in given])
        # With no marks taught, any change in the record's own row is the commit's.
        is_any_change = not self.shown.marks and not self.shown.proves_commit and bool(row_of(now, record))
        self.is_marked |= bool(marks) and (is_any_change or set(marks) <= set(self.shown.marks))
        self.is_unchanged |= not new
        self.saw_record |= not row_of(now, record)
        self.marks += marks
        self._note_rows(before, now)

    def note_landing(self, now: View) -> None:
        """A page that the commit led to, of which there is no earlier view."""
        for entry in self.entries:
            if entry.texts and (how := showing_whole(cells_of(now), entry.texts[0])):
                entry.seen.setdefault(*how)

    def conclusion(self) -> ReadBack:
        found = self._of_values() if self.entries else self._of_action()
        is_denied = found.finding == "unchanged" and self.is_gone and not self.left_out  # something changed
        return ReadBack("unseen") if is_denied else found

    def _note_values(self, cells: list[str], given: set[str]) -> None:
        for entry in self.entries:
            found = [showing(cells, text, given) for text in entry.texts]
            if best := max(filter(None, found), default=None):  # "same" sorts last
                is_file = entry.act.kind == "upload"  # a list may show it without its extension
                entry.seen.setdefault("same" if is_file else best[0], best[1])

    def _note_rows(self, before: View, now: View) -> None:
        records = self.sources.records
        if self.shown.gone:
            left = [one for one in records if fold(one) in cells_of(now)]
            is_same_list = len(records) > 1 and len(new_cells(now, before)) < len(cells_of(before))
            self.is_gone |= is_same_list and not left and all(row_of(before, one) for one in records)
            self.left_out += left
        elif self.shown.row_marks:
            self.left_out += unmarked_rows(now, records, self.shown.row_marks)

    def _of_action(self) -> ReadBack:
        shown = self.shown
        if self.left_out:
            return ReadBack(
                "unchanged", f'"{self.left_out[0]}" has not changed as demonstrated', is_sure=True
            )
        if self.is_marked or (self.is_gone and (shown.gone or not shown.proves_commit)):
            return ReadBack("holds")
        if self.is_unchanged and (shown.gone or shown.marks):
            return ReadBack("unchanged", "nothing has changed", is_sure=shown.gone)
        return ReadBack("unseen")

    def _of_values(self) -> ReadBack:
        held = [one for one in self.entries if "same" in one.seen]
        rest = [one for one in self.entries if one not in held]
        if altered := next((one for one in rest if "altered" in one.seen), None):
            said = f'"{altered.seen["altered"][:QUOTED]}" in place of "{altered.value}"'
            return ReadBack("altered", said, bool(self.pick or held) or self._shows_data(altered))
        is_edit = bool(self.pick) or self._edits_one_form()
        # A field that is blank again, beside others that were stored, may be one for a comment.
        if old := [one for one in rest if "old" in one.seen and is_edit and (one.seen["old"] or not held)]:
            detail = f'{old[0].act.context.name or "the field"} is still "{old[0].seen["old"][:QUOTED]}"'
            return ReadBack("unchanged", detail, self.shown.reads_back, any(map(self._shows_data, old)))
        if lost := next((one for one in rest if one.was_echoed and not date_readings(one.value)), None):
            is_due = self.pick and self.saw_record and not self.shown.led_elsewhere
            return ReadBack("unchanged", f'it does not show "{lost.value}"') if is_due else ReadBack("unseen")
        is_new = any(fold(one.seen["same"]) != fold(one.act.context.held) for one in held)
        return ReadBack("holds" if is_new or (held and not rest and is_edit) else "unseen")

    def _edits_one_form(self) -> bool:
        """A form for new records has defaults too, but is blank again where the app shows what it stored."""
        typed = [one for one in self.entries if one.act.kind == "fill"]
        moved_on = any("same" in one.seen and one.seen.get("old") == "" for one in typed)
        is_for_new = moved_on and not any(one.in_form for one in self.entries)
        return any(one.act.context.held for one in typed) and not is_for_new

    def _shows_data(self, entry: Entry) -> bool:
        """A field that opens with the same text for every record shows nothing stored."""
        old = entry.act.context.held
        in_row = self.pick is not None and fold(old) in map(fold, self.pick.context.cells)
        varies = bool(entry.taught_over) and digest(old) != entry.taught_over
        return bool(old) and (in_row or varies or self.sources.was_loaded(old))
