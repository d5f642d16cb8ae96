"""Telling people of stops, failures and doubts.

A notice is stored with its run's result and deleted once it is sent, so a crash loses none.
"""

import re
import time
from collections import Counter
from collections.abc import Sequence

from sqlalchemy import Connection, delete, select, update

from ...recipes.errors import InputError, ShowonceError
from ...recipes.results import RunResult
from ...store.history import RESULT, results_in
from ...store.home import Home
from ...store.tables import notices, runs
from .channels import apprise_channels, stored_channels

RETRY_SECONDS = 60
KEPT_SECONDS = 24 * 3600
MOST_LISTED = 10
_NO_MARKUP = str.maketrans("<>", "‹›")  # a page's text must not become a mention or a link in a chat
_EVERYONE = re.compile(r"@(?=everyone|here\b)")  # Discord's mentions that need no brackets


def record(home: Home, connection: Connection, result: RunResult) -> None:
    """Of a run that never started: its entry in the history, and its notice."""
    home.history.write(connection, result)
    post(home, connection, result)


def post(home: Home, connection: Connection, result: RunResult) -> None:
    """Store a notice, if the result calls for one."""
    is_canary = bool(result.schedule and result.dry_run)
    if result.status == "done" and not (is_canary and result.repairs):
        return
    if not home.may_notify or _was_told_today(home, connection, result):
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


def _was_told_today(home: Home, connection: Connection, result: RunResult) -> bool:
    """A schedule that runs every minute must not say the same every minute. A doubt is always told."""
    if not result.schedule or result.status == "in_doubt":
        return False
    own = (
        select(*RESULT)
        .filter_by(schedule=result.schedule, recipe=result.recipe)
        .where(runs.c.id != result.id)
    )
    last = results_in(home.database, connection.execute(own.order_by(runs.c.started_at.desc()).limit(1)))
    said = [
        (one.message, one.params, one.repairs, one.started_at.astimezone().date()) for one in (result, *last)
    ]
    return said[1:] == said[:1]


def store(home: Home, connection: Connection, subject: str, text: str) -> None:
    """Unless one on that subject is still to be sent. The text's first line is its status."""
    row = {"run_id": subject, "text": text.replace("\0", ""), "made_at": time.time(), "due_at": 0}
    if home.may_notify:
        insert = home.database.insert(notices).values(home.database.seal.close(notices, row))
        connection.execute(insert.on_conflict_do_nothing())


class Notifier:
    def __init__(self, home: Home) -> None:
        """Raises InputError unless Apprise understands every address."""
        self._home, self._database = home, home.database
        self._by_variable = apprise_channels(home.settings.notify or "")

    def send_due(self) -> dict[str, str | None]:
        """All that is due, as one message. Returns as `send` does; nothing if none was due."""
        now = time.time()
        due = notices.c.due_at <= now
        with self._database.transaction() as connection:
            if not connection.scalar(select(notices.c.run_id).where(due).limit(1)):
                return {}
            take = update(notices).where(due).values(due_at=now + RETRY_SECONDS)
            rows = sorted(connection.execute(take.returning(notices)), key=lambda row: row.made_at)
        texts = list(self._database.seal.genuine(rows, notices.c.text))
        troubles = self.send(*_digest(texts)) if texts else {}
        is_over = not (troubles and all(troubles.values()))
        taken = notices.c.due_at == now + RETRY_SECONDS
        with self._database.transaction() as connection:
            connection.execute(
                delete(notices).where(taken if is_over else notices.c.made_at < now - KEPT_SECONDS)
            )
        return troubles

    def send(self, title: str, body: str) -> dict[str, str | None]:
        """By channel, why it did not take the notice, or None."""
        body, troubles = _EVERYONE.sub("＠", body.translate(_NO_MARKUP)), dict[str, str | None]()
        try:
            channels = self._by_variable | stored_channels(self._home, self._home.outgoing)
        except ShowonceError as error:
            channels, troubles["The settings for notices"] = self._by_variable, str(error)
        for name, send in channels.items():
            try:
                troubles[name] = send(title, body)
            except InputError as error:
                troubles[name] = str(error)
        return troubles

    def send_test(self) -> dict[str, str | None]:
        return self.send("Showonce: a test", "Stops, failures and doubts will be reported here.")


def _digest(texts: Sequence[str]) -> tuple[str, str]:
    """A notice's first line is its status. Doubts and approvals come first, as they need a person."""
    texts = sorted(texts, key=lambda text: not text.startswith(("in doubt", "waiting")))
    counts = Counter(text.partition("\n")[0] for text in texts)
    title = "Showonce: " + ", ".join(f"{count} {status}" for status, count in counts.items())
    listed = [text.replace("\n", ": ", 1) for text in texts[:MOST_LISTED]]
    more = [f"And {len(texts) - MOST_LISTED} more: showonce runs"] * (len(texts) > MOST_LISTED)
    return title, "\n\n".join([*listed, *more])
