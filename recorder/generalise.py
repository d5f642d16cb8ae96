"""From the log of a demonstration to a Recipe and its evidence."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..browser.vocabulary import actions_in
from ..recipes.errors import InputError
from ..recipes.evidence import Evidence, StepEvidence, step_keys
from ..recipes.recipe import FORMAT, Recipe, origin_of
from ..recipes.steps import Step
from ..recipes.target import Target
from ..recipes.template import placeholders
from ..recipes.values import fold
from ..recipes.words import describe_step
from .cautions import cautions
from .clicked_values import could_be_values
from .events import Brief, Event
from .gestures import Gesture, merge
from .outcomes import add_commit_evidence, evidence_of, expectation, has_nothing_to_check
from .parameters import Parameters
from .sentence import Sentence
from .signing_in import TypedSecret, find_login, login_secrets, origin_of_frame, secrecy
from .tidy import tidy
from .wording import Wording
from .writes import commits, judge_requests

LONG_POLL = 15  # seconds: a request that stays open longer waits for news, and no step waits for it


@dataclass
class Lesson:
    """What a demonstration taught."""

    recipe: Recipe
    evidence: Evidence
    warnings: list[str] = field(default_factory=list)
    pictures: dict[str, bytes] = field(default_factory=dict, repr=False)


@dataclass
class Generalised:
    lesson: Lesson
    secrets: list[TypedSecret] = field(repr=False)
    outlines: dict[
        str, tuple[str, list[float]]
    ]  # picture name -> the picture in the log, and the target's box


def gestures_of(brief: Brief, events: Sequence[Event]) -> list[Gesture]:
    gestures = merge(events)
    return tidy(gestures, _parameters(brief, gestures).is_named)


def generalise(brief: Brief, events: Sequence[Event], typed: Mapping[str, str]) -> Generalised:
    """`typed` has what was typed into secret fields, by element id; it never enters the result's recipe."""
    gestures = gestures_of(brief, events)
    if len(gestures) < 2:
        raise InputError(f"Nothing was demonstrated, so {brief.name} was not saved.")
    site = origin_of(brief.url)
    login = find_login(gestures)
    task = [gesture for gesture in gestures if gesture not in login.gestures]
    parameters = _parameters(
        brief, task, [typed.get(one.element.id, "") for one in task if one.element and secrecy(one)]
    )
    secrets = login_secrets(login, typed)
    wording = Wording(site, gestures, parameters, login, secrets, typed)
    steps = {gesture: wording.step(gesture) for gesture in gestures}

    records = {mention.name for mention in parameters.mentions if mention.searched or not mention.fields}
    purposes = judge_requests(
        task, {name: value for name, value in parameters.demonstrated().items() if name not in records}
    )
    evidence: dict[Gesture, StepEvidence] = {}
    for gesture, after in zip(gestures, [*gestures[1:], None], strict=True):
        shown = evidence[gesture] = evidence_of(gesture, after, purposes, parameters)
        shown.element, shown.destination = [*wording.prints[gesture], None, None][:2]
    for gesture in commits(task, purposes):
        add_commit_evidence(evidence[gesture], gesture, task[: task.index(gesture)], parameters)
        steps[gesture] |= {"commit": True, "expect": expectation(evidence[gesture])}

    typed_at = {secret.name: secret.origin for secret in secrets.values()}
    typed_at |= {
        steps[one]["fill"]["with"].strip("{}").removeprefix("secret."): origin_of_frame(one)
        for one in task
        if secrecy(one)
    }
    recipe = Recipe.model_validate(
        {
            "format": FORMAT,
            "name": brief.name,
            "examples": [parameters.example()] if brief.say else [],
            "site": site,
            "account": login.account,
            "secret_sites": {name: origin for name, origin in typed_at.items() if origin != site},
            "params": parameters.params,
            "login": [steps[gesture] for gesture in login.gestures],
            "steps": [steps[gesture] for gesture in task],
        }
    )
    paired = list(zip([*login.gestures, *task], recipe.all_steps(), strict=True))
    keys = step_keys(recipe)
    outlines = {}
    for gesture, step in paired:
        if gesture.event.picture:
            name = evidence[gesture].picture = f"{keys[id(step)]}.jpg"
            outlines[name] = (
                gesture.event.picture,
                gesture.element.box if gesture.element and not gesture.event.frame else [],
            )
    kept = Evidence(
        steps={keys[id(step)]: evidence[gesture] for gesture, step in paired},
        frames=sorted({event.frame for event in events if event.frame}),
        background=_background(gestures, evidence),
    )
    warnings = [*cautions(events), *_doubts(paired[len(login.gestures) :], evidence)]
    warnings += [
        f"{name} was not seen in the demonstration, so it is not a parameter."
        for name in brief.params
        if name not in recipe.params
    ]
    return Generalised(Lesson(recipe, kept, warnings), list(secrets.values()), outlines)


def _parameters(brief: Brief, gestures: Sequence[Gesture], secrets: Sequence[str] = ()) -> Parameters:
    sentence = Sentence(brief.say or "")
    seen = list(secrets)
    entries = [one.event for one in gestures if one.kind in ("fill", "select", "slide")]
    entered = [text for event in entries for text in (event.value, *event.values)]
    for gesture in gestures:
        event = gesture.event
        if gesture.kind in ("fill", "slide") and not secrecy(gesture):
            added = event.value.removeprefix(event.before).removesuffix(event.before).strip()
            seen += [event.value, re.sub(r"\.[a-z]{1,5}$", "", event.value), added]
        seen += [
            *event.values,
            event.day or "",
            *(text for dialog in gesture.of("dialog") for text in dialog.values),
        ]
        if gesture.kind == "upload" and event.values:
            seen += re.findall(rf"[^\s\"']*{re.escape(event.values[0])}", sentence.text)
        if gesture.kind == "open":
            seen += re.findall(
                r"(?<=[/=])[\w-]*\d[\w-]*(?=$|[/&?#])", event.url.partition("//")[2].partition("/")[2]
            )
        for element in filter(None, (event.element, event.destination)):
            if event.day is None:
                seen += could_be_values(element, sentence)
    # "Delete the user" does not make a parameter of the action that was chosen from a list.
    seen = [
        text for text in seen if not (actions_in(text) and sentence.text.lower().startswith(text.lower()))
    ]
    labels = {fold(one.label) for one in gestures if one.element and one.element.is_field}
    parameters = Parameters(
        brief.say, brief.params, [text for text in seen if text in entered or fold(text) not in labels]
    )
    for mention in filter(None, map(parameters.mention_of, entered)):
        mention.entered = True
    return parameters


def _background(gestures: Sequence[Gesture], evidence: Mapping[Gesture, StepEvidence]) -> list[str]:
    exchanges = [exchange for shown in evidence.values() for exchange in shown.exchanges]
    end = max((effect.at for gesture in gestures for effect in gesture.effects), default=0)
    polls = {
        call.signature
        for one in gestures
        for call in one.calls
        if call.kind != "document" and (call.finished or end + LONG_POLL - 1) - call.started > LONG_POLL
    }
    return sorted(polls - {f"{one.method} {one.endpoint}" for one in exchanges if one.purpose == "write"})


def _is_fixed_record(target: Target, commit: bool) -> bool:
    in_table = target.scope is not None and target.scope.column is not None
    return (in_table or target.record or (commit and target.row is not None)) and not any(
        map(placeholders, target.naming())
    )


def _doubts(paired: Sequence[tuple[Gesture, Step]], evidence: Mapping[Gesture, StepEvidence]) -> list[str]:
    doubts = []
    for number, (gesture, step) in enumerate(paired, 1):
        about, event = f"Step {number} ({describe_step(step)})", gesture.event
        if step.commit and any(
            call.may_write and (call.complaint or (call.status or 0) >= 400) for call in gesture.calls
        ):
            doubts.append(
                f"{about}: the app seemed to refuse it while you taught. Teach it again with other values."
            )
        elif step.commit and has_nothing_to_check(evidence[gesture]):
            doubts.append(
                f"{about}: the app gave no sign that it worked, so runs will be done but not checked."
            )
        if (target := step.target) and _is_fixed_record(target, step.commit):
            doubts.append(
                f"{about}: it will always be this record. To vary it, name it in --say or with --param."
            )
        if step.target and step.target.nth:
            doubts.append(f"{about}: several controls look the same, so it is known by its position.")
        if (
            step.kind == "fill"
            and event.had.count("\n")
            and not step.action.at
            and gesture.element
            and event.had[:20] == event.value[:20]
        ):
            doubts.append(f"{about}: you edited the middle of a text, and a run replaces the whole of it.")
    return doubts
