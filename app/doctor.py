"""Checking that everything a run needs is in place."""

import asyncio
import platform
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version

from ..browser.install import probe
from ..browser.launch import find_browser, has_screen
from ..recipes.errors import ShowonceError
from ..store.home import Home
from ..store.secrecy.cipher import VARIABLE, key_file
from ..store.secrecy.variables import ignored_variables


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
        "model": lambda: _model(home),
        "embeddings": lambda: _embeddings(home),
        "speech": lambda: _speech(home),
        "recipes": lambda: _recipes(home),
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


def _model(home: Home) -> str:
    from ..models.chat.gateway import describe

    return describe(home)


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
