"""A run's status and message: what happened, what was written, and what to do."""

from typing import NamedTuple
from urllib.parse import urlsplit

from ..browser.network.request import Request
from ..recipes.results import NOTHING_SAVED, Cause, Status
from ..recipes.steps import walk
from ..recipes.values import show
from .errors import Doubt, DryRunEnd, Failed, Stop
from .run import Run

MAX_REMARKS = 5
_LOOK_FIRST = "It may or may not have been saved: look in the app before running it again."


class Summary(NamedTuple):
    status: Status
    message: str
    cause: Cause | None = None
    advice: str = ""
    checked: bool = False
    wrote: bool = False
    suspect: str = ""


def summarise(run: Run, ending: Stop | DryRunEnd | None) -> Summary:
    if run.spec.read_only and not ending and _unproven(run):  # what it read may be of a page that missed them
        ending = Stop("it may only read, and the page sent a request that may write", "held")
    spec, written = run.spec, _what_was_written(run, ending)
    if not isinstance(ending, Stop):
        checked = not spec.dry_run and _is_checked(run)
        return Summary(
            "done", run.redact.message(_finished(run, ending)), checked=checked, wrote=bool(written)
        )
    last = run.turns[-1] if run.turns else None
    place = (
        f"{'Login step' if last.report.block == 'login' else 'Step'} {last.report.number} of " if last else ""
    )
    was_sent = last and ((last.commit.claimed and last.acted_at) or last.commit.released)
    is_open = was_sent and last and not last.commit.confirmed
    if isinstance(ending, Doubt) or (is_open and not isinstance(ending, Failed)):
        status, closing = "in_doubt", f"{_LOOK_FIRST} {written}".strip()
    else:
        status = "failed" if written or isinstance(ending, Failed) else "stopped"
        closing = written or _nothing_saved(run)
    others, suspect = _other_requests(run, ending)
    which = suspect if isinstance(ending, Doubt) else "that"
    command = f'showonce operations read {spec.recipe.site} "{suspect}"'
    advice = f" If {which} only reads, say so with `{command}`." * bool(suspect)
    message = run.redact.message(f"{place}{spec.recipe.name}: {ending}. {closing}{others}{advice}")
    wrote = status == "in_doubt" or bool(written)
    return Summary(
        status,
        message,
        ending.cause,
        run.redact(ending.advice or advice),
        wrote=wrote,
        suspect=run.redact(suspect),
    )


def _held(run: Run) -> list[Request]:
    """Beside a commit's own, which the reason for its stop names."""
    own = {attempt.request for turn in run.turns for attempt in turn.commit.held}
    return [
        request for _, request in run.guard.held if request not in own and not request.looks_like_telemetry
    ]


def _unproven(run: Run) -> list[Request]:
    """Those that a read-only run held back, other than the app's own routine."""
    held = ((one, run.guard.known(one)) for one in _held(run))
    return [one for one, known in held if not (known and known.purpose == "background")]


def _other_requests(run: Run, ending: Stop) -> tuple[str, str]:
    """What else the guard let out and held back, and the operation that the run may have needed."""
    held, strangers = _held(run), _listed(run.guard.strangers)
    said = f" The page also sent {strangers}, which is not known to save anything." * bool(strangers)
    said += f" Held back: {_listed(held)}." * bool(held)
    if isinstance(ending, Doubt) and (found_by := run.turns[-1].commit.found_by):
        return said, found_by
    unknown = [one for one in held if one.may_write and not run.guard.known(one)]
    unknown = _unproven(run) if run.spec.read_only else unknown
    if not unknown or ending.advice or ending.cause not in ("not_found", "page", "held"):
        return said, ""
    return said, unknown[-1].signature


def _nothing_saved(run: Run) -> str:
    if run.spec.resume:
        return "Nothing more was saved." + f" {_by_hand(run)}" * run.handover.was_used
    return f"The run saved nothing. {_by_hand(run)}" if run.handover.was_used else NOTHING_SAVED


def _by_hand(run: Run) -> str:
    if sent := _listed(run.handover.writes):
        return f"While a person had the page it sent {sent}, which may have saved something."
    return "What a person did in the page was not checked."


def _listed(requests: list[Request]) -> str:
    return ", ".join(dict.fromkeys(f"{request.method} {urlsplit(request.url).path}" for request in requests))


def _finished(run: Run, ending: Exception | None) -> str:
    spec = run.spec
    defaults = ", ".join(
        f"{name}={'(stored)' if name in run.spec.secret_names else show(spec.values[name])}"
        for name in spec.defaults_used
    )
    notes = f" Defaults used: {defaults}." if defaults else ""
    remarks = "".join(f" {remark}" for remark in run.remarks[:MAX_REMARKS])
    notes += remarks
    if spec.is_check:
        return _healthy(run, ending) + remarks
    if spec.dry_run:
        last = run.turns[-1].report
        reached = f"up to its first commit, step {last.number} ({last.words})" if ending else "to the end"
        blocked = _listed(_held(run))
        return (
            f"Rehearsed {spec.recipe.name} {reached}. {_nothing_saved(run)}"
            + (f" Held back: {blocked}." if blocked else "")
            + notes
        )
    notes += f" {_by_hand(run)}" if run.handover.was_used else ""
    commits = [turn for turn in run.turns if turn.commit.confirmed]
    said = next((turn.commit.message for turn in reversed(commits) if turn.commit.message), "")
    if unchecked := dict.fromkeys(f"step {turn.report.number}" for turn in commits if not turn.checked):
        which = " or ".join(unchecked) if any(turn.checked for turn in commits) else "it"
        return f"Ran {spec.recipe.name}. Not checked: the app gives no sign of whether {which} saved.{notes}"
    full_stop = "." if notes and not said.endswith((".", "!", "?", "。")) else ""
    return f"Ran {spec.recipe.name}." + (f' The app says "{said}"{full_stop}' if said else "") + notes


def _healthy(run: Run, ending: Exception | None) -> str:
    name, last, count = run.spec.recipe.name, run.turns[-1].report, len(list(walk(run.spec.recipe.steps)))
    repaired = sorted({one.step for one in run.repairs.made})
    repairs = f" The site has changed at step {', '.join(map(str, repaired))}, which a repair gets past."
    if not isinstance(ending, DryRunEnd):
        return f"{name} works to its end.{repairs * bool(repaired)}"
    finding = ending.finding or "That step saves, so it was not taken."
    unseen = " The steps after it could not be checked." * (last.number < count)
    reach = f"as far as step {last.number} of {count} ({last.words})"
    return f"{name} works {reach}. {finding}{unseen}{repairs * bool(repaired)}"


def _is_checked(run: Run) -> bool:
    commits = [turn for turn in run.turns if turn.commit.confirmed]
    return all(turn.checked for turn in commits) if commits else any(turn.checked for turn in run.turns)


def _what_was_written(run: Run, ending: Exception | None) -> str:
    saved = [
        f"step {turn.report.number} ({turn.report.words})" for turn in run.turns if turn.commit.confirmed
    ]
    # The status speaks of a commit's own requests, unless only some of them went through.
    is_cut_off = isinstance(ending, Stop) and ending.cause == "partial"
    own = {
        attempt.request
        for turn in run.turns
        for attempt in turn.commit.released
        if not is_cut_off or turn.commit.confirmed
    }
    unasked = [
        one for _, one in run.guard.writes if one not in own and (one.status or 0) < 400 and not one.error
    ]
    sent = _listed(unasked)
    parts = [f"Already saved: {'; '.join(saved)}."] * bool(saved) + [_by_hand(run)] * bool(
        run.handover.writes
    )
    return " ".join(parts + [f"The app also sent {sent}, which may have saved something."] * bool(sent))
