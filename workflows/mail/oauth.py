"""Signing in to a mailbox by OAuth 2, and keeping its token fresh."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field

from ...connections.network import Network, cause_of
from ...recipes.errors import InputError
from ...recipes.recipe import origin_of
from ...store.files import lock
from ...store.home import Home
from .servers import MailServer

SECRET = "mail_sign_in"  # of the token endpoint's origin, and the user
TIMEOUT_SECONDS = 30
MARGIN_SECONDS = 120


@dataclass(frozen=True)
class Provider:
    issuer: str
    scopes: Sequence[str]
    hosts: Sequence[str]  # the mail servers that are given the token
    asking: Sequence[tuple[str, str]] = (("prompt", "consent"),)  # without which there is no refresh token
    comes_back_to: str = "127.0.0.1"


def microsoft(tenant: str = "organizations") -> Provider:
    scopes = [f"https://outlook.office.com/{one}" for one in ("IMAP.AccessAsUser.All", "SMTP.Send")]
    return Provider(
        f"https://login.microsoftonline.com/{tenant}/v2.0",
        ["offline_access", *scopes],
        ["outlook.office365.com", "smtp.office365.com", "smtp-mail.outlook.com"],
        asking=(),
        comes_back_to="localhost",  # what its form for desktop apps registers
    )


GOOGLE = Provider(
    "https://accounts.google.com",
    ["https://mail.google.com/"],
    ["imap.gmail.com", "smtp.gmail.com"],
    asking=(("access_type", "offline"), ("prompt", "consent")),
)


class SignIn(BaseModel):
    user: str
    hosts: list[str]
    token_endpoint: str
    client_id: str
    client_secret: str | None = Field(default=None, repr=False)
    refresh_token: str = Field(default="", repr=False)
    access_token: str = Field(default="", repr=False)
    expires: float = 0


class SignIns:
    def __init__(self, home: Home) -> None:
        self._home = home

    def all(self) -> list[SignIn]:
        kept = [one for one in self._home.secrets.list() if one.name == SECRET]
        return [
            SignIn.model_validate_json(self._home.secrets.stored(one.origin, one.account, SECRET))
            for one in kept
        ]

    def find(self, server: MailServer) -> SignIn | None:
        user = server.user.casefold()
        return next(
            (one for one in self.all() if one.user.casefold() == user and server.host in one.hosts), None
        )

    def token_for(self, server: MailServer) -> str | None:
        """None if that user has not signed in for that server."""
        if not self.find(server):
            return None
        with lock(self._home.path / SECRET):  # a refresh token may be good for one use
            found = self.find(server)
            if found and found.expires < time.time() + MARGIN_SECONDS:
                found = self.exchange(found, grant_type="refresh_token", refresh_token=found.refresh_token)
        return found and found.access_token

    def exchange(self, sign_in: SignIn, **grant: str) -> SignIn:
        """Gets the tokens, and keeps them."""
        secret = {"client_secret": sign_in.client_secret} if sign_in.client_secret else {}
        answer = ask(self._home, sign_in.token_endpoint, {"client_id": sign_in.client_id, **secret, **grant})
        refresh = answer.get("refresh_token") or sign_in.refresh_token
        if not (answer.get("access_token") and refresh):
            said = answer.get("error_description") or answer.get("error") or "it gave no token that lasts"
            raise InputError(
                f"The sign-in of {sign_in.user} was not taken "
                f"({str(said).splitlines()[0][:200].rstrip('.')}). "
                "Sign in again in Settings, or with `showonce mail sign-in`."
            )
        expires = time.time() + float(answer.get("expires_in", 0))
        fresh = {"access_token": answer["access_token"], "refresh_token": refresh, "expires": expires}
        sign_in = sign_in.model_copy(update=fresh)
        self._home.secrets.set(
            origin_of(sign_in.token_endpoint), sign_in.user, SECRET, sign_in.model_dump_json()
        )
        return sign_in

    def forget(self, user: str) -> bool:
        own = [one for one in self.all() if one.user.casefold() == user.casefold()]
        for one in own:
            self._home.secrets.remove(origin_of(one.token_endpoint), one.user, SECRET)
        return bool(own)


def ask(home: Home, url: str, form: dict[str, str] | None = None) -> dict[str, Any]:
    import httpx2

    from ...connections.http import client

    try:
        with client(Network(home), timeout=TIMEOUT_SECONDS) as http:
            answer = http.post(url, data=form) if form else http.get(url)
        said = answer.json()
    except httpx2.HTTPError as error:
        raise InputError(f"{origin_of(url)} cannot be reached: {cause_of(error)}.") from None
    except ValueError:
        said = None
    if not isinstance(said, dict):
        raise InputError(f"{origin_of(url)} did not answer as an identity provider does.")
    return said


def xoauth2(user: str, token: str) -> str:
    return f"user={user}\1auth=Bearer {token}\1\1"


def advice_for(mechanisms: str) -> str:
    """After a password was refused."""
    return " It takes a sign-in by OAuth 2: see `showonce mail sign-in`." * ("XOAUTH2" in mechanisms.upper())
