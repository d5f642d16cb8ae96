"""The address of an SMTP or IMAP server, and when its connection must be encrypted."""

from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import unquote, urlsplit

_PORTS = {"smtp": 587, "smtps": 465, "imap": 143, "imaps": 993}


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
        parts = urlsplit(url.strip())
        if parts.scheme not in (protocol, f"{protocol}s") or not parts.hostname:
            raise ValueError(protocol)
        user, password, folder = (unquote(one or "") for one in (parts.username, parts.password, parts.path))
        port = parts.port or _PORTS[parts.scheme]
        return cls(parts.scheme, parts.hostname, port, user, password, folder.strip("/"))

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.host}:{self.port}"

    @property
    def starts_encrypted(self) -> bool:
        return self.scheme.endswith("s")

    @property
    def needs_starttls(self) -> bool:
        """Nothing leaves this machine in clear text."""
        return not self.starts_encrypted and self.host not in ("localhost", "127.0.0.1", "::1")
