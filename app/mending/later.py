"""Taking up a run that stopped with nobody there."""

import hashlib
from dataclasses import replace
from itertools import count

from ...executor.showing.resuming import resume_after
from ...executor.specs import RunSpecs
from ...executor.state.spec import RunSpec, secret_params
from ...recipes.errors import InputError
from ...recipes.results import SHOWABLE, RunResult
from ...store.home import Home
from ...store.overview import Overview
from ..health import check_spec

RUNS_SEARCHED = 200


def spec_to_take_up(home: Home, stopped: RunResult, *, show: bool) -> RunSpec:
    """With that run's values. Raises InputError."""
    if stopped.status == "in_doubt":
        raise InputError(
            f"Run {stopped.id} is in doubt. Look in the app, and say first whether it was saved: "
            f"`showonce runs resolve {stopped.id}`."
        )
    if not stopped.can_be_shown:
        raise InputError(f"Run {stopped.id} did not stop at anything that could be shown: {stopped.message}")
    if stopped.is_check:
        return replace(check_spec(home, stopped.recipe), visible=show, is_check=False)
    is_rehearsal = stopped.dry_run or _was_done_since(home, stopped)
    specs = RunSpecs(home, stopped.recipe, stopped.site, stopped.account, is_rehearsal, show)
    left_out = {*secret_params(specs.recipe), *stopped.defaults_used}
    spec = specs.of({name: one for name, one in stopped.params.items() if name not in left_out})
    return replace(spec, id=_next_id(home, stopped), resume=resume_after(stopped, spec.recipe))


def waiting_to_be_shown(home: Home) -> list[RunResult]:
    """Of each recipe the newest such stop, unless it has been changed or has worked since."""
    overview, newest = Overview(home.database), dict[str, RunResult]()
    stops = [run for status in ("stopped", "failed") for run in overview.stops_for(*SHOWABLE, status=status)]
    for run in sorted(stops, key=lambda run: run.started_at, reverse=True):
        if run.can_be_shown:
            newest.setdefault(run.recipe, run)
    names = set(home.library.names())
    return [run for run in newest.values() if run.recipe in names and _still_stands(home, overview, run)]


def _still_stands(home: Home, overview: Overview, run: RunResult) -> bool:
    since = [done.started_at.timestamp() for done in overview.page(1, status="done", recipe=run.recipe)[0]]
    return max([home.library.file(run.recipe).stat().st_mtime, *since]) < run.started_at.timestamp()


def _was_done_since(home: Home, stopped: RunResult) -> bool:
    later = home.history.list(stopped.recipe, limit=RUNS_SEARCHED, since=stopped.started_at)
    same = (
        run
        for run in later
        if run.id != stopped.id and (run.params, run.site) == (stopped.params, stopped.site)
    )
    return any(run.wrote for run in same)


def _next_id(home: Home, stopped: RunResult) -> str:
    """Two people who take it up at once get the same, and the ledger lets only one of them save."""
    ids = (hashlib.sha256(f"{stopped.id} {number}".encode()).hexdigest()[:12] for number in count())
    return next(one for one in ids if not home.history.find([one]))
