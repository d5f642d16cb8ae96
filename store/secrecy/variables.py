"""The environment variables that give secrets. Each names one site."""

import os
import re
from urllib.parse import urlsplit

from ...recipes.recipe import DEFAULT_PORTS

PREFIX = "SHOWONCE_SECRET_"
_ORDINARY_HOST = re.compile(r"[a-z0-9]+((\.|-+)[a-z0-9]+)*")
_NAMES_A_SITE = re.compile(rf"{PREFIX}(HTTP|IMAP|SMTP)S?X?_\w+_\d+__[^_]")


def variable_name(origin: str, account: str | None, name: str) -> str:
    """As in SHOWONCE_SECRET_HTTPS_SHOP_EXAMPLE_443__PASSWORD. Exactly two `_` end the site."""
    words = [re.sub(r"[^A-Za-z0-9]", "_", word).strip("_") for word in (account, name) if word]
    return PREFIX + "__".join([_site(origin), *filter(None, words)]).upper()


def given(origin: str, account: str | None, name: str) -> str | None:
    """The account's variable, else the site's."""
    values = (os.environ.get(variable_name(origin, whose, name)) for whose in (account, None))
    return next(filter(None, values), None)


def ignored_variables() -> list[str]:
    """Those that are set and name no site."""
    return sorted(name for name in os.environ if name.startswith(PREFIX) and not _NAMES_A_SITE.match(name))


def how_to_give(origin: str, name: str) -> str:
    """The end of a sentence that says that the secret is missing."""
    bare = [one for one in ignored_variables() if one.endswith(f"_{name.upper()}")]
    unused = f" ({bare[0]} names no site, so it is not used)" if bare else ""
    return (
        f"give it with `showonce secret set {origin} {name}` or {variable_name(origin, None, name)}{unused}"
    )


def _site(origin: str) -> str:
    """One `_` is a dot, and n + 2 of them are n hyphens, so no two sites are written alike."""
    parts = urlsplit(origin)
    host = parts.hostname or ""
    port = DEFAULT_PORTS.get(parts.scheme, 0) if parts.port is None else parts.port
    if not _ORDINARY_HOST.fullmatch(host):
        return f"{parts.scheme}x_{host.encode().hex()}_{port}"
    written = re.sub(r"-+", lambda run: "_" * (len(run[0]) + 2), host).replace(".", "_")
    return f"{parts.scheme}_{written}_{port}"
