"""Composing a mail, and reaching the SMTP server. These raise InputError."""

import mimetypes
import re
import smtplib
from base64 import b64encode
from collections.abc import Sequence
from contextlib import closing
from email.errors import MessageError, ObsoleteHeaderDefect
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate
from pathlib import Path

from ...recipes.errors import InputError
from ...store.home import Home
from ...store.secrecy.outgoing import Outgoing
from .senders import MAILER
from .servers import MailServer, cause_of, tls_context

TIMEOUT_SECONDS = 60
ATTACHED_BYTES = 25_000_000


class Mailer:
    def __init__(self, home: Home, outgoing: Outgoing | None = None) -> None:
        outgoing = outgoing or home.outgoing
        try:
            self.server = MailServer.at(outgoing.smtp_url or "", "smtp")
        except ValueError:
            raise InputError(
                "No mail server is set up. Give one in the console's Settings. "
                "Or set SHOWONCE_SMTP_URL to one, such as smtps://user:password@mail.example.com."
            ) from None
        self._home, self._sender = home, outgoing.mail_from or self.server.user

    def compose(self, to: str, subject: str = "", body: str = "", key: str = "trial") -> EmailMessage:
        """`key` is the same each time that this mail is tried."""
        message = EmailMessage(SMTP.clone(cte_type="7bit"))
        if not _set_addresses(message, "From", self._sender):
            raise InputError(
                "The address that mail is sent from is missing. Give it in Settings. "
                "Or set SHOWONCE_MAIL_FROM."
            )
        recipients = re.sub(r'("[^"]*")|;', lambda found: found[1] or ",", to.strip()).rstrip(",")
        if not _set_addresses(message, "To", recipients):
            raise InputError(f"{to[:200]!r} is not a mail address, or several between commas.")
        message["Subject"] = " ".join(subject.split())
        message["Date"] = formatdate(localtime=True)
        message["Message-ID"] = f"<{key}@{message['From'].addresses[0].domain}>"
        message["Auto-Submitted"] = "auto-generated"  # so that no absence notice answers it
        message["X-Auto-Response-Suppress"] = "OOF, AutoReply"  # the same, for Exchange
        message["X-Mailer"] = MAILER
        message.set_content(body)
        return message

    def connect(self) -> smtplib.SMTP:
        server, smtp = self.server, None
        try:
            if server.starts_encrypted:
                smtp = smtplib.SMTP_SSL(
                    server.host, server.port, timeout=TIMEOUT_SECONDS, context=tls_context()
                )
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
            cause = smtp_cause(error)
            if isinstance(error, smtplib.SMTPAuthenticationError) and error.smtp_code == 535:
                cause = f"it refused the password of {server.user} ({cause})"
            raise InputError(f"The mail server {server.origin} cannot be used: {cause}.") from None
        return smtp

    def send(self, message: EmailMessage) -> None:
        """For a mail that had better arrive twice than not at all."""
        with closing(self.connect()) as smtp:
            try:
                smtp.send_message(message)
            except OSError as error:
                raise InputError(f"{self.server.host} did not take the mail: {smtp_cause(error)}.") from None


def attach(message: EmailMessage, files: Sequence[Path]) -> None:
    try:
        if sum(file.stat().st_size for file in files) > ATTACHED_BYTES:
            raise InputError(f"The attachments are over the limit of {ATTACHED_BYTES // 10**6} MB.")
        for file in files:
            kind, packing = mimetypes.guess_type(file.name)
            is_plain = kind and not packing and not kind.startswith("message/")
            maintype, subtype = kind.split("/") if kind and is_plain else ("application", "octet-stream")
            message.add_attachment(file.read_bytes(), maintype=maintype, subtype=subtype, filename=file.name)
    except OSError as error:
        raise InputError(f"{error.filename} cannot be attached: {error.strerror}.") from None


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


def _log_in(smtp: smtplib.SMTP, server: MailServer) -> None:
    if (login := f"\0{server.user}\0{server.password}").isascii():
        smtp.login(server.user, server.password)
        return
    code, said = smtp.docmd("AUTH PLAIN", b64encode(login.encode()).decode())  # smtplib sends only ASCII
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, said)


def smtp_cause(error: OSError) -> str:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        error = smtplib.SMTPResponseException(*next(iter(error.recipients.values())))
    if isinstance(error, smtplib.SMTPResponseException):
        said = error.smtp_error
        return f"{error.smtp_code} {said.decode(errors='replace') if isinstance(said, bytes) else said}"
    return cause_of(error)
