"""The one way to a model, whichever it is and wherever it runs."""

import asyncio
import copy
import os
from contextlib import nullcontext
from typing import TYPE_CHECKING

from ...connections.network import Network
from ...connections.settings import changed_at
from ...recipes.errors import InputError
from ...recipes.recipe import origin_of
from ...store.home import Home
from ..errors import HOW_TO_GET_ONE, ModelError, NoModel
from ..extras import require
from ..local.server import Card, EmbeddedServer, model_file
from ..settings import read_settings
from .choice import Choice, clean_key, key_for, read_choice, write_choice
from .providers import host_of
from .question import Question, R, one_of

if TYPE_CHECKING:
    from .endpoint import Endpoint


LOCAL, NONE = "local", "none"
OPENAI_URL = "https://api.openai.com/v1"
REMOTE_TIMEOUT, LOCAL_TIMEOUT = 120.0, 300.0
PROBE = Question("Answer the question.", "Are you there?", one_of("answer", ["yes"]))


class Gateway:
    """`model` is a name at OPENAI_BASE_URL, `local` or `none`. Nothing starts until the first question."""

    def __init__(self, home: Home, model: str | None = None) -> None:
        self._connection = _Connection(home, model)
        self._meters: list[Gateway] = [self]
        self.calls = 0

    @property
    def name(self) -> str:
        return self._connection.name

    @property
    def available(self) -> bool:
        return self._connection.absence() is None

    @property
    def takes_images(self) -> bool:
        return self._connection.settings.model_images and self.name != LOCAL

    @property
    def context(self) -> int | None:
        """In tokens, if it was set, or the server has said it."""
        endpoint = self._connection.endpoint
        return self._connection.settings.model_context or (endpoint and endpoint.context)

    def metered(self) -> "Gateway":
        """A view on the same connection that counts its own calls. They count here too."""
        view = copy.copy(self)
        view.calls, view._meters = 0, [*self._meters, view]
        return view

    async def ask(self, question: Question[R]) -> R:
        """The model's reply, validated. Raises ModelError."""
        if question.images and not self.takes_images:
            raise ModelError("This needs a model that takes images, and SHOWONCE_MODEL_IMAGES=1 to say so.")
        endpoint = await self._connection.open()
        for meter in self._meters:
            meter.calls += 1
        async with self._connection.server.in_use() if self.name == LOCAL else nullcontext():
            return await endpoint.ask(question)

    async def choose(self, choice: Choice) -> None:
        """For this process at once, and for others from their next start."""
        earlier = self._connection
        write_choice(earlier.home, choice)
        self._connection = _Connection(earlier.home, None)
        await earlier.close()

    async def close(self) -> None:
        """Hang up; the embedded model stays warm. On a metered view it does nothing."""
        if self._meters[0] is self:
            await self._connection.close()


class _Connection:
    def __init__(self, home: Home, model: str | None) -> None:
        self.home, self.settings = home, read_settings()
        self.file = model_file(home.models)
        self._chosen, self._url = model or self.settings.model, None
        if choice := None if model else read_choice(home):
            self._chosen, self._url, self.settings.model_images = choice.model, choice.url, choice.images
        self.server = EmbeddedServer(self.file, self.settings.model_threads, self.settings.model_idle)
        self._made_for: tuple[Card | None, int] | None = None
        self.endpoint: Endpoint | None = None
        self._opening = asyncio.Lock()

    @property
    def name(self) -> str:
        return self._chosen or (LOCAL if self.file.is_file() else NONE)

    def absence(self) -> str | None:
        """Why there is no model, if there is none."""
        if self.name == NONE:
            return "No model is set up." if self._chosen is None else 'The model is set to "none".'
        if self.name == LOCAL and not self.file.is_file():
            return "No local model is installed."
        return None

    def address(self) -> tuple[str, str | None]:
        """With its key. A stored choice never gets OPENAI_API_KEY, which is meant for another address."""
        return (self._url, key_for(self.home, self._url)) if self._url else remote(self.name)

    async def open(self) -> "Endpoint":
        if absence := self.absence():
            raise NoModel(f"{absence} {HOW_TO_GET_ONE}")
        async with self._opening:
            card = await self.server.start() if self.name == LOCAL else None
            if self.endpoint is None or (card, changed_at(self.home)) != self._made_for:
                await self.close()
                self.endpoint, self._made_for = self._connect(card), (card, changed_at(self.home))
            return self.endpoint

    def _connect(self, card: Card | None) -> "Endpoint":
        from .endpoint import Endpoint

        timeout = self.settings.model_timeout
        if card is None:
            return Endpoint(self.name, *self.address(), timeout or REMOTE_TIMEOUT, Network(self.home))
        return Endpoint(LOCAL, card.address, card.key, timeout or LOCAL_TIMEOUT, network=None)

    async def close(self) -> None:
        endpoint, self.endpoint = self.endpoint, None
        if endpoint:
            await endpoint.close()


async def try_choice(home: Home, choice: Choice, key: str | None) -> None:
    """Before it takes the place of one that works. Raises InputError."""
    from .endpoint import Endpoint

    endpoint = Endpoint(choice.model, choice.url or "", key, REMOTE_TIMEOUT, Network(home))
    try:
        await endpoint.ask(PROBE)
    except ModelError as error:
        raise InputError(f"{error} Nothing was changed.") from None
    finally:
        await endpoint.close()


def remote(name: str) -> tuple[str, str | None]:
    url, key = os.environ.get("OPENAI_BASE_URL"), clean_key(os.environ.get("OPENAI_API_KEY", "")) or None
    if not url and not key:
        raise NoModel(f"The model {name} needs OPENAI_BASE_URL, or OPENAI_API_KEY if it is one of OpenAI's.")
    try:
        origin_of(url or OPENAI_URL)
    except ValueError:
        raise ModelError("OPENAI_BASE_URL is not a web address such as http://localhost:11434/v1.") from None
    return url or OPENAI_URL, key


def describe(home: Home, model: str | None = None) -> str:
    """One line on the model that would be used. It starts nothing and sends nothing."""
    connection = _Connection(home, model)
    if absence := connection.absence():
        return f"none. {absence} {HOW_TO_GET_ONE}"
    try:
        if connection.name == LOCAL:
            require("llm")
            state = "loaded" if connection.server.warm() else "not loaded"
            return f"local ({connection.file}, {connection.file.stat().st_size / 1e9:.1f} GB, {state})"
        url, key = connection.address()
    except ModelError as error:
        return f"{connection.name}, but not usable. {error}"
    return f"{connection.name} at {host_of(url)} ({'with' if key else 'without'} a key)"
