"""JSON-RPC, with reads and writes at one address."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from aiohttp import web

from .wire import Json, Outcome, Service, Wire, content

ERROR_CODES = {Outcome.REFUSED: -32010, Outcome.EXPIRED: -32001, Outcome.CRASHED: -32603}


@dataclass(frozen=True, kw_only=True)
class JsonRpc(Wire):
    protocol: ClassVar[str] = "json-rpc"
    # In "nested", every method is `call`, and the real one is a parameter.
    dialect: Literal["named", "positional", "nested", "batched"] = "named"
    address: str = "/rpc"
    job: str = "job.state"
    token: str = "session.renew"
    ping: str = "presence.update"

    async def serve(self, request: web.BaseRequest, service: Service) -> web.StreamResponse:
        sent = await request.json()
        if isinstance(sent, list):
            return web.json_response([await self._answer(call, service) for call in sent])
        return web.json_response(await self._answer(sent, service))

    async def _answer(self, call: Json, service: Service) -> Json:
        reply = await service.answer(*self._decode(call))
        answer = {"jsonrpc": "2.0", "id": call["id"]}
        if code := ERROR_CODES.get(reply.outcome):
            return answer | {"error": {"code": code, "message": reply.message}}
        if reply.outcome is Outcome.DECLINED:
            return answer | {"result": {"rc": 8, "message": reply.message}}
        return answer | {"result": content(reply) or True}

    def _decode(self, call: Json) -> tuple[str, Json, str]:
        params = call["params"]
        if self.dialect == "positional":
            token, ids, values = params
            return call["method"], values | {"ids": ids}, token
        if self.dialect == "nested":
            ids, values = params["args"]
            return f"{params['model']}.{params['method']}", values | {"ids": ids}, params["context"]["csrf"]
        return call["method"], params, call["auth"]
