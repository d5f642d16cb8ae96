"""Commands on logins and secrets."""

import asyncio
from typing import Annotated

from typer import Argument, Option, Typer

from ....recipes.errors import InputError
from ....recipes.recipe import site_of
from ....store.home import Home
from ....store.secrecy.variables import variable_name
from ...access import forget_login, remove_secret, secret_owner, whose
from ..options import Account, Cdp, Json
from ..terminal.keyboard import on_interrupt, person, read_secret
from ..terminal.output import local_time, note, print_json, say, table

commands = Typer()
secret_commands = Typer(help="Keep passwords and other secrets.")
commands.add_typer(secret_commands, name="secret")

SiteOrRecipe = Annotated[str, Argument(metavar="SITE", help="A web address, or a recipe that uses it.")]
SecretName = Annotated[str, Argument(metavar="NAME", help="As in {secret.NAME}; totp for one-time codes.")]


@commands.command()
def login(
    url: Annotated[str | None, Argument(metavar="URL", help="Without one, list the kept logins.")] = None,
    account: Account = None,
    cdp: Cdp = None,
    forget: Annotated[bool, Option("--forget", help="Delete the kept login instead.")] = False,
) -> None:
    """Sign in by hand once, and keep that login for later runs."""
    if url is None and not forget:
        rows = [(one.origin, one.account or "", local_time(one.saved_at)) for one in Home().logins.list()]
        table(("site", "account", "kept"), rows) if rows else say("No logins. Keep one: showonce login URL")
    elif url is None:
        raise InputError("Say which login to forget: showonce login URL --forget")
    elif not forget:
        origin = site_of(url)
        asyncio.run(_sign_in(url, account, cdp))
        say(f"Kept the login for {whose(origin, account)}.")
    else:
        forget_login(Home(), site_of(url), account)
        say(f"Forgot the login for {whose(site_of(url), account)}.")


@secret_commands.command("set")
def set_(site: SiteOrRecipe, name: SecretName = "password", account: Account = None) -> None:
    """Store a secret, typed at a hidden prompt or piped to stdin."""
    home = Home()
    origin, account = secret_owner(home, site, name, account)
    value = read_secret(f"{name} for {whose(origin, account)}:")
    if not value:
        raise InputError("No value was given. Nothing was stored.")
    home.secrets.set(origin, account, name, value)
    say(f"Stored {name} for {whose(origin, account)}.")
    own = [
        one.account for one in home.secrets.list() if (one.origin, one.name) == (origin, name) and one.account
    ]
    if own and account is None:
        note(f"These accounts keep using their own; change one with --account: {', '.join(own)}.", "yellow")


@secret_commands.command("list")
def list_(as_json: Json = False) -> None:
    """List the secrets, without their values."""
    rows = [(one.origin, one.account, one.name, one.kept_in) for one in Home().secrets.list()]
    if as_json:
        print_json([dict(zip(("site", "account", "name", "kept_in"), row, strict=True)) for row in rows])
    elif rows:
        table(("site", "account", "name", "key in"), [[cell or "" for cell in row] for row in rows])
    else:
        say("No secrets.")


@secret_commands.command()
def rm(site: SiteOrRecipe, name: SecretName = "password", account: Account = None) -> None:
    """Delete a secret."""
    home = Home()
    origin, account = secret_owner(home, site, name, account)
    remove_secret(home, origin, account, name)
    say(f"Deleted {name} for {whose(origin, account)}.")


@secret_commands.command()
def make(
    recipe: Annotated[str, Argument(metavar="RECIPE", help="Whose value it is.")],
    which: Annotated[list[str], Argument(metavar="NAME | N | login N", help="A parameter, or a step.")],
) -> None:
    """Make a value of a recipe a secret, and take it out of its evidence, pictures, versions and runs."""
    from ...concealing import Choice, make_secret

    for sentence in make_secret(Home(), recipe, Choice.named(" ".join(which))):
        say(sentence)


@secret_commands.command()
def variable(site: SiteOrRecipe, name: SecretName = "password", account: Account = None) -> None:
    """Print the name of the environment variable that gives a secret."""
    origin, _ = secret_owner(Home(), site, name, account)
    print(variable_name(origin, account, name))


@secret_commands.command()
def key() -> None:
    """Print the key to the home folder's secrets and logins, for SHOWONCE_HOME_KEY on another machine."""
    print(Home().cipher.exported())


async def _sign_in(url: str, account: str | None, cdp: str | None) -> None:
    from ... import Showonce

    stop = asyncio.Event()
    with on_interrupt(stop.set):
        async with Showonce(person=person(), progress=note) as showonce:
            await showonce.login(url, account=account, cdp=cdp, stop=stop)
