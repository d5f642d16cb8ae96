"""The settings for an office: its network, a mailbox's sign-in, and a check of everything."""

import queue
import threading
from dataclasses import asdict
from typing import Any

from fastapi import APIRouter
from pydantic import Base64Bytes, Field

from ....recipes.errors import InputError, ShowonceError
from ...doctor import examine
from ...office.network import Certificate, NetworkView
from ..bodies import Body
from ..console import Here
from ..errors import blaming

router = APIRouter(prefix="/api", tags=["settings"])
_ADDRESS_SECONDS = 120  # for the provider to say where to sign in
_ENDING_SECONDS = 3  # for a sign-in that the person says is finished
_ENDINGS: dict[str, "queue.Queue[str | ShowonceError]"] = {}  # of sign-ins, by user


class ProxySetting(Body):
    address: str | None = Field(
        description='http://HOST:PORT, a proxy script, "none", or null for the system\'s.'
    )
    user: str | None = None
    password: str | None = Field(default=None, repr=False, description="Without it, a stored one stays.")
    bypass: list[str] = []


class Site(Body):
    site: str


class Trusting(Site):
    fingerprint: str


class ClientCertificate(Site):
    file: Base64Bytes = Field(repr=False)
    password: str | None = Field(default=None, repr=False)


class MailSignIn(Body):
    user: str
    provider: str
    client_id: str
    client_secret: str | None = Field(default=None, repr=False)
    tenant: str | None = None


@router.get("/network")
def read_network(here: Here) -> NetworkView:
    return here.showonce.network.settings()


@router.put("/network/proxy", status_code=204)
def set_proxy(here: Here, body: ProxySetting) -> None:
    with blaming("address"):
        here.showonce.network.set_proxy(body.address, body.user, body.password, body.bypass)


@router.post("/network/certificate")
def look_at_certificate(here: Here, body: Site) -> Certificate:
    with blaming("site"):
        return here.showonce.network.certificate(body.site)


@router.post("/network/trust", status_code=204)
def trust_certificate(here: Here, body: Trusting) -> None:
    here.showonce.network.trust(body.site, body.fingerprint)


@router.post("/network/client-certificate", status_code=204)
def add_client_certificate(here: Here, body: ClientCertificate) -> None:
    here.showonce.network.add_client_certificate(body.site, body.file, body.password)


@router.post("/network/forget", status_code=204)
def forget_certificates(here: Here, body: Site) -> None:
    here.showonce.network.forget(body.site)


@router.get("/mail/sign-ins")
def read_sign_ins(here: Here) -> dict[str, list[str]]:
    return here.showonce.mail.signed_in()


@router.post("/mail/sign-ins", status_code=202)
def begin_sign_in(here: Here, body: MailSignIn) -> str:
    """Gives the address to sign in at, in a browser on the server's own computer."""
    outcome: queue.Queue[str | ShowonceError] = queue.Queue()

    def sign_in() -> None:
        try:
            here.showonce.mail.sign_in(**body.model_dump(), visit=outcome.put)
            outcome.put("")
        except ShowonceError as error:
            outcome.put(error)

    threading.Thread(target=sign_in, daemon=True).start()
    try:
        first = outcome.get(timeout=_ADDRESS_SECONDS)
    except queue.Empty:
        raise InputError("The mail provider did not answer. Try again later.") from None
    if isinstance(first, str):
        _ENDINGS[body.user.strip()] = outcome
        return first
    raise InputError(str(first))


@router.get("/mail/sign-ins/{user}", status_code=204)
def finish_sign_in(user: str) -> None:
    """Says why, unless the sign-in that was begun last has succeeded."""
    try:
        ending = _ENDINGS[user].get(timeout=_ENDING_SECONDS)
    except (KeyError, queue.Empty):
        raise InputError("The sign-in has not come back yet.") from None
    _ENDINGS[user].put(ending)
    if ending:
        raise InputError(str(ending))


@router.delete("/mail/sign-ins/{user}", status_code=204)
def sign_out(here: Here, user: str) -> None:
    here.showonce.mail.sign_out(user)


@router.post("/doctor")
def check_everything(here: Here) -> list[dict[str, Any]]:
    return [asdict(finding) for finding in examine(here.home)]
