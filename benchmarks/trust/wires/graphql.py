"""As much GraphQL as these pages send. An operation is a type and a field, such as `mutation moveDeal`."""

import hashlib
import json
import re
from dataclasses import dataclass
from typing import ClassVar, Literal

from aiohttp import web

from .wire import Json, Outcome, Service, Wire, content

ERROR_CODES = {
    Outcome.REFUSED: "BAD_USER_INPUT",
    Outcome.EXPIRED: "UNAUTHENTICATED",
    Outcome.CRASHED: "INTERNAL_SERVER_ERROR",
}
ARGUMENT = re.compile(r'(\w+): ("(?:[^"\\]|\\.)*"|\[[^\]]*\]|[\w.-]+)')


@dataclass(frozen=True, kw_only=True)
class GraphQL(Wire):
    protocol: ClassVar[str] = "graphql"
    # "inline" has no name and no variables; "persisted" has a hash in place of the document.
    dialect: Literal["named", "inline", "persisted"] = "named"
    address: str = "/graphql"
    job: str = "query job"
    token: str = "mutation refreshSession"
    ping: str = "mutation recordActivity"

    async def serve(self, request: web.BaseRequest, service: Service) -> web.StreamResponse:
        operation, params = self._decode(await request.json(), service)
        reply = await service.answer(operation, params, request.headers.get("X-CSRF-Token", ""))
        kind, root = operation.split()
        if code := ERROR_CODES.get(reply.outcome):
            error = {"message": reply.message, "path": [root], "extensions": {"code": code}}
            return web.json_response({"data": {root: None}, "errors": [error]})
        if reply.outcome is Outcome.DECLINED:
            return web.json_response(
                {"data": {root: {"item": None, "userErrors": [{"message": reply.message}]}}}
            )
        no_errors = {"userErrors": []} if kind == "mutation" else {}
        return web.json_response({"data": {root: content(reply) | no_errors}})

    def _decode(self, sent: Json, service: Service) -> tuple[str, Json]:
        if self.dialect == "persisted":
            known = {hashlib.sha256(name.encode()).hexdigest(): name for name in service.operations}
            return known[sent["extensions"]["persistedQuery"]["sha256Hash"]], sent["variables"]["input"]
        head, selection = sent["query"].split("{", 1)
        operation = f"{head.split()[0]} {re.split(r'[ (]', selection.strip())[0]}"
        if self.dialect == "inline":
            return operation, {name: json.loads(value) for name, value in ARGUMENT.findall(selection)}
        return operation, sent["variables"]["input"]
