"""Putting what a person showed in the place where a run stopped."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field

from ..editing.edits import Block, Draft, replacing, rewrite_step
from ..editing.repeats import names_in
from ..evidence import FORMAT, Evidence, StepEvidence, step_keys
from ..params import Param
from ..recipe import Recipe
from ..steps import ForEach, Step, walk
from ..template import Hole, placeholders
from .alignment import (
    ALIKE,
    SAME,
    UNLIKE,
    Leaf,
    Pair,
    align,
    leaves_of,
    likeness,
    matched,
    runs_of,
    with_moves,
)
from .evidence import last_id, renumber
from .sometimes import if_shown


@dataclass
class Part:
    """The steps that a person showed."""

    steps: list[Step] = field(default_factory=list)
    shown: list[StepEvidence] = field(default_factory=list)  # of each, and of each inside a loop
    params: dict[str, Param] = field(default_factory=dict)  # that the recipe lacks

    @property
    def leaves(self) -> list[Leaf]:
        return leaves_of(self.steps, dict(zip(map(id, walk(self.steps)), self.shown, strict=True)))


@dataclass
class Cut:
    """Which of the recipe's steps it stands for, by their places among those beside the one that stopped."""

    block: Block
    number: int  # of the step that stopped
    start: int
    end: int
    redone: list[int] = field(default_factory=list)  # earlier fields that were filled in again
    left_alone: set[str] = field(default_factory=set)  # ids of steps whose fields were there, and not touched
    read_anew: int | None = None  # the place of the part's step that reads for the one that stopped
    stopped: StepEvidence | None = None  # for the step that stopped, if that stays as it was taken
    first_try: StepEvidence | None = None  # the same, if it is also to be taken again after the part


@dataclass
class Spliced:
    recipe: Recipe
    evidence: Evidence
    resume: int  # the place of the first step that is still to be taken
    ids: dict[str, str]  # of the part's steps, where the recipe knows them by others


def pair_up(old: Sequence[Leaf], new: Sequence[Leaf]) -> list[Pair[Leaf]]:
    return with_moves(align(old, new, fitness), fitness)


def fitness(old: Leaf, new: Leaf) -> int:
    """ALIKE where another control takes the same values."""
    ours, theirs = _given_to(old.step), _given_to(new.step)
    if likeness(old, new) == SAME and (
        not old.picks or set(names_in([old.step])) <= set(names_in([new.step]))
    ):
        return SAME
    is_same_use = (old.step.kind, old.picks) == (new.step.kind, new.picks) or (old.picks and new.picks)
    is_same_entry = old.step.sets_field and (new.step.sets_field or new.picks)
    return ALIKE if ours and ours == theirs and (is_same_use or is_same_entry) else UNLIKE


def splice(
    recipe: Recipe, evidence: Evidence, cut: Cut, part: Part, *, sometimes: bool = False
) -> Spliced | None:
    """With `sometimes` the old steps stay for the page as it was. None if nothing can tell the two apart."""
    draft, part = Draft(recipe, evidence), deepcopy(part)
    siblings, at = draft.place(cut.number, cut.block)
    if sometimes and (cut.first_try or cut.read_anew is not None or (cut.stopped and cut.stopped.writes)):
        return None
    if cut.stopped and not sometimes:
        siblings[at].commit, siblings[at].expect = bool(cut.stopped.writes), None
        draft.seen[id(siblings[at])] = cut.stopped.model_copy(deep=True)
    leaves, olds = part.leaves, leaves_of(siblings[cut.start : cut.end], draft.seen)
    if cut.read_anew is not None:
        olds = [one for one in olds if one.step is not siblings[at]]
        _name_output(part, leaves[cut.read_anew].step, siblings[at].action.output)
    pairs = pair_up(olds, leaves)
    redone = [] if sometimes else [siblings[place] for place in cut.redone]
    earlier = matched(pair_up(leaves_of(redone, draft.seen), leaves))
    ids = {new.shown.id: draft.id_of(old.step) for old, new in [*earlier, *matched(pairs)] if new.shown.id}
    renumber(part.shown, ids)
    draft.seen |= {id(one.step): one.shown for one in leaves}
    steps = _steps_for(draft, pairs, cut, sometimes)
    if steps is None:
        return None
    before = [step for step in siblings[: cut.start] if all(step is not one for one in redone)]
    if cut.first_try:
        first = siblings[at].model_copy(
            deep=True, update={"commit": bool(cut.first_try.writes), "expect": None}
        )
        number = last_id(Evidence(steps={str(key): one for key, one in draft.seen.items()})) + 1
        draft.seen[id(first)] = cut.first_try.model_copy(deep=True, update={"id": f"s{number}"})
        before.append(first)
    _hand_over_origins(leaves, leaves_of(siblings[cut.end :], draft.seen))
    siblings[:] = [*before, *steps, *siblings[cut.end :]]
    draft.recipe.params |= {name: one for name, one in part.params.items() if name in names_in(steps)}
    draft.forget_unused(is_same_task=True)
    recipe, evidence = draft.finish()
    evidence.format = FORMAT
    return Spliced(recipe, evidence, len(before) + len(steps), ids)


def saved_params(recipe: Recipe, evidence: Evidence) -> set[str]:
    """Those that the commits' requests were seen to carry, as values or as records."""
    keys, shown = step_keys(recipe), evidence.steps
    ids = {origin.step for one in shown.values() for write in one.writes for origin in write.origins}
    steps = [step for step in recipe.all_steps() if (one := shown.get(keys[id(step)])) and one.id in ids]
    return set(names_in(steps)) & recipe.params.keys()


def _name_output(part: Part, reading: Step, name: str) -> None:
    """So that whatever used the output goes on."""
    rewrite = replacing(
        f"outputs.{reading.action.output}", lambda hole: str(Hole(f"outputs.{name}", hole.form))
    )
    reading.action.output = name
    for step in walk(part.steps):
        rewrite_step(step, rewrite)


def _given_to(step: Step) -> set[str]:
    texts = step.target.templates() if step.target else step.templates()
    return {name for text in texts for name in placeholders(text)}


def _steps_for(draft: Draft, pairs: list[Pair[Leaf]], cut: Cut, sometimes: bool) -> list[Step] | None:
    same = [(old, new) for old, new in matched(pairs) if fitness(old, new) == SAME or old.is_nested]
    apart: list[Pair[Leaf]] = [
        one for pair in pairs for one in ([pair] if pair in same else [(pair[0], None), (None, pair[1])])
    ]
    looped = [old for old, _ in same if isinstance(old.top, ForEach)]
    steps: list[Step] = []
    differs = False
    for olds, news, (old, new) in runs_of(apart):
        kept = [one for one in olds if _stays(one, draft, cut)]
        dropped = [one.step for one in olds if one not in kept]
        # A loop's later passes are no new steps.
        news = [one for one in news if not any(likeness(first, one) for first in looped)]
        added = _tops([one for one in news if all(one.top is not other.top for _, other in same)], [])
        steps += _tops(kept, steps)
        if not sometimes:
            steps += added
        elif when := if_shown(dropped, added) if dropped else if_shown(added):
            steps.append(when)
            differs = True
        elif dropped or added:
            return None
        if old and new:
            steps += _tops([old], steps)
            saves_later = any(one and one.step.commit for _, one in pairs[pairs.index((old, new)) + 1 :])
            if new.step.commit or (old.step.commit and saves_later and not sometimes):
                _take_outcome(draft, old, new)
    return steps if differs or not sometimes else None


def _stays(old: Leaf, draft: Draft, cut: Cut) -> bool:
    step = old.step
    return old.is_nested or step.only_reads or step.optional or draft.id_of(step) in cut.left_alone


def _tops(leaves: Sequence[Leaf], there: Sequence[Step]) -> list[Step]:
    tops = {id(one.top): one.top for one in leaves}
    return [top for top in tops.values() if all(top is not one for one in there)]


def _take_outcome(draft: Draft, old: Leaf, new: Leaf) -> None:
    old.step.commit, old.step.expect, old.step.dialogs = new.step.commit, new.step.expect, new.step.dialogs
    new.shown.reads_back = old.shown.reads_back and new.step.commit
    draft.seen[id(old.step)] = new.shown


def _hand_over_origins(part: Sequence[Leaf], later: Sequence[Leaf]) -> None:
    """What a new commit saves need not be in a later one's request any more."""
    saved = {origin.step for one in part for write in one.shown.writes for origin in write.origins}
    for write in (write for one in later for write in one.shown.writes if write.fields):
        write.fields = [
            one
            for one in write.fields or []
            if not any(origin.is_entry and origin.step in saved for origin in one.origins)
        ]
