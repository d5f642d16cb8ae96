"""From the log of a demonstration to a Recipe and its evidence."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any

from ..browser.redaction import MASK
from ..browser.vocabulary import actions_in
from ..recipes.editing.secrets import NewSecret
from ..recipes.errors import InputError
from ..recipes.evidence import Evidence, Profile, Purpose, StepEvidence, step_keys
from ..recipes.recipe import FORMAT, Recipe, origin_of
from ..recipes.template import literal
from ..recipes.values import fold
from .capture.events import Brief, Event
from .cautions import cautions, doubts
from .evidence.acts import Earlier, Taught
from .evidence.confirmation import add_confirmation, expectation
from .evidence.outcomes import evidence_of
from .evidence.required import required_writes
from .evidence.setting import add_setting
from .evidence.writes import RequestPurposes
from .gestures.login import TypedSecret, find_login, login_secrets, origin_of_frame, rest_of_login, secrecy
from .gestures.merge import Gesture, merge
from .gestures.tidy import tidy
from .params.clicked_values import could_be_values, parts_of
from .params.parameters import Parameters
from .params.sentence import Sentence, unsigned, whole_token
from .steps.loops import listed_params, row_of, with_loops
from .steps.ordinals import count_out, note_pages, without_paging
from .steps.writer import StepWriter

LONG_POLL = 15  # seconds: a request that stays open longer is a long poll, and no step waits for it


@dataclass
class Lesson:
    """What a demonstration taught."""

    recipe: Recipe
    evidence: Evidence
    warnings: list[str] = field(default_factory=list)
    pictures: dict[str, bytes] = field(default_factory=dict, repr=False)
    made_secret: list[NewSecret] = field(default_factory=list, repr=False)  # in the review
    earlier: Recipe | None = field(default=None, repr=False)  # that it takes the place of
    is_example: bool = False  # it is that recipe with one more example


Outline = tuple[str, list[float]]  # a picture in the log, and the target's box in it


@dataclass
class Generalised:
    lesson: Lesson
    secrets: list[TypedSecret] = field(repr=False)
    outlines: dict[str, Outline]  # by the name that the picture gets in the recipe
    taught: Taught = field(repr=False)


def gestures_of(brief: Brief, events: Sequence[Event]) -> list[Gesture]:
    gestures = merge(events)
    note_pages(gestures)
    return tidy(gestures, _parameters(brief, gestures).is_named)


def generalise(
    brief: Brief,
    events: Sequence[Event],
    typed: Mapping[str, str],
    told: Mapping[str, Purpose] = MappingProxyType({}),
    earlier: Earlier | None = None,
) -> Generalised:
    """`typed` has what was typed into secret fields, by element id; it never enters the result's recipe.

    `told` is what the user has said of the site's operations.
    """
    gestures = gestures_of(brief, events)
    if len(gestures) < 2:
        raise InputError(f"Nothing was demonstrated, so {brief.name} was not saved.")
    site, login = origin_of(brief.url), find_login(gestures, Sentence(brief.say or "").find)
    past = earlier.past if earlier else None
    if past and past.is_login:
        login = rest_of_login(gestures, login, str(past.values["login.account"]))
    task = [gesture for gesture in gestures if gesture not in login.gestures]
    hidden = [typed.get(one.element.id, "") for one in task if one.element and secrecy(one)]
    parameters, secrets = _parameters(brief, task, hidden), login_secrets(login, typed)
    if earlier:
        is_anew = any(one.kind == "open" for one in task[1:2])  # then the run's record is chosen again
        parameters.go_on_from(earlier.params, earlier.past.entered, () if is_anew else earlier.past.picked)
    counted = count_out(task, parameters)
    gestures, task = without_paging(gestures, counted), without_paging(task, counted)
    writer = StepWriter(site, gestures, parameters, login, secrets, typed, counted)
    steps = {gesture: writer.step(gesture) for gesture in gestures}

    recipe = Recipe.model_validate(
        {
            "format": FORMAT,
            "name": brief.name,
            "examples": [parameters.example()] if brief.say else [],
            "site": site,
            "account": login.account,
            "secret_sites": _secret_sites(steps, site),
            "params": parameters.params,
            "login": [steps[gesture] for gesture in login.gestures],
            "steps": [steps[gesture] for gesture in task],
        }
    )
    keys = dict(zip([*login.gestures, *task], step_keys(recipe).values(), strict=True))
    parameters.recall(math.inf)
    taught = Taught(
        dict(zip(task, recipe.steps, strict=True)), parameters.demonstrated(), typed, login.gestures, past
    )
    shown = _evidence_of_steps(gestures, taught, parameters, told)
    for gesture, seen in shown.items():
        seen.element, seen.destination = [*writer.fingerprints[gesture], None, None][:2]
    outlines = _name_pictures(keys, shown)
    evidence = Evidence(
        steps={key: shown[gesture] for gesture, key in keys.items()},
        profile=next((event.profile for event in events if event.profile), Profile()),
        frames=sorted({event.frame for event in events if event.frame}),
        background=_background(gestures, shown),
    )
    recipe, evidence = with_loops(recipe, evidence, parameters.lists, events)
    warnings = [*cautions(events), *doubts(brief, recipe, evidence, {key: one for one, key in keys.items()})]
    if _gives_away(recipe, [secrets[one].value for one in login.gestures if one in secrets]):
        recipe.examples = []
        warnings.append("Your sentence holds the login's password, so it is not kept as an example.")
    return Generalised(Lesson(recipe, evidence, warnings), list(secrets.values()), outlines, taught)


def _evidence_of_steps(
    gestures: Sequence[Gesture], taught: Taught, parameters: Parameters, told: Mapping[str, Purpose]
) -> dict[Gesture, StepEvidence]:
    """Also marks the steps that are commits."""
    requests = RequestPurposes(taught, parameters.entered_values(), told)
    for gesture in requests.commits():
        taught.steps[gesture].commit = taught.acts[gesture].is_commit = True
    shown: dict[Gesture, StepEvidence] = {}
    for gesture, after in zip(gestures, [*gestures[1:], None], strict=False):
        parameters.recall(gesture.began)
        seen = shown[gesture] = evidence_of(gesture, after, taught, requests, parameters)
        seen.row = row_of(gesture.element) if gesture.element else []
        if step := taught.steps.get(gesture):
            add_setting(seen, gesture, taught, parameters)
            if step.commit:
                add_confirmation(
                    seen, gesture, required_writes(gesture, taught, requests), taught, parameters
                )
                step.expect = expectation(seen)
    return shown


def _gives_away(recipe: Recipe, passwords: Sequence[str | None]) -> bool:
    """A password that is also the account's name stands in the recipe anyway."""
    hidden = [one for one in passwords if one and one != recipe.account] + [MASK]
    return any(whole_token(literal(one)).search(example) for one in hidden for example in recipe.examples)


def _secret_sites(steps: Mapping[Gesture, dict[str, Any]], site: str) -> dict[str, str]:
    holes = {
        step["fill"]["with"]: origin_of_frame(gesture) for gesture, step in steps.items() if secrecy(gesture)
    }
    return {
        hole.strip("{}").removeprefix("secret."): origin for hole, origin in holes.items() if origin != site
    }


def _name_pictures(keys: Mapping[Gesture, str], shown: Mapping[Gesture, StepEvidence]) -> dict[str, Outline]:
    outlines = {}
    for gesture, key in keys.items():
        if gesture.event.picture:
            name = shown[gesture].picture = f"{key}.jpg"
            box = gesture.element.box if gesture.element and not gesture.event.frame else []
            outlines[name] = (gesture.event.picture, box)
    return outlines


def _parameters(brief: Brief, gestures: Sequence[Gesture], secrets: Sequence[str] = ()) -> Parameters:
    sentence = Sentence(brief.say or "")
    seen = list(secrets)
    entries = [one.event for one in gestures if one.kind in ("fill", "select", "slide")]
    entered = [text for event in entries for text in (event.value, *event.values)]
    for gesture in gestures:
        event = gesture.event
        if gesture.kind in ("fill", "slide") and not secrecy(gesture):
            added = event.added.strip()
            seen += [event.value, re.sub(r"\.[a-z]{1,5}$", "", event.value), added, unsigned(added)]
            seen += sentence.values_within(added)
            seen += [edit.old.strip(), edit.new.strip()] if (edit := event.edit) else []
        seen += [
            *event.values,
            *(
                part
                for label in event.values
                for part in parts_of(label)
                if gesture.kind == "select" and sentence.spells(part)
            ),
            *(stepped.value for stepped in gesture.of("stepped")),
            event.day or "",
            *(text for dialog in gesture.of("dialog") for text in dialog.values),
        ]
        if gesture.kind == "upload" and event.values:
            seen += re.findall(rf"[^\s\"']*{re.escape(event.values[0])}", sentence.text)
        if gesture.kind == "open":
            seen += re.findall(
                r"(?<=[/=])[\w-]*\d[\w-]*(?=$|[/&?#])", event.url.partition("//")[2].partition("/")[2]
            )
        if gesture.element and gesture.element.role == "beside":
            seen += [gesture.label] * any(span.text == gesture.label for span in sentence.find(gesture.label))
        for element in filter(None, (event.element, event.destination)):
            if event.day is None:
                seen += could_be_values(element, sentence, gesture.links_after)
    # "Delete the user" does not make a parameter of the action that was chosen from a list.
    seen = [
        text for text in seen if not (actions_in(text) and sentence.text.lower().startswith(text.lower()))
    ]
    labels = {fold(one.label) for one in gestures if one.element and one.element.is_field}
    one_by_one = [text for one in gestures if one.element and one.kind != "select" for text in _texts_at(one)]
    lists = listed_params(brief, one_by_one)
    given = {name: value for name, value in brief.params.items() if name not in lists}
    for name, items in lists.items():
        each = name.removesuffix("s") if name.endswith("s") else f"{name}_item"
        given |= {f"{each}_{at}" if at > 1 else each: item for at, item in enumerate(items, 1)}
    parameters = Parameters(
        brief.say, given, [text for text in seen if text in entered or fold(text) not in labels]
    )
    parameters.lists = lists
    chosen = [
        part
        for one in gestures
        if one.kind == "select"
        for label in one.event.values
        for part in parts_of(label)
    ]
    for mention in filter(None, map(parameters.mention_of, entered + chosen)):
        mention.entered = True
    parameters.forget_field_names(chosen, labels)
    parameters.forget_common_nouns([one.element for one in gestures if one.element])
    return parameters


def _texts_at(gesture: Gesture) -> list[str]:
    rows = gesture.element.row_texts if gesture.element else []
    return [gesture.event.value, gesture.label, *(row.text for row in rows if row.in_list)]


def _background(gestures: Sequence[Gesture], evidence: Mapping[Gesture, StepEvidence]) -> list[str]:
    requests = [recorded for shown in evidence.values() for recorded in shown.requests]
    end = max((effect.at for gesture in gestures for effect in gesture.effects), default=0)
    polls = {
        request.signature
        for one in gestures
        for request in one.requests
        if request.kind != "document"
        and (request.finished or end + LONG_POLL - 1) - request.started > LONG_POLL
    }
    return sorted(polls - {f"{one.method} {one.endpoint}" for one in requests if one.purpose == "write"})
