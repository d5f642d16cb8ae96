"""Web addresses that hold a user and a password."""

import re
from urllib.parse import unquote

_CREDENTIALS = re.compile(r"(\s*https?://)([^/?#\\]*)@", re.IGNORECASE)


def split_credentials(address: str) -> tuple[str, str | None]:
    """The address without them, and `user:password` as the site gets it."""
    match = _CREDENTIALS.match(address)
    if not match:
        return address, None
    user, _, password = match[2].partition(":")
    credentials = f"{unquote(user)}:{unquote(password)}" if user or password else None
    return match[1] + address[match.end() :], credentials


def fixed_credentials(template: str) -> str | None:
    """Those in an `open` step's address, unless a run fills them in."""
    plain, credentials = split_credentials(template)
    return credentials if plain.count("{") == template.count("{") else None
