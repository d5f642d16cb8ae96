"""Sending mail from a workflow, at most once."""

import asyncio
import smtplib
from contextlib import closing, suppress
from email.message import EmailMessage
from typing import Any

from pydantic import BaseModel

from ...recipes.errors import InputError
from ...store.home import Home
from ..action import Action, ActionCall, ActionFailed
from ..grants import Grants
from ..mail.sending import Mailer, attach, smtp_cause
from ..mail.servers import MailServer
from ..own_words import marked


class _Mail(BaseModel):
    to: str
    subject: str
    body: str
    attachments: list[str] = []


def mail_action(home: Home, grants: Grants) -> Action:
    def send(mail: _Mail, call: ActionCall) -> None:
        try:
            mailer = Mailer(home)
            message = mailer.compose(mail.to, mail.subject, marked(mail.body, call.sends_own_words), call.key)
            files = [grants.readable(path) for path in mail.attachments]
            if call.dry_run:  # an earlier call would have made them
                return
            attach(message, files)
            smtp = mailer.connect()
        except InputError as error:
            raise ActionFailed("stopped", str(error)) from None
        _deliver(smtp, mailer.server, message, call)

    async def perform(arguments: dict[str, Any], call: ActionCall) -> None:
        await asyncio.to_thread(send, _Mail(**arguments), call)

    description = "Send a mail. `attachments` are paths of files."
    return Action("send_mail", description, _Mail, "None", True, perform, lambda _: None)


def _deliver(smtp: smtplib.SMTP, server: MailServer, message: EmailMessage, call: ActionCall) -> None:
    with closing(smtp):
        call.claim()
        _confirm_before_data(smtp, call)
        try:
            refused = smtp.send_message(message)
        except (
            smtplib.SMTPRecipientsRefused,
            smtplib.SMTPSenderRefused,
            smtplib.SMTPDataError,
            smtplib.SMTPNotSupportedError,
        ) as error:
            call.wrote = False
            raise ActionFailed("failed", f"{server.host} refused the mail: {smtp_cause(error)}.") from None
        except OSError as error:
            raise ActionFailed(
                "in_doubt",
                f"{server.host} broke off while the mail to {message['To']} was sent ({smtp_cause(error)}). "
                "It may or may not have gone out.",
            ) from None
        with suppress(OSError):
            smtp.quit()
    if refused:
        raise ActionFailed("failed", f"{server.host} refused {', '.join(refused)}. The others got the mail.")


def _confirm_before_data(smtp: smtplib.SMTP, call: ActionCall) -> None:
    """Several exchanges precede the mail itself, in which a frozen worker can lose its run."""
    send = smtp.send

    def confirmed(s: Any) -> None:
        if isinstance(s, bytes):  # commands are text
            call.confirm()
        send(s)

    smtp.send = confirmed
