"""JSON over HTTP. An operation is a method and a path, such as `PATCH /api/rooms/{id}`."""

import re
from dataclasses import dataclass
from typing import ClassVar, Literal

from aiohttp import web

from .wire import Outcome, Reply, Service, Wire, content

STATUSES = {Outcome.REFUSED: 422, Outcome.EXPIRED: 401, Outcome.CRASHED: 500}
ENVELOPE_CODES = {Outcome.OK: 0, Outcome.DECLINED: 4012}


@dataclass(frozen=True, kw_only=True)
class Rest(Wire):
    protocol: ClassVar[str] = "rest"
    dialect: Literal["plain", "envelope"] = "plain"
    address: str = "/api/"
    job: str = "GET /api/jobs/{id}"
    token: str = "POST /api/auth/refresh"
    ping: str = "POST /api/presence"

    async def serve(self, request: web.BaseRequest, service: Service) -> web.StreamResponse:
        for operation in sorted(service.operations, key=lambda operation: "{id}" in operation):
            pattern = re.escape(operation).replace(r"\{id\}", "(?P<id>[^/]+)")
            if match := re.fullmatch(pattern, f"{request.method} {request.path}"):
                params = await request.json() if request.can_read_body else dict(request.query)
                token = request.headers.get("X-CSRF-Token", "")
                return self._encode(await service.answer(operation, params | match.groupdict(), token))
        return web.json_response({"status": 404}, status=404)

    def _encode(self, reply: Reply) -> web.Response:
        if status := STATUSES.get(reply.outcome):
            return web.json_response({"status": status, "detail": reply.message}, status=status)
        if self.dialect == "envelope":
            data = {name: value for name, value in content(reply).items() if name != "message"}
            return web.json_response(
                {"code": ENVELOPE_CODES[reply.outcome], "msg": reply.message, "data": data}
            )
        if reply.outcome is Outcome.DECLINED:
            return web.json_response({"success": False, "detail": reply.message})
        if body := content(reply):
            return web.json_response(body, status=202 if "job" in body else 200)
        return web.Response(status=204)
