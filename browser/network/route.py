"""How one browser reaches the network, and what it answers a proxy that asks who it is."""

import re
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from playwright.async_api import Browser, Page
from playwright.async_api import Error as PlaywrightError

from ...connections.network import Network, place_of
from ...connections.proxies import Proxy
from ...connections.settings import DIRECT, PROXY_LOGIN
from ...recipes.errors import ShowonceError
from ...recipes.recipe import origin_of
from .failures import failure_in_words
from .holding import Event

if TYPE_CHECKING:
    from ...connections.bridge import Bridge

WANTS_LOGIN = "the proxy wants another user and password; give them in Settings, under Network"
_LOOPBACK = ("localhost", "*.localhost", "127.*", "[::1]")  # a range would hold for every scheme
ROUTES: "WeakKeyDictionary[Browser, Route]" = WeakKeyDictionary()


class Route:
    """With nothing set up, Chrome follows the system by itself."""

    def __init__(self, network: Network, *, headless: bool) -> None:
        self._without_login = "CancelAuth" if headless else "Default"  # a person may know it
        self._network, self._bridge = network, _bridge_if_needed(network)
        self._answered: set[tuple[str, str]] = set()  # a request's id, and the login that it got
        self._refused: set[str] = set()
        self._was_turned_away = False

    @property
    def wants_login(self) -> bool:
        return self._was_turned_away or bool(self._bridge and self._bridge.was_refused)

    def switches(self) -> list[str]:
        proxies = self._network.proxies
        if not self._bridge:
            if self._network.settings.proxy == DIRECT:
                return ["--no-proxy-server"]
            if not self._network.settings.proxy or not (proxy := proxies.fixed("https")):
                return []
            return [f"--proxy-server={proxy.origin}", f"--proxy-bypass-list={';'.join(self._bypassed())}"]
        plain = self._plain_proxy()
        servers = [f"https={self._bridge.proxy.origin}", *([f"http={plain.origin}"] if plain else [])]
        past = [f"{scheme}://{host}" for scheme in ("http", "ws") for host in (*_LOOPBACK, *self._bypassed())]
        return [
            f"--proxy-server={';'.join(servers)}",
            f"--proxy-bypass-list={';'.join(['<-loopback>', *past])}",
            f"--ignore-certificate-errors-spki-list={self._bridge.key}",
        ]

    def _plain_proxy(self) -> Proxy | None:
        try:
            return self._network.proxies.fixed("http")
        except ShowonceError:  # of another kind, which the bridge will say too
            return None

    def _bypassed(self) -> list[str]:
        return [rule for host in self._network.proxies.bypassed for rule in (host, f"*.{host}")]

    def answer(self, event: Event) -> Event:
        """A refused password is not sent again, which could lock the account."""
        try:
            login = self._login_for(event["authChallenge"], event["request"]["url"])
        except (ShowonceError, ValueError):
            login = None
        if login and (event["requestId"], login) in self._answered:
            self._refused.add(login)
        if not login or login in self._refused:
            self._was_turned_away = True
            return {"response": self._without_login}
        self._answered.add((event["requestId"], login))
        user, _, password = login.partition(":")
        return {"response": "ProvideCredentials", "username": user, "password": password}

    def _login_for(self, challenge: Event, url: str) -> str | None:
        from ...connections.bridge import REALM

        asker = origin_of(challenge["origin"])
        bridge = self._bridge.proxy if self._bridge and self._bridge.proxy.origin == asker else None
        if bridge and challenge["realm"] == REALM:
            return bridge.login
        proxy = self._network.proxy_for(place_of(url), url.partition(":")[0])
        is_the_asker = proxy and (bridge or proxy.origin == asker)
        return proxy.login if proxy and is_the_asker else self._network.with_login(Proxy(asker)).login

    def close(self) -> None:
        if self._bridge:
            self._bridge.close()


def why_not_opened(page: Page, error: PlaywrightError) -> str:
    """Chrome does not say that a tunnel failed for the proxy's password, and may even just wait."""
    failure, route = error.message.splitlines()[0], page.context.browser and ROUTES.get(page.context.browser)
    is_the_proxy = route and route.wants_login and re.search("TUNNEL|PROXY|Timeout", failure)
    return WANTS_LOGIN if is_the_proxy else failure_in_words(failure)


def _bridge_if_needed(network: Network) -> "Bridge | None":
    """It also gives the proxy its password, for the requests whose challenge DevTools does not report."""
    from ...connections.authorities import has_authorities_unknown_to_chrome

    try:
        proxy = network.proxies.fixed("https")
    except ShowonceError:  # a kind of proxy that only Chrome speaks
        return None
    if proxy and not proxy.is_plain:
        return None
    has_login = bool(proxy and proxy.login) or bool(network.having(PROXY_LOGIN))
    own_script = network.settings.proxy and network.proxies.script
    own_certificates = network.settings.trusted or network.identified or has_authorities_unknown_to_chrome()
    if not (has_login or own_script or own_certificates):
        return None
    from ...connections.bridge import Bridge

    return Bridge(network)
