"""The address of an SMTP or IMAP server, and when its connection must be encrypted."""

import socket
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import quote, unquote, urlsplit

from ...connections.network import PORTS, Network


@dataclass(frozen=True)
class MailServer:
    scheme: str
    host: str
    port: int
    user: str
    password: str = field(repr=False)
    folder: str

    @classmethod
    def at(cls, url: str, protocol: Literal["smtp", "imap"]) -> "MailServer":
        """Raises ValueError, which must not be shown: it may quote a password."""
        # Not split as a URL, which would cut a password or a folder at its first `#` or `?`.
        scheme, _, place = url.strip().partition("://")
        place, _, folder = place.partition("/") if protocol == "imap" else (place, "", "")
        login, _, host = place.rpartition("@")
        user, _, password = login.partition(":")
        parts = urlsplit(f"{scheme}://{host}")
        if parts.scheme not in (protocol, f"{protocol}s") or not parts.hostname:
            raise ValueError(protocol)
        parts.hostname.encode("idna")  # or connecting would raise this
        user, password, folder = map(unquote, (user, password, folder))
        port = parts.port or PORTS[parts.scheme]
        return cls(parts.scheme, parts.hostname, port, user, password, folder.strip("/"))

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.host}:{self.port}"

    @property
    def place(self) -> tuple[str, int]:
        return self.host, self.port

    def address(self, password: str) -> str:
        login = ":".join(quote(part, safe="") for part in (self.user, password)).rstrip(":")
        return f"{self.scheme}://{login}{'@' * bool(login)}{self.host}:{self.port}"

    @property
    def starts_encrypted(self) -> bool:
        return self.scheme.endswith("s")

    def needs_starttls(self, server_insists: bool) -> bool:
        """Nothing leaves this machine in clear text."""
        is_local = self.host in ("localhost", "127.0.0.1", "::1")
        return not self.starts_encrypted and (server_insists or not is_local)

    def connect(self, network: Network, timeout: float) -> socket.socket:
        connection = network.connect_either_way(self.place, timeout)
        return network.secured(connection, self.place) if self.starts_encrypted else connection
