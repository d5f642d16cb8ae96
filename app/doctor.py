"""Checking that everything a run needs is in place."""

import asyncio
import platform
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from importlib.metadata import version

from ..browser.install import probe
from ..browser.launch import find_browser, has_screen
from ..connections.network import Network, cause_of
from ..recipes.errors import ShowonceError
from ..store.home import Home
from ..store.secrecy.cipher import VARIABLE, key_file, keyring_errors
from ..store.secrecy.variables import ignored_variables
from .office.network import NetworkApi

REACH_SECONDS = 10


@dataclass(frozen=True)
class Finding:
    subject: str
    ok: bool
    detail: str


def examine(home: Home) -> list[Finding]:
    checks: dict[str, Callable[[], str]] = {
        "showonce": lambda: f"{version('showonce')} on Python {platform.python_version()}",
        "home": lambda: str(home.path),
        "browser": lambda: asyncio.run(probe()),
        "window": _window,
        "database": lambda: str(home.database.engine.url),  # which hides a password
        "secrets": lambda: _secrets(home),
        "keyring": _keyring,
        "network": lambda: _network(home),
        "model": lambda: _model(home),
        "embeddings": lambda: _embeddings(home),
        "speech": lambda: _speech(home),
        "mail": lambda: _mail(home),
        "recipes": lambda: _recipes(home),
        "worker": lambda: _worker(home),
    }
    return [_finding(subject, check) for subject, check in checks.items()]


def _finding(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(subject, True, check())
    except (ShowonceError, OSError) as error:
        return Finding(subject, False, str(error))


def _window() -> str:
    if not has_screen():
        return "no screen: runs work, and teaching needs --cdp"
    return find_browser(headless=False) or "Chromium from Playwright"


def _secrets(home: Home) -> str:
    home.secrets.check()
    for login in home.logins.list():
        if reason := home.logins.why_locked(login.origin, login.account):
            raise ShowonceError(reason)
    if ignored := ignored_variables():
        raise ShowonceError(
            f"{ignored[0]} names no site, so it is not used. "
            "`showonce secret variable SITE NAME` gives the name."
        )
    place = {"variable": VARIABLE, "keyring": "the keyring", "file": key_file()}[home.cipher.key().place]
    return f"{len(home.secrets.list())} stored, encrypted; the key is in {place}"


def _keyring() -> str:
    import keyring

    entry, text = ("showonce", "trial"), secrets.token_hex(8)
    with suppress(*keyring_errors()):
        keyring.set_password(*entry, text)
        is_kept = keyring.get_password(*entry) == text
        keyring.delete_password(*entry)
        if is_kept:
            return keyring.get_keyring().name
    return "none that can be used, so the key to your secrets is kept in a file or a variable"


def _network(home: Home) -> str:
    """Opens each recipe's site as far as its certificate. Nothing is asked of it."""
    network, sites = Network(home), sorted({recipe.site for recipe in home.library.load_all()[0]})

    def trouble(site: str) -> str | None:
        try:
            network.reach(site, REACH_SECONDS)
        except OSError as error:
            return f"{site} cannot be reached: {cause_of(error)}."
        return None

    with ThreadPoolExecutor(8) as pool:
        if troubles := list(filter(None, pool.map(trouble, sites))):
            raise ShowonceError(" ".join([*troubles, "Check the VPN, and the proxy in Settings."]))
    proxy = NetworkApi(home).settings().in_use
    return f"{f'through {proxy}' if proxy else 'no proxy'}; {len(sites)} of {len(sites)} sites answer"


def _model(home: Home) -> str:
    from ..models.chat.gateway import LOCAL, PROBE, Gateway, describe

    async def ask() -> None:
        try:
            await model.ask(PROBE)
        finally:
            await model.close()

    if (model := Gateway(home)).available and model.name != LOCAL:  # which takes a minute to load
        asyncio.run(ask())
        return f"{describe(home)}; it answers"
    return describe(home)


def _mail(home: Home) -> str:
    from ..workflows.library import WorkflowLibrary
    from ..workflows.mail.sending import Mailer
    from .workflows.triggers import mailboxes_of

    working = []
    if home.outgoing.smtp_url:
        with closing((mailer := Mailer(home)).connect()):
            working.append(mailer.server.origin)
    for workflow in WorkflowLibrary(home).names():
        working += filter(None, [mailboxes_of(home).try_out(workflow)])
    return f"signed in at {', '.join(working)}" if working else "none is set up"


def _worker(home: Home) -> str:
    from ..scheduler.queue.roster import Roster
    from ..store.tables import mailboxes, schedules

    if living := Roster(home.database).living():
        return f"{len(living)} running"
    with home.database.transaction() as connection:
        if any(connection.execute(table.select().limit(1)).first() for table in (schedules, mailboxes)):
            raise ShowonceError(
                "None is running, so no schedule or mail starts a run. Run `showonce background start`."
            )
    return "none is running, and nothing waits for one"


def _embeddings(home: Home) -> str:
    from ..models.embeddings.embedders import Embedders

    return Embedders(home).describe()


def _speech(home: Home) -> str:
    from ..models.speech.transcription import Speech

    return Speech(home).describe()


def _recipes(home: Home) -> str:
    recipes, errors = home.library.load_all()
    if errors:
        raise ShowonceError("\n".join(map(str, errors)))
    for recipe in recipes:
        home.library.evidence(recipe.name)
    return f"{len(recipes)} in the library"
