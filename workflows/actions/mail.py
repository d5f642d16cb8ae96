"""Sending mail over SMTP."""

import asyncio
import mimetypes
import re
import smtplib
from base64 import b64encode
from contextlib import closing, suppress
from email.errors import MessageError, ObsoleteHeaderDefect
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate
from typing import Any

from pydantic import BaseModel

from ...store.settings import Settings
from ..action import Action, ActionCall, ActionFailed
from ..grants import Grants
from ..mail.senders import MAILER
from ..mail.servers import MailServer, cause_of, tls_context
from ..own_words import marked

TIMEOUT_SECONDS = 60
ATTACHED_BYTES = 25_000_000


class _Mail(BaseModel):
    to: str
    subject: str
    body: str
    attachments: list[str] = []


def mail_action(settings: Settings, grants: Grants) -> Action:
    def send(mail: _Mail, call: ActionCall) -> None:
        server, mail.body = _server(settings), marked(mail.body, call.sends_own_words)
        message = _compose(mail, settings.mail_from or server.user, call.key)
        _attach(message, mail.attachments, grants, call.dry_run)
        if not call.dry_run:
            _deliver(server, message, call)

    async def perform(arguments: dict[str, Any], call: ActionCall) -> None:
        await asyncio.to_thread(send, _Mail(**arguments), call)

    description = "Send a mail. `attachments` are paths of files."
    return Action("send_mail", description, _Mail, "None", True, perform, lambda _: None)


def _server(settings: Settings) -> MailServer:
    try:
        return MailServer.at(settings.smtp_url or "", "smtp")
    except ValueError:
        example = "smtps://user:password@mail.example.com"
        raise ActionFailed("stopped", f"Set SHOWONCE_SMTP_URL to a mail server, such as {example}.") from None


def _compose(mail: _Mail, sender: str, key: str) -> EmailMessage:
    message = EmailMessage(SMTP.clone(cte_type="7bit"))
    if not _set_addresses(message, "From", sender):
        raise ActionFailed("stopped", "Set SHOWONCE_MAIL_FROM to the address that mail is sent from.")
    recipients = re.sub(r'("[^"]*")|;', lambda found: found[1] or ",", mail.to.strip()).rstrip(",")
    if not _set_addresses(message, "To", recipients):
        raise ActionFailed("stopped", f"{mail.to[:200]!r} is not a mail address, or several between commas.")
    message["Subject"] = " ".join(mail.subject.split())
    message["Date"] = formatdate(localtime=True)
    message["Message-ID"] = f"<{key}@{message['From'].addresses[0].domain}>"
    message["Auto-Submitted"] = "auto-generated"  # so that no absence notice answers it
    message["X-Auto-Response-Suppress"] = "OOF, AutoReply"  # the same, for Exchange
    message["X-Mailer"] = MAILER
    message.set_content(mail.body)
    return message


def _set_addresses(message: EmailMessage, header: str, text: str) -> bool:
    """Whether it is nothing but whole addresses."""
    try:
        message[header] = text
        addresses = message[header].addresses
        # A full stop in a name is of the older syntax, which people still write. It is sent in quotes.
        if any(not isinstance(defect, ObsoleteHeaderDefect) for defect in message[header].defects):
            return False
        message.replace_header(header, addresses)
    except (ValueError, IndexError, AttributeError, MessageError):  # the parser has all of these
        return False
    return bool(addresses) and all(address.username and address.domain for address in addresses)


def _attach(message: EmailMessage, paths: list[str], grants: Grants, dry_run: bool) -> None:
    files = [grants.readable(path) for path in paths]
    if dry_run:  # an earlier call would have made them
        return
    try:
        if sum(file.stat().st_size for file in files) > ATTACHED_BYTES:
            raise ActionFailed(
                "stopped", f"The attachments are over the limit of {ATTACHED_BYTES // 10**6} MB."
            )
        for file in files:
            kind, packing = mimetypes.guess_type(file.name)
            is_plain = kind and not packing and not kind.startswith("message/")
            maintype, subtype = kind.split("/") if kind and is_plain else ("application", "octet-stream")
            message.add_attachment(file.read_bytes(), maintype=maintype, subtype=subtype, filename=file.name)
    except OSError as error:
        raise ActionFailed("stopped", f"{error.filename} cannot be attached: {error.strerror}.") from None


def _deliver(server: MailServer, message: EmailMessage, call: ActionCall) -> None:
    with closing(_connect(server)) as smtp:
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
            raise ActionFailed("failed", f"{server.host} refused the mail: {_cause(error)}.") from None
        except OSError as error:
            raise ActionFailed(
                "in_doubt",
                f"{server.host} broke off while the mail to {message['To']} was sent ({_cause(error)}). "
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


def _connect(server: MailServer) -> smtplib.SMTP:
    smtp = None
    try:
        if server.starts_encrypted:
            smtp = smtplib.SMTP_SSL(server.host, server.port, timeout=TIMEOUT_SECONDS, context=tls_context())
        else:
            smtp = smtplib.SMTP(server.host, server.port, timeout=TIMEOUT_SECONDS)
        smtp.ehlo_or_helo_if_needed()
        if server.needs_starttls(server_insists=bool(server.password) and not smtp.has_extn("auth")):
            smtp.starttls(context=tls_context())
            smtp.ehlo()
        if server.password:
            _log_in(smtp, server)
    except OSError as error:
        if smtp:
            smtp.close()
        cause = _cause(error)
        if isinstance(error, smtplib.SMTPAuthenticationError) and error.smtp_code == 535:
            cause = f"it refused the password of {server.user} ({cause})"
        raise ActionFailed("stopped", f"The mail server {server.origin} cannot be used: {cause}.") from None
    return smtp


def _log_in(smtp: smtplib.SMTP, server: MailServer) -> None:
    if (login := f"\0{server.user}\0{server.password}").isascii():
        smtp.login(server.user, server.password)
        return
    code, said = smtp.docmd("AUTH PLAIN", b64encode(login.encode()).decode())  # smtplib sends only ASCII
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, said)


def _cause(error: OSError) -> str:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        error = smtplib.SMTPResponseException(*next(iter(error.recipients.values())))
    if isinstance(error, smtplib.SMTPResponseException):
        said = error.smtp_error
        return f"{error.smtp_code} {said.decode(errors='replace') if isinstance(said, bytes) else said}"
    return cause_of(error)
