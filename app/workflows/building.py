"""Building workflows from words. Nothing is saved, and nothing is granted, until a draft is accepted."""

import asyncio
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...executor.state.services import Services
from ...models.chat.gateway import LOCAL
from ...models.tools.context_window import room_of
from ...recipes.errors import InputError
from ...recipes.recipe import check_name
from ...workflows.action import Action, ActionCall, ActionFailed
from ...workflows.actions.recipes import function_names
from ...workflows.builder.conversation import converse
from ...workflows.builder.draft import Access, Draft
from ...workflows.builder.examiner import Examiner, Version
from ...workflows.builder.grounding import URL
from ...workflows.builder.guided.guide import guide
from ...workflows.builder.heading import with_heading, without_heading
from ...workflows.builder.prompt import STANDARD
from ...workflows.builder.samples import Rows, Samples, sheets_named
from ...workflows.builder.workbench import Workbench, slug
from ...workflows.chart.diagram import as_text
from ...workflows.grants import Grants, checked_host
from ...workflows.library import Paths, Workflow, absolute_paths
from .api import Workflows

if TYPE_CHECKING:
    from ...synthesizer.index.catalogue import Catalogue

LONGEST_TEXT = 10_000  # characters


class Builder:
    """`Showonce.builder`. Its methods raise InputError, and ModelError if no model answers."""

    def __init__(
        self, workflows: Workflows, services: Services, catalogue: Callable[[], "Catalogue"]
    ) -> None:
        self._workflows, self._services, self._catalogue = workflows, services, catalogue

    async def build(
        self,
        text: str,
        *,
        name: str | None = None,
        input: Any = None,
        files: Paths = (),
        writes: Paths = (),
        hosts: Iterable[str] = (),
    ) -> Draft:
        """`input` is a sample of the trigger. The user grants `files` to read, `writes` and `hosts`."""
        name = "" if name is None else self._free(name)
        granted = _joined(Access(), files, writes, hosts)
        return await self._built(
            Draft(name=name, description=_words(text), input=_json(input), granted=granted)
        )

    async def change(
        self,
        name: str,
        text: str,
        *,
        input: Any = None,
        files: Paths = (),
        writes: Paths = (),
        hosts: Iterable[str] = (),
    ) -> Draft:
        """A draft of a saved workflow, changed. The default sample is the input of its last run."""
        saved = self._workflows.get(name)
        if input is None:
            input = next((run.input for run in self._workflows.history(name) if run.input is not None), None)
        draft = Draft(
            name=name,
            description=without_heading(saved.source)[0],
            changes=[_words(text)],
            input=_json(input),
            replaces=saved.source,
            source=saved.source,
            granted=_joined(Access(), files, writes, hosts),
        )
        return await self._built(draft)

    async def revise(self, draft: Draft, text: str) -> Draft:
        """Change a draft that is ready. For any other, the text answers its questions or adds to its task."""
        words, text = [draft.description, *draft.changes], _words(text)
        if draft.status == "ready":
            words.append(text)
        else:
            words[-1] = " ".join([words[-1], *draft.questions, text])
        kept = draft.model_dump(include={"name", "input", "replaces", "source", "granted"})
        return await self._built(Draft(description=words[0], changes=words[1:], **kept))

    async def accept(
        self,
        draft: Draft,
        *,
        name: str | None = None,
        files: Paths = (),
        writes: Paths = (),
        hosts: Iterable[str] = (),
        folder: Path | None = None,
    ) -> Workflow:
        """Save it, with what was granted before and these. What it wants beyond them stays refused."""
        if draft.status != "ready":
            raise InputError(f"This draft is not ready, so it cannot be saved. {draft.message}")
        name, granted = name or draft.name, _joined(draft.granted, files, writes, hosts)
        if draft.replaces is None or name != draft.name:
            self._free(name)
        elif self._workflows.get(name).source != draft.replaces:
            raise InputError(f"{name} was edited after this draft was begun. Ask for the change again.")
        return await asyncio.to_thread(
            self._workflows.add, name, draft.source, folder=folder, **granted.model_dump()
        )

    def unreadable(
        self, text: str, input: Any = None, files: Paths = (), hosts: Iterable[str] = ()
    ) -> Access:
        """Not public. The sheets in a task that a build could test on, if they were granted."""
        sources = sheets_named(input, text).values()
        named = Access(
            files=[
                source for source in sources if not URL.match(source) and Path(source).expanduser().is_file()
            ],
            hosts=[source for source in sources if URL.match(source)],
        )
        return _lacking(
            named, self._grants(Draft(description=text, granted=_joined(Access(), files, (), hosts)))
        )

    async def _built(self, draft: Draft) -> Draft:
        model, grants = self._services.model.metered(), self._grants(draft)
        actions = {action.name: action for action in self._workflows.actions(grants)}
        samples = Samples(draft.input, lambda source: self._read(actions["read_sheet"], source, grants))
        earlier = without_heading(draft.source)[1]
        said = [draft.description, *draft.changes]
        words = "\n".join([*said, earlier])
        facts = await samples.look(words, grants.files)
        examiner = Examiner(
            actions,
            samples,
            said[-1],
            words,
            [*dict.fromkeys([*grants.files, *grants.writes])],
            earlier,
            is_small=model.name == LOCAL,
        )
        shortlist = self._shortlist(list(actions), f"{said[-1]}\n{earlier}", room_of(model).tools)
        bench = Workbench(examiner, draft, self._services.progress)
        await (guide if examiner.is_small else converse)(model, bench, shortlist, facts)
        draft.model_calls = model.calls
        if version := bench.outcome():
            self._fill(draft, version, grants)
        elif draft.teach:
            lacks = "; ".join(f"{lack.recipe} ({lack.say.rstrip('.')})" for lack in draft.teach)
            draft.status = "needs_recipe"
            draft.message = f"This needs a recipe that has not been taught: {lacks}."
        elif draft.questions:
            draft.status, draft.message = "needs_input", " ".join(draft.questions)
        return draft

    def _fill(self, draft: Draft, version: Version, grants: Grants) -> None:
        draft.source = with_heading(version.source, draft.description, draft.changes)
        draft.diagram, draft.effects = as_text(draft.source), version.effects
        draft.warnings += [*version.doubts, *version.cautions]
        draft.wanted = _lacking(version.uses, grants)
        if draft.replaces is None:
            wish, taken = draft.name or slug(draft.description) or "workflow", self._workflows.names()
            draft.name = next(
                one for n in count(1) if (one := wish if n == 1 else f"{wish}-{n}") not in taken
            )
        draft.status, draft.message = "ready", f"{draft.name} passed its test on sample data."

    def _grants(self, draft: Draft) -> Grants:
        start = Grants(draft.name) if draft.replaces is None else self._workflows.get(draft.name).grants
        granted = _joined(draft.granted, start.files, start.writes, start.hosts)
        return replace(
            start,
            files=tuple(granted.files),
            writes=tuple(granted.writes),
            hosts=tuple(granted.hosts),
            home=self._services.home.path,
        )

    async def _read(self, read_sheet: Action, source: str, grants: Grants) -> Rows | None:
        """The one action that a build performs."""
        try:
            if URL.match(source):
                grants.reach(source)
            elif not grants.readable(source).is_file():
                return None
        except ActionFailed:
            return None
        try:
            return await read_sheet.perform({"source": source}, ActionCall("sample"))
        except ActionFailed as failure:
            self._services.progress(f"Not used as a sample: {failure.message}")
            return None

    def _shortlist(self, names: Sequence[str], words: str, most: int) -> list[str]:
        """The actions to list besides the standard ones. Each part of the task gets its nearest recipes."""
        recipes = [name for name in names if name not in (*STANDARD, "run_workflow")]
        if len(recipes) > most:
            functions, catalogue = (
                function_names(self._services.home.library.names()),
                self._catalogue(),
            )
            parts = re.split(r"[.,;:]\s|\n| and | then ", words)[:40]
            near = [catalogue.nearest(part, most) for part in parts if part.strip()]
            turns = [
                sorted(filter(None, turn), key=lambda one: -one.similarity) for turn in zip_longest(*near)
            ]
            ranked = [name for name in recipes if _is_named(name, words)]
            ranked += [functions[one.profile.name] for turn in turns for one in turn]
            recipes = [name for name in dict.fromkeys(ranked) if name in recipes][:most]
        runs_another = "run_workflow" in words or any(
            _is_named(one, words) for one in self._workflows.names()
        )
        return [*recipes, "run_workflow"] if runs_another else recipes

    def _free(self, name: str) -> str:
        try:
            check_name(name, "workflow")
        except ValueError as error:
            raise InputError(f"{error}.") from None
        if name in self._workflows.names():
            raise InputError(f"There is a workflow {name} already. Choose another name, or change that one.")
        return name


def _is_named(name: str, words: str) -> bool:
    return re.search(rf"\b{'[-_ ]'.join(map(re.escape, re.split('[-_]', name)))}\b", words, re.I) is not None


def _words(text: str) -> str:
    if not text.strip():
        raise InputError("Say in words what the workflow should do.")
    if len(text) > LONGEST_TEXT:
        raise InputError(f"That is over the limit of {LONGEST_TEXT:,} characters. Build it in parts.")
    return text.strip()


def _json(value: Any) -> Any:
    try:
        return json.loads(json.dumps(value, allow_nan=False))
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"The sample input is not JSON: {error}.") from None


def _joined(access: Access, files: Paths, writes: Paths, hosts: Iterable[str]) -> Access:
    return Access(
        files=[*dict.fromkeys([*access.files, *absolute_paths(files)])],
        writes=[*dict.fromkeys([*access.writes, *absolute_paths(writes)])],
        hosts=[*dict.fromkeys([*access.hosts, *map(checked_host, hosts)])],
    )


def _lacking(uses: Access, grants: Grants) -> Access:
    files, writes = _refused(uses.files, grants.readable), _refused(uses.writes, grants.writable)
    return _joined(
        Access(),
        [grants.folder / Path(path).expanduser() for path in files],
        [grants.folder / Path(path).expanduser() for path in writes],
        _refused(uses.hosts, grants.reach),
    )


def _refused(targets: Iterable[str], use: Callable[[str], object]) -> Iterator[str]:
    for target in targets:
        try:
            use(target)
        except ActionFailed:
            yield target
