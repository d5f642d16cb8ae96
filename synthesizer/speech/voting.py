"""Planning a spoken request. Each hearing votes for its plan. A narrow vote, or a write, needs a person."""

import math
import re
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from jellyfish import metaphone
from rapidfuzz import fuzz

from ...models.speech.transcription import Transcript
from ..index.catalogue import Catalogue
from ..plan import Plan, PlannedRun, plan_of
from ..text.wording import words
from .hints import Known

# Set on the tuning part of the spoken benchmark.
SURE_SHARE = 0.9  # of the vote
WORTH_OFFERING = 0.05  # the share for which a plan is preferred to a likelier hearing that makes none
KNOWN_ODDS = 3  # how much likelier a hearing is for each value that was seen before
FAMILIAR = 8  # the log odds for a value that is the very kind of thing as the example
SOUNDS_ALIKE, SPELT_ALIKE = 75, 60  # out of 100
SPOKEN_WRITE = "It was spoken, so check each value before it is saved."
_PLAIN_NAME = re.compile(r"[a-z]+(?: [a-z]+){0,2}")
Planner = Callable[[str], Awaitable[Plan]]


@dataclass
class _Vote:
    text: str  # the likeliest of its hearings
    plan: Plan
    weight: float = 0


async def plan_spoken(
    transcripts: Sequence[Transcript], catalogue: Catalogue, known: Known, by_code: Planner, in_full: Planner
) -> Plan:
    """`transcripts` has the likeliest first. Only that one may cost a call of the LLM, through `in_full`."""
    votes = await _votes(transcripts, known, by_code)
    total, first = sum(vote.weight for vote in votes), votes[0]
    planned = [
        vote for vote in votes if vote.plan.status == "planned" and vote.weight >= WORTH_OFFERING * total
    ]
    is_refused = first.plan.status == "no_match" and not first.plan.fits_nothing
    chosen = first if is_refused or not planned else max(planned, key=partial(_appeal, catalogue))
    plan = chosen.plan if chosen.plan.status == "planned" else await in_full(chosen.text)
    is_clear, doubts = chosen.weight >= SURE_SHARE * total, []
    for call in [] if plan.confirmed else plan.calls:
        doubts += _respell(call, catalogue, known, by_sound=not is_clear)
        call.wording = call.wording if is_clear else None  # a mishearing is not worth learning
    if plan.calls and not is_clear:
        rival = max((vote for vote in votes if vote is not chosen), key=lambda vote: vote.weight)
        doubts.insert(0, f'It was not heard clearly, and may have been "{rival.text}"')
    called = [call.recipe for one in (plan, *plan.options) for call in one.calls]
    if not doubts and not all(catalogue.profiles[name].reads for name in called):
        doubts.append(SPOKEN_WRITE)  # a speech model can be sure and wrong, and an endpoint always is sure
    # A yes that was misheard would let a write out, so every hearing must agree on it.
    is_agreed = plan.confirmed and all(
        vote.plan.confirmed for vote in votes if vote.weight >= (1 - SURE_SHARE) * total
    )
    message = plan_of(plan.calls).message if plan.status == "planned" else plan.message
    return plan.model_copy(
        update={
            "confirmed": is_agreed,
            "message": message,
            "heard": chosen.text,
            "unsure": " ".join(doubts) or plan.unsure,
        }
    )


async def _votes(transcripts: Sequence[Transcript], known: Known, by_code: Planner) -> list[_Vote]:
    """Hearings that differ only in capitals and punctuation vote together, for the one that plans."""
    alike: dict[str, list[Transcript]] = defaultdict(list)
    for transcript in transcripts:
        alike[_sounds(transcript.text)].append(transcript)
    votes: dict[str, _Vote] = {}
    names = {_sounds(text) for texts in known.values() for text in texts}
    for sounds, group in alike.items():
        tried = [_Vote(one.text, await by_code(one.text)) for one in group]
        vote = next((one for one in tried if one.plan.status == "planned"), tried[0])
        calls = vote.plan.calls if vote.plan.status == "planned" else []
        seen = sum(f" {name} " in f" {sounds} " for name in names)
        meaning = "; ".join(map(str, calls)).casefold() + " confirmed" * vote.plan.confirmed
        vote = votes.setdefault(meaning or sounds, vote)
        vote.weight += sum(one.likelihood for one in group) * KNOWN_ODDS**seen
    return list(votes.values())


def _appeal(catalogue: Catalogue, vote: _Vote) -> float:
    """After Blue Kettle, a red mug is likelier than a red mob. That chooses, but makes nothing sure."""
    likenesses = [
        catalogue.meaning.likeness(value, [*catalogue.profiles[call.recipe].values[name], name])
        for call in vote.plan.calls
        for name, value in call.params.items()
        if isinstance(value, str) and catalogue.profiles[call.recipe].recipe.params[name].type == "text"
    ]
    return vote.weight * math.exp(FAMILIAR * sum(likenesses))


def _sounds(text: str) -> str:
    return " ".join(re.findall(r"-?\d+(?:[.,]\d+)*|[^\W\d_]+|[%+#]", text.casefold()))


def _respell(call: PlannedRun, catalogue: Catalogue, known: Known, by_sound: bool) -> Iterator[str]:
    """Writes the call's values as known ones are written. Yields a note on each that was changed by sound."""
    profile = catalogue.profiles[call.recipe]
    for name, value in call.params.items():
        if not isinstance(value, str) or profile.recipe.params[name].type not in ("text", "choice"):
            continue
        seen = known.get((call.recipe, name), [])
        exists = name in profile.records or profile.recipe.params[name].choices
        same = {text for text in seen if _sounds(text).replace(" ", "") == _sounds(value).replace(" ", "")}
        if same:  # but for what cannot be heard: capitals, spaces and dots
            call.params[name] = same.pop() if len(same) == 1 else value
        elif (by_sound or name in profile.names) and exists and (near := _sounding_like(value, seen)):
            call.params[name] = near
            yield f'"{value}" was taken for "{near}".'
        elif _PLAIN_NAME.fullmatch(value) and seen and all(text.istitle() for text in seen):
            call.params[name] = value.title()


def _sounding_like(value: str, seen: list[str]) -> str | None:
    def likeness(text: str) -> float:
        sounds = [metaphone("".join(words(one))) for one in (value, text)]
        spelt_alike = fuzz.ratio(value.casefold(), text.casefold()) >= SPELT_ALIKE
        same_digits = re.findall(r"\d+", value) == re.findall(r"\d+", text)
        return fuzz.ratio(*sounds) if spelt_alike and same_digits and all(sounds) else 0

    best = max(seen, key=likeness, default=None)
    return best if best and likeness(best) >= SOUNDS_ALIKE else None
