"""What a demonstrated request holds of the task: something that was entered, or the record."""

import re
from collections.abc import Mapping, Sequence

from ...browser.network.request import Request
from ...browser.provenance.operations import record
from ...recipes.values import Value
from ..gestures.merge import Gesture
from .acts import Taught


class Contents:
    """The requests that may write, each with its fields traced to their sources."""

    def __init__(
        self, sent: Sequence[tuple[Gesture, Request]], taught: Taught, entered: Mapping[str, Value]
    ) -> None:
        self._entered = entered
        sources = {one: taught.sources(by, one) for by, one in sent}
        self.operations = {one: record(one, "read", sources[one], taught.requests) for one in sources}
        self.searches = {one: found.searches for one, found in sources.items()}

    def enters(self, request: Request) -> bool:
        """Whether it holds something that was put into a form."""
        is_traced = bool(self.entries_in(request) - self.searches.get(request, set()))
        return is_traced or bool(request.carried(self._entered))

    def carries(self, request: Request) -> bool:
        """That, or the record."""
        fields = self.operations[request].fields or [] if request in self.operations else []
        is_mentioned = request.method != "WS" and any(one.origins for one in fields)
        return self.enters(request) or self.names_record(request) or is_mentioned

    def names_record(self, request: Request) -> bool:
        """A name deep in a body, as in a saved layout, is only a mention. So is a socket's address."""
        fields = self.operations[request].fields or [] if request in self.operations else []
        if request.method == "WS":
            fields = [one for one in fields if one.sure and not one.name.startswith("/")]
        return any(
            how.slot != "name" or len(re.findall(r"\.\D", one.name)) < 2
            for one in fields
            for how in one.origins
        )

    def entries_in(self, request: Request) -> set[str]:
        origins = self.operations[request].origins if request in self.operations else []
        return {one.step for one in origins if one.is_entry and one.spelling != "boolean"}


def is_aside(request: Request) -> bool:
    """Analytics, or a report to another site from which nothing came back."""
    host = request.url.split("/")[2].rpartition(":")[0] or request.url.split("/")[2]
    is_foreign = bool(request.page_host) and host.split(".")[-2:] != request.page_host.split(".")[-2:]
    return request.looks_like_telemetry or (
        is_foreign and request.kind != "document" and request.method == "POST" and not request.replies
    )
