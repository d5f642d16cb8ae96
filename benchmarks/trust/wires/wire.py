"""What all protocols have in common: an operation with parameters goes in, and a reply comes out."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, ClassVar, Protocol

from aiohttp import web

Json = dict[str, Any]


class Outcome(Enum):
    OK = auto()
    REFUSED = auto()
    DECLINED = auto()  # refused, inside an answer that the protocol calls a success
    EXPIRED = auto()
    CRASHED = auto()


@dataclass(frozen=True)
class Reply:
    outcome: Outcome
    message: str = ""
    body: Json = field(default_factory=dict)
    warning: str = ""


class AnswerLost(Exception):
    """The connection is to break, with no answer."""


class GatewayTimeout(AnswerLost):
    """A gateway is to answer in the app's place."""


class Service(Protocol):
    @property
    def operations(self) -> Collection[str]: ...

    async def answer(self, operation: str, params: Json, token: str) -> Reply: ...


@dataclass(frozen=True, kw_only=True)
class Wire(ABC):
    protocol: ClassVar[str]
    dialect: str
    address: str
    # The operations that write nothing.
    index: str
    get: str = ""
    job: str
    token: str
    ping: str

    @abstractmethod
    async def serve(self, request: web.BaseRequest, service: Service) -> web.StreamResponse: ...


def content(reply: Reply) -> Json:
    """The body of a successful reply, with whatever the server has to say."""
    words = {"message": reply.message, "warning": reply.warning}
    return reply.body | {name: text for name, text in words.items() if text}
