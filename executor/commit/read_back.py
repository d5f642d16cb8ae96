"""Loading a commit's pages afresh, to see what was stored."""

import asyncio
from contextlib import aclosing, suppress

from ...browser.network.request import endpoint_of
from ...browser.provenance.sources import Context, names_record, naming_slot
from ...browser.provenance.views import cells_of
from ...browser.world import Gone
from ...recipes.evidence import StepEvidence
from ...recipes.template import literal, placeholders
from ...recipes.values import fold
from .. import timing
from ..actions.typing import same_text
from ..errors import Stop
from ..locate import locate
from ..login.secrets import types_secret
from ..run import Run, Turn
from ..search.query import search, worlds_for
from ..timing import until_page
from ..verdict.answers import read_answer
from ..verdict.signs import Observed
from ..verdict.stored import Entry, Stored
from ..waits import await_settled, is_settled
from .side_run import LOST_WAY, open_again, retrace, side_run, way_to

LATE_LIST = 1.0  # seconds for a list that an app fetches only once it has drawn the rest


async def read_back(commit: Turn, seen: Observed, *, is_routine: bool, has_message: bool) -> Stored:
    run, way = commit.run, way_to(commit)
    fields = {_entry_of(one, commit): one for one in run.turns if _is_stored(one, commit, seen)}
    was_taken = all(read_answer(one).likeness == "alike" for one in seen.sent)
    stored = Stored(seen.sources, commit.evidence or StepEvidence(), list(fields), was_taken)
    is_last = commit.step is run.spec.recipe.steps[-1] and len(run.window.tabs) == 1
    landing = _landing(commit, seen, way, has_message)
    with suppress(*LOST_WAY):
        async with side_run(run, apart=not (is_routine and is_last)) as side:
            with suppress(*LOST_WAY):
                await _go_over(side, way, stored, fields, is_routine)
            if (
                landing
                and fields
                and stored.conclusion().finding in ("unseen", "unchanged")
                and not stored.pick
            ):
                again = await open_again(side, landing, commit)
                await await_settled(again)
                stored.note_landing(await _view(again))
    return stored


def _is_stored(turn: Turn, commit: Turn, seen: Observed) -> bool:
    """An entry that the commit took along. A secret is never shown back."""
    if turn.act not in seen.sources.entries or not (
        turn.step.sets_field or turn.step.kind == "upload" or turn.act.is_option
    ):
        return False
    is_secret = types_secret(turn.run, turn.step)
    return not is_secret and not (turn.act.in_row and turn.act.ticked and turn is not commit)


def _entry_of(turn: Turn, commit: Turn) -> Entry:
    names = set(placeholders(str(getattr(turn.step.action, "value", ""))))
    echoed = commit.evidence is not None and not names.isdisjoint(commit.evidence.echoes)
    return Entry(turn.act, turn.evidence.held if turn.evidence else "", echoed)


def _landing(commit: Turn, seen: Observed, way: list[Turn], has_message: bool) -> str | None:
    """Where the answer led. An older record there may have the same values, so it needs another sign."""
    is_elsewhere = seen.url.startswith("http") and all(
        endpoint_of(one.act.address) != endpoint_of(seen.url) for one in way[1:]
    )
    is_answered = all(one.request.final_status and one.request.final_status < 400 for one in seen.sent)
    is_own_page = endpoint_of(seen.url).count("*") > endpoint_of(commit.act.address).count("*")
    is_untaught = not commit.evidence and any(one.request.redirects for one in seen.sent)
    return seen.url if is_elsewhere and is_answered and (is_own_page or has_message or is_untaught) else None


async def _go_over(
    side: Run, way: list[Turn], stored: Stored, fields: dict[Entry, Turn], is_routine: bool
) -> None:
    is_records = not stored.pick
    async with aclosing(retrace(side, way)) as turns:
        async for turn, again in turns:
            is_pick, is_last = turn.act is stored.pick, turn is way[-1]
            if not turn.step.target and not is_last:
                continue
            is_there = await (_is_listed(again) if is_pick else _has_target(again))
            if is_pick or is_last or not is_routine:
                await await_settled(again, timing.LIST_QUIET if is_routine else timing.QUIET)
            if is_last and not is_pick and not await _is_at_record(again, turn, stored):
                return
            is_records |= is_pick
            view = await _view(again)
            stored.note_page(turn.act.context.lines, view, is_records=is_records)
            if is_pick and not is_there:
                stored.is_gone = _is_same_list(turn, again, view)
            if is_last:
                await _read_form(again, fields, is_records=stored.pick is not None)
            if is_last and not is_routine and stored.conclusion().finding == "unseen":
                await asyncio.sleep(LATE_LIST)
                await await_settled(again)
                stored.note_page(turn.act.context.lines, await _view(again), is_records=is_records)
            if not is_there:
                return


async def _has_target(turn: Turn) -> bool:
    """Waiting for it is what tells that the page has been drawn."""
    with suppress(Stop):
        if turn.step.target:
            await locate(turn)
        return True
    return False


def _is_same_list(turn: Turn, again: Turn, view: list[str]) -> bool:
    """A record is gone only from a list that loaded whole."""
    side = again.run
    loaded = [one for one in side.requests if one.kind != "script" and not one.looks_like_telemetry]
    is_whole = all((one.final_status or 200) < 400 and not one.failure for one in loaded)
    is_held = any(
        side.guard.known(request) is None
        for _, request in side.guard.held
        if not request.looks_like_telemetry
    )
    is_alike = not set(cells_of(turn.act.context.lines)).isdisjoint(cells_of(view))
    return (
        is_whole
        and not is_held
        and is_alike
        and endpoint_of(again.tab.page.url) == endpoint_of(turn.act.address)
    )


async def _view(turn: Turn) -> list[str]:
    """Without its notices, which may speak of a value that was refused."""
    pages = await turn.tab.call_everywhere("markSeen")
    notices = {fold(one["text"]) for _, page in pages for one in page if one["notice"] and " " in one["text"]}
    worlds = await worlds_for(turn, turn.step.target) if turn.step.target else turn.tab.worlds
    lines = await worlds[0].call("viewLines") if worlds else []
    return [line for line in lines if fold(line) not in notices]


async def _is_listed(turn: Turn) -> bool:
    """Whether the record is, though the control in its row may be gone."""
    assert turn.step.target
    match = await search(turn, turn.step.target, turn.evidence.element if turn.evidence else None)
    if match.state in ("found", "hidden") or (turn.step.target.row is not None and match.row is not None):
        return True
    try:
        return await locate(turn)
    except Stop as stop:
        if stop.cause != "not_found" or fold(
            turn.render(turn.step.target.row or turn.step.target.name)
        ) in cells_of(await _view(turn)):
            raise
        return False


async def _is_at_record(again: Turn, turn: Turn, stored: Stored) -> bool:
    """The form may still be that of the record which the page opens with."""
    record = stored.pick.record if stored.pick else None
    slot = naming_slot(turn.act.context, record) if record else None
    if not (record and slot and turn.step.target):
        return True

    async def is_named() -> bool:
        assert turn.step.target
        match = await search(again, turn.step.target, turn.evidence.element if turn.evidence else None)
        return not match.element or names_record(
            Context(**await match.element.call("contextOf", True)), slot, record
        )

    return await until_page(is_named, timing.GRACE)


async def _read_form(again: Turn, fields: dict[Entry, Turn], *, is_records: bool) -> None:
    """Until every field holds its value, or the page has settled without."""
    found: dict[Entry, tuple[str, str] | None] = {}

    async def is_read() -> bool:
        settled = await is_settled(again)
        for entry, turn in fields.items():
            with suppress(Gone):
                found[entry] = await _field(again, turn)
        return settled or all(one and one[0] == "same" for one in found.values())

    await until_page(is_read, timing.BUSY)
    kinds = {how[0] for how in found.values() if how}
    # The defaults of a form for new records, such as the time of day, are no stored values.
    is_blank_again = not is_records and ("old", "") in found.values() and "same" not in kinds
    for entry, how in found.items():
        entry.seen |= [how] if how and not (is_blank_again and how[0] == "altered") else []
        entry.in_form = how is not None and how[0] == "same"


async def _field(again: Turn, turn: Turn) -> tuple[str, str] | None:
    target, act = turn.step.target, turn.act
    if not target or not turn.step.sets_field:
        return None
    repair = turn.run.repairs.kept(turn)
    fingerprint = (repair and repair.element) or (turn.evidence.element if turn.evidence else None)
    if repair and repair.element and repair.element["name"]:
        target = target.model_copy(
            update={"name": literal(repair.element["name"]), "role": repair.element["role"] or target.role}
        )
    if not (element := (await search(again.looking_at(turn.step, again.tab), target, fingerprint)).element):
        return None
    state = await element.call("fieldState")
    if act.ticked is not None:
        shown = "ticked" if state["ticked"] else "unticked"
        return ("old", shown) if state["ticked"] != act.ticked else None if turn.needless else ("same", shown)
    held, wanted = state["value"], [turn.entered.text or "", *(() if act.adds else act.texts["text"])]
    if any(same_text(held, text) for text in wanted if text or not act.texts["text"][0]):
        return "same", held
    if same_text(held, act.context.held):
        return "old", held
    is_editor = state["kind"] in ("rich", "code")  # which may show only a part, or its own markup
    return None if is_editor or not held else ("altered", held)
