"""What the page showed after a commit, against what the demonstration's did."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ...browser.network.request import Request, fits_endpoint
from ...browser.provenance.answers import given_texts
from ...browser.provenance.sources import Act, Sources
from ...browser.provenance.views import cells_of, marks_of, unmarked_rows
from ...recipes.evidence import StepEvidence
from ...recipes.values import date_readings, fold, show
from ..guard.purposes import with_own_slugs
from ..state.step import Attempt
from .messages import Message, Values, is_message, sounds_bad
from .values import Showing, showing, showing_whole

SHORT_PAGE = 40  # texts; on a longer page, an alarming word may be anything
SPARSE_PAGE = 12
LONG_LIST = 200  # texts, from which a new record may be on another page
_PAGER = re.compile(
    r"\W*(next|older|load more|show more|page \d+.*|\d+\W+\d+ of \d+.*|[›»])\W*", re.IGNORECASE
)


@dataclass
class Observed:
    """All that followed a commit's action."""

    sources: Sources
    sent: list[Attempt] = field(default_factory=list)
    reads: list[Request] = field(default_factory=list)  # since the action
    said: list[Message] = field(default_factory=list)  # newly drawn
    messages_before: set[str] = field(default_factory=set)
    lines: list[str] = field(default_factory=list)  # of the page as it is now
    is_reloaded: bool = False  # that page came from the server after the writes
    refused_fields: list[str] = field(default_factory=list)
    asks_to_sign_in: bool = False
    loaded: bool = False
    url: str = ""

    @property
    def judged(self) -> list[Attempt]:
        """The requests that the commit is judged by, without those that only went along."""
        return [one for one in self.sent if one.taught is None or one.taught.required] or self.sent

    def is_job(self, shown: StepEvidence | None) -> bool:
        """Whether the app goes on working after it has answered."""
        return (shown is not None and shown.is_late) or any(one.request.status == 202 for one in self.sent)


@dataclass
class Signs:
    seen: Observed
    shown: StepEvidence
    values: Values

    @cached_property
    def fresh(self) -> list[Message]:
        return [one for one in self.seen.said if one.text not in self.seen.messages_before]

    @cached_property
    def message(self) -> str:
        """The demonstrated one. Where a job's result came late, no earlier one will do."""
        wanted = self.shown.messages[-1:] if self.shown.is_late else self.shown.messages
        return next(
            (one.text for one in self.seen.said if one.tone != "error" and self._is_among(one.text, wanted)),
            "",
        )

    @cached_property
    def message_is_missing(self) -> bool:
        """A page may leave the last row's message standing in place of drawing it again."""
        is_standing = not self.shown.is_late and any(
            self._is_among(text, self.shown.messages) for text in self.seen.messages_before
        )
        return bool(self.shown.messages) and not self.message and not is_standing

    @cached_property
    def untaught(self) -> list[Message]:
        """Notices that the demonstration did not get and, on a page that changed little, sentences."""
        is_sparse, taught = len(self.fresh) < SPARSE_PAGE, self.shown.usual + self.shown.messages
        return [
            one
            for one in self.fresh
            if re.search(r"[^\W\d]|[✗✘⚠]", one.text)
            and (one.notice or (is_sparse and one.text.endswith((".", "!", "?", "。", "！", "？"))))
            and (is_sparse or " " in one.text or not one.text.isascii() or one.tone)
            and fold(one.text) not in self._given
            and not self._is_among(one.text, taught)
        ]

    @cached_property
    def error(self) -> str:
        """The page's own words of refusal."""
        taught = self.shown.usual + self.shown.messages
        alarming = [
            one.text
            for one in self.seen.said
            if (
                one.tone == "error"
                or (one.notice and one.tone != "success" and sounds_bad(one.text, self.values))
            )
            and len(one.text) > 1
            and not self._is_among(one.text, taught)
        ]
        fresh = [text for text in alarming if text not in self.seen.messages_before]
        # The same error as before is one only if the message did not come.
        found = fresh or (alarming if self.seen.sent and self.message_is_missing else [])
        plain = [
            one.text
            for one in self.fresh
            if sounds_bad(one.text, self.values) and not self._is_among(one.text, taught)
        ]
        return " ".join(list(dict.fromkeys(found))[:3]) or next(
            iter(plain if len(self.fresh) < SHORT_PAGE and not self.message else []), ""
        )

    @cached_property
    def echoes(self) -> dict[str, Showing | None]:
        """For each value that the demonstration's page showed back, how this one does."""
        cells = [
            fold(one.text) for one in self.seen.said if not one.notice or len(one.text.split()) < 3
        ] + cells_of(self.seen.lines) * self.seen.is_reloaded
        values = {name: self.values[name] for name in self.shown.echoes if name in self.values}
        texts = {
            name: value.stem if isinstance(value, Path) else show(value) for name, value in values.items()
        }
        cells = list(dict.fromkeys(cells))
        new = [cell for cell in cells if cell not in self._old_cells]
        return {
            text: showing_whole(cells, text) or showing(new, text, self._given)
            for name, text in texts.items()
            if text.strip() and not isinstance(self.values[name], list | bool) and not date_readings(text)
        }

    @property
    def is_shown_back(self) -> bool:
        return bool(self.echoes) and all(self.echoes.values())

    @cached_property
    def altered(self) -> str:
        found = [(text, how[1]) for text, how in self.echoes.items() if how and how[0] == "altered"]
        return f'"{found[0][1]}" in place of "{found[0][0][:200]}"' if found else ""

    @cached_property
    def echo_is_missing(self) -> bool:
        """Not all of those values are there, and the list has no other page for them to be on."""
        is_paged = len(self.seen.said) > LONG_LIST or any(
            _PAGER.fullmatch(one.text) for one in self.seen.said
        )
        in_message = [text for text in self.echoes if fold(text) in fold(self.message)]
        return not is_paged and any(
            how is None for text, how in self.echoes.items() if text not in in_message
        )

    @cached_property
    def mark_is_missing(self) -> bool:
        """What the demonstration's commit changed on the page has not changed."""
        records, lines = self.seen.sources.records, self.seen.lines
        if self.shown.gone and records and not self.entries:
            return any(fold(record) in cells_of(lines) for record in records)
        if self.shown.row_marks and not self.entries and unmarked_rows(lines, records, self.shown.row_marks):
            return True
        now = marks_of([*cells_of(self.seen.lines), *(fold(one.text) for one in self.seen.said)])
        return bool(self.shown.marks) and bool(self.seen.lines) and set(self.shown.marks).isdisjoint(now)

    @cached_property
    def went_on_as_taught(self) -> bool:
        """For a page that a script leaves once its request is answered."""
        destination = self.shown.sent_on_to
        return bool(destination) and fits_endpoint(
            self.seen.url, with_own_slugs(self.seen.url, destination or "", self._given)
        )

    @cached_property
    def entries(self) -> list[Act]:
        return [act for act in self.seen.sources.entries if act.texts.get("text") and act.kind != "upload"]

    @cached_property
    def ticks(self) -> list[Act]:
        """The form's checkboxes that a step set."""
        return [act for act in self.seen.sources.entries if act.ticked is not None and not act.in_row]

    @cached_property
    def is_given_back(self) -> bool:
        """Whether the server itself has shown every value, so that loading it again would add nothing."""
        sent = min((one.request.started for one in self.seen.sent), default=0)
        requests = [*(one.request for one in self.seen.sent), *self.seen.reads]
        cells = [
            fold(text)
            for one in requests
            for reply in one.replies
            if reply.at > sent
            for text in reply.fields.values()
        ]
        cells += cells_of(self.seen.lines) * self.seen.is_reloaded
        return all(any(showing_whole(cells, text) for text in act.texts["text"]) for act in self.entries)

    @cached_property
    def _given(self) -> set[str]:
        return given_texts(self.seen.sources)

    @cached_property
    def _old_cells(self) -> set[str]:
        return {cell for act in self.seen.sources.acts for cell in cells_of(act.context.lines)}

    def _is_among(self, text: str, templates: list[str]) -> bool:
        return any(is_message(text, template, self.values) for template in templates)
