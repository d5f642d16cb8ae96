"""How the page stands as a step is taken: what its request will be compared with, and whose page it is."""

from ..browser.network.request import endpoint_of
from ..browser.provenance.operations import is_operation
from ..browser.provenance.sources import Context, is_option, names_record, naming_slot
from ..browser.provenance.spelling import digest, letters
from ..browser.provenance.views import button_mark
from ..recipes.outputs import Rows
from ..recipes.steps import Drag, ForEach, selects_row, walk
from ..recipes.template import placeholders
from ..recipes.values import show
from . import timing
from .errors import Stop
from .guard.guard import is_astray
from .run import Turn
from .search.query import query_for
from .search.records import MAX_PAGES
from .timing import until_page


async def note_setting(turn: Turn) -> None:
    """Before every action."""
    run, step, act = turn.run, turn.step, turn.act
    if turn.report.block == "login" or step.only_reads:
        return
    await run.window.traffic.await_workers()
    saves = run.spec.recipe.commits or any(one.commit for one in run.spec.recipe.all_steps())
    if turn.element and (saves or (turn.evidence and turn.evidence.state)):
        await _look(turn)
        await _look_past_placeholder(turn)
    if turn.evidence and turn.evidence.drawn and not act.context.name and not turn.commit.accepted:
        # With no label it was found by a class or its place, and another icon may be another action.
        turn.is_substitute |= digest(act.context.look) != turn.evidence.drawn
    act.is_repaired = turn.is_substitute
    if answers := [turn.render(one.value) for one in step.dialogs if one.value]:
        act.texts = {"text": answers}
    if isinstance(step, Drag):
        act.texts = {"text": [turn.render(step.drag.to.name)]}
    if (target := step.target) and (target.names_record or target.counted):
        act.record = turn.record or next(iter(act.context.cells), act.context.name)
        act.is_option, act.in_row = is_option(target, act.context), target.row is not None
        if selects_row(step):
            act.tick_row()
        if saves and act.picks and turn.element and not target.counted and not _goes_over_rows(turn):
            query = query_for(turn, target, turn.evidence.element if turn.evidence else None)
            turn.namesake_pages = await turn.element.world.call("pagesForNamesakes", query, MAX_PAGES)
    elif step.kind == "open" and (names := placeholders(step.action)):
        act.record = show(run.values[names[-1]])
    await _require_record(turn)
    _require_blank_form(turn)
    _require_new_record(turn)
    await _note_records_shown(turn)


def require_page_complete(turn: Turn) -> None:
    """What is read after a request was held back, in place of the demonstrated one, may be the old list."""
    previous, guard = turn.previous, turn.run.guard
    if (
        not previous
        or previous.step.commit
        or not any(one is previous and not request.looks_like_telemetry for one, request in guard.held)
    ):
        return
    taught = [
        one for one in (previous.evidence.requests if previous.evidence else []) if one.purpose == "read"
    ]
    if not previous.evidence or any(
        not any(is_operation(request, one) for request in previous.requests) for one in taught
    ):
        raise Stop("the page may not be up to date, since a request of the last step was held back", "held")


def is_already_so(turn: Turn) -> bool:
    """A switch, a pressed button or a fold is taught as a state to reach, and never as a flip."""
    shown, context = turn.evidence, turn.act.context
    if not shown or turn.step.kind != "click":
        return False
    if shown.state and context.state:
        (kind, then), (now_kind, now) = shown.state.split("="), context.state.split("=")
        return kind == now_kind and {then, now} == {"true", "false"}
    if shown.left_as and turn.step.commit:
        name, look = shown.left_as
        return context.name == turn.render(name) and look in ("", context.look)
    return False


def may_undo(turn: Turn) -> bool:
    """A substitute for the control may be the one that the demonstration's commit left in its place."""
    is_action = not turn.run.guard.sources().entries
    return (
        turn.is_substitute
        and is_action
        and turn.evidence is not None
        and button_mark(turn.act.context.name) in turn.evidence.marks
    )


def _require_blank_form(turn: Turn) -> None:
    """The form that adds a record and the one that edits it often have the same fields and the same Save."""
    run, shown, held = turn.run, turn.evidence, turn.act.context.held
    if turn.step.kind != "fill" or not held or run.position.picked_record or not is_astray(run.turns):
        return
    was_blank = (
        shown is not None and not shown.held and run.spec.evidence.format > 1 and shown.id.startswith("s")
    )
    is_elsewhere = shown is not None and endpoint_of(turn.tab.page.url).count("*") > endpoint_of(
        shown.page or ""
    ).count("*")
    if is_elsewhere or (was_blank and turn.previous is not None and not turn.previous.act.enters):
        raise Stop(
            f'a repair led to a form that already holds "{held[:100]}", so it may be another record\'s'
        )


def _require_new_record(turn: Turn) -> None:
    """A name that is typed or opened may exist already, and then brings up that record's form."""
    run, context, held = turn.run, turn.act.context, turn.act.context.held
    if not (turn.evidence and turn.evidence.was_blank and held.strip()):
        return
    earlier = run.guard.sources().recent
    if any(act.picks and act.kind != "open" for act in run.guard.sources().acts):
        return  # it was chosen from a list, so the task is to edit it
    names = [
        text for act in earlier for text in act.texts.get("text", [act.record or ""])[:1] if text.strip()
    ]
    own = [*names, turn.render(turn.step.action.value)]
    is_own = any(letters(held) == letters(text) for text in own) or letters(held) in letters("".join(names))
    first = next((act for act in earlier if act.enters), None)
    was_there = first is not None and first.context.form.get(context.field) == held
    if names and not is_own and not was_there and _is_saved(turn):
        raise Stop(
            f'"{names[0][:100]}" seems to exist already: the field was blank in the demonstration, '
            f'and now holds "{held[:100]}"',
            "exists",
            "; to replace a text, teach the task on a record that has one",
        )


def _is_saved(turn: Turn) -> bool:
    """Whether a commit may take the step's value along, as none does a search's."""
    run = turn.run
    commits = run.evidence_of_commits()
    origins = [origin for shown in commits if shown for write in shown.writes for origin in write.origins]
    return any(one.step == turn.act.step for one in origins) or (bool(commits) and not origins)


async def _look(turn: Turn) -> None:
    previous = turn.previous
    is_next_field = (
        previous is not None
        and previous.act.enters
        and turn.step.kind in ("fill", "select")
        and not turn.step.commit
    )
    needs_text = any(
        slot in ("once", "twice") for slot in (turn.evidence.named_by.values() if turn.evidence else ())
    )
    turn.act.context = Context(**await turn.target_element.call("contextOf", needs_text or not is_next_field))


async def _look_past_placeholder(turn: Turn) -> None:
    """An editor may hold its prompt as text until it gets the focus, as it had when the teacher typed."""
    is_unexpected = (
        turn.step.kind == "fill" and turn.act.context.held and turn.evidence and not turn.evidence.held
    )
    if is_unexpected and (await turn.target_element.call("fieldState"))["kind"] == "rich":
        await turn.target_element.call("focusOn")
        await turn.target_element.world.call("nextFrame")
        await _look(turn)


def _goes_over_rows(turn: Turn) -> bool:
    """Such a loop has read every page, and stops at namesakes itself."""
    loops = (step for step in turn.run.spec.recipe.all_steps() if isinstance(step, ForEach))
    return any(
        isinstance(loop.for_each, Rows) and any(step is turn.step for step in walk(loop.steps))
        for loop in loops
    )


async def _require_record(turn: Turn) -> None:
    """What named the record in the demonstration must name this run's. Its data may still be on its way."""
    sources = turn.run.guard.sources()
    for step, slot in turn.evidence.named_by.items() if turn.evidence and turn.element else ():
        for record in [act.record for act in sources.turns_of(step)[-1:] if act.record]:

            async def is_named(record: str = record, slot: str = slot, step: str = step) -> bool:
                if not _names(turn, step, slot, record):
                    await _look(turn)
                return _names(turn, step, slot, record)

            if not await until_page(is_named, 2 * timing.GRACE):
                title = turn.act.context.titles.get(slot)
                where = (
                    f'this page is headed "{title[:100]}" and' if title and slot != "dialog" else "this page"
                )
                raise Stop(f'{where} does not show "{record}", so it may be another record')


def _names(turn: Turn, step: str, slot: str, record: str) -> bool:
    """A release may move the name elsewhere, which will do where the commit's request has the record's id."""
    context, run = turn.act.context, turn.run
    if names_record(context, slot, record) or (slot in ("once", "twice") and not context.lines):
        return True
    writes = [
        write
        for one in run.spec.recipe.all_steps()
        if (shown := run.evidence_for(one))
        for write in shown.writes
    ]
    is_proven = any(
        one.sure and any(how.step == step for how in one.origins)
        for write in writes
        for one in write.fields or []
    )
    now = naming_slot(context, record)
    return is_proven and (
        now not in (None, "once", "twice")
        or (slot in ("field", "once", "twice") and now is not None)
        or (slot == "field" and not context.lines)
    )


async def _note_records_shown(turn: Turn) -> None:
    """Evidence of format 1 knows only that some page on the way to the commit showed the record."""
    run = turn.run
    wanted = {
        name
        for step in walk(run.spec.recipe.steps)
        if (shown := run.evidence_for(step))
        for name in shown.shows
    }
    if run.position.picked_record and turn.previous and turn.previous.acted_on != turn.tab.page.url:
        run.position.records_shown = set()
    if missing := {
        show(run.values[name]): name for name in wanted - run.position.records_shown if name in run.values
    }:
        for _, texts in await turn.tab.call_everywhere("showing", list(missing)):
            run.position.records_shown |= {missing[text] for text in texts}
    for name in turn.evidence.shows if turn.evidence and turn.step.commit else ():
        if name in run.values and name not in run.position.records_shown:
            raise Stop(f'this page does not show "{show(run.values[name])}", so it may be another record')
