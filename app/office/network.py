"""`Showonce.network`: the proxy, trusted certificates and client certificates."""

import ssl
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from ...connections.network import Network, Place, cause_of, place_of, secure_origin
from ...connections.proxies import Proxies, Proxy, is_script
from ...connections.settings import (
    CLIENT_CERTIFICATE,
    DIRECT,
    PROXY_LOGIN,
    read_settings,
    write_settings,
)
from ...recipes.errors import InputError
from ...store.home import Home

TIMEOUT_SECONDS = 15
LARGEST_CERTIFICATE = 1_000_000
_ANY_PUBLIC_SITE = ("example.com", 443)  # only looked up in the proxy's rules


class Certificate(BaseModel):
    site: str
    description: str
    fingerprint: str


class NetworkView(BaseModel):
    proxy: str | None  # as chosen; None for the system's
    in_use: str | None  # for a public site
    has_password: bool
    bypass: list[str]
    trusted: list[Certificate]
    client_certificates: list[Certificate]


class NetworkApi:
    def __init__(self, home: Home) -> None:
        self._home = home

    def settings(self) -> NetworkView:
        network, secrets = Network(self._home), self._home.secrets
        proxy = network.proxy_for(_ANY_PUBLIC_SITE)
        return NetworkView(
            proxy=network.settings.proxy,
            in_use=proxy and proxy.origin,
            has_password=bool(proxy and proxy.login),
            bypass=network.settings.bypass,
            trusted=[_described(site, one) for site, one in network.settings.trusted.items()],
            client_certificates=[
                _described(site, secrets.stored(site, None, CLIENT_CERTIFICATE))
                for site in network.identified
            ],
        )

    def set_proxy(
        self,
        address: str | None,
        user: str | None = None,
        password: str | None = None,
        bypass: Sequence[str] = (),
    ) -> None:
        """`address` is http://HOST:PORT, a proxy script, "none", or None for the system's."""
        address, login = address and address.strip(), f"{user}:{password}" if user and password else None
        if address and address != DIRECT and not is_script(address):
            given = Proxy.at(address)
            address, login = given.origin, login or given.login
        hosts = [host for one in bypass for host in one.replace(",", " ").replace(";", " ").split()]
        settings = read_settings(self._home).model_copy(update={"proxy": address or None, "bypass": hosts})
        proxy = Proxies(settings).choose("https", *_ANY_PUBLIC_SITE)
        if login and not proxy:
            raise InputError("No proxy is in use, so there is none to give the password to.")
        if login and proxy:
            self._home.secrets.set(proxy.origin, None, PROXY_LOGIN, login)
        write_settings(self._home, settings)

    def certificate(self, address: str) -> Certificate:
        """The one that the site or mail server shows now."""
        return _described(secure_origin(place := place_of(address)), self._presented(place))

    def trust(self, address: str, fingerprint: str) -> None:
        """That one certificate, at that host and port alone. `fingerprint` is its SHA-256."""
        shown = self._presented(place := place_of(address))
        if _described("", shown).fingerprint != "".join(filter(str.isalnum, fingerprint)).lower():
            raise InputError(f"{place[0]} shows a certificate with another fingerprint. Nothing is trusted.")
        self._pin(place, shown)

    def trusts(self, origin: str, certificate: str) -> bool:
        """Whether a connection to that site passes the check, with that very certificate."""
        network, place = Network(self._home), place_of(origin)
        with suppress(OSError), network.secured(network.connect(place, TIMEOUT_SECONDS), place) as secured:
            return secured.getpeercert(binary_form=True) == ssl.PEM_cert_to_DER_cert(certificate)
        return False

    def follow_browser(self, certificates: Mapping[str, str]) -> list[str]:
        """Trusts those that a teacher's browser took, and that a run's would not. Says which."""
        said = []
        for origin, taken in certificates.items():
            try:
                if not self._verifies(place := place_of(origin)) and self._presented(place) == taken:
                    self._pin(place, taken)
                    about = _described(origin, taken).description
                    said.append(f"Runs trust the certificate that you accepted, at {origin} alone: {about}.")
            except InputError as error:
                said.append(str(error))
        return said

    def add_client_certificate(
        self, address: str, file: str | Path | bytes, password: str | None = None
    ) -> None:
        """A .p12, .pfx or .pem file, which is shown to that host and port alone."""
        from ...connections.certificates import identity_in

        site = secure_origin(place_of(address))
        try:
            if not isinstance(file, bytes):
                with Path(file).open("rb") as stream:
                    file = stream.read(LARGEST_CERTIFICATE)
        except OSError as error:
            raise InputError(f"{error.filename} cannot be read: {error.strerror}.") from None
        self._home.secrets.set(site, None, CLIENT_CERTIFICATE, identity_in(file, password))
        write_settings(self._home, read_settings(self._home))

    def forget(self, address: str) -> None:
        """Its trusted certificate and its client certificate."""
        site, settings = secure_origin(place_of(address)), read_settings(self._home)
        if not any(
            [settings.trusted.pop(site, None), self._home.secrets.remove(site, None, CLIENT_CERTIFICATE)]
        ):
            raise InputError(f"No certificate is kept for {site}.")
        write_settings(self._home, settings)

    def _pin(self, place: Place, certificate: str) -> None:
        settings = read_settings(self._home)
        before = settings.model_copy(deep=True)
        settings.trusted[secure_origin(place)] = certificate
        write_settings(self._home, settings)
        if not self._verifies(place):
            write_settings(self._home, before)
            about = _described("", certificate).description
            raise InputError(
                f"The certificate of {place[0]} is not valid now, so it is not trusted: {about}."
            )

    def _verifies(self, place: Place) -> bool:
        network = Network(self._home)
        try:
            network.secured(network.connect_either_way(place, TIMEOUT_SECONDS), place).close()
        except OSError as error:  # any other came after the certificate, or says nothing of it
            return not isinstance(error, ssl.SSLCertVerificationError)
        return True

    def _presented(self, place: Place) -> str:
        try:
            return Network(self._home).presented(place, TIMEOUT_SECONDS)
        except OSError as error:
            raise InputError(f"{place[0]} showed no certificate: {cause_of(error)}.") from None


def _described(site: str, certificate: str) -> Certificate:
    from ...connections.certificates import describe, fingerprint

    return Certificate(site=site, description=describe(certificate), fingerprint=fingerprint(certificate))
