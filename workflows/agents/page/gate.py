"""What an agent adds to the run's guard: it stays on its site, and a write waits until it is confirmed."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from ....browser.network.bodies import WHOLE
from ....browser.network.request import Request
from ....browser.vocabulary import has_sign
from ....executor.guard.purposes import holds_entry, is_bare
from ....executor.run import Run

_HEARTBEAT_LENGTH = 5  # characters


class Gate:
    def __init__(self, run: Run, confirm: Callable[[Request], Awaitable[bool]]) -> None:
        self.acting = False  # a write is the agent's only while it acts; any other is held back
        self.wary = False  # the control's name speaks of a write, so even a GET may be one
        self.signing_in = False
        self.blocked: list[str] = []
        self._run, self._confirm = run, confirm
        self._asking = asyncio.Lock()

    @property
    def busy(self) -> bool:
        return self._asking.locked()

    def is_on_site(self, url: str) -> bool:
        return f"{re.sub('^ws', 'http', url)}/".startswith(f"{self._run.spec.site}/")

    async def admit(self, request: Request) -> bool:
        guard = self._run.guard
        if self.signing_in:
            return True
        known, sources = guard.known(request), guard.sources()
        is_doubted = self.acting and self.wary and request.kind in ("document", "xhr", "fetch")
        is_read = (
            known.purpose == "read"
            if known and request.may_write
            else not request.may_write and not (known and known.purpose == "write")
        )
        if (is_read and not is_doubted) or (
            not request.may_write and request.kind != "document" and not self.is_on_site(request.url)
        ):
            return request.kind != "document" or not self._leaves(request.url)
        is_noise = (
            request.kind != "document"
            and not holds_entry(request, sources)
            and (request.looks_like_telemetry or (known is not None and known.purpose == "background"))
        )
        is_heartbeat = (
            request.method == "WS"
            and is_bare(request, sources)
            and (not self.acting or _is_heartbeat(request))
        )
        if is_heartbeat and not self.acting and not known:
            return True  # the app sends it unprompted
        if is_noise or is_heartbeat or self._leaves(request.url):
            return False
        if not self.acting:
            self.blocked.append(
                f"{request.method} {urlsplit(request.url).path}, which the page sent by itself"
            )
            return False
        async with self._asking:
            self.wary = False  # what follows the first request is the page loading
            request.is_watched = True
            return await self._confirm(request)

    def _leaves(self, url: str) -> bool:
        if leaves := not self.is_on_site(url):
            self.blocked.append(f"{urlsplit(url).netloc.rpartition('@')[2]}, which is another site")
        return leaves


def _is_heartbeat(message: Request) -> bool:
    """Such a one is dropped while the agent acts, and nobody is asked about it."""
    said = " ".join(message.fields.values())
    return (WHOLE in message.fields and len(said) < _HEARTBEAT_LENGTH) or has_sign("telemetry", said)
