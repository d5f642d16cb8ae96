"""The one way out: every connection takes its proxy and its certificates from here."""

import socket
import ssl
from dataclasses import replace
from functools import cached_property
from urllib.parse import urlsplit

from ..recipes.errors import InputError
from ..recipes.recipe import origin_of
from ..store.home import Home
from .authorities import pinned_context, system_context
from .proxies import Proxies, Proxy
from .settings import CLIENT_CERTIFICATE, PROXY_LOGIN, read_settings

Place = tuple[str, int]  # a host and a port
LONGEST_HEAD = 65_536
PORTS = {"http": 80, "https": 443, "imaps": 993, "imap": 143, "smtps": 465, "smtp": 587}


class ProxyRefusal(OSError):
    def __init__(self, proxy: Proxy, status: str) -> None:
        super().__init__(_why_refused(f"the proxy {proxy.origin}", status))


def _why_refused(proxy: str, status: str) -> str:
    if status.startswith("407"):
        return f"{proxy} wants another user and password. Give them in Settings, under Network"
    return f"{proxy} would not connect ({status})"


def place_of(address: str) -> Place:
    """Of a site or a mail server. Raises InputError."""
    try:
        parts = urlsplit(address if "://" in address else f"https://{address}")
        if parts.hostname and parts.scheme in PORTS:
            return parts.hostname, parts.port or PORTS[parts.scheme]
    except ValueError:
        pass
    raise InputError("Give an address such as https://intranet.example.com or imaps://mail.example.com.")


def authority(place: Place) -> str:
    host, port = place
    return f"[{host}]:{port}" if ":" in host else f"{host.encode('idna').decode()}:{port}"


def secure_origin(place: Place) -> str:
    """What a host's certificates are kept under, whichever protocol it speaks at that port."""
    return origin_of(f"https://{authority(place)}")


def read_head(connection: socket.socket) -> bytes:
    """Of an HTTP message, and not a byte more: a mail server's greeting may follow at once."""
    head = bytearray()
    while not head.endswith(b"\r\n\r\n"):
        if not (byte := connection.recv(1)) or len(head) > LONGEST_HEAD:
            raise ConnectionError("the connection broke off")
        head += byte
    return bytes(head)


def status_in(head: bytes) -> str:
    return head.partition(b"\r\n")[0].partition(b" ")[2].decode("latin-1")


class Network:
    """The settings as they were when it was made."""

    def __init__(self, home: Home) -> None:
        self._home, self.settings = home, read_settings(home)
        self.proxies = Proxies(self.settings)
        self._contexts: dict[str | None, ssl.SSLContext] = {}

    def having(self, secret: str) -> list[str]:
        """The origins. A home without secrets is not made to look for its key."""
        if not (self._home.path / "secrets.json").exists():
            return []
        return [one.origin for one in self._home.secrets.list() if one.name == secret]

    @cached_property
    def identified(self) -> list[str]:
        """The origins that are shown a client certificate."""
        return self.having(CLIENT_CERTIFICATE)

    def with_login(self, proxy: Proxy) -> Proxy:
        if proxy.login or proxy.origin not in self.having(PROXY_LOGIN):
            return proxy
        return replace(proxy, login=self._home.secrets.get(proxy.origin, None, PROXY_LOGIN))

    def proxy_for(self, place: Place, scheme: str = "https") -> Proxy | None:
        return (proxy := self.proxies.choose(scheme, *place)) and self.with_login(proxy)

    def has_own_certificates(self, place: Place) -> bool:
        return secure_origin(place) in (*self.settings.trusted, *self.identified)

    def tls_context(self, place: Place) -> ssl.SSLContext:
        origin = secure_origin(place) if self.has_own_certificates(place) else None
        if origin not in self._contexts:
            pinned = self.settings.trusted.get(origin or "")
            context = pinned_context(pinned) if pinned else system_context()
            if origin in self.identified:
                from .certificates import present

                present(context, self._home.secrets.stored(origin or "", None, CLIENT_CERTIFICATE))
            self._contexts[origin] = context
        return self._contexts[origin]

    def secured(self, connection: socket.socket, place: Place) -> ssl.SSLSocket:
        """Raises OSError, also for a certificate that is not trusted there."""
        return self.tls_context(place).wrap_socket(connection, server_hostname=place[0])

    def connect(self, place: Place, timeout: float) -> socket.socket:
        """Raises OSError."""
        if not (proxy := self.proxy_for(place)):
            return socket.create_connection(place, timeout)
        connection, head = ask_for_tunnel(proxy, place, timeout)
        if not (status := status_in(head)).startswith("2"):
            connection.close()
            raise ProxyRefusal(proxy, status)
        return connection

    def connect_either_way(self, place: Place, timeout: float) -> socket.socket:
        """Most proxies tunnel only to the web's port, and the office's mail server is reached without."""
        refusal = ""
        try:
            if self.proxy_for(place):
                return self.connect(place, timeout)
        except (OSError, InputError) as error:
            refusal = cause_of(error)
        try:
            return socket.create_connection(place, timeout)
        except OSError as error:
            raise (OSError(f"{cause_of(error)}, and {refusal}") if refusal else error) from None

    def reach(self, origin: str, timeout: float) -> None:
        """Raises OSError unless it answers, with a certificate that is trusted. No page is asked for."""
        place = place_of(origin)
        if origin.startswith("https:"):
            self.secured(self.connect(place, timeout), place).close()
        else:
            proxy = self.proxy_for(place, "http")
            socket.create_connection(proxy.place if proxy else place, timeout).close()

    def presented(self, place: Place, timeout: float) -> str:
        """The certificate that it shows, unchecked, for a person to judge. Nothing else is sent or read."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        with context.wrap_socket(
            self.connect_either_way(place, timeout), server_hostname=place[0]
        ) as secured:
            return ssl.DER_cert_to_PEM_cert(secured.getpeercert(binary_form=True) or b"")


def ask_for_tunnel(proxy: Proxy, place: Place, timeout: float) -> tuple[socket.socket, bytes]:
    """The connection, and the head of the proxy's answer."""
    if not proxy.is_plain:
        raise ProxyRefusal(proxy, "it is not an http:// proxy")
    lines = [f"CONNECT {authority(place)} HTTP/1.1", f"Host: {authority(place)}"]
    lines += [f"Proxy-Authorization: {proxy.authorization}"] if proxy.login else []
    try:
        connection = socket.create_connection(proxy.place, timeout)
    except OSError as error:
        raise ProxyRefusal(proxy, str(error.strerror or error)) from None
    try:
        connection.sendall("\r\n".join([*lines, "", ""]).encode())
        return connection, read_head(connection)
    except OSError:
        connection.close()
        raise


def cause_of(error: BaseException) -> str:
    """Why a connection failed, in words. A library's error has the system's beneath it."""
    while (beneath := error.__cause__ or error.__context__) and not isinstance(error, OSError):
        if type(error).__name__ == "ProxyError":
            return _why_refused("the proxy", str(error))
        error = beneath
    reason = getattr(error, "reason", None) if isinstance(error, ssl.SSLError) else None
    if isinstance(error, ssl.SSLCertVerificationError):
        said = str(getattr(error, "verify_message", None) or error).rstrip(".")
        return (
            f"its certificate is not trusted ({said}). If it is your own, trust it in Settings, under Network"
        )
    if reason == "WRONG_VERSION_NUMBER":
        return "that port does not start with TLS. For STARTTLS, leave the last s out of the scheme"
    if reason and ("CERTIFICATE_REQUIRED" in reason or "UNKNOWN_CA" in reason):
        return "it wants a client certificate that it knows. Give one in Settings, under Network"
    return (getattr(error, "strerror", None) or str(error) or type(error).__name__).rstrip(".")
