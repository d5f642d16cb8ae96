"""What needs a person: runs in doubt, stops, approvals, expired logins, new repairs and live sessions."""

import asyncio
from collections.abc import Iterator
from datetime import datetime

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ....recipes.recipe import Recipe
from ....recipes.results import Repair, RunResult
from ....store.repairs import StoredRepair
from ....workflows.results import Approval
from ...mending.later import waiting_to_be_shown
from ..bodies import Body
from ..console import Console, Here
from ..errors import finding
from ..live import Summary
from .runs import brief, view_of

router = APIRouter(prefix="/api", tags=["inbox"])
SHOWN = 20  # of each kind
_RUNS_SEARCHED = 16  # as many as can be under way while one makes a repair


class RepairView(Repair):
    recipe: str
    site: str
    rejected: bool
    kept_at: datetime


class RepairPictures(BaseModel):
    run: str | None = None
    before: str | None = None
    after: str | None = None
    outline: list[float] | None = None


class ExpiredLogin(BaseModel):
    site: str
    account: str | None
    run: RunResult


class Inbox(BaseModel):
    count: int = Field(description="Of all that needs a person. Each list holds only the first few.")
    live: list[Summary] = Field(description="The sessions that are under way.")
    in_doubt: list[RunResult]
    stops: list[RunResult] = Field(description="Of each recipe the last, if a person could show the way on.")
    approvals: list[Approval]
    logins: list[ExpiredLogin]
    repairs: list[RepairView]


class Dismissing(Body):
    id: str = Field(pattern=r"^[\w-]{1,100}$", description="A repair's, or a run's.")


@router.get("/inbox")
async def read_inbox(here: Here) -> Inbox:
    return await asyncio.to_thread(_inbox, here, [one for one in here.sessions.list() if not one.ended])


@router.post("/inbox/dismiss", status_code=204)
def dismiss(here: Here, body: Dismissing) -> None:
    """Take it out of the inbox. A repair stays in use."""
    here.seen.add(body.id)


@router.get("/repairs")
def list_repairs(here: Here, recipe: str | None = None) -> list[RepairView]:
    return [_view(one) for one in here.home.repairs.list(recipe)]


@router.get("/repairs/{repair_id}/pictures")
def read_repair_pictures(here: Here, repair_id: str) -> RepairPictures:
    """The step as it was demonstrated, and in the run that repaired it, while that is kept."""
    with finding():
        stored = here.home.repairs.get(repair_id)
    repair, runs = stored.repair, here.overview.leading_up_to(stored.recipe, stored.kept_at, _RUNS_SEARCHED)
    for run in (view_of(here.home, run) for run in runs if repair in run.repairs):
        for step in (step for step in run.steps if (step.block, step.number) == (repair.block, repair.step)):
            before, after = run.taught.get(step.key), run.pictures.get(step.picture or "")
            return RepairPictures(run=run.id, before=before, after=after, outline=step.outline)
    return RepairPictures()


@router.post("/repairs/{repair_id}/reject")
def reject_repair(here: Here, repair_id: str) -> RepairView:
    """It is never tried again."""
    with finding():
        return _view(here.home.repairs.reject(repair_id))


def _inbox(here: Console, live: list[Summary]) -> Inbox:
    here.home.history.add_abandoned()
    seen = here.seen.ids()
    repairs = [one for one in here.home.repairs.kept_ids() if one not in seen]
    logins, approvals = list(_expired_logins(here, seen)), here.showonce.workflows.approvals()
    asking = [one for one in live if one.needs_person]
    stops = [run for run in waiting_to_be_shown(here.home) if run.id not in seen]
    return Inbox(
        count=here.overview.count("in_doubt") + sum(map(len, (asking, stops, approvals, logins, repairs))),
        stops=[brief(run) for run in stops[:SHOWN]],
        live=live,
        in_doubt=[brief(run) for run in here.home.history.list(status="in_doubt", limit=SHOWN)],
        approvals=approvals[:SHOWN],
        logins=logins[:SHOWN],
        repairs=[_view(here.home.repairs.get(one)) for one in repairs[:SHOWN]],
    )


def _expired_logins(here: Console, seen: set[str]) -> Iterator[ExpiredLogin]:
    """The newest stop for each site and account, unless somebody has signed in since."""
    if not (stops := here.overview.stops_for("login")):
        return
    recipes, logins, met = here.library(), here.home.logins.list(), set()
    for run in stops:
        recipe = recipes.get(run.recipe)
        account = recipe.account if isinstance(recipe, Recipe) else None
        if (run.site, account) in met:
            continue
        met.add((run.site, account))
        since = [one.saved_at for one in logins if one.origin == run.site and account in (one.account, None)]
        since += [done.started_at for done in here.overview.page(1, status="done", recipe=run.recipe)[0]]
        if run.id not in seen and all(moment < run.started_at for moment in since):
            yield ExpiredLogin(site=run.site, account=account, run=brief(run))


def _view(one: StoredRepair) -> RepairView:
    return RepairView(
        **dict(one.repair), recipe=one.recipe, site=one.origin, rejected=one.rejected, kept_at=one.kept_at
    )
