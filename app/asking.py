"""Requests in words: planning one over the library, running the plan, and learning from it."""

import secrets
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from ..executor.specs import RunSpecs
from ..models.chat.gateway import NONE, Gateway
from ..models.embeddings.embedders import Embedders
from ..models.speech.transcription import Heard
from ..recipes.errors import InputError
from ..recipes.params import Param, bind
from ..recipes.results import RunResult
from ..recipes.values import fold, to_json
from ..store.home import Home
from ..store.library_cache import CachedRecipe, LibraryCache
from ..store.wordings.learned import add_learned
from ..synthesizer import planner
from ..synthesizer.index.catalogue import Catalogue
from ..synthesizer.plan import Plan, PlannedRun, plan_of
from ..synthesizer.profile import Profile
from ..synthesizer.speech.hints import known_values
from ..synthesizer.text.amounts import in_digits

Run = Callable[[str, Mapping[str, object]], Awaitable[RunResult]]


class Catalogues:
    """Keeps the planner's view of the library in step with its files."""

    def __init__(self, home: Home, progress: Callable[[str], None]) -> None:
        self._cache = LibraryCache(home.library)
        self._embedders, self._progress = Embedders(home), progress
        self._profiles: dict[str, tuple[CachedRecipe, Profile]] = {}
        self._catalogue, self._fitted = Catalogue([]), home.fitted

    def current(self) -> Catalogue:
        if self._cache.refresh():
            self._profiles = {name: (one, self._profile(one)) for name, one in self._cache.recipes.items()}
            self._catalogue = Catalogue(
                (profile for _, profile in self._profiles.values()), self._embedders, self._fitted
            )
        for error in self._cache.errors.values():
            self._progress(f"Left out: {error}")
        return self._catalogue

    def _profile(self, cached: CachedRecipe) -> Profile:
        earlier = self._profiles.get(cached.recipe.name)
        return (
            earlier[1]
            if earlier and earlier[0] is cached
            else Profile(cached.recipe, cached.learned, cached.names)
        )


async def plan_request(
    text: str, catalogue: Catalogue, home: Home, model: Gateway, after: Plan | None
) -> Plan:
    """Words that come from the speech model are planned together with their rivals."""
    plan = await _planned(text, catalogue, home, model, after)
    plan.in_doubt = [run.id for call in plan.calls for run in same_in_doubt(home, call.recipe, call.params)]
    if plan.in_doubt and plan.status == "planned":
        doubt = (
            f"The same was asked before, and may have been saved (run {plan.in_doubt[0]}). "
            "Look in the app first."
        )
        plan.confirmed = plan.confirmed and after is not None and after.in_doubt == plan.in_doubt
        plan.unsure = plan.unsure if doubt in plan.unsure else f"{plan.unsure} {doubt}".strip()
    return plan


def same_in_doubt(home: Home, recipe: str, given: Mapping[str, object]) -> list[RunResult]:
    if not (runs := home.history.list(recipe, "in_doubt")):
        return []
    params = home.library.load(recipe).params
    try:
        plain = {name: one for name, one in params.items() if one.type not in ("secret", "file")}
        asked = bind(recipe, plain, {name: given[name] for name in given.keys() & plain.keys()}).values
    except InputError:
        return []
    return [
        run
        for run in runs
        if all(fold(str(run.params.get(key))) == fold(str(to_json(one))) for key, one in asked.items())
    ]


def rest_of(plan: Plan, results: Sequence[RunResult], home: Home) -> Plan | None:
    """The calls after the one that did not finish, but for those that need what it was to read."""
    done = [run for run in results if run.status == "done"]
    left = []
    for call in plan.calls[len(results) :]:
        with suppress(InputError, IndexError):
            fed = _fed(call, home.library.load(call.recipe).params, done)
            left.append(call.model_copy(update={"params": call.params | fed, "inputs": {}}))
    return plan_of(left) if left else None


async def _planned(text: str, catalogue: Catalogue, home: Home, model: Gateway, after: Plan | None) -> Plan:
    in_full = partial(planner.plan, catalogue=catalogue, model=model, after=after)
    if not (text and isinstance(text, Heard)):
        return await in_full(text)
    from ..synthesizer.speech.voting import plan_spoken  # it needs the voice extra

    known = known_values(catalogue, home.history.list(status="done"))
    by_code = partial(in_full, model=Gateway(home, NONE))
    return await plan_spoken(text.transcripts, catalogue, known, by_code, in_full)


def require_confirmed(plan: Plan, *, confirmed: bool, dry_run: bool) -> None:
    if plan.status == "planned" and plan.needs_confirming and not (confirmed or dry_run):
        why = plan.unsure or "It was worked out from a reply to an earlier plan."
        raise InputError(f"{why} Nothing ran: show a person the plan, and then run it with confirmed set.")


async def run_calls(plan: Plan, home: Home, run: Run, site: str | None, dry_run: bool) -> list[RunResult]:
    """Ends at the first call that is not done. Raises InputError only before anything has run."""
    if plan.status != "planned":
        raise InputError(plan.message or f"The plan is {plan.status}, so there is nothing to run.")
    specs = {call.recipe: RunSpecs(home, call.recipe, site) for call in plan.calls}
    for number, call in enumerate(plan.calls, 1):
        if any(not 0 < source.call < number for source in call.inputs.values()):
            raise InputError(f"Call {number} of the plan takes a value from a call that is not before it.")
        if not call.inputs:
            specs[call.recipe].of(_given(call))
    results: list[RunResult] = []
    plan.has_run = plan.has_run or not dry_run
    for call in plan.calls:
        try:
            fed = _fed(call, specs[call.recipe].recipe.params, results)
            result = await run(call.recipe, _given(call) | fed)
        except InputError as error:
            result = _not_started(call, specs[call.recipe].site, str(error), dry_run)
            home.history.add(result)
        results.append(result)
        if result.status != "done":
            break
        if call.wording and not dry_run:
            with suppress(OSError, InputError):  # failing to learn must not hide what was done
                add_learned(home.library.folder(call.recipe), call.wording)
    return results


def _given(call: PlannedRun) -> dict[str, object]:
    return {
        **{name: value for name, value in call.params.items() if name not in call.defaults_used},
        **call.secrets,
    }


def _fed(call: PlannedRun, params: Mapping[str, Param], results: list[RunResult]) -> dict[str, object]:
    fed: dict[str, object] = {}
    for name, source in call.inputs.items():
        value = results[source.call - 1].outputs.get(source.output)
        if value is None or value == "":
            raise InputError(
                f"{name} was to be the {source.output} from call {source.call}, which gave none."
            )
        if isinstance(value, list) and all(isinstance(row, dict) and len(row) == 1 for row in value):
            value = [cell for row in value for cell in row.values()]
        is_amount = isinstance(value, str) and name in params and params[name].type == "number"
        fed[name] = in_digits(str(value)) or value if is_amount else value
    return fed


def _not_started(call: PlannedRun, site: str, why: str, dry_run: bool) -> RunResult:
    return RunResult(
        id=secrets.token_hex(6),
        status="stopped",
        message=f"{why} This call saved nothing.",
        cause="setup",
        recipe=call.recipe,
        params=call.params,
        dry_run=dry_run,
        site=site,
        started_at=datetime.now(UTC),
    )
