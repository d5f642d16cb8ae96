"""The actions that a workflow is given here, with recipes that really run."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from ...browser.browsers import GetBrowser
from ...executor.specs import RunSpecs
from ...executor.state.services import Services, silent
from ...executor.state.spec import RunSpec
from ...recipes.errors import InputError, ShowonceError
from ...recipes.recipe import Recipe
from ...recipes.results import RunResult
from ...scheduler.queue.files import fetch_outputs
from ...scheduler.queue.packing import file_params, recipe_of, unpack
from ...scheduler.queue.payload import Payload
from ...scheduler.worker.attempt import leased_runner
from ...scheduler.worker.journal import LeasedJournal
from ...scheduler.worker.lease import Lease
from ...store.database import Unavailable
from ...store.home import Home
from ...store.running import Started
from ...workflows.action import Action, ActionCall, ActionFailed
from ...workflows.actions import built_in_actions
from ...workflows.actions.recipes import function_names, recipe_action
from ...workflows.agents import agent_actions
from ...workflows.grants import Grants

if TYPE_CHECKING:
    from ...executor.runner import Runner


def library_recipes(home: Home, wanted: Callable[[str], bool] = lambda _: True) -> dict[str, Recipe]:
    """By their functions' names. One that does not load is left out."""
    recipes = {}
    for name, function in function_names(home.library.names()).items():
        with suppress(InputError):
            if wanted(function):
                recipes[function] = home.library.load(name)
    return recipes


class Toolkit:
    """For one attempt at a queued run if it has a `lease`, and else for the library as it is."""

    def __init__(
        self,
        services: Services,
        browser: GetBrowser,
        lease: Lease | None = None,
        packed: Mapping[str, Payload] | None = None,
        earlier_runs: Callable[[], Iterable[str | None]] = tuple,
    ) -> None:
        self._services, self._home, self._browser = services, services.home, browser
        self._lease, self._packed, self._earlier_runs = lease, packed or {}, earlier_runs
        self._runs: set[str] = set()

    def own(self, grants: Grants) -> Grants:
        """With the downloads and attachments of this run, and without the home's secrets."""
        return replace(grants, home=self._home.path, own_file=self._own_file)

    def actions(self, grants: Grants, recipes: Mapping[str, Recipe] | None = None) -> list[Action]:
        """All but the two that steer a run."""
        if recipes is None:
            recipes = {name: recipe_of(self._home, payload) for name, payload in self._packed.items()}
        plain = [
            recipe_action(name, recipe, file_params(recipe), grants, partial(self._run, name, recipe))
            for name, recipe in recipes.items()
        ]
        plain += built_in_actions(self._home, grants)
        return [*plain, *agent_actions(self._services.model, plain)]

    def _own_file(self, path: str) -> Path | None:
        """It may have been made on another machine, so only the end of its path counts."""
        run_id, *rest = PureWindowsPath(path).parts[-3:] or [""]
        is_own = run_id in self._runs or run_id in self._earlier_runs()
        if not is_own or len(rest) != 2:
            return None
        folder = self._home.run_folder(run_id)
        file = folder.joinpath(*rest)
        if not file.exists():
            fetch_outputs(self._home, run_id, {})
        return file if file.resolve().is_relative_to(folder.resolve()) else None

    async def _run(
        self, name: str, recipe: Recipe, values: dict[str, Any], call: ActionCall
    ) -> dict[str, Any]:
        result = await asyncio.to_thread(self._of_earlier_attempt, recipe, call.key) if self._lease else None
        result = result or await self._run_anew(name, recipe, values, call)
        if self._lease:
            await LeasedJournal(self._home, self._lease).keep_run(result)
        self._runs.add(result.id)
        call.run_id, call.wrote = result.id, result.wrote
        call.model_calls += result.model_calls
        if result.status != "done":
            raise ActionFailed(result.status, result.message)
        if result.wrote and not result.checked:
            call.note(result.message)
        return result.outputs

    async def _run_anew(
        self, name: str, recipe: Recipe, values: dict[str, Any], call: ActionCall
    ) -> RunResult:
        with TemporaryDirectory(prefix="showonce-") as folder:
            try:
                spec = await asyncio.to_thread(self._spec, name, recipe, values, Path(folder))
                await self._browser()
            except Unavailable:
                raise
            except ShowonceError as error:
                raise ActionFailed("stopped", str(error)) from None
            return await self._runner().run(
                replace(spec, id=call.key, dry_run=call.dry_run, read_only=call.read_only)
            )

    def _runner(self) -> "Runner":
        from ...executor.runner import Runner  # many workflows need no executor

        if self._lease:
            return leased_runner(self._services, self._browser, self._lease)
        quiet = replace(self._services, progress=silent)
        return Runner(self._browser, self._home.ledger, self._home.history, quiet)

    def _spec(self, name: str, recipe: Recipe, values: dict[str, Any], folder: Path) -> RunSpec:
        if name not in self._packed:
            return RunSpecs(self._home, recipe.name).of(values)
        defaults = [key for key in recipe.params if key not in values]
        payload = self._packed[name].model_copy(update={"values": values, "defaults_used": defaults})
        return unpack(self._home, payload, folder)

    def _of_earlier_attempt(self, recipe: Recipe, run_id: str) -> RunResult | None:
        """None unless it was cut short after it had claimed a commit."""
        if not (claims := self._home.ledger.claims(run_id)):
            return None
        kept = next(iter(self._home.history.find([run_id])), None)
        if kept and kept.steps:  # else it was cut short, and its result is from its claims
            return kept
        result = kept or Started.of(recipe, recipe.site, {}, run_id).cut_short(claims)
        if result.status == "done" and any(step.outputs() for step in recipe.all_steps()):
            result.status, result.cause = "failed", "interrupted"
            result.message = f"{recipe.name} saved, but a crash lost what it read."
        return result
