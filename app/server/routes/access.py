"""Logins and secrets. No route gives a secret's value, or a login's cookies."""

from datetime import datetime

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ....store.secrecy.cipher import Place
from ....store.secrets import TOTP_NAME
from ...access import forget_login, remove_secret, secret_owner
from ..bodies import Body
from ..console import Here
from ..errors import blaming, finding

router = APIRouter(prefix="/api", tags=["logins and secrets"])


class LoginView(BaseModel):
    site: str
    account: str | None
    saved_at: datetime


class SecretView(BaseModel):
    site: str
    account: str | None
    name: str
    kept_in: Place = Field(description="Where the key that encrypts it is.")


class Storing(Body):
    site: str = Field(description="A web address, or a recipe that uses it.")
    account: str | None = None
    name: str = "password"
    value: str = Field(min_length=1, repr=False)


@router.get("/logins")
def list_logins(here: Here) -> list[LoginView]:
    logins = here.home.logins.list()
    return [LoginView(site=one.origin, account=one.account, saved_at=one.saved_at) for one in logins]


@router.delete("/logins", status_code=204)
def delete_login(here: Here, site: str, account: str | None = None) -> None:
    with finding():
        forget_login(here.home, site, account or None)


@router.get("/secrets")
def list_secrets(here: Here) -> list[SecretView]:
    return [
        SecretView(site=one.origin, account=one.account, name=one.name, kept_in=one.kept_in)
        for one in here.home.secrets.list()
    ]


@router.put("/secrets", status_code=204)
def store_secret(here: Here, body: Storing) -> None:
    with blaming("site"):
        origin, account = secret_owner(here.home, body.site, body.name, body.account or None)
    with blaming("value" if body.name == TOTP_NAME else "name"):
        here.home.secrets.set(origin, account, body.name, body.value)


@router.delete("/secrets", status_code=204)
def delete_secret(here: Here, site: str, name: str, account: str | None = None) -> None:
    with finding():
        remove_secret(here.home, site, account or None, name)
