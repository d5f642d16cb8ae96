"""HTTP clients that reach each address by the office's network."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import httpx2

from .network import Network, place_of

T = TypeVar("T")


class _Routes(Generic[T]):
    """A transport for each origin, since each has its own proxy and certificates."""

    def __init__(self, network: Network, make: Callable[..., T]) -> None:
        self._network, self._make = network, make
        self._transports: dict[str, T] = {}

    def _for(self, url: httpx2.URL) -> T:
        if (origin := f"{url.scheme}://{url.netloc.decode()}") not in self._transports:
            place = place_of(origin)
            proxy = self._network.proxy_for(place, url.scheme)
            headers = {"Proxy-Authorization": proxy.authorization} if proxy and proxy.authorization else {}
            self._transports[origin] = self._make(
                verify=self._network.tls_context(place) if url.scheme == "https" else True,
                proxy=proxy and httpx2.Proxy(proxy.origin, headers=headers),
            )
        return self._transports[origin]


class _Transport(_Routes[httpx2.HTTPTransport], httpx2.BaseTransport):
    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        return self._for(request.url).handle_request(request)

    def close(self) -> None:
        for transport in self._transports.values():
            transport.close()


class _AsyncTransport(_Routes[httpx2.AsyncHTTPTransport], httpx2.AsyncBaseTransport):
    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        return await self._for(request.url).handle_async_request(request)

    async def aclose(self) -> None:
        for transport in self._transports.values():
            await transport.aclose()


def client(network: Network, **options: Any) -> httpx2.Client:
    return httpx2.Client(transport=_Transport(network, httpx2.HTTPTransport), **options)


def async_client(network: Network, **options: Any) -> httpx2.AsyncClient:
    return httpx2.AsyncClient(transport=_AsyncTransport(network, httpx2.AsyncHTTPTransport), **options)
