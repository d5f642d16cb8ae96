"""Pairing the steps of two showings of one task."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ..evidence import RecordedRequest, StepEvidence
from ..steps import ReadList, Step, When, walk
from ..target import Target
from ..template import ANYTHING, plain_text, replace_holes, values_in
from ..values import fold

Item = TypeVar("Item")
Pair = tuple[Item | None, Item | None]
UNLIKE, ALIKE, SAME = 0, 1, 3  # two that are alike never outweigh one that is the same
_CHOICES = ("link", "text", "radio", "tab", "button", "menuitem", "element")


@dataclass(eq=False)
class Leaf:
    """A step that is no condition, with what was seen of it."""

    step: Step
    shown: StepEvidence
    top: Step  # itself, or the outermost loop or condition round it

    @property
    def is_nested(self) -> bool:
        return self.top is not self.step

    @property
    def picks(self) -> bool:
        target = self.step.target
        return target is not None and target.names_record


def leaves_of(steps: Sequence[Step], seen: Mapping[int, StepEvidence]) -> list[Leaf]:
    return [
        Leaf(step, seen.get(id(step)) or StepEvidence(), top)
        for top in steps
        for step in walk([top])
        if not isinstance(step, When)
    ]


def align(old: Sequence[Item], new: Sequence[Item], score: Callable[[Item, Item], int]) -> list[Pair[Item]]:
    """Every item once and in order, paired for the highest sum. Of equals, the earliest are paired."""
    scores = [[score(one, other) for other in new] for one in old]
    best = [[0] * (len(new) + 1) for _ in range(len(old) + 1)]
    for i in reversed(range(len(old))):
        for j in reversed(range(len(new))):
            best[i][j] = max(best[i + 1][j], best[i][j + 1], scores[i][j] + best[i + 1][j + 1])
    pairs: list[Pair[Item]] = []
    i = j = 0
    while i < len(old) and j < len(new):
        if scores[i][j] and best[i][j] == scores[i][j] + best[i + 1][j + 1]:
            pairs.append((old[i], new[j]))
            i, j = i + 1, j + 1
        elif best[i][j] == best[i + 1][j]:
            pairs.append((old[i], None))
            i += 1
        else:
            pairs.append((None, new[j]))
            j += 1
    return [*pairs, *((one, None) for one in old[i:]), *((None, one) for one in new[j:])]


def with_moves(pairs: list[Pair[Leaf]], score: Callable[[Leaf, Leaf], int]) -> list[Pair[Leaf]]:
    """A form's fields may be filled in any order. They keep the old one."""
    pairs, start = list(pairs), 0
    for end in [at for at, pair in enumerate(pairs) if any(one and one.step.commit for one in pair)] + [None]:
        form = range(start, len(pairs) if end is None else end)
        for at in form:
            old, new = pairs[at]
            left = ((there, pairs[there][1]) for there in form if pairs[there][0] is None)
            fitting = [(there, one) for there, one in left if old and one and score(old, one) == SAME]
            if not new and fitting:
                pairs[at], pairs[fitting[0][0]] = (old, fitting[0][1]), (None, None)
        start = form.stop + 1
    return [pair for pair in pairs if pair != (None, None)]


def matched(pairs: Sequence[Pair[Leaf]]) -> list[tuple[Leaf, Leaf]]:
    return [(old, new) for old, new in pairs if old and new]


def runs_of(pairs: Sequence[Pair[Leaf]]) -> Iterator[tuple[list[Leaf], list[Leaf], Pair[Leaf]]]:
    """The steps that only one side has, with the pair that follows them. The last pair is empty."""
    olds, news = list[Leaf](), list[Leaf]()
    for old, new in pairs:
        if old and new:
            yield olds, news, (old, new)
            olds, news = [], []
        else:
            olds, news = [*olds, *filter(None, [old])], [*news, *filter(None, [new])]
    yield olds, news, (None, None)


def likeness(old: Leaf, new: Leaf) -> int:
    """SAME for the same control, whatever it is given. ALIKE for one of its kind, or another save."""
    first, second = old.step.target, new.step.target
    if old.step.kind == new.step.kind and not (first or second):
        return SAME if _is_same_action(old.step, new.step) else UNLIKE
    if old.step.kind == new.step.kind and first and second and first.frame == second.frame:
        if _is_same_control(old, new, first, second):
            return SAME
        if not (old.step.commit or new.step.commit) and _is_of_a_kind(old, new, first, second):
            return ALIKE
    return ALIKE if old.step.commit and new.step.commit and saves_alike(old, new) else UNLIKE


def saves_alike(old: Leaf, new: Leaf) -> bool:
    """Whether both sent the same operations, as chosen by their controls."""
    first, second = old.shown.writes, new.shown.writes
    return bool(first and second) and all(
        any(_is_same_operation(one, other) for other in second) for one in first
    )


def shape_of(address: str | None) -> str:
    """Without its site, its query and its numbers."""
    path, _, route = re.sub(r"^\w+://[^/]*", "", address or "").partition("#")
    return re.sub(r"[^/]*[\d%][^/]*", "*", f"{path.partition('?')[0]}/{route.partition('?')[0]}")


def fits(first: str, second: str) -> bool:
    """Whether two templates can stand for one text."""
    one, other = plain_text(first), plain_text(second)
    if one is not None and other is not None:
        return fold(one) == fold(other)
    if one is None and other is None:
        return fold(_blanked(first)) == fold(_blanked(second))
    return values_in(*((first, other or "") if one is None else (second, one))) is not None


def _blanked(template: str) -> str:
    return replace_holes(template, lambda _: f"{{{ANYTHING}}}")


def _is_same_action(old: Step, new: Step) -> bool:
    if isinstance(old, ReadList) and isinstance(new, ReadList):
        return not old.read_list.columns.keys().isdisjoint(new.read_list.columns)
    return old.kind in ("open", "pick_day", "for_each") or old.action == new.action


def _is_same_control(old: Leaf, new: Leaf, first: Target, second: Target) -> bool:
    fields = [re.sub(r"\d+", "", (one.shown.element or {}).get("field", "")) for one in (old, new)]
    is_other_field = old.step.kind in ("fill", "select") and all(fields) and fields[0] != fields[1]
    is_in_place = first.nth == second.nth or any(one.picks or one.step.action.counted for one in (old, new))
    is_same_key = getattr(first, "key", None) == getattr(second, "key", None)
    # A parameter fits any name, so it is only one of a kind until both say the same.
    are_both_fixed = (plain_text(first.name) is None) == (plain_text(second.name) is None)
    return (
        first.role == second.role
        and fits(first.name, second.name)
        and (are_both_fixed or not (first.is_record or second.is_record))
        and is_in_place
        and is_same_key
        and not is_other_field
    )


def _is_of_a_kind(old: Leaf, new: Leaf, first: Target, second: Target) -> bool:
    """As two records are, or two tabs or options that stand side by side and lead the same way."""
    # A card is a link where its whole text is fixed, and a text where its title varies.
    roles = [{one.step.action.role, (one.shown.element or {}).get("role")} - {None} for one in (old, new)]
    if roles[0].isdisjoint(roles[1]) or old.step.kind in ("fill", "select", "slide", "press", "upload"):
        return False
    ways = [(shape_of(one.shown.page), shape_of(one.shown.led_to)) for one in (old, new)]
    if first.is_record or second.is_record:
        return not (old.shown.page and new.shown.page) or ways[0][0] == ways[1][0]
    beside = {fold(one.get("name", "")) for one in (old.shown.element or {}).get("others", [])}
    is_choice = first.role in _CHOICES and first.row is None
    is_one_place = bool(old.shown.led_to) and old.shown.led_to == new.shown.led_to
    ends = [way[1].split("/") for way in ways]  # an address may spell out its record's name
    is_same_way = (
        len(ends[0]) == len(ends[1]) and sum(map(str.__ne__, *ends)) <= 1 and ways[0][0] == ways[1][0]
    )
    return is_choice and fold(second.name) in beside and is_same_way and not is_one_place


def _is_same_operation(first: RecordedRequest, second: RecordedRequest) -> bool:
    one, other = first.endpoint.split("/"), second.endpoint.split("/")
    is_same_address = len(one) == len(other) and all(
        a == b or "*" in (a, b) for a, b in zip(one, other, strict=True)
    )
    chosen = [
        {field.name: field.digest for field in request.fields or [] if field.source == "control"}
        for request in (first, second)
    ]
    is_same_choice = all(
        side[0][name] == side[1][name]
        for side in (chosen, (first.naming, second.naming))
        for name in side[0].keys() & side[1].keys()
    )
    return first.method == second.method and is_same_address and is_same_choice
