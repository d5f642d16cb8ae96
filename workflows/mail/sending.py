"""Composing a mail, and reaching the SMTP server. These raise InputError."""

import mimetypes
import re
import smtplib
import socket
from base64 import b64encode
from collections.abc import Sequence
from contextlib import closing
from email.errors import MessageError, ObsoleteHeaderDefect
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate
from pathlib import Path

from ...connections.network import Network, cause_of
from ...recipes.errors import InputError
from ...store.home import Home
from ...store.secrecy.outgoing import Outgoing
from .oauth import SignIns, advice_for, xoauth2
from .senders import MAILER
from .servers import MailServer

TIMEOUT_SECONDS = 60
ATTACHED_BYTES = 25_000_000


class _Smtp(smtplib.SMTP):
    def __init__(self, server: MailServer, network: Network) -> None:
        self._server, self._network = server, network
        super().__init__(server.host, server.port, timeout=TIMEOUT_SECONDS)

    def _get_socket(self, host: str, port: int, timeout: float) -> socket.socket:
        return self._server.connect(self._network, timeout)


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
        server, smtp, network = self.server, None, Network(self._home)
        token = SignIns(self._home).token_for(server)
        try:
            smtp = _Smtp(server, network)
            smtp.ehlo_or_helo_if_needed()
            if server.needs_starttls(
                server_insists=bool(server.password or token) and not smtp.has_extn("auth")
            ):
                smtp.starttls(context=network.tls_context(server.place))
                smtp.ehlo()
            if token:
                smtp.auth("XOAUTH2", lambda challenge=None: "" if challenge else xoauth2(server.user, token))
            elif server.password:
                _log_in(smtp, server)
        except OSError as error:
            cause, advice = smtp_cause(error), ""
            if smtp and isinstance(error, smtplib.SMTPAuthenticationError) and error.smtp_code == 535:
                cause = f"it refused the {'sign-in' if token else 'password'} of {server.user} ({cause})"
                advice = "" if token else advice_for(smtp.esmtp_features.get("auth", ""))
            if smtp:
                smtp.close()
            raise InputError(f"The mail server {server.origin} cannot be used: {cause}.{advice}") from None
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
