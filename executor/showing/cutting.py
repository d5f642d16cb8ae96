"""Finding which of the recipe's steps a person's part stands for, and where the run goes on."""

from collections.abc import Sequence

from ...browser.provenance.showing import Showing
from ...browser.provenance.views import BUTTON, cells_of
from ...recipes.editing.edits import place_of
from ...recipes.editing.forms import parts_of
from ...recipes.editing.repeats import names_in
from ...recipes.evidence import StepEvidence
from ...recipes.revising.alignment import SAME, Leaf, leaves_of, likeness, matched, saves_alike, shape_of
from ...recipes.revising.splicing import Cut, fitness, pair_up
from ...recipes.steps import Step, walk
from ...recipes.template import placeholders, plain_text, render
from ...recipes.values import fold
from ...recipes.words import describe_step
from ..actions.typing import same_text
from ..commit.gaining import template_of, with_own_writes
from ..errors import Stop
from ..run import Run, Turn
from ..search.query import search
from ..state.teacher import Teacher


async def cut_for(turn: Turn, showing: Showing, teacher: Teacher, reason: str, said: Sequence[str]) -> Cut:
    """`said` is what the page showed at the stop. Raises Stop if the part cannot be the recipe's."""
    run, new = turn.run, showing.part.leaves
    siblings, at = place_of(run.spec.recipe, turn.step)
    earlier = _taken_since_commit(siblings, at)
    cut = Cut(turn.report.block, turn.report.number, at, at)
    if new and new[0].step.kind == "open":  # they went their own way from the start
        cut.start = at - len(earlier)
    elif _led_to_part(turn, showing):
        cut.start, cut.stopped = at + 1, _as_it_went(turn, said)
    elif brought_field(turn, showing):
        cut.first_try = _as_it_went(turn, said)
    elif new and earlier and _was_held_at(turn, earlier[-1], new[0]):
        cut.start = at - 1
    elif new and (back := _went_back_to(_leaves(run, earlier), new[0])):
        cut.start = _index(siblings, back.top)
    old = _leaves(run, siblings[cut.start :])
    pairs = matched(pair_up(old, new))
    again = [
        (one, other)
        for one in _leaves(run, earlier[: len(earlier) - max(0, at - cut.start)])
        for other in new
        if one.step.sets_field and not one.is_nested and fitness(one, other)
        if not (cut.stopped or cut.first_try)
    ]
    _require_same_values(run, [*pairs, *again], showing)
    cut.redone = sorted({_index(siblings, one.top) for one, _ in again})
    cut.end = max([at, cut.start, *(_index(siblings, one.top) + 1 for one, _ in pairs)])
    cut.read_anew = await _read_in_its_place(turn, _leaves(run, siblings), new)
    cut.end = max(cut.end, at + (cut.read_anew is not None))
    cut.end += await _saved_another_way(turn, pairs, new, siblings[cut.end :], teacher, bool(cut.stopped))
    cut.end += await _gone(turn, siblings[cut.end :], is_stop=cut.end == at)
    if turn.lacks_record and cut.end == at and not await is_here(turn, turn.step):
        raise Stop(
            f"{reason}. It was not there after your turn either, so the recipe was not changed", "not_found"
        )
    fields = {name for act in showing.acts for name in act.context.form}
    cut.left_alone = {
        one.shown.id
        for one in old
        if one.step.sets_field and (one.shown.element or {}).get("field", "").partition("=")[0] in fields
        if all(one is not other for other, _ in pairs)
    }
    return cut


def _leaves(run: Run, steps: Sequence[Step]) -> list[Leaf]:
    return leaves_of(steps, {id(step): shown for step in walk(steps) if (shown := run.evidence_for(step))})


def _index(steps: Sequence[Step], step: Step) -> int:
    return next(at for at, one in enumerate(steps) if one is step)


def _taken_since_commit(siblings: list[Step], at: int) -> list[Step]:
    saving = [place for place, step in enumerate(siblings[:at]) if any(one.commit for one in walk([step]))]
    return siblings[max(saving, default=-1) + 1 : at]


def _led_to_part(turn: Turn, showing: Showing) -> bool:
    """The commit's control was pressed, and brought up something new that the person went on with."""
    saves = any(one.step.commit for one in showing.part.leaves)
    if not (turn.step.commit and turn.acted_on and saves) or turn.commit.held:
        return False
    first, before = showing.acts[0].context, turn.act.context
    if first.field and showing.acts[0].enters:
        return brought_field(turn, showing)
    cells = cells_of(before.lines)
    is_taken = any((one.request.status or 400) < 400 for one in turn.commit.released)
    is_same_again = is_taken and showing.acts[0].is_commit
    is_asked = bool(first.question) and first.question != before.question
    return is_same_again or is_asked or not (fold(first.name) in cells or BUTTON + fold(first.name) in cells)


def brought_field(turn: Turn, showing: Showing) -> bool:
    """The person began with one that was not in the form until the commit's control was pressed."""
    fields = [act.context.field for act in showing.acts[:1] if act.enters and act.context.field]
    was_pressed = turn.step.commit and bool(turn.acted_on) and not turn.commit.held
    return was_pressed and any(field not in turn.act.context.form for field in fields)


def _as_it_went(turn: Turn, said: Sequence[str]) -> StepEvidence:
    """The evidence of a commit that turns out only to lead to another."""
    went = with_own_writes(turn, turn.commit.released)
    kept = {"id", "element", "page", "named_by", "left_empty", "picture", "requests", "row", "drawn"}
    shown = StepEvidence(**{name: getattr(went, name) for name in kept}, reveals=True)
    shown.usual = [template_of(text, turn) for text in said]
    return shown


def _was_held_at(turn: Turn, step: Step, first: Leaf) -> bool:
    """The step before sent what may be a write, as when the question that it led to is gone."""
    is_held = any(one.step is step and request.may_write for one, request in turn.run.guard.held)
    return is_held and likeness(_leaves(turn.run, [step])[0], first) == SAME


def _went_back_to(earlier: Sequence[Leaf], first: Leaf) -> Leaf | None:
    """The person began by following a link again that the run had followed."""
    to = (first.shown.led_to or first.shown.page) if first.step.kind == "click" else None
    links = [one for one in earlier if to and one.shown.led_to and not one.is_nested]
    again = (
        one for one in links if likeness(one, first) == SAME and shape_of(one.shown.led_to) == shape_of(to)
    )
    return next(again, None)


def _require_same_values(run: Run, pairs: Sequence[tuple[Leaf, Leaf]], showing: Showing) -> None:
    values = run.values | {name: param.shown or "" for name, param in showing.part.params.items()}
    for old, new in (pair for pair in pairs if fitness(*pair) == SAME):
        was, now = parts_of(old.step), parts_of(new.step)
        for part in was.keys() & now.keys() - {"address"}:
            names = {*placeholders(was[part]), *placeholders(now[part])}
            is_known = names <= values.keys() and "{*}" not in was[part] + now[part]
            asked, given = (render(one[part], values) if is_known else "" for one in (was, now))
            if not same_text(asked, given):
                raise Stop(f'you gave "{given}" where the run has "{asked}", so the recipe was not changed')
    items = {fold(item) for value in run.values.values() if isinstance(value, list) for item in value}
    paired = [new for _, new in pairs]
    for new in (one for one in showing.part.leaves if all(one.step is not other.step for other in paired)):
        texts = [fold(plain_text(text) or "") for text in parts_of(new.step).values()]
        if new.picks and not items.isdisjoint(texts):
            raise Stop(
                "you went on to the next item, which is the run's to do, so the recipe was not changed"
            )


async def _read_in_its_place(turn: Turn, old: Sequence[Leaf], new: Sequence[Leaf]) -> int | None:
    """Which of the person's steps reads what the run could not find.

    Of several new ones, none is known to.
    """
    if turn.step.kind not in ("read", "read_list") or await is_here(turn, turn.step):
        return None
    reads = [at for at, one in enumerate(new) if one.step.kind == turn.step.kind and not one.is_nested]
    known = {at: one.step for at in reads for one in old if fitness(one, new[at]) == SAME}
    fresh = [at for at in reads if at not in known]
    return fresh[0] if len(fresh) == 1 and all(step is not turn.step for step in known.values()) else None


async def _saved_another_way(
    turn: Turn,
    pairs: Sequence[tuple[Leaf, Leaf]],
    new: Sequence[Leaf],
    rest: Sequence[Step],
    teacher: Teacher,
    is_led: bool,
) -> int:
    """How many of the steps that are left a commit of the person's has made needless."""
    own = [
        one
        for one in new
        if one.step.commit and all(one is not other for was, other in pairs if was.step.commit)
    ]
    due = next((one for one in _leaves(turn.run, rest) if one.step.commit), None)
    if not (own and due) or due.is_nested:
        return 0
    is_alike = any(saves_alike(due, one) for one in own)
    if not is_alike and (is_led or any(one.step.commit for one, _ in pairs)):
        return 0
    has_outcome = any(
        not set(one.shown.messages).isdisjoint(due.shown.messages) or (one.shown.gone and due.shown.gone)
        for one in own
    )
    words = describe_step(due.step, turn.run.spec.plain_values)
    is_done = has_outcome or await teacher.has_finished(words, not await is_here(turn, due.step))
    return (_index(rest, due.step) + 1) * is_done


async def _gone(turn: Turn, rest: Sequence[Step], *, is_stop: bool) -> int:
    """How many the page has no use for. One with a value is given up only if the run stopped at it."""
    count = 0
    for step in rest:
        if not step.target or await is_here(turn, step):
            return count
        is_stopped = is_stop and not count
        is_record = step.target.names_record
        if step.commit or step.only_reads or (names_in([step]) and (is_record or not is_stopped)):
            break
        count += 1
    return min(count, 1) * is_stop


async def is_here(turn: Turn, step: Step) -> bool:
    tabs, shown = turn.run.window.tabs, turn.run.evidence_for(step)
    if not step.target or step.tab > len(tabs) or not set(names_in([step])) <= _known(turn.run):
        return False
    looking = turn.looking_at(step, tabs[step.tab - 1])
    match = await search(looking, step.target, shown.element if shown else None)
    return match.state == "found" or (match.state == "hidden" and step.kind == "select")


def _known(run: Run) -> set[str]:
    """A secret is fetched only once its field is found."""
    return {*run.values, *(name for name in names_in(list(run.spec.recipe.all_steps())) if "secret." in name)}
