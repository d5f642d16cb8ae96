"""Requests in words, typed or spoken: the plan, a reply to it, and running it."""

import asyncio
import secrets
import tempfile
from pathlib import Path

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from ....recipes.errors import InputError
from ....recipes.results import RunResult
from ....synthesizer.plan import Plan
from ...api import Showonce
from ...asking import require_confirmed, rest_of
from ..bodies import Body
from ..console import Console, Here
from ..errors import blaming
from ..live import Summary
from .files import RAW_BODY
from .recipes import RecipeSummary, summary_of

router = APIRouter(prefix="/api", tags=["asking"])
PLANS_KEPT = 200


class Asking(Body):
    text: str
    after: str | None = Field(default=None, description="The id of a plan that this may answer or correct.")


class Planned(BaseModel):
    id: str
    plan: Plan
    recipes: dict[str, RecipeSummary] = Field(description="Those that it calls.")
    problems: list[dict[str, str]] = Field(description="For each call, why each missing value is missing.")
    heard: str | None
    unsure: str = Field(description="Why it may have been misheard.")
    in_doubt: list[str] = Field(description="The ids of runs that may have done the same already.")
    needs_confirming: bool = Field(description="It runs only with `confirmed`.")


class Confirming(Body):
    dry_run: bool = False
    confirmed: bool = Field(default=False, description="A person has seen the plan, and agreed to it.")


class Answered(BaseModel):
    answer: str
    runs: list[RunResult]
    rest: Planned | None = Field(description="The calls that it did not reach.")


@router.post("/plans")
async def make_plan(here: Here, body: Asking) -> Planned:
    """Runs nothing."""
    earlier = _kept(here, body.after) if body.after else None
    with blaming("text"):
        plan = await here.showonce.plan(body.text, after=earlier)
    return _keep(here, plan)


@router.post("/plans/{plan_id}/run", status_code=202)
async def run_plan(here: Here, plan_id: str, body: Confirming) -> Summary:
    """A plan runs once, though it may be rehearsed first."""
    plan = _kept(here, plan_id)
    if plan.status != "planned":
        raise InputError(plan.message)
    require_confirmed(plan, confirmed=body.confirmed, dry_run=body.dry_run)
    if plan_id in here.plans_run:
        raise HTTPException(409, "That plan has already been run. Ask again to repeat it.")

    async def work(showonce: Showonce) -> Answered:
        runs = await showonce.run_plan(plan, dry_run=body.dry_run, confirmed=body.confirmed)
        rest = None if body.dry_run else rest_of(plan, runs, here.home)
        return Answered(answer=plan.answer(runs), runs=runs, rest=rest and _keep(here, rest))

    names = ", ".join(dict.fromkeys(call.recipe for call in plan.calls))
    session = here.sessions.start(f"{'Rehearse' if body.dry_run else 'Run'} {names}", work)
    if not body.dry_run:
        plan.has_run = True  # before the session starts it, so that a quick second yes repeats nothing
        here.plans_run.add(plan_id)
    return session.summary()


@router.post("/speech", openapi_extra=RAW_BODY)
async def hear(here: Here, request: Request, after: str | None = None) -> Planned:
    """Plan a spoken request. The body is a wav, mp3, m4a, ogg or webm recording, which is not kept."""
    earlier = _kept(here, after) if after else None
    hearing = here.hearing  # it says what is not installed
    from ....models.speech.audio import read_file

    with tempfile.TemporaryDirectory() as scratch:
        (file := Path(scratch, "recording")).write_bytes(await request.body())
        samples = await asyncio.to_thread(read_file, file, "That")
    if not (words := await hearing.words(samples)):
        raise InputError("No speech was heard.")
    return _keep(here, await here.showonce.plan(words, after=earlier))


def _keep(here: Console, plan: Plan) -> Planned:
    here.plans[plan_id := secrets.token_hex(8)] = plan
    if len(here.plans) > PLANS_KEPT:
        here.plans_run.discard(here.plans.popitem(last=False)[0])
    names = {call.recipe for one in (plan, *plan.options) for call in one.calls}
    return Planned(
        id=plan_id,
        plan=plan,
        recipes={name: summary_of(here.home, name, here.showonce.recipe(name)) for name in names},
        problems=[call.problems for call in plan.calls],
        heard=plan.heard,
        unsure=plan.unsure,
        in_doubt=plan.in_doubt,
        needs_confirming=plan.needs_confirming,
    )


def _kept(here: Console, plan_id: str) -> Plan:
    if plan_id not in here.plans:
        raise HTTPException(404, "That plan is no longer known. Ask again.")
    return here.plans[plan_id]
