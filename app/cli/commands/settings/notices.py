"""The commands that set where notices and mail go."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

from .....recipes.errors import ShowonceError
from .....store.home import Home
from ...terminal.keyboard import read_secret
from ...terminal.output import say, table

if TYPE_CHECKING:
    from ....notices import Notices

commands = Typer()
notice_commands = Typer()
commands.add_typer(notice_commands, name="notices")


@notice_commands.callback(invoke_without_command=True)
def notices(context: Context) -> None:
    """Show or set how you are told of unattended runs that go wrong."""
    if not context.invoked_subcommand:
        settings = _notices().settings().model_dump(exclude={"notify_slack", "by_variable"})
        table(("", ""), [(name.replace("_", " "), value or "none") for name, value in settings.items()])


@notice_commands.command("set")
def set_(
    mail: Annotated[
        str | None, Option(metavar="ADDRESS", help='Who gets them by mail; "" for nobody.')
    ] = None,
    slack: Annotated[str | None, Option(metavar="URL", help="An incoming webhook of Slack's.")] = None,
    webhook: Annotated[str | None, Option(metavar="URL", help="It is sent a JSON title and text.")] = None,
) -> None:
    """Choose where notices go. What is not given stays."""
    _notices().set(mail=mail, slack=slack, webhook=webhook)
    say("Saved. To try it: showonce notices test")


@notice_commands.command()
def mail_server(
    url: Annotated[
        str, Argument(metavar="URL", help='As smtp://USER@HOST:587 or smtps://USER@HOST; "" for none.')
    ],
    sender: Annotated[str | None, Option("--from", metavar="ADDRESS", help="Default: the user.")] = None,
) -> None:
    """Choose the server that sends notices, tables and workflows' mail.

    Its password is asked for, or piped in.
    """
    password = read_secret("Password (none if it needs none, or to keep it):") if "@" in url else None
    _notices().set_mail_server(url, password, sender)
    say("It answers, and is saved." if url else "Removed.")


@notice_commands.command()
def test() -> None:
    """Send a notice to each."""
    if refused := [
        f"{name} did not take the notice. {why}" for name, why in _notices().test().items() if why
    ]:
        raise ShowonceError(" ".join(refused))
    say("Every address took the notice.")


def _notices() -> "Notices":
    from ....notices import Notices

    return Notices(Home())
