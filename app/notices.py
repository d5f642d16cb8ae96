"""`Showonce.notices`: setting where mail and notices go, and trying them."""

from contextlib import closing
from typing import Any

from pydantic import BaseModel

from ..recipes.errors import InputError
from ..recipes.recipe import origin_of
from ..scheduler.queue.notices import Notifier
from ..store.home import Home
from ..store.secrecy.outgoing import Outgoing
from ..workflows.mail.sending import Mailer
from ..workflows.mail.servers import MailServer


class NoticeSettings(BaseModel):
    """Without what is secret: a password, and the path of a webhook."""

    mail_server: str | None
    mail_user: str | None
    mail_from: str | None
    mail_to: str | None
    slack: str | None
    notify_slack: bool
    webhook: str | None
    by_variable: bool  # SHOWONCE_NOTIFY names further addresses


class Notices:
    def __init__(self, home: Home) -> None:
        self._home = home

    def settings(self) -> NoticeSettings:
        outgoing = self._home.outgoing
        server = _server(outgoing.smtp_url) if outgoing.smtp_url else None
        return NoticeSettings(
            mail_server=server and server.origin,
            mail_user=server and server.user,
            mail_from=outgoing.mail_from,
            mail_to=outgoing.notify_mail,
            slack=outgoing.slack_url and _origin(outgoing.slack_url),
            notify_slack=outgoing.notify_slack,
            webhook=outgoing.notify_webhook and _origin(outgoing.notify_webhook),
            by_variable=bool(self._home.settings.notify),
        )

    def set_mail_server(self, url: str, password: str | None = None, sender: str | None = None) -> None:
        """As smtp://USER@HOST:587 or smtps://USER@HOST, which is tried first. An empty one removes it."""
        if not url:
            return self._store(smtp_url=None, mail_from=None, notify_mail=None)
        server, stored = _server(url), self._home.outgoing_file.read().smtp_url
        earlier = _server(stored) if stored else None
        is_same = earlier is not None and (earlier.origin, earlier.user) == (server.origin, server.user)
        password = password or server.password or (earlier.password if earlier and is_same else "")
        wanted = Outgoing(smtp_url=server.address(password), mail_from=sender or None)
        mailer = Mailer(self._home, wanted)
        mailer.compose(sender or server.user)
        with closing(mailer.connect()):
            return self._store(smtp_url=wanted.smtp_url, mail_from=wanted.mail_from)

    def set(self, *, mail: str | None = None, slack: str | None = None, webhook: str | None = None) -> None:
        """What is not given stays, and an empty text ends those notices."""
        changes: dict[str, Any] = {}
        if mail:
            Mailer(self._home).compose(mail)
        for address in filter(None, (slack, webhook)):
            _origin(address)
        if mail is not None:
            changes["notify_mail"] = mail.strip() or None
        if slack is not None:
            changes |= {"slack_url": slack.strip() or None, "notify_slack": bool(slack)}
        if webhook is not None:
            changes["notify_webhook"] = webhook.strip() or None
        self._store(**changes)

    def test(self) -> dict[str, str | None]:
        """Sends a notice to each. Gives why it was not taken, or None."""
        if not (troubles := Notifier(self._home).send_test()):
            raise InputError("No notices are set up, so nothing was sent.")
        return troubles

    def _store(self, **changes: Any) -> None:
        file = self._home.outgoing_file
        file.write(file.read().model_copy(update=changes))


def _server(url: str) -> MailServer:
    try:
        return MailServer.at(url, "smtp")
    except ValueError:
        raise InputError("Give the mail server as smtp://USER@HOST:587, or as smtps://USER@HOST.") from None


def _origin(url: str) -> str:
    try:
        return origin_of(url.strip())
    except ValueError:  # which would quote the secret
        raise InputError("That is not a web address such as https://hooks.example.com/path.") from None
