"""Reading one IMAP folder. Nothing in it is changed, not even a message's flags."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from imaplib import IMAP4
from typing import Any

from ...connections.network import Network, cause_of
from ...recipes.errors import InputError
from ...store.home import Home
from ...workflows.mail.oauth import SignIns, advice_for
from ...workflows.mail.parsing import IDENTIFYING, identity, parsed
from ...workflows.mail.servers import MailServer

TIMEOUT_SECONDS = 30
_BATCH = 500


@dataclass(frozen=True)
class Listed:
    uid: int
    size: int
    key: str  # the same under any uid
    has_id: bool
    is_deleted: bool  # it stays in the folder until a mail program expunges it


class Folder:
    def __init__(self, client: Any, name: str) -> None:
        self._client = client
        self.validity = int(client.select_folder(name, readonly=True)[b"UIDVALIDITY"])

    def uids_after(self, uid: int) -> list[int]:
        # `N:*` always holds the last message, also where that is below N.
        return sorted(one for one in self._client.search(["UID", f"{uid + 1}:*"]) if one > uid)

    def listed(self, uids: list[int]) -> Iterator[Listed]:
        """Those that are still there, in order."""
        wanted = ["FLAGS", "RFC822.SIZE", f"BODY.PEEK[HEADER.FIELDS ({' '.join(IDENTIFYING)})]"]
        for start in range(0, len(uids), _BATCH):
            for uid, items in sorted(self._client.fetch(uids[start : start + _BATCH], wanted).items()):
                headers = next((value for name, value in items.items() if name.startswith(b"BODY[")), None)
                size = items.get(b"RFC822.SIZE", 0)
                flags = [flag.lower() for flag in items.get(b"FLAGS", ())]
                yield Listed(uid, size, *identity(headers or b"", size), rb"\deleted" in flags)

    def headers(self, uids: list[int]) -> list[Message]:
        """Of those that are still there."""
        found = self._client.fetch(uids, ["BODY.PEEK[HEADER]"]).values()
        return [parsed(items[b"BODY[HEADER]"] or b"") for items in found if b"BODY[HEADER]" in items]

    def content(self, uid: int) -> bytes | None:
        return self._client.fetch([uid], ["BODY.PEEK[]"]).get(uid, {}).get(b"BODY[]")


class _Imap(IMAP4):
    def __init__(self, server: MailServer, network: Network) -> None:
        self._server, self._network = server, network
        super().__init__(server.host, server.port)

    def _create_socket(self, timeout: float | None = None) -> socket.socket:
        return self._server.connect(self._network, TIMEOUT_SECONDS)


@contextmanager
def opened(home: Home, server: MailServer, password: str) -> Iterator[Folder]:
    """A sign-in by OAuth 2 comes before the password.

    Raises InputError, also for the server inside the block.
    """
    from imapclient import IMAPClient
    from imapclient.exceptions import IMAPClientError, LoginError

    class Client(IMAPClient):
        def _create_IMAP4(self) -> Any:
            return _Imap(server, network)

    client, network, token, advice = None, Network(home), SignIns(home).token_for(server), ""
    try:
        client = Client(server.host, server.port, ssl=server.starts_encrypted, timeout=TIMEOUT_SECONDS)
        if server.needs_starttls(server_insists=client.has_capability("LOGINDISABLED")):
            client.starttls(network.tls_context(server.place))
        if token:
            client.oauth2_login(server.user, token)
        else:
            advice = advice_for(str(client.capabilities()))
            log_in = client.login if f"{server.user}{password}".isascii() else client.plain_login
            log_in(server.user, password)
        yield Folder(client, server.folder or "INBOX")
        client.logout()
    except LoginError as error:
        raise InputError(_why_no_login(server, token or password, error, bool(token)) + advice) from None
    except (IMAPClientError, OSError) as error:
        cause = cause_of(error)
        raise InputError(f"{server.folder or 'INBOX'} at {server.origin} cannot be read: {cause}.") from None
    finally:
        if client:
            with suppress(OSError):
                client.shutdown()


def _why_no_login(server: MailServer, password: str, error: Exception, is_token: bool) -> str:
    """Only the code AUTHENTICATIONFAILED blames the password (RFC 5530). Any other is no sign of it."""
    cause = error.__context__ or error  # the library raises every failure of a login as the same error
    said = cause.args[0] if cause.args else ""
    said = said.decode(errors="replace") if isinstance(said, bytes) else str(said)
    said = " ".join(said.replace(password, "…").split())[:300].rstrip(".")
    if isinstance(cause, IMAP4.abort):
        return f"{server.origin} broke off while {server.user} was signing in ({said})."
    if "[AUTHENTICATIONFAILED]" in said.upper():
        return (
            f"{server.origin} refused the {'sign-in' if is_token else 'password'} of {server.user}: {said}."
        )
    return f"{server.origin} did not let {server.user} sign in: {said}."
