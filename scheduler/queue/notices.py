"""Telling people of stops, failures and doubts, through Apprise.

A notice is stored with its run's result and deleted once it is sent, so a crash loses none.
"""

import re
import time
from collections import Counter
from collections.abc import Sequence

from sqlalchemy import Connection, delete, select, update

from ...recipes.errors import InputError
from ...recipes.results import RunResult
from ...store.home import Home
from ...store.tables import notices

RETRY_SECONDS = 60
KEPT_SECONDS = 24 * 3600
MOST_LISTED = 10
_NO_MARKUP = str.maketrans("<>", "‹›")  # a page's text must not become a mention or a link in a chat
_EVERYONE = re.compile(r"@(?=everyone|here\b)")  # Discord's mentions that need no brackets


def post(home: Home, connection: Connection, result: RunResult) -> None:
    """Store a notice, if the result calls for one."""
    is_canary = bool(result.schedule and result.dry_run)
    if result.status == "done" and not (is_canary and result.repairs):
        return
    status = "site changed" if result.status == "done" else result.status.replace("_", " ")
    whose = (
        f", {'canary' if is_canary and not result.is_check else 'schedule'} {result.schedule}"
        if result.schedule
        else ""
    )
    where = f" on {result.site}" if result.site else ""
    lines = [status, f"{result.recipe}{where}{whose}", result.message]
    lines += [
        f"Step {repair.step} needed a repair: {repair.before} is now {repair.after}."
        for repair in result.repairs
    ]
    lines += [f"showonce runs show {result.id}"]
    store(home, connection, result.id, "\n".join(lines))


def store(home: Home, connection: Connection, subject: str, text: str) -> None:
    """Unless one on that subject is still to be sent. The text's first line is its status."""
    row = {"run_id": subject, "text": text.replace("\0", ""), "made_at": time.time(), "due_at": 0}
    if home.settings.notify:
        insert = home.database.insert(notices).values(home.database.seal.close(notices, row))
        connection.execute(insert.on_conflict_do_nothing())


class Notifier:
    def __init__(self, home: Home) -> None:
        """Raises InputError unless Apprise understands every address."""
        from apprise import Apprise, OverflowMode

        self._database, self._services = home.database, list[Apprise]()
        for number, address in enumerate((home.settings.notify or "").split(), 1):
            self._services.append(service := Apprise())
            if not service.add(address):  # the address holds a token, so it is not quoted
                raise InputError(
                    f"Address {number} of SHOWONCE_NOTIFY is not one that Apprise knows, "
                    "such as mailtos://user:password@example.com or json://host/path."
                )
            for target in service if "overflow=" not in address else ():
                target.overflow_mode = OverflowMode.SPLIT  # a chat refuses a message that is too long

    def send_due(self) -> list[bool]:
        """All that is due, as one message. Returns whether each address took it; nothing if none was due."""
        now = time.time()
        due = notices.c.due_at <= now
        with self._database.transaction() as connection:
            if not connection.scalar(select(notices.c.run_id).where(due).limit(1)):
                return []
            take = update(notices).where(due).values(due_at=now + RETRY_SECONDS)
            rows = sorted(connection.execute(take.returning(notices)), key=lambda row: row.made_at)
        texts = list(self._database.seal.genuine(rows, notices.c.text))
        accepted = self.send(*_digest(texts)) if texts else []
        taken = notices.c.due_at == now + RETRY_SECONDS
        with self._database.transaction() as connection:
            connection.execute(
                delete(notices).where(taken if any(accepted) else notices.c.made_at < now - KEPT_SECONDS)
            )
        return accepted

    def send(self, title: str, body: str) -> list[bool]:
        from apprise import NotifyFormat, NotifyType

        how = {"notify_type": NotifyType.WARNING, "body_format": NotifyFormat.TEXT}
        body = _EVERYONE.sub("＠", body.translate(_NO_MARKUP))
        return [bool(service.notify(body, title, **how)) for service in self._services]


def _digest(texts: Sequence[str]) -> tuple[str, str]:
    """A notice's first line is its status. Doubts and approvals come first, as they need a person."""
    texts = sorted(texts, key=lambda text: not text.startswith(("in doubt", "waiting")))
    counts = Counter(text.partition("\n")[0] for text in texts)
    title = "Showonce: " + ", ".join(f"{count} {status}" for status, count in counts.items())
    listed = [text.replace("\n", ": ", 1) for text in texts[:MOST_LISTED]]
    more = [f"And {len(texts) - MOST_LISTED} more: showonce runs"] * (len(texts) > MOST_LISTED)
    return title, "\n\n".join([*listed, *more])
