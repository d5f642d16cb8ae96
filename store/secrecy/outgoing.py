"""Where mail and notices go, as set in the console or by a command. A variable comes before each."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from ...recipes.errors import InputError
from .cipher import Cipher


class Outgoing(BaseModel):
    """Most of these addresses hold a password or a token, so the file is encrypted."""

    smtp_url: str | None = None
    mail_from: str | None = None
    slack_url: str | None = None  # of an incoming webhook
    notify_mail: str | None = None
    notify_slack: bool = False
    notify_webhook: str | None = None


class OutgoingFile:
    def __init__(self, path: Path, cipher: Cipher) -> None:
        self.path, self._cipher = path, cipher

    def read(self) -> Outgoing:
        try:
            return Outgoing.model_validate_json(self._cipher.read(self.path))
        except FileNotFoundError:
            return Outgoing()
        except ValidationError:
            raise InputError(
                f"{self.path} is damaged. Delete it, and set up mail and notices again."
            ) from None

    def write(self, outgoing: Outgoing) -> None:
        self._cipher.write(self.path, outgoing.model_dump_json(exclude_defaults=True))
