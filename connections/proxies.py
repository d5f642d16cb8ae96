"""Which proxy an address is reached through."""

import ipaddress
import sys
import threading
import urllib.request
from base64 import b64encode
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from ..recipes.errors import InputError
from ..recipes.recipe import origin_of
from .settings import DIRECT, NetworkSettings

SCRIPT_SECONDS = 5
_SCRIPT_ENDINGS = (".pac", ".dat", ".js")


@dataclass(frozen=True)
class Proxy:
    origin: str
    login: str | None = field(default=None, repr=False)  # user:password

    @classmethod
    def at(cls, address: str) -> "Proxy":
        """Raises InputError, which does not quote it: it may hold a password."""
        address = address.strip() if "://" in address else f"http://{address.strip()}"
        try:
            origin, parts = origin_of(address), urlsplit(address)
        except ValueError:
            origin, parts = "", None
        if not parts:
            raise InputError("Give the proxy as http://HOST:PORT. No other kind is supported.")
        return cls(origin, parts.username and f"{unquote(parts.username)}:{unquote(parts.password or '')}")

    @property
    def is_plain(self) -> bool:
        """One that is reached by TLS itself is left to the browser and the HTTP client."""
        return self.origin.startswith("http:")

    @property
    def place(self) -> tuple[str, int]:
        parts = urlsplit(self.origin)
        return parts.hostname or "", parts.port or (80 if self.is_plain else 443)

    @property
    def address(self) -> str:
        """With the password."""
        login = (
            ":".join(quote(part, safe="") for part in self.login.split(":", 1)) + "@" if self.login else ""
        )
        return self.origin.replace("//", f"//{login}")

    @property
    def authorization(self) -> str | None:
        return self.login and f"Basic {b64encode(self.login.encode()).decode()}"


def is_script(address: str) -> bool:
    return urlsplit(address).path.lower().endswith(_SCRIPT_ENDINGS)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


class Proxies:
    """Showonce's own setting, else the variables, else the system's script or proxy."""

    def __init__(self, settings: NetworkSettings) -> None:
        self._chosen, self._bypass = settings.proxy, settings.bypass
        self._asking = threading.Lock()  # the script's interpreter serves one thread at a time

    @cached_property
    def script(self) -> str | None:
        if self._chosen:
            return self._chosen if is_script(self._chosen) else None
        if sys.platform == "linux" or urllib.request.getproxies_environment().keys() - {"no"}:
            return None
        from pypac import os_settings

        if sys.platform == "win32":
            return os_settings.autoconfig_url_from_registry()
        return os_settings.autoconfig_url_from_preferences()

    def fixed(self, scheme: str) -> Proxy | None:
        """The one for all addresses of that scheme that are not bypassed."""
        if self._chosen == DIRECT or self.script:
            return None
        system = urllib.request.getproxies()
        address = self._chosen or system.get(scheme) or system.get("all")
        return Proxy.at(address) if address else None

    @property
    def bypassed(self) -> list[str]:
        listed = "" if self._chosen else urllib.request.getproxies_environment().get("no", "")
        hosts = (one.strip() for one in (*self._bypass, *listed.split(",")))
        return [one if one == "*" else one.lstrip("*.") for one in hosts if one]

    def choose(self, scheme: str, host: str, port: int) -> Proxy | None:
        place, bypassed = f"{host}:{port}", {"no": ",".join(self.bypassed)}
        if is_loopback(host) or urllib.request.proxy_bypass_environment(place, bypassed):  # pyright: ignore
            return None
        if self.script:
            return self._by_script(f"{scheme}://{place}/", host)
        proxy = self.fixed(scheme)
        return None if proxy and not self._chosen and urllib.request.proxy_bypass(host) else proxy

    def _by_script(self, url: str, host: str) -> Proxy | None:
        with self._asking:
            answer = self._interpreter.find_proxy_for_url(url, host) if self._interpreter else "DIRECT"
        kind, _, place = answer.partition(";")[0].strip().partition(" ")
        return Proxy.at(place) if kind.upper() in ("PROXY", "HTTP") else None

    @cached_property
    def _interpreter(self) -> Any:
        """None if the system's script is out of reach, as it is outside the office."""
        from pypac.parser import MalformedPacError, PACFile

        address = self.script or ""
        address = address if "://" in address else Path(address).absolute().as_uri()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(address, timeout=SCRIPT_SECONDS) as answer:
                return PACFile(answer.read().decode("utf-8-sig", "replace"))
        except (OSError, MalformedPacError) as error:
            if self._chosen:
                raise InputError(f"The proxy script {address} cannot be used ({error}).") from None
            return None
