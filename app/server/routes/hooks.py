"""Webhooks. `Auth` lets them by, since each is opened by its workflow's own key and not by the token."""

import json
from typing import Annotated, Literal

from fastapi import APIRouter, Header, Request
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from ....recipes.errors import InputError
from ...workflows.triggers import WrongKey
from ..auth import bearer
from ..console import Here

router = APIRouter(tags=["workflows"])
_ANY_JSON = {"requestBody": {"content": {"application/json": {"schema": {}}}}}


class Accepted(BaseModel):
    status: Literal["queued"] = "queued"
    id: str


@router.post("/hooks/{name}", status_code=202, openapi_extra=_ANY_JSON)
async def deliver(
    here: Here,
    name: str,
    request: Request,
    key: str | None = None,
    idempotency_key: Annotated[str | None, Header()] = None,
) -> Accepted:
    """Queue the workflow, with the body as its trigger. Its key is the Bearer token, or else `key`."""
    workflows, key = here.showonce.workflows, key or bearer(request)
    try:
        workflows.check_key(name, key)  # before a stranger's body is read
        trigger = _trigger(await request.body())
        return Accepted(id=await workflows.hook(name, key, trigger, idempotency_key=idempotency_key))
    except WrongKey as error:
        raise HTTPException(401, str(error)) from None


def _trigger(body: bytes) -> object:
    try:
        return json.loads(body) if body.strip() else None
    except (ValueError, RecursionError):
        raise InputError("The body is not JSON, so nothing was queued.") from None
