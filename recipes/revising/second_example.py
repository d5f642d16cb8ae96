"""Aligning another demonstration with a recipe. What differs varies, and what stayed is fixed."""

from collections.abc import Collection, Sequence

from ..editing.edits import Draft, Edited, fix_param, place_of, used_params
from ..editing.forms import parts_of
from ..editing.pointing import fixed_text, free_name, label_for, make_param
from ..editing.repeats import names_in
from ..errors import InputError
from ..evidence import FORMAT, Evidence
from ..names import unused_name
from ..params import Param
from ..recipe import Recipe
from ..steps import ForEach, Step, When
from ..template import Hole, literal, placeholders, plain_text, values_in
from ..values import fold, show
from ..words import describe_step
from .alignment import (
    SAME,
    Leaf,
    Pair,
    align,
    leaves_of,
    likeness,
    matched,
    runs_of,
    saves_alike,
    shape_of,
    with_moves,
)
from .evidence import last_id, renumber, with_earlier
from .sentences import said_in
from .sometimes import if_shown, is_interruption, with_conditions

_NAMING = ("role", "name", "scope", "nth", "record", "value")


class AnotherTask(InputError):
    def __init__(self, name: str, why: str) -> None:
        super().__init__(f"That cannot be the same task as {name}: {why}. The recipe was not changed.")


def require_same_site(recipe: Recipe, site: str) -> None:
    if recipe.site != site:
        raise AnotherTask(recipe.name, f"it starts on {site}, and the recipe is for {recipe.site}")


def values_shown(old: Edited, new: Edited) -> dict[str, str]:
    """What the demonstration had in the place of each parameter, and of each fixed text that differs.

    Read again with these names, it knows its records and values as if the teacher had said them.
    """
    recipe, values = old[0].model_copy(deep=True), dict[str, str]()
    for before, after in matched(_pairs(Draft(*old), Draft(*new))):
        for was, now in _parts(before.step, after.step):
            if (text := plain_text(now)) is None or after.step.kind == "open":
                continue
            if placeholders(was):
                values |= {name: one for name, one in (values_in(was, text) or {}).items() if "." not in name}
            elif text and text == fixed_text(after.step) and _differs(was, text, values):
                name = free_name(recipe, label_for(after.step), "item")
                is_said = said_in(plain_text(was) or "", old[0]) not in ("", said_in(text, new[0]))
                values[name], recipe.params[name] = (is_said and said_in(text, new[0])) or text, Param()
    return {name: text for name, text in values.items() if name in recipe.params}


def with_example(old: Edited, new: Edited, given: Collection[str] = ()) -> Edited:
    """`given` are the parameters that somebody passes, which stay. Raises AnotherTask."""
    draft, example = Draft(*old), Draft(*new)
    pairs = _pairs(draft, example)
    _require_one_task(draft.recipe, example.recipe, pairs)
    pages = [{shape_of(one.page) for one in side.seen.values() if one.page} for side in (draft, example)]
    stayed = _share_params(draft, example, pairs)
    sometimes = _share_ids(draft, example, pairs, last_id(old[1]))
    for before, after in matched(pairs):
        _join(draft, before, after, sometimes)
    _add_the_rest(draft, pairs, pages)
    _add_wording(draft, example)
    if not draft.recipe.login:
        draft.recipe.login, draft.recipe.secret_sites = example.recipe.login, example.recipe.secret_sites
        draft.recipe.account = example.recipe.account or draft.recipe.account
        draft.seen |= {
            id(step): example.seen[id(step)] for step in example.recipe.login if id(step) in example.seen
        }
    draft.recipe.params = {
        name: param
        for name, param in draft.recipe.params.items()
        if name in old[0].params or name in used_params(draft.recipe)
    }
    recipe, evidence = draft.finish()
    evidence.format, evidence.profile = FORMAT, new[1].profile
    evidence.frames = sorted({*evidence.frames, *new[1].frames})
    evidence.background = sorted({*evidence.background, *new[1].background})
    return _with_fixed(recipe, evidence, [name for name in stayed if name not in given])


def _pairs(draft: Draft, example: Draft) -> list[Pair[Leaf]]:
    old, new = (leaves_of(one.recipe.steps, one.seen) for one in (draft, example))
    return with_moves(align(old, new, likeness), likeness)


def _parts(old: Step, new: Step) -> list[tuple[str, str]]:
    if isinstance(old, ForEach) and isinstance(new, ForEach):
        lists = [(f"{{{old.for_each}}}", f"{{{new.for_each}}}")] * isinstance(old.for_each, str)
        return [*lists, (f"{{{old.item}}}", f"{{{new.item}}}")]
    was, now = (parts_of(one) if old.kind == new.kind else {} for one in (old, new))
    return [(was[part], now[part]) for part in was if part in now]


def _differs(was: str, text: str, known: dict[str, str]) -> bool:
    return fold(plain_text(was) or text) != fold(text) and text not in known.values()


def _require_one_task(recipe: Recipe, example: Recipe, pairs: Sequence[Pair[Leaf]]) -> None:
    require_same_site(recipe, example.site)
    last: Pair[Leaf] = (None, None)
    for olds, news, pair in runs_of(pairs):
        for leaves, side in ((olds, 0), (news, 1)):
            for leaf in (one for one in leaves if not (side == 0 and isinstance(one.top, When))):
                words, other = describe_step(leaf.step), last[1 - side]
                if leaf.step.commit and not (other and other.step.commit and saves_alike(other, leaf)):
                    does = ["the recipe saves by a step that you left out", "it saves by another step"][side]
                    raise AnotherTask(recipe.name, f"{does} ({words})")
                if side and isinstance(leaf.step, ForEach):
                    raise AnotherTask(recipe.name, f"it repeats steps that the recipe takes once ({words})")
        before, after = last = pair
        if before and after and before.step.commit:
            _require_same_save(recipe, before, after)
    outcomes = [one for one, _ in pairs if one and (one.step.commit or one.step.outputs())]
    shared = [one for one, _ in matched(pairs) if one.step.kind != "open"]
    if not shared or (outcomes and not any(one in shared for one in outcomes)):
        raise AnotherTask(recipe.name, "it neither saves nor reads what the recipe does")


def _require_same_save(recipe: Recipe, old: Leaf, new: Leaf) -> None:
    if old.shown.writes and new.shown.writes and not saves_alike(old, new):
        was, now = old.shown.writes[0].signature, new.shown.writes[0].signature
        other = f"{now}, where the recipe sends {was}" if now != was else "another choice"
        raise AnotherTask(recipe.name, f"its step that saves ({describe_step(new.step)}) sent {other}")


def _share_params(draft: Draft, example: Draft, pairs: Sequence[Pair[Leaf]]) -> list[str]:
    """Gives the example's parameters the recipe's names. Returns those that had the same value both times."""
    recipe, names, constants, varying = draft.recipe, dict[str, str](), dict[str, str](), dict[str, str]()
    for before, after in matched(pairs):
        for was, now in _parts(before.step, after.step):
            ours, theirs = placeholders(was), placeholders(now)
            if len(ours) == len(theirs):
                names = dict(zip(theirs, ours, strict=True)) | names
            elif (text := plain_text(was)) is not None:
                for name, value in (values_in(now, text) or {}).items():
                    if param := example.recipe.params.get(name):
                        is_card = value == text and before.step.kind == "click"
                        was_value = (is_card and said_in(text, recipe)) or value
                        (constants if _is_value_of(param, was_value) else varying).setdefault(name, was_value)
        if isinstance(ticked := getattr(before.step.action, "value", None), bool):
            for name in placeholders(str(getattr(after.step.action, "value", ""))):
                value = str(ticked).lower()
                (constants if _is_value_of(example.recipe.params[name], value) else varying)[name] = value
    stayed, params = list[str](), dict(example.recipe.params)
    for name, param in params.items():
        if (own := recipe.params.get(names.get(name, ""))) is not None:
            own.choices += [one for one in param.choices if own.choices and one not in own.choices]
            is_said = any(name in placeholders(one) for one in example.recipe.examples)
            stayed += [names[name]] * (_is_value_of(own, param.shown) and not is_said)
        elif name not in names and (name in varying or name not in constants):
            names[name] = free_name(recipe, name, name)
            recipe.params[names[name]] = _with_default(param, varying[name]) if name in varying else param
    for name in constants.keys() - names.keys():
        example.rewrite(name, lambda _, name=name: literal(constants[name]))
        example.rename(name, None)
    aside = {name: unused_name(f"_{at}", {*params, *names.values()}) for at, name in enumerate(names)}
    for renaming in (aside, {aside[name]: ours for name, ours in names.items()}):
        for name, other in renaming.items():
            example.rewrite(name, lambda hole, other=other: str(Hole(other, hole.form)))
            example.rename(name, other)
    return stayed


def _is_value_of(param: Param, value: object) -> bool:
    try:
        parsed = [param.parse(one) for one in (param.shown, value)]
    except ValueError:
        return False
    return param.type != "secret" and (
        parsed[0] == parsed[1] or fold(show(parsed[0])) == fold(show(parsed[1]))
    )


def _with_default(param: Param, was: str) -> Param:
    """So that whatever runs the recipe goes on as it did."""
    try:
        return Param.model_validate(param.model_dump() | {"example": param.shown, "default": was})
    except ValueError:
        return Param(example=param.shown, default=was)


def _share_ids(draft: Draft, example: Draft, pairs: Sequence[Pair[Leaf]], last: int) -> set[str]:
    """Returns those of the steps that only one side has."""
    ids = {
        new.shown.id: draft.id_of(old.step) if old else f"s{last + at}"
        for at, (old, new) in enumerate(pairs, 1)
        if new and new.shown.id
    }
    renumber(example.seen.values(), ids)
    alone = {draft.id_of(old.step) for old, new in pairs if old and (not new or isinstance(old.top, When))}
    return alone | {new.shown.id for old, new in pairs if new and not old}


def _join(draft: Draft, old: Leaf, new: Leaf, sometimes: Collection[str]) -> None:
    """The recipe's step stays, with holes where the example differs, and gains what the example saw."""
    step, other = old.step, new.step
    if step.kind != other.kind or isinstance(step, ForEach):
        return
    if set(names_in([other])) - set(names_in([step])):
        for owner, source in ((step.target, other.target), (step, other)):
            for field in _NAMING if owner is step.target else ("open", "pick_day"):
                if hasattr(source, field):
                    setattr(owner, field, getattr(source, field))
    elif (was := fixed_text(step)) and fold(fixed_text(other) or was) != fold(was):
        name = free_name(draft.recipe, label_for(step), "item")
        draft.recipe.params[name] = Param(example=fixed_text(other), default=was)
        make_param(draft, step, was, name)
        return
    is_put_off = step.commit and bool(old.shown.writes) and not new.shown.writes
    if is_put_off or likeness(old, new) != SAME or not set(names_in([step])) <= set(names_in([other])):
        return
    if not step.expect or any((step.expect.text or "\0") in one for one in old.shown.messages):
        step.expect = other.expect
    step.commit |= other.commit and not old.shown.writes
    step.dialogs = other.dialogs or step.dialogs
    draft.seen[id(step)] = with_earlier(new.shown, old.shown, sometimes)


def _add_the_rest(draft: Draft, pairs: Sequence[Pair[Leaf]], pages: list[set[str]]) -> None:
    recipe, last = draft.recipe, None
    shared = set(names_in([one.step for pair in matched(pairs) for one in pair]))
    own = recipe.params.keys() - shared
    outputs = {name for step in recipe.all_steps() for name in step.outputs()}
    for olds, news, pair in runs_of(pairs):
        olds = [one for one in olds if not (isinstance(one.top, When) or one.step.only_reads)]
        news = [one for one in news if outputs.isdisjoint(one.step.outputs())]
        draft.seen |= {id(one.step): one.shown for one in news}
        if olds and len({id(place_of(recipe, one.step)[0]) for one in olds}) > 1:
            olds = []
        if olds:
            siblings, at = place_of(recipe, olds[0].step)
            siblings[:] = [step for step in siblings if all(step is not one.step for one in olds)]
        else:
            siblings, at = _place_after(recipe, last, pair[0])
        siblings[at:at] = _in_between(recipe, olds, news, own, pages)
        last = pair[0]


def _place_after(recipe: Recipe, last: Leaf | None, following: Leaf | None) -> tuple[list[Step], int]:
    if not last:
        return recipe.steps, 0
    if isinstance(last.step, ForEach):
        return last.step.steps, 0
    is_inside = following is not None and following.top is last.top
    siblings, at = place_of(recipe, last.step if is_inside else last.top)
    return siblings, at + 1


def _in_between(
    recipe: Recipe, olds: list[Leaf], news: list[Leaf], own: Collection[str], pages: list[set[str]]
) -> list[Step]:
    was, now = [one.step for one in olds], [one.step for one in news]
    is_other_way = olds and news and not any(name in own for name in names_in(was + now))
    if is_other_way and not any(step.only_reads for step in now) and (either := if_shown(was, now)):
        return [either]
    steps: list[Step] = []
    for leaves, is_old in ((olds, True), (news, False)):
        if not leaves:
            continue
        is_asked = is_interruption(leaves, pages[is_old])
        if (is_asked or any(one.step.commit for one in leaves)) and (
            when := if_shown(was if is_old else now)
        ):
            for name in set(names_in(when.steps)) & set(own):  # a run cannot know that it will be asked
                param = recipe.params[name]
                param.default = param.shown if param.type not in ("secret", "file") else None
            steps.append(when)
        else:
            steps += with_conditions(recipe, leaves, own, is_old=is_old)
    return steps


def _add_wording(draft: Draft, example: Draft) -> None:
    """A message of the app's may quote a value that a later run does not have."""
    recipe, used = draft.recipe, used_params(draft.recipe)
    recipe.examples += [
        text
        for text in example.recipe.examples
        if set(placeholders(text)) <= used and text not in recipe.examples
    ]
    for seen in draft.seen.values():
        for name, param in recipe.params.items():
            if param.optional or name not in used:
                seen.blank_out(name)


def _with_fixed(recipe: Recipe, evidence: Evidence, stayed: Sequence[str]) -> Edited:
    """One that a sentence names stays as it is. One that was required may still be given."""
    for name in stayed:
        param = recipe.params[name]
        if any(name in placeholders(one) for one in recipe.examples) or param.optional:
            continue
        if param.required and param.type != "file":
            param.default = param.example
        elif param.type not in ("file", "list"):
            recipe, evidence = fix_param(recipe, evidence, name)
    return recipe, evidence
