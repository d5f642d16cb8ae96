"""Finding what a control has become: by an earlier repair, by similarity, by the model, by a person."""

import asyncio
from contextlib import suppress
from typing import Any, Literal

from ...browser.pictures import take_picture
from ...browser.world import Element, Gone
from ...models.errors import ModelError
from ...recipes.evidence import Fingerprint
from .. import timing
from ..errors import Missed
from ..handover import hand_over, is_kept_out
from ..run import Turn
from ..search.lookup import Lookup, Outcome, Skip
from ..search.query import query_for, search, worlds_for
from ..search.reachability import click_aside, open_address, reveal_by_click, reveal_by_hover
from ..state.repairs import RepairAction
from ..state.viewer import Help, Viewer
from ..timing import until_page
from ..waits import is_settled
from .model import Candidate, Wanted, pick

POINTING = 300  # seconds that a person has to point


async def ranking(
    lookup: Lookup, fingerprint: Fingerprint | None, *, bold: bool = False
) -> tuple[Element | None, bool, list[tuple[Element, dict[str, Any]]]]:
    """The clear winner if there is one, whether it is hidden, and the shortlist."""
    turn, row = lookup.turn, lookup.match.row
    worlds = (
        [lookup.match.world]
        if row is not None and lookup.match.world
        else await worlds_for(turn, lookup.target)
    )
    winners, shortlist = [], []
    for world in worlds:
        with suppress(Gone):
            ranked = await world.call(
                "shortlist",
                query_for(turn, lookup.target, fingerprint),
                row,
                turn.step.commit,
                turn.run.repairs.rejected(turn),
                bold,
            )
            winners += (
                [(Element(world, ranked["clear"]["number"], row), ranked["clear"]["hidden"])]
                if ranked["clear"]
                else []
            )
            shortlist += [(Element(world, entry["number"], row), entry) for entry in ranked["candidates"]]
    winner, hidden = winners[0] if len(winners) == 1 else (None, False)
    return winner, hidden, shortlist


async def by_kept_repair(lookup: Lookup) -> Outcome:
    turn = lookup.turn
    action = turn.run.repairs.kept(turn)
    if (
        not action
        or lookup.match.state in ("ambiguous", "many_rows")
        or not await is_settled(turn, timing.LIST_QUIET, patient=False)
    ):
        return None
    turn.report.note, turn.took_detour = f"as repaired before: {action.summary}", bool(action.go_to)
    if action.go_to and not turn.run.position.picked_record and lookup.first_time("kept address"):
        await open_address(turn, action.go_to)
    for number, fingerprint in enumerate(action.clicks):
        if ("kept click", number) not in lookup.tried:
            opener, hidden, _ = await ranking(
                Lookup(
                    turn,
                    lookup.target.model_copy(update={"role": "button", "scope": None}),
                    fingerprint,
                    lookup.match,
                ),
                fingerprint,
            )
            if not opener or hidden:
                return None
            lookup.first_time(("kept click", number))
            await click_aside(turn, opener)
    if action.skip:
        return Skip() if action.go_to or action.clicks or await next_target_is_here(lookup) else None
    if action.anywhere:
        return (await search(turn, lookup.target, lookup.print, anywhere=True)).element
    if not action.element or lookup.lacks_record:
        return await lookup.found()
    await lookup.look()
    element, hidden, _ = await ranking(lookup, action.element)
    turn.is_substitute = not turn.run.repairs.is_trusted(turn)
    same = element and (
        lookup.match.row is not None or (await element.call("traitsOf"))["name"] == action.element["name"]
    )
    return element if element and same and (not hidden or await reveal_by_hover(lookup, element)) else None


async def next_target_is_here(lookup: Lookup, *, by_similarity: bool = False) -> bool:
    """Hidden counts when this step only opened a menu: the next step can open that itself."""
    turn, after = lookup.turn, lookup.turn.after
    if not after or not after.target or after.tab != turn.step.tab or "outputs." in str(after.templates()):
        return False
    shown = turn.run.evidence_for(after)
    ahead = Lookup(turn.looking_at(after, turn.tab), after.target, shown.element if shown else None)
    match = await ahead.look()
    only_opened = turn.evidence is not None and not turn.evidence.led_to and not by_similarity
    if match.state == "absent" and by_similarity and ahead.print and not ahead.lacks_record:
        element, hidden, _ = await ranking(ahead, ahead.print)
        return element is not None and not hidden
    return not match.loose and (match.state == "found" or (match.state == "hidden" and only_opened))


async def by_similarity(lookup: Lookup) -> Outcome:
    element, hidden, _ = await ranking(lookup, lookup.print) if lookup.print else (None, False, [])
    if not element:
        return None
    clicks = (
        [] if not hidden or await reveal_by_hover(lookup, element) else await reveal_by_click(lookup, element)
    )
    return None if clicks is None else await adopt(lookup, element, "similarity", clicks)


async def by_guess(lookup: Lookup) -> Outcome:
    """The likeliest control, however it is labelled. The guard lets only the demonstrated request go."""
    turn = lookup.turn
    if not lookup.print or not _will_be_proven(turn):
        return None
    element, hidden, _ = await ranking(lookup, lookup.print, bold=True)
    return await adopt(lookup, element, "similarity") if element and not hidden else None


def _will_be_proven(turn: Turn) -> bool:
    """A commit is, by its own request. A field is, if that must carry its value or its option."""
    run, shown = turn.run, turn.evidence
    if turn.step.commit:
        return turn.step.kind == "click" and bool(shown and shown.proves_commit)
    option = turn.after if turn.after and turn.after.target and turn.after.target.role == "option" else None
    giver = run.evidence_for(option) if option else shown if turn.step.sets_field else None
    commits = run.evidence_of_commits()
    fields = [
        field
        for one in commits
        if one and one.proves_commit
        for write in one.writes
        for field in write.fields or []
    ]
    return any(giver and field.sure and how.step == giver.id for field in fields for how in field.origins)


async def as_it_was_left(lookup: Lookup) -> Outcome:
    """The control as the demonstration's commit left it: "Unsubscribe" where "Subscribe" was."""
    turn = lookup.turn
    if not (turn.evidence and turn.evidence.left_as and turn.step.commit):
        return None
    match = await search(
        turn, lookup.target.model_copy(update={"name": turn.evidence.left_as[0]}), lookup.print
    )
    return match.element if match.state == "found" and not match.loose else None


async def by_model(lookup: Lookup) -> Outcome:
    turn, run = lookup.turn, lookup.turn.run
    model = run.services.model
    *_, shortlist = await ranking(lookup, lookup.print)
    entries = [entry for _, entry in shortlist]
    if not entries or not lookup.first_time(tuple(entry["summary"] for entry in entries)):
        return None
    if not model.available:
        lookup.hint = "A model might find what it became: see `showonce model install`"
        return None
    context = next(iter(lookup.print["context"]), "") if lookup.print else ""
    task = run.spec.recipe.description or run.spec.recipe.name.replace("-", " ")
    wanted = Wanted(lookup.target.role, run.redact(turn.render(lookup.target.name)), context, task)
    picture = await take_picture(turn.tab, run.redact.secrets) if model.takes_images else None
    boxes = [await _box_in_tab(turn, element) if picture else None for element, _ in shortlist]
    candidates = [
        Candidate(entry["role"], run.redact(entry["name"]), run.redact(entry["context"]), box)
        for entry, box in zip(entries, boxes, strict=True)
    ]
    try:
        chosen = await pick(model, wanted, candidates, picture.finished() if picture else None)
    except ModelError as error:
        lookup.hint = f"The model could not be asked: {error}"
        return None
    return None if chosen is None else await adopt(lookup, shortlist[chosen][0], "model")


async def _box_in_tab(turn: Turn, element: Element) -> tuple[float, float, float, float]:
    (x, y, width, height), (left, top) = await element.call("boxOf"), await turn.tab.offset(element.world)
    return left + x, top + y, width, height


async def by_person(lookup: Lookup, reason: str) -> Outcome:
    turn, run = lookup.turn, lookup.turn.run
    person, teacher = run.services.person, run.services.teacher
    if run.lessons.is_wanted or (teacher and teacher.has_asked):
        return None
    if run.viewer:
        return await _by_viewer(lookup, run.viewer, reason)
    if lookup.lacks_record or not person or not run.spec.visible or teacher:
        return None
    if not await person.confirm(
        run.redact(f"Step {turn.report.number}: {reason}. Point at it in the window?")
    ):
        return None
    return await _by_pointing(lookup)


async def _by_viewer(lookup: Lookup, viewer: Viewer, reason: str) -> Outcome:
    turn = lookup.turn
    if turn.acted_at or turn.commit.claimed or (lookup.lacks_record and not await is_kept_out(lookup)):
        return None
    ways: list[Help] = ["take_over"] if lookup.lacks_record else ["point", "take_over"]
    if turn.run.services.teacher and not lookup.lacks_record:
        ways.insert(0, "show")
    way = await viewer.offer(turn.run.redact(f"Step {turn.report.number}: {reason}"), ways)
    turn.run.lessons.is_wanted = way == "show" if way in (None, "show") else None
    if way == "take_over" and await hand_over(turn.run, turn.step):
        raise Missed
    return await _by_pointing(lookup) if way == "point" else None


async def _by_pointing(lookup: Lookup) -> Outcome:
    turn, run = lookup.turn, lookup.turn.run
    await turn.tab.call_everywhere("raiseShield", None)
    run.services.progress("Click the right element. The page will not get that click.")
    lent = run.viewer and asyncio.create_task(run.viewer.lend(turn.tab.page, "point"))
    pointed: list[Element] = []

    async def has_pointed() -> bool:
        pointed.extend(
            Element(world, number)
            for world, number in await turn.tab.call_everywhere("pointedAt")
            if number is not None
        )
        return bool(pointed) or turn.tab.page.is_closed() or bool(lent and lent.done())

    try:
        await until_page(has_pointed, POINTING)
    finally:
        if lent:  # ended while the shield is still up, or a second click would get through
            lent.cancel()
            await asyncio.wait([lent])
    await turn.tab.call_everywhere("lowerShield")
    row = lookup.match.row
    if not pointed or (
        row is not None
        and not await pointed[0].world.call("holds", Element(pointed[0].world, row), pointed[0])
    ):
        return None
    return await adopt(lookup, pointed[0], "person")


async def adopt(
    lookup: Lookup,
    element: Element,
    way: Literal["similarity", "model", "person"],
    clicks: list[Fingerprint] | None = None,
) -> Element:
    action = RepairAction(
        summary=await element.call("summaryOf"),
        element=await element.call("fingerprintOf"),
        clicks=clicks or [],
    )
    lookup.turn.run.repairs.add(lookup.turn, way, action)
    lookup.turn.is_substitute = way != "person"
    lookup.turn.commit.accepted = way == "person"
    return element
