"""Folders whose new mail starts a workflow, once a message.

A message's run is queued in the transaction that moves the folder's mark past it, so neither a crash nor a
second worker can repeat or lose one. In a renumbered folder, messages are known by their headers.
"""

import hashlib
import time
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, Row, delete, select, update

from ...recipes.errors import InputError, ShowonceError
from ...store.database import Unavailable
from ...store.files import write_atomic
from ...store.tables import mailboxes, seen_mail
from ...workflows.mail.authentication import usual_checker
from ...workflows.mail.oauth import SignIns
from ...workflows.mail.parsing import Mail, TooMuch, read_mail
from ...workflows.mail.senders import NOBODY, Senders
from ...workflows.mail.servers import MailServer
from ..queue import notices
from ..queue.encryption import decrypt, encrypt
from ..queue.files import store_outputs
from ..queue.payload import Payload
from ..queue.queue import Queue
from . import imap

PASSWORD = "imap_password"  # not `password`, whose environment variable stands for every site's
LARGEST_MAIL = 35_000_000  # 25 MB of attachments, as they travel
MOST_AT_ONCE = 100  # so that one full folder holds up no other
TROUBLE_SECONDS = 10  # at least, between tries at a folder that could not be read
LATEST = 20  # messages, from which the name that the server checks senders under is learned
_PASSED_OVER = "passed over "  # before the key of a message that started no run

Prepare = Callable[[str], Payload]  # a workflow's payload, from the library as it is now
Write = Callable[[Connection], None]


@dataclass(frozen=True)
class Mailbox:
    workflow: str
    address: str
    every: int
    senders: Senders
    trouble: str | None  # at the last look


def server_at(address: str) -> MailServer:
    try:
        server = MailServer.at(address, "imap")
    except ValueError:
        server = None
    if server is None or not server.user or server.password:
        raise InputError("Give the folder as imaps://USER@HOST/FOLDER, with no password in it.")
    return server


class Mailboxes:
    def __init__(self, queue: Queue, prepare: Prepare) -> None:
        self._queue, self._prepare, self._home = queue, prepare, queue.home
        self._database = queue.home.database

    def watch(
        self, workflow: str, address: str, password: str | None, senders: Senders, every: int, existing: bool
    ) -> int:
        """Returns how many messages the folder holds. Watching the same folder again keeps its place."""
        server, secrets = server_at(address), self._home.secrets
        settings: dict[str, Any] = {
            "every": every,
            "due_at": 0,
            "trouble": None,
            "payload": None,
            "sealed": None,
        }
        payload = self._prepare(workflow)
        secret = password or secrets.get(server.origin, server.user, PASSWORD) or ""
        if not (secret or SignIns(self._home).find(server)):
            raise InputError(f"No password for {server.user} at {server.origin} was given or is stored.")
        with imap.opened(self._home, server, secret) as folder:
            there = list(folder.listed(folder.uids_after(0)))
            checker = senders.checker or _checker_in(folder)
        if not checker and server.folder:
            with imap.opened(self._home, replace(server, folder=""), secret) as inbox:
                checker = _checker_in(inbox)
        if not checker:
            raise InputError(
                f"The mail at {server.host} does not show how that server checks senders, so nothing is "
                "watched. Pass --checked-by with the name that starts the Authentication-Results of a mail "
                f"that it received, or `--checked-by {NOBODY}` if no stranger can send mail to it."
            )
        settings["senders"] = senders.model_copy(update={"checker": checker}).model_dump_json()
        if password:
            secrets.set(server.origin, server.user, PASSWORD, password)
        if self._database.is_shared:
            settings["payload"] = payload.model_dump_json(exclude_defaults=True)
            settings["sealed"] = encrypt(self._home, secret)
        settings = self._database.seal.close(
            mailboxes, {"workflow": workflow, "address": address, **settings}
        )
        last = max((message.uid for message in there), default=0)
        place = {"validity": folder.validity, "last_uid": 0 if existing else last, "renumbered_to": last}
        with self._database.transaction() as connection:
            same = update(mailboxes).filter_by(workflow=workflow, address=address).values(settings)
            if not connection.scalar(same.returning(mailboxes.c.workflow)):
                connection.execute(delete(mailboxes).filter_by(workflow=workflow))
                connection.execute(mailboxes.insert().values(**place, **settings))
                self._remember(connection, workflow, () if existing else (message.key for message in there))
        return sum(not message.is_deleted for message in there)

    def unwatch(self, workflow: str) -> bool:
        """What it has seen is kept, so that watching again repeats nothing."""
        with self._database.transaction() as connection:
            gone = delete(mailboxes).filter_by(workflow=workflow).returning(mailboxes.c.workflow)
            return bool(connection.scalar(gone))

    def refresh(self, workflow: str) -> None:
        """Renew the copies that hold this workflow, so that changed code and revoked grants reach them."""
        with self._database.transaction() as connection:
            rows = connection.execute(select(mailboxes).where(mailboxes.c.payload.is_not(None))).all()
        for row in rows:
            copies = self._database.seal.genuine([row], mailboxes.c.payload)
            if any(workflow in Payload.model_validate_json(one).workflows for one in copies):
                try:
                    payload = self._prepare(row.workflow).model_dump_json(exclude_defaults=True)
                except InputError as error:
                    raise InputError(
                        f"{workflow} was changed, but mail still starts the earlier {row.workflow}. {error}"
                    ) from None
                self._amend(row, row.senders, payload)

    def get(self, workflow: str) -> Mailbox | None:
        with self._database.transaction() as connection:
            row = connection.execute(select(mailboxes).filter_by(workflow=workflow)).first()
        return Mailbox(row.workflow, row.address, row.every, _senders(row), row.trouble) if row else None

    def poll_due(self, report: Callable[[str], None]) -> int:
        """Look at each folder whose time has come, and return how many runs were queued."""
        now, queued = time.time(), 0
        with self._database.transaction() as connection:
            if not connection.scalar(select(mailboxes.c.workflow).where(mailboxes.c.due_at <= now).limit(1)):
                return 0
        take = update(mailboxes).where(mailboxes.c.due_at <= now).values(due_at=now + mailboxes.c.every)
        with self._database.transaction() as connection:
            due = connection.execute(take.returning(mailboxes)).all()
        for row in due:
            trouble = None
            try:
                queued += self._poll(row, report)
            except Unavailable:
                raise
            except ShowonceError as error:
                trouble = str(error)
            if trouble or row.trouble:
                self._note_trouble(row, trouble, report)
        return queued

    def try_out(self, workflow: str) -> str | None:
        """The address of the folder that it watches, which opened. Raises InputError."""
        with self._database.transaction() as connection:
            row = connection.execute(select(mailboxes).filter_by(workflow=workflow)).first()
        if row is None:
            return None
        self._copy(row)
        with self._opened(row):
            return row.address

    def _opened(self, row: Row[Any]) -> AbstractContextManager[imap.Folder]:
        server, sealed = server_at(row.address), self._database.seal.open(row, mailboxes.c.sealed)
        password = self._home.secrets.get(server.origin, server.user, PASSWORD)
        password = password or (sealed and decrypt(self._home, sealed)) or ""
        if not (password or SignIns(self._home).find(server)):
            raise InputError(f"This worker has no password for {server.origin}: run `workflow mail` again.")
        return imap.opened(self._home, server, password)

    def _poll(self, row: Row[Any], report: Callable[[str], None]) -> int:
        self._copy(row)  # which vouches for the address and the senders too
        queued = 0
        with self._opened(row) as folder:
            last, renumbered_to = row.last_uid, row.renumbered_to
            if folder.validity != row.validity:
                last, renumbered_to = 0, max(folder.uids_after(0), default=0)
                anew = {"validity": folder.validity, "last_uid": 0, "renumbered_to": renumbered_to}
                with self._database.transaction() as connection:
                    if not _move(connection, row, row.validity, row.last_uid, anew):
                        return 0
            uids = folder.uids_after(last)
            senders = self._with_checker(row, folder) if uids else _senders(row)
            for message in folder.listed(uids):
                write, is_run = None, False
                if not (message.is_deleted or self._is_known(row, message, message.uid <= renumbered_to)):
                    write, is_run = self._outcome(row, folder, message, senders, report)
                with self._queue.dispatching() as connection:
                    if not _move(connection, row, folder.validity, last, {"last_uid": message.uid}):
                        break  # another worker was first
                    self._remember(connection, row.workflow, [_PASSED_OVER * (not is_run) + message.key])
                    if write:
                        write(connection)
                last, queued = message.uid, queued + is_run
                if queued == MOST_AT_ONCE:
                    break
        return queued

    def _with_checker(self, row: Row[Any], folder: imap.Folder) -> Senders:
        """A watch that an earlier release set up learns its server's name once the mail shows it."""
        senders = _senders(row)
        if senders.checker is None and (checker := _checker_in(folder)):
            senders.checker = checker
            self._amend(row, senders.model_dump_json(), self._copy(row))
        return senders

    def _copy(self, row: Row[Any]) -> str | None:
        """Of the workflow, which every watch in a shared database has. Raises InputError for a forged row."""
        if self._database.is_shared and not row.payload:
            raise InputError("Its copy of the workflow is gone: run `showonce workflow mail` again.")
        return self._database.seal.open(row, mailboxes.c.payload)

    def _amend(self, row: Row[Any], senders: str | None, payload: str | None) -> None:
        """Unless the watch has been set up anew meanwhile."""
        own = {"workflow": row.workflow, "address": row.address}
        changes = self._database.seal.close(mailboxes, {**own, "senders": senders, "payload": payload})
        unchanged = update(mailboxes).filter_by(**own, senders=row.senders, payload=row.payload)
        with self._database.transaction() as connection:
            connection.execute(unchanged.values(changes))

    def _outcome(
        self,
        row: Row[Any],
        folder: imap.Folder,
        message: imap.Listed,
        senders: Senders,
        report: Callable[[str], None],
    ) -> tuple[Write | None, bool]:
        """What is to be stored for the message, and whether that is a run."""
        if not (headers := folder.headers([message.uid])):
            return None, False
        try:
            refusal = senders.refusal(headers[0])
            if refusal and not refusal.is_alarming:
                report(f"{row.workflow}: the mail with UID {message.uid} {refusal.cause}. Nothing ran.")
                return None, False
            if refusal:
                fault = refusal.cause
            elif message.size > LARGEST_MAIL:
                fault = f"is over the limit of {LARGEST_MAIL // 10**6} MB"
            elif (content := folder.content(message.uid)) is None:
                return None, False
            else:
                return self._run(self._payload(row, folder, message), read_mail(content)), True
        except TooMuch as error:
            fault = str(error)
        except (ValueError, IndexError, AttributeError, RecursionError):  # of the parser, on broken MIME
            fault = "is too malformed to be read"
        return self._refusal(self._payload(row, folder, message), message, fault), False

    def _payload(self, row: Row[Any], folder: imap.Folder, message: imap.Listed) -> Payload:
        run_id = hashlib.sha256(f"{row.workflow} {folder.validity} {message.uid} {message.key}".encode())
        copy = self._copy(row)
        payload = Payload.model_validate_json(copy) if copy else self._prepare(row.workflow)
        return payload.model_copy(update={"id": run_id.hexdigest()[:12]})

    def _run(self, payload: Payload, mail: Mail) -> Write:
        files = {f"attachments/{name}": data for name, data in mail.attachments.items()}
        for path, data in files.items():
            write_atomic(self._home.run_folder(payload.id) / path, data)
        paths = [str(self._home.run_folder(payload.id) / path) for path in files]

        def queue(connection: Connection) -> None:
            self._queue.put(connection, payload.triggered_by({**mail.fields, "attachments": paths}))
            if self._database.is_shared:
                store_outputs(connection, payload.id, files)

        return queue

    def _refusal(self, payload: Payload, message: imap.Listed, fault: str) -> Write:
        result = payload.ended(
            "stopped", f"{payload.recipe}: the mail with UID {message.uid} {fault}. Nothing ran.", "setup"
        )
        return lambda connection: notices.record(self._home, connection, result)

    def _is_known(self, row: Row[Any], message: imap.Listed, may_be_old: bool) -> bool:
        """A message that started no run does not stand in the way of a new copy: it may have been forged."""
        keys = [message.key] * (message.has_id or may_be_old) + [_PASSED_OVER + message.key] * may_be_old
        seen = select(seen_mail.c.key).filter_by(workflow=row.workflow).where(seen_mail.c.key.in_(keys))
        with self._database.transaction() as connection:
            return bool(connection.scalar(seen.limit(1)))

    def _remember(self, connection: Connection, workflow: str, keys: Iterable[str]) -> None:
        if rows := [{"workflow": workflow, "key": key} for key in keys]:
            connection.execute(self._database.insert(seen_mail).on_conflict_do_nothing(), rows)

    def _note_trouble(self, row: Row[Any], trouble: str | None, report: Callable[[str], None]) -> None:
        """It is told once, and the mail waits in its folder meanwhile."""
        changes = {
            "trouble": trouble,
            "due_at": time.time() + max(row.every, TROUBLE_SECONDS * bool(trouble)),
        }
        with self._database.transaction() as connection:
            connection.execute(update(mailboxes).filter_by(workflow=row.workflow).values(changes))
            if trouble and not row.trouble:
                text = f"mail not read\n{row.workflow}\n{trouble}"
                notices.store(self._home, connection, f"mail {row.workflow}", text)
        if trouble != row.trouble:
            report(f"The mail for {row.workflow}: {trouble or 'it can be read again.'}")


def _senders(row: Row[Any]) -> Senders:
    return Senders.model_validate_json(row.senders or "{}")


def _checker_in(folder: imap.Folder) -> str | None:
    return usual_checker(folder.headers(folder.uids_after(0)[-LATEST:]))


def _move(connection: Connection, row: Row[Any], validity: int, last_uid: int, to: dict[str, int]) -> bool:
    """Whether the mark was still where this worker saw it."""
    at = update(mailboxes).filter_by(
        workflow=row.workflow, address=row.address, validity=validity, last_uid=last_uid
    )
    return bool(connection.scalar(at.values(to).returning(mailboxes.c.workflow)))
