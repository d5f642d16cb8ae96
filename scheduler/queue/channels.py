"""The ways in which a notice reaches a person: mail, Slack, a webhook, or any address of Apprise's."""

import html
import secrets
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from ...connections.network import Network, cause_of
from ...recipes.errors import InputError
from ...store.home import Home
from ...store.secrecy.outgoing import Outgoing

if TYPE_CHECKING:
    from apprise import Apprise

TIMEOUT_SECONDS = 20
Channel = Callable[[str, str], None]  # given a title and a text; raises InputError


def stored_channels(home: Home, outgoing: Outgoing) -> dict[str, Channel]:
    channels: dict[str, Channel] = {}
    if outgoing.notify_mail:
        channels["Mail"] = partial(_mail, home, outgoing)
    if outgoing.notify_slack and (slack := outgoing.slack_url):
        channels["Slack"] = lambda title, text: _post(
            home, slack, text=html.escape(f"{title}\n{text}", quote=False)
        )
    if hook := outgoing.notify_webhook:
        channels["The webhook"] = lambda title, text: _post(home, hook, title=title, text=text)
    return channels


def apprise_channels(addresses: str) -> dict[str, Channel]:
    channels: dict[str, Channel] = {}
    for number, address in enumerate(addresses.split(), 1):
        from apprise import Apprise, OverflowMode

        name, service = f"Address {number} of SHOWONCE_NOTIFY", Apprise()
        if not service.add(address):  # the address holds a token, so it is not quoted
            raise InputError(
                f"{name} is not one that Apprise knows, "
                "such as mailtos://user:password@example.com or json://host/path."
            )
        for target in service if "overflow=" not in address else ():
            target.overflow_mode = OverflowMode.SPLIT  # a chat refuses a message that is too long
        channels[name] = partial(_apprise, service)
    return channels


def _apprise(service: "Apprise", title: str, text: str) -> None:
    from apprise import NotifyFormat, NotifyType

    if not service.notify(text, title, notify_type=NotifyType.WARNING, body_format=NotifyFormat.TEXT):
        raise InputError("It was refused, or could not be reached.")


def _mail(home: Home, outgoing: Outgoing, title: str, text: str) -> None:
    from ...workflows.mail.sending import Mailer

    mailer = Mailer(home, outgoing)
    mailer.send(mailer.compose(outgoing.notify_mail or "", title, text, secrets.token_hex(12)))


def _post(home: Home, url: str, **body: str) -> None:
    """Its errors name only the host, since the path is a secret."""
    import httpx2

    from ...connections.http import client

    host = urlsplit(url).hostname
    try:
        with client(Network(home), timeout=TIMEOUT_SECONDS) as http:
            answer = http.post(url, json=body)
    except httpx2.InvalidURL:
        raise InputError(f"The address at {host} is not valid.") from None
    except httpx2.HTTPError as error:
        raise InputError(f"{host} could not be reached: {cause_of(error)}.") from None
    if not answer.is_success:
        raise InputError(f"{host} answered HTTP {answer.status_code}.")
