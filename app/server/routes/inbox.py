"""What needs a person: runs in doubt, stops, approvals, expired logins, new repairs and live sessions."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import takewhile

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ....recipes.recipe import Recipe, check_name
from ....recipes.results import Repair, RunResult
from ....recorder.capture.log import Log
from ....store.repairs import StoredRepair
from ....workflows.results import Approval
from ...mending.later import waiting_to_be_shown
from ..bodies import Body
from ..console import Console, Here
from ..errors import blaming, finding
from ..live import Summary
from .recipes import start_of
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
    start: str
    account: str | None
    run: RunResult


class Failure(BaseModel):
    run: RunResult = Field(description="The newest. Dismissing it takes the earlier ones along.")
    count: int


class UnfinishedTeaching(BaseModel):
    name: str
    at: datetime


class Inbox(BaseModel):
    count: int = Field(description="Of all that needs a person. Each list holds only the first few.")
    live: list[Summary] = Field(description="The sessions that are under way.")
    in_doubt: list[RunResult]
    stops: list[RunResult] = Field(description="Of each recipe the last, if a person could show the way on.")
    failures: list[Failure] = Field(description="Of each schedule and workflow, those that nobody has seen.")
    teachings: list[UnfinishedTeaching]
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


@router.post("/teachings/{name}/recover")
async def recover_teaching(here: Here, name: str) -> list[str]:
    """Save the demonstration that was cut short. Gives the warnings on it."""
    lesson = await here.showonce.recover(name)
    return lesson.warnings if lesson else []


@router.delete("/teachings/{name}", status_code=204)
def discard_teaching(here: Here, name: str) -> None:
    with blaming("name"):
        Log(here.home.drafts / check_name(name)).discard()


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
    failures = list(_failures(here, seen, {run.id for run in (*stops, *(one.run for one in logins))}))
    teachings = list(_unfinished_teachings(here, live))
    kinds = (asking, stops, failures, teachings, approvals, logins, repairs)
    return Inbox(
        count=here.overview.count("in_doubt") + sum(map(len, kinds)),
        failures=failures[:SHOWN],
        teachings=teachings[:SHOWN],
        stops=[brief(run) for run in stops[:SHOWN]],
        live=live,
        in_doubt=[brief(run) for run in here.home.history.list(status="in_doubt", limit=SHOWN)],
        approvals=approvals[:SHOWN],
        logins=logins[:SHOWN],
        repairs=[_view(here.home.repairs.get(one)) for one in repairs[:SHOWN]],
    )


def _failures(here: Console, seen: set[str], listed: set[str]) -> Iterator[Failure]:
    """A later success does not do the work that these left, so they stay until they are dismissed."""
    for ids in here.overview.unattended_failures().values():
        unseen = list(takewhile(lambda one: one not in seen, ids))
        for run in here.home.history.find([one for one in unseen[:1] if one not in listed]):
            is_known = run.cause in ("resolved", "taken_up") or (run.dry_run and not run.schedule)
            if not (is_known or (run.workflow and here.showonce.workflows.later_run(run.id))):
                yield Failure(run=brief(run), count=len(unseen))


def _unfinished_teachings(here: Console, live: list[Summary]) -> Iterator[UnfinishedTeaching]:
    for log in here.home.drafts.glob("[!.]*/events.jsonl"):
        with suppress(FileNotFoundError):
            if all(one.title != f"Teach {log.parent.name}" for one in live):
                yield UnfinishedTeaching(
                    name=log.parent.name, at=datetime.fromtimestamp(log.stat().st_mtime, UTC)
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
            start = start_of(recipe, run.site) if isinstance(recipe, Recipe) else run.site
            yield ExpiredLogin(site=run.site, start=start, account=account, run=brief(run))


def _view(one: StoredRepair) -> RepairView:
    return RepairView(
        **dict(one.repair), recipe=one.recipe, site=one.origin, rejected=one.rejected, kept_at=one.kept_at
    )
