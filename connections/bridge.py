"""A proxy on loopback that checks, for the browser, the certificates that only Showonce trusts.

Chrome has no switch that trusts one certificate for one site: its list of keys holds for every site, and for
any chain that merely contains one. So for such a site the bridge makes the checked connection, and shows
Chrome a key that exists only in this process. Every other connection passes through unread.
"""

import base64
import re
import secrets
import select
import socket
import socketserver
import ssl
import threading
from contextlib import suppress

from ..recipes.errors import ShowonceError
from . import authorities, certificates
from .network import Network, Place, ask_for_tunnel, place_of, read_head, secure_origin, status_in
from .proxies import Proxy

CONNECT_SECONDS = 30
REALM = "showonce-bridge"
_BEYOND_BASIC = re.compile(rb"proxy-authenticate: *+(?!basic)", re.I)
_HANDSHAKE = b"\x16"
_OPEN = b"HTTP/1.1 200 OK\r\n\r\n"
_FAILED = b"HTTP/1.1 502 Bad Gateway\r\n\r\n"
_WHO = f'HTTP/1.1 407 Who\r\nProxy-Authenticate: Basic realm="{REALM}"\r\nConnection: close\r\n\r\n'.encode()


class Bridge(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, network: Network) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self._network = network
        self._identity, digest = certificates.make_identity()
        self.key = base64.b64encode(digest).decode()
        # Other users of this machine reach its port too, and must not be lent a client certificate.
        self.proxy = Proxy(f"http://127.0.0.1:{self.server_address[1]}", f"browser:{secrets.token_hex(16)}")
        self.was_refused = False  # by the proxy, for its password
        self._is_public: dict[Place, bool] = {}
        self._facing_browser: ssl.SSLContext | None = None
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def close(self) -> None:
        """Without waiting for the serving thread to notice."""
        threading.Thread(target=lambda: (self.shutdown(), self.server_close()), daemon=True).start()

    def finish_request(self, request: object, client_address: object) -> None:
        assert isinstance(request, socket.socket)
        with suppress(OSError):
            request.settimeout(CONNECT_SECONDS)
            head = read_head(request)
            try:
                method, target, _ = head.decode("latin-1").split(" ", 2)
                if method == "CONNECT":
                    self._serve(request, place_of(target), head)
            except (OSError, ValueError, ShowonceError):
                request.sendall(_FAILED)

    def _serve(self, browser: socket.socket, place: Place, head: bytes) -> None:
        is_known = (self.proxy.authorization or "").encode() in head
        if secure_origin(place) in self._network.identified and not is_known:
            return browser.sendall(_WHO)
        if proxy := self._network.proxy_for(place):
            site, answer = ask_for_tunnel(proxy, place, CONNECT_SECONDS)
            if status_in(answer).startswith("407"):
                if not is_known and (not proxy.login or _BEYOND_BASIC.search(answer)):
                    site.close()
                    return _leave_to_browser(browser, proxy, head)
                self.was_refused = True
        else:
            site, answer = socket.create_connection(place, CONNECT_SECONDS), _OPEN
        with site:
            browser.sendall(_OPEN if status_in(answer).startswith("2") else _FAILED)
            if not status_in(answer).startswith("2"):
                return None
            if self._is_for_chrome(place) or browser.recv(1, socket.MSG_PEEK) != _HANDSHAKE:
                return _relay(browser, site)
            checked = self._checked(site, place)
        if checked is None:  # Chrome judges the site's own certificate, and says what is wrong with it
            with self._network.connect(place, CONNECT_SECONDS) as site:
                return _relay(browser, site)
        with checked, self._as_server().wrap_socket(browser.dup(), server_side=True) as inner:
            return _relay(inner, checked)

    def _is_for_chrome(self, place: Place) -> bool:
        return not self._network.has_own_certificates(place) and (
            self._is_public.get(place) or not authorities.has_authorities_unknown_to_chrome()
        )

    def _checked(self, site: socket.socket, place: Place) -> ssl.SSLSocket | None:
        """A connection that passed Showonce's check, unless Chrome can check the site by itself."""
        if not (self._network.has_own_certificates(place) or place in self._is_public):
            public = _secured(site, place, authorities.public_context())
            self._is_public[place] = public is not None
            if public:
                return public.close()
            site = self._network.connect(place, CONNECT_SECONDS)
        return _secured(site, place, self._network.tls_context(place))

    def _as_server(self) -> ssl.SSLContext:
        if self._facing_browser is None:
            certificates.present(context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), self._identity)
            self._facing_browser = context
        return self._facing_browser


def _secured(site: socket.socket, place: Place, context: ssl.SSLContext) -> ssl.SSLSocket | None:
    try:
        return context.wrap_socket(site, server_hostname=place[0])
    except OSError:
        return None


def _leave_to_browser(browser: socket.socket, proxy: Proxy, head: bytes) -> None:
    """The proxy wants Digest or Windows authentication, which Chrome speaks."""
    with socket.create_connection(proxy.place, CONNECT_SECONDS) as onward:
        onward.sendall(head)
        _relay(browser, onward)


def _relay(one: socket.socket, other: socket.socket) -> None:
    """Both ways, until either side ends. Neither waits for the other to read."""
    peer = {one: other, other: one}
    unsent = {one: b"", other: b""}  # by the side that it goes to
    for side in peer:
        side.setblocking(False)
        side.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with suppress(OSError):
        while True:
            reading = [side for side in peer if not unsent[peer[side]]]
            writing = [side for side in peer if unsent[side]]
            ready = [side for side in reading if isinstance(side, ssl.SSLSocket) and side.pending()]
            readable, writable, _ = (ready, [], []) if ready else select.select(reading, writing, [])
            for side in writable:
                with suppress(BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError):
                    unsent[side] = unsent[side][side.send(unsent[side]) :]
            for side in readable:
                with suppress(BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError):
                    if not (data := side.recv(65_536)):
                        return
                    unsent[peer[side]] = data
