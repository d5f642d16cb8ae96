"""The secrets that a teacher types, and the fields and addresses that they go on to."""

import re
import time
from typing import Any
from urllib.parse import unquote, unquote_plus, urlsplit

from ...browser.network.bodies import key_of
from ...browser.network.request import Request
from ...browser.redaction import MASK, MIN_LENGTH, Redactor, as_token, holds_secret
from ...recipes.addresses import split_credentials
from .log import Log

OVERTAKING = 2.0  # seconds by which a request that a key caused may be heard of before that key
_IN_QUERY = re.compile(r"(?<=[?&#])([^?&#=]+=)([^&#]+)")


class TypedSecrets:
    """They are kept only in memory."""

    def __init__(self, log: Log) -> None:
        self.values: dict[str, str] = {}  # by the id of the field
        self.addresses: list[str] = []  # that were typed with a user and a password
        self.redact = Redactor()
        self._log = log
        self._is_secret: dict[str, bool] = {}  # by the name of each field that was typed into
        self._unsent_since: float | None = None

    def hear(self, element: dict[str, Any], value: str) -> bool:
        """Takes in what was typed into a field, and says whether that is a secret."""
        is_secret = bool(element["secrecy"])
        if name := (element.get("context") or {}).get("field"):
            self._is_secret[key_of(name)] = is_secret
        if is_secret:
            self._keep(element["id"], value)
        return is_secret

    def without_credentials(self, address: str) -> str:
        plain, credentials = split_credentials(address)
        if credentials and address not in self.addresses:
            self.addresses.append(address)
            self._hide(credentials.partition(":")[2] or credentials[:-1])
        return plain

    def fields(self, fields: dict[str, str]) -> dict[str, str]:
        """A request's, without those that came from a secret field."""
        return {name: MASK if self._carries(name, text) else text for name, text in fields.items()}

    def follow_address(self, address: str) -> None:
        """A query that the site had before the secret was typed did not get it from there."""
        for name, written in _IN_QUERY.findall(address) if self.values else ():
            if self._carries(name[:-1], unquote_plus(written)) and not self._log.mentions(name + written):
                self.redact.add_place(name, written)

    def follow_request(self, request: Request) -> None:
        for address in (request.url, *request.redirects):
            self.follow_address(address)
        if self._unsent_since is None or request.started < self._unsent_since:
            return
        is_in_fields = self.fields(request.fields) != request.fields
        if is_in_fields or self._follow_path(request.url) or request.kind == "document":
            self._unsent_since = None  # a later path with that word in it, such as /admin/, is the site's own

    def _follow_path(self, address: str) -> bool:
        parts = urlsplit(address)
        segments, found = parts.path.split("/"), False
        for at, written in enumerate(segments):
            before = ("/".join(segments[:at]) or parts.netloc) + "/"
            if (
                written
                and unquote(written) in self.values.values()
                and not self._log.mentions(before + written)
            ):
                self.redact.add_place(before, written)
                found = True
        return found

    def _carries(self, name: str, text: str) -> bool:
        """Another field that was given the same text, such as the user's name, is not the secret."""
        from_field = self._is_secret.get(key_of(name))
        return bool(text) and (holds_secret(text, self.values.values()) if from_field is None else from_field)

    def _keep(self, element_id: str, value: str) -> None:
        earlier, self.values[element_id] = self.values.get(element_id, ""), value
        self._unsent_since = time.time()
        if earlier not in self.values.values():
            self.redact.discard(earlier)
        self._mend_log()
        self._hide(value)

    def _hide(self, secret: str) -> None:
        # To mask one that the pages showed anyway ("admin") would only break their addresses.
        if len(secret) >= MIN_LENGTH:
            is_shown = self._log.mentions(secret)
        else:
            texts = (one.text for event in self._log.events for one in event.messages if one.notice)
            is_shown = any(map(as_token(secret).search, texts))
        if not is_shown:
            self.redact.add(secret)

    def _mend_log(self) -> None:
        """What was written before the secret was known: the teacher's sentence, and the latest requests."""
        has_changed = self._log.mask_brief(self.values.values())
        for event in self._log.events:
            if event.request and event.at > time.time() - OVERTAKING:
                fields = self.fields(event.request.fields)
                has_changed |= fields != event.request.fields
                event.request.fields = fields
        if has_changed:
            self._log.rewrite()
