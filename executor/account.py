"""A run's status and message: what happened, what was written, and what to do."""

from urllib.parse import urlsplit

from ..browser.calls import Call
from ..recipes.results import Status
from ..recipes.values import show
from .endings import Doubt, DryRunEnd, Refused
from .run import Run

MAX_REMARKS = 5
_LOOK_FIRST = "It may or may not have been saved: look in the app before running it again."


def account_of(run: Run, ending: Exception | None, written: str) -> tuple[Status, str, bool]:
    """The status, the message, and whether the outcome was checked. `written` is from `what_was_written`."""
    order = run.order
    if ending is None or isinstance(ending, DryRunEnd):
        return "done", _finished(run, ending), not order.dry_run and _is_checked(run)
    last = run.turns[-1] if run.turns else None
    place = (
        f"{'Login step' if last.report.block == 'login' else 'Step'} {last.report.number} of " if last else ""
    )
    cause = f"{place}{order.recipe.name}: {ending}."
    if isinstance(ending, Doubt) or (
        last and last.claimed and last.acted_at and not last.confirmed and not isinstance(ending, Refused)
    ):
        return (
            "in_doubt",
            f"{cause} {_LOOK_FIRST} {written}".strip(),
            False,
        )
    if isinstance(ending, Refused):
        return "failed", f"{cause} {written or _nothing_saved(run)}", False
    return (
        ("failed", f"{cause} {written}", False)
        if written
        else ("stopped", f"{cause} {_nothing_saved(run)}", False)
    )


def _nothing_saved(run: Run) -> str:
    return f"The run saved nothing. {_by_hand(run)}" if run.was_handled else "Nothing was saved."


def _by_hand(run: Run) -> str:
    if sent := _listed(run.sent_by_hand):
        return f"While a person had the page it sent {sent}, which may have saved something."
    return "What a person did in the page was not checked."


def _listed(calls: list[Call]) -> str:
    return ", ".join(dict.fromkeys(f"{call.method} {urlsplit(call.url).path}" for call in calls))


def _finished(run: Run, ending: Exception | None) -> str:
    order = run.order
    defaults = ", ".join(
        f"{name}={'(stored)' if name in run.secret_names else show(order.values[name])}"
        for name in order.defaults_used
    )
    notes = f" Defaults used: {defaults}." if defaults else ""
    notes += "".join(f" {remark}" for remark in run.remarks[:MAX_REMARKS])
    if order.dry_run:
        last = run.turns[-1].report
        reached = f"up to its first commit, step {last.number} ({last.words})" if ending else "to the end"
        blocked = _listed(run.fence.blocked)
        return (
            f"Rehearsed {order.recipe.name} {reached}. {_nothing_saved(run)}"
            + (f" Blocked: {blocked}." if blocked else "")
            + notes
        )
    notes += f" {_by_hand(run)}" if run.was_handled else ""
    commits = [turn for turn in run.turns if turn.confirmed]
    said = next((turn.said for turn in reversed(commits) if turn.said), "")
    if unchecked := dict.fromkeys(f"step {turn.report.number}" for turn in commits if not turn.checked):
        which = " or ".join(unchecked) if any(turn.checked for turn in commits) else "it"
        return f"Ran {order.recipe.name}. Not checked: the app gives no sign of whether {which} saved.{notes}"
    full_stop = "." if notes and not said.endswith((".", "!", "?", "。")) else ""
    return f"Ran {order.recipe.name}." + (f' The app says "{said}"{full_stop}' if said else "") + notes


def _is_checked(run: Run) -> bool:
    commits = [turn for turn in run.turns if turn.confirmed]
    return all(turn.checked for turn in commits) if commits else any(turn.checked for turn in run.turns)


def what_was_written(run: Run) -> str:
    saved = [f"step {turn.report.number} ({turn.report.words})" for turn in run.turns if turn.confirmed]
    writes = run.fence.writes()
    # A commit's own last request is the one that the status speaks of.
    own = {
        turn: call
        for turn, call in writes
        if turn.claimed and turn.acted_at and call.started >= turn.acted_at - 0.05
    }
    unasked = [
        call
        for turn, call in writes
        if own.get(turn) is not call
        and not turn.confirmed
        and (call.status or 0) < 400
        and not call.complaint
    ]
    sent = _listed(unasked)
    parts = [f"Already saved: {'; '.join(saved)}."] * bool(saved) + [_by_hand(run)] * bool(run.sent_by_hand)
    return " ".join(parts + [f"The app also sent {sent}, which may have saved something."] * bool(sent))
