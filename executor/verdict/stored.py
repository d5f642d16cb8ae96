"""What pages that were loaded afresh say of a commit."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...browser.provenance.answers import given_texts
from ...browser.provenance.sources import Act, Sources
from ...browser.provenance.spelling import digest
from ...browser.provenance.views import BUTTON, View, cells_of, marks_of, new_cells, row_of, unmarked_rows
from ...recipes.evidence import StepEvidence
from ...recipes.values import date_readings, fold
from .judge import ReadBack
from .values import Showing, showing

NEW_LINES = 12  # that one new record may add to a page, beside its values


@dataclass(eq=False)
class Entry:
    """One value that the commit was to store, and all that has been seen of it since."""

    act: Act
    label: str
    taught_over: str  # digest of what the demonstration's field held at first
    was_echoed: bool  # the demonstration's page showed it back
    seen: dict[str, str] = field(default_factory=dict)  # same, altered or old -> the text
    in_form: bool = False  # its own field held it


@dataclass
class Stored:
    sources: Sources
    shown: StepEvidence | None
    entries: Sequence[Entry]
    was_taken: bool  # the app answered as it did in the demonstration
    is_gone: bool = False
    is_marked: bool = False
    is_unchanged: bool = False
    saw_record: bool = False  # its own page was loaded
    marks: list[str] = field(default_factory=list)
    left_out: list[str] = field(
        default_factory=list
    )  # records whose rows did not change as the demonstrated did

    @property
    def pick(self) -> Act | None:
        return next((act for act in reversed(self.sources.acts) if act.picks), None)

    def note_page(self, before: View, now: View, *, is_records: bool) -> None:
        """`is_records` if the page is the record's own, or the list from which it was chosen."""
        record = self.pick.record if self.pick else None
        is_records |= bool(row_of(before, record))
        if not before or not now or (record and not is_records):
            return
        new, others = new_cells(before, now, record), given_texts(self.sources)
        # A list that had not yet loaded the first time makes an older record look new.
        was_whole = record is not None or len(set(now) - set(before)) <= len(self.entries) + NEW_LINES
        for entry in self.entries if was_whole or self.was_taken else ():
            found = [showing(new, text, others) for text in entry.act.texts.get("text", []) if text.strip()]
            if best := max(filter(None, found), default=None):  # "same" sorts last
                is_file = entry.act.kind == "upload"  # a list may show it without its extension
                entry.seen.setdefault("same" if is_file else best[0], best[1])
        marks = marks_of([text for text in new if text not in others])
        taught = (
            set(self.shown.marks)
            if self.shown and self.shown.marks
            else set(marks)
            if row_of(now, record) and not (self.shown and self.shown.proves_commit)
            else set()
        )
        self.is_marked |= bool(marks) and set(marks) <= taught
        self.is_unchanged |= not new and is_records
        self.saw_record |= is_records and not row_of(now, record)
        if self.shown and is_records:
            records, listed = self.sources.records, cells_of(now)
            left = [one for one in records if self.shown.gone and fold(one) in listed]
            was_listed = all(row_of(before, one) for one in records) and len(records) > 1
            self.is_gone |= (
                self.shown.gone
                and was_listed
                and not left
                and len(new_cells(now, before)) < len(cells_of(before))
            )
            self.left_out += left or (
                unmarked_rows(now, records, self.shown.row_marks) if self.shown.row_marks else []
            )
        self.marks += marks

    def note_landing(self, now: View) -> None:
        """A page that the commit led to, of which there is no earlier view."""
        found: list[Showing | None] = [
            showing(cells_of(now), entry.act.texts.get("text", [""])[0] or BUTTON) for entry in self.entries
        ]
        for entry, how in zip(self.entries, found, strict=True):
            if how and how[0] == "same":
                entry.seen.setdefault(*how)

    def conclusion(self) -> ReadBack:
        if not self.entries:
            if self.left_out:
                return ReadBack(
                    "unchanged", f'"{self.left_out[0]}" has not changed as in the demonstration', is_sure=True
                )
            expects_gone = self.shown is None or self.shown.gone or not self.shown.proves_commit
            if self.is_marked or (self.is_gone and expects_gone):
                return ReadBack("holds")
            leaves_trace = self.shown is not None and (self.shown.gone or bool(self.shown.marks))
            is_sure = self.shown is not None and self.shown.gone
            return (
                ReadBack("unchanged", "nothing has changed", is_sure)
                if self.is_unchanged and leaves_trace
                else ReadBack("unseen")
            )
        held = [one for one in self.entries if "same" in one.seen]
        rest = [one for one in self.entries if one not in held]
        if altered := next((one for one in rest if "altered" in one.seen), None):
            said = f'"{altered.seen["altered"][:200]}" in place of "{altered.act.texts["text"][0][:200]}"'
            return ReadBack("altered", said, self.pick is not None or bool(held) or self._shows_data(altered))
        is_edit = self.pick is not None or any(
            one.act.context.held and one.act.kind == "fill" for one in self.entries
        )
        old = [one for one in rest if "old" in one.seen and is_edit and (one.seen["old"] or not held)]
        if old:
            detail = f'{old[0].label} is still "{old[0].seen["old"][:200]}"'
            is_known = self.shown is not None and self.shown.reads_back
            is_likely = any(map(self._shows_data, old))
            return ReadBack(
                "unchanged", detail, is_known and any(one.seen["old"] or not held for one in old), is_likely
            )
        is_new = any(fold(one.seen["same"]) != fold(one.act.context.held) for one in held) or (
            bool(held) and not rest and is_edit
        )
        is_missing = any(
            one.was_echoed and not date_readings(one.act.texts.get("text", [""])[0]) for one in rest
        )
        if is_missing and self.pick and self.saw_record and self.shown and not self.shown.led_elsewhere:
            lost = next(one for one in rest if one.was_echoed)
            return ReadBack("unchanged", f'it does not show "{lost.act.texts["text"][0][:200]}"')
        return ReadBack("holds" if is_new and not is_missing else "unseen")

    def _shows_data(self, entry: Entry) -> bool:
        """A field that opens with the same text for every record shows nothing stored."""
        old = entry.act.context.held
        in_row = self.pick is not None and fold(old) in map(fold, self.pick.context.cells)
        varies = bool(entry.taught_over) and digest(old) != entry.taught_over
        return bool(old) and (in_row or varies or self.sources.was_loaded(old))
