"""What starts a workflow from outside: a webhook, a folder of mail, or a schedule."""

import hashlib
import hmac
import secrets
from contextlib import suppress
from functools import partial

from ...recipes.errors import InputError, ShowonceError
from ...scheduler.queue.queue import Queue
from ...scheduler.triggers.mailboxes import Mailboxes
from ...scheduler.triggers.schedule import Schedule
from ...scheduler.triggers.schedules import stored_schedules
from ...store.files import lock
from ...store.home import Home
from ...workflows.library import WorkflowLibrary
from .packing import pack

_KEY_FILE = "webhook.key"


class WrongKey(ShowonceError):
    """It does not tell a wrong key from a workflow that has no webhook or does not exist."""


class Webhooks:
    def __init__(self, home: Home) -> None:
        self._library, self._cipher = WorkflowLibrary(home), home.cipher

    def key(self, name: str, new: bool) -> str:
        file = self._library.folder(name) / _KEY_FILE
        with lock(file):
            if new or not file.exists():
                self._cipher.write(file, secrets.token_hex(24))
            return self._cipher.read(file)

    def is_open(self, name: str) -> bool:
        return (self._library.folder(name) / _KEY_FILE).exists()

    def close(self, name: str) -> None:
        (self._library.folder(name) / _KEY_FILE).unlink(missing_ok=True)

    def require(self, name: str, key: str | None) -> None:
        own = b""
        with suppress(InputError, FileNotFoundError):
            own = self._cipher.read(self._library.folder(name) / _KEY_FILE).encode()
        if not own or not hmac.compare_digest(own, (key or "").encode(errors="replace")):
            raise WrongKey("That is not the key of this webhook. `showonce workflow webhook NAME` prints it.")


def id_of_delivery(name: str, idempotency_key: str) -> str:
    return hashlib.sha256(ascii(["webhook", name, idempotency_key]).encode()).hexdigest()[:20]


def mailboxes_of(home: Home) -> Mailboxes:
    return Mailboxes(Queue(home), partial(pack, home))


def renew_copies(home: Home, name: str) -> None:
    """With a shared database, a watched folder holds a copy of its workflow for the workers."""
    if home.settings.database_url:
        mailboxes_of(home).refresh(name)


def schedules_running(home: Home, name: str) -> list[Schedule]:
    schedules = (entry.schedule for entry in stored_schedules(home.database))
    return [one for one in schedules if any(task.is_workflow and task.recipe == name for task in one.tasks)]


def triggers_of(home: Home, name: str) -> list[str]:
    """In words."""
    triggers = [f"the schedule {one.name} ({one.when})" for one in schedules_running(home, name)]
    triggers += [f"the webhook /hooks/{name}"] * Webhooks(home).is_open(name)
    if mailbox := mailboxes_of(home).get(name):
        trouble = f" ({mailbox.trouble})" if mailbox.trouble else ""
        triggers.append(f"mail in {mailbox.address} {mailbox.senders.words}{trouble}")
    return triggers
