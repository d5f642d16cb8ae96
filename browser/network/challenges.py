"""Answering a site's HTTP authentication, with the user and password of that very origin."""

from collections.abc import Callable
from contextlib import suppress

from ...recipes.errors import ShowonceError
from ...recipes.recipe import origin_of
from .holding import Event


class Challenges:
    def __init__(self) -> None:
        self.credentials: Callable[[str], str | None] = lambda origin: None  # as user:password
        # Of pages that did not open, by origin: "missing", "refused", or why the secret cannot be read.
        self.unmet: dict[str, str] = {}
        self._answered: dict[str, tuple[str, str]] = {}  # by the request's id: the origin, and what it got
        self._refused: set[tuple[str, str]] = set()

    def answer(self, event: Event, *, unattended: bool) -> Event:
        """A refused password is not sent again, which could lock the account."""
        challenge = event["authChallenge"]
        with suppress(ValueError):
            origin = origin_of(challenge["origin"])
            if (earlier := self._answered.get(event["requestId"])) and earlier[0] == origin:
                self._refused.add(earlier)
            try:
                credentials = self.credentials(origin)
                trouble = "refused" if credentials else "missing"
            except ShowonceError as error:
                credentials, trouble = None, str(error)
            if credentials and (origin, credentials) not in self._refused:
                self.unmet.pop(origin, None)
                self._answered[event["requestId"]] = origin, credentials
                user, _, password = credentials.partition(":")
                return {"response": "ProvideCredentials", "username": user, "password": password}
            if event["resourceType"] == "Document":  # an API may offer it beside the app's own login
                self.unmet[origin] = trouble
        return {"response": "CancelAuth" if unattended else "Default"}
