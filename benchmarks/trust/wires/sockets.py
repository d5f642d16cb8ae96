"""Reads and writes over one WebSocket, in the framings of some common libraries."""

import json
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from aiohttp import WSMsgType, web

from .wire import AnswerLost, Json, Outcome, Reply, Service, Wire, content

MASK = 0xA7
ERROR_CODES = {Outcome.REFUSED: 422, Outcome.DECLINED: 17, Outcome.EXPIRED: 401, Outcome.CRASHED: 500}


@dataclass(frozen=True, kw_only=True)
class Socket(Wire):
    protocol: ClassVar[str] = "websocket"
    # In "events", nothing ties an answer to its request. "binary" is opaque to an onlooker.
    dialect: Literal["json", "socket.io", "channels", "events", "binary"] = "json"
    address: str = "/socket"
    job: str = "job"
    token: str = "reauth"
    ping: str = "heartbeat"

    async def serve(self, request: web.BaseRequest, service: Service) -> web.StreamResponse:
        socket = web.WebSocketResponse(timeout=0.2)
        await socket.prepare(request)
        async for frame in socket:
            if frame.type not in (WSMsgType.TEXT, WSMsgType.BINARY):
                break
            number, operation, params = self._decode(frame.data)
            try:
                reply = await service.answer(operation, params, params.pop("token", ""))
                answer = self._encode(number, operation, reply)
                await (socket.send_bytes(answer) if isinstance(answer, bytes) else socket.send_str(answer))
            except (AnswerLost, ConnectionError):
                await socket.close(code=1011)
        return socket

    def _decode(self, data: Any) -> tuple[Any, str, Json]:
        match self.dialect:
            case "socket.io":
                start = data.partition("[")[0]
                operation, params = json.loads(data[len(start) :])
                return start[2:], operation, params
            case "channels":
                _, number, _, operation, params = json.loads(data)
                return number, operation, params
        sent = json.loads(_masked(data) if self.dialect == "binary" else data)
        return sent.get("seq"), sent["type"], sent["data"]

    def _encode(self, number: Any, operation: str, reply: Reply) -> str | bytes:
        ok = reply.outcome is Outcome.OK
        body = content(reply) if ok else {"code": ERROR_CODES[reply.outcome], "reason": reply.message}
        match self.dialect:
            case "socket.io":
                return f"43{number}{json.dumps([None, body] if ok else [body])}"
            case "channels":
                payload = {"status": "ok" if ok else "error", "response": body}
                return json.dumps(["1", number, "desk:main", "phx_reply", payload])
            case "events":
                return json.dumps({"event": operation, "data": body})
        text = json.dumps({"seq": number, "ok": ok, "data": body})
        return _masked(text.encode()) if self.dialect == "binary" else text


def _masked(data: bytes) -> bytes:
    return bytes(byte ^ MASK for byte in data)
