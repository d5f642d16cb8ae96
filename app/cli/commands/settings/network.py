"""The commands for an office's proxy, certificates and mail sign-in."""

import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Abort, Argument, Context, Option, Typer

from .....recipes.errors import InputError
from .....store.home import Home
from ...terminal.keyboard import confirm, has_terminal, read_secret
from ...terminal.output import note, say, table

if TYPE_CHECKING:
    from ....office.network import NetworkApi

commands, network_commands = Typer(), Typer()
mail_commands = Typer(help="Sign in to a mailbox by OAuth 2, as Microsoft 365 and Google want.")
commands.add_typer(network_commands, name="network")
commands.add_typer(mail_commands, name="mail")
Site = Annotated[
    str, Argument(metavar="URL", help="A site, or a mail server as imaps://HOST or smtps://HOST.")
]
User = Annotated[str, Argument(metavar="ADDRESS", help="The mailbox's.")]


@network_commands.callback(invoke_without_command=True)
def network(context: Context) -> None:
    """Show or set the proxy, trusted certificates and client certificates."""
    if context.invoked_subcommand:
        return
    view = _network().settings()
    proxy = f"{view.in_use or 'none'}{', with a password' * view.has_password}"
    proxy += " (as the system)" * (not view.proxy)
    rows = [("proxy", proxy), *[("not for", ", ".join(view.bypass))] * bool(view.bypass)]
    rows += [("trusted", f"{one.site}: {one.description}") for one in view.trusted]
    rows += [("client certificate", f"{one.site}: {one.description}") for one in view.client_certificates]
    table(("", ""), rows)


@network_commands.command()
def proxy(
    address: Annotated[
        str, Argument(metavar="ADDRESS", help="http://HOST:PORT, a proxy script (.pac), system or none.")
    ],
    user: Annotated[str | None, Option(help="Its password is asked for, or piped in.")] = None,
    bypass: Annotated[
        list[str] | None, Option(metavar="HOST", help="A host or domain that is reached without it.")
    ] = None,
) -> None:
    """Choose the proxy for the browser, the model, downloads, mail and HTTP actions."""
    password = read_secret(f"Password of {user}:") if user else ""
    if user and not password:
        raise InputError("No password was given. Nothing was changed.")
    _network().set_proxy(None if address == "system" else address, user, password, bypass or ())
    say("Saved. To try it: showonce doctor")


@network_commands.command()
def trust(
    url: Site,
    fingerprint: Annotated[
        str | None, Option(metavar="SHA256", help="Trust it without asking, if this is its fingerprint.")
    ] = None,
) -> None:
    """Trust the certificate that a site shows, for that site alone."""
    shown = _network().certificate(url)
    note(f"{shown.site} shows {shown.description}.\nIts SHA-256 fingerprint is {shown.fingerprint}.")
    if not fingerprint:
        if not has_terminal():
            raise InputError("If that is the site's own, give it as --fingerprint.")
        if not confirm("Is that the site's own? Trust it?"):
            raise Abort
    _network().trust(url, fingerprint or shown.fingerprint)
    say(f"It is trusted at {shown.site}.")


@network_commands.command()
def client_certificate(
    url: Site,
    file: Annotated[Path, Argument(metavar="FILE", help="A .p12, .pfx or .pem file with the key in it.")],
) -> None:
    """Show a client certificate to a site. The file's password is asked for, or piped in."""
    _network().add_client_certificate(url, file, read_secret("The file's password (Enter for none):"))
    say("It is kept, encrypted. The file is no longer needed.")


@network_commands.command()
def forget(url: Site) -> None:
    """Forget a site's trusted certificate and its client certificate."""
    _network().forget(url)
    say("Forgotten.")


@mail_commands.command()
def sign_in(
    user: User,
    provider: Annotated[
        str, Option(metavar="NAME", help="microsoft, google, or an OpenID issuer's address.")
    ],
    client_id: Annotated[str, Option(metavar="ID", help="Of the app that your administrator registered.")],
    with_secret: Annotated[
        bool,
        Option("--with-secret", help="The app has a secret, as Google's do. It is asked for, or piped in."),
    ] = False,
    tenant: Annotated[str | None, Option(metavar="ID", help="Your organisation at Microsoft.")] = None,
    hosts: Annotated[
        list[str] | None, Option("--host", metavar="HOST", help="An issuer's mail server.")
    ] = None,
    scopes: Annotated[
        list[str] | None, Option("--scope", metavar="SCOPE", help="What to ask an issuer for.")
    ] = None,
) -> None:
    """Sign in in your browser. That user's folders and mail server then need no password."""
    from ....office.mail import MailApi

    def visit(address: str) -> None:
        note(f"Sign in at this address, in a browser on this computer:\n{address}")
        if has_terminal():
            webbrowser.open(address)

    secret = read_secret("The app's secret:") if with_secret else None
    MailApi(Home()).sign_in(
        user, provider, client_id, secret, tenant=tenant, hosts=hosts or (), scopes=scopes or (), visit=visit
    )
    say(f"{user} is signed in.")


@mail_commands.command()
def sign_out(user: User) -> None:
    """Forget a mailbox's sign-in."""
    from ....office.mail import MailApi

    MailApi(Home()).sign_out(user)
    say("Signed out.")


def _network() -> "NetworkApi":
    from ....office.network import NetworkApi

    return NetworkApi(Home())
