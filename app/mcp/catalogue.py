"""Which tools there are: one for each recipe and workflow that can be read."""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from mcp.types import Tool, ToolAnnotations

from ...executor.guard.purposes import is_proven_read
from ...recipes.errors import InputError
from ...recipes.evidence import Evidence, step_keys
from ...recipes.recipe import Recipe
from ...recipes.steps import Open, walk
from ...recipes.template import placeholders
from ...recipes.words import describe_step
from ...scheduler.queue.packing import file_params
from ...store.home import Home
from ...workflows.actions.recipes import function_names
from ...workflows.library import WorkflowLibrary
from ...workflows.runtime.checking import mentioned
from ..workflows.outline import outline_of
from ..workflows.shapes import Shape
from . import schemas

Kind = Literal["recipe", "workflow"]
LONGEST_NAME = 64  # that every client takes
STEPS_TOLD = 12
_ACTIONS_THAT_MAY_WRITE = {"write_sheet", "send_mail", "send_slack", "http_request", "run_workflow"}
RESULT_TOOL = "run-result"


@dataclass(frozen=True)
class Offer:
    kind: Kind
    name: str
    tool: Tool
    read_only: bool
    trigger: Shape = field(default_factory=Shape, compare=False)  # of a workflow


class Catalogue:
    def __init__(self, home: Home, folders: Sequence[Path], complain: Callable[[str], None]) -> None:
        self._home, self._workflows = home, WorkflowLibrary(home)
        self._folders, self._warn = " or ".join(map(str, folders)), complain
        self._recipes: dict[str, tuple[object, Offer | None]] = {}
        self._warnings: set[str] = set()
        self._current: tuple[object, dict[str, Offer]] = (None, {})

    def offers(self) -> dict[str, Offer]:
        """By tool name. Only files that have changed are read again."""
        library = self._home.library
        said = _stamp_of(self._home.path / "operations.json")  # what reads, by the user's word
        recipes = {name: (_stamp(library.root / name), said) for name in library.names()}
        workflows = {name: _stamp(self._home.path / "workflows" / name) for name in self._workflows.names()}
        if self._current[0] != (recipes, workflows):
            self._recipes = {name: self._kept_or_read(name, stamp) for name, stamp in recipes.items()}
            found = [offer for _, offer in self._recipes.values() if offer]
            found += filter(None, (self._unless_broken(self._workflow, name) for name in workflows))
            self._current = ((recipes, workflows), {offer.tool.name: offer for offer in found})
        return self._current[1]

    def _kept_or_read(self, name: str, stamp: object) -> tuple[object, Offer | None]:
        kept = self._recipes.get(name)
        return kept if kept and kept[0] == stamp else (stamp, self._unless_broken(self._recipe, name))

    def _unless_broken(self, read: Callable[[str], Offer], name: str) -> Offer | None:
        try:
            return read(name)
        except InputError as error:
            if (warning := f"{name} is not offered: {error}") not in self._warnings:
                self._warnings.add(warning)
                self._warn(warning)
            return None

    def _recipe(self, name: str) -> Offer:
        recipe = self._home.library.load(name)
        if any(isinstance(step, Open) and _has_open_host(step.open) for step in recipe.all_steps()):
            raise InputError(
                "a value is part of a host name in it, so a caller could move it to another site."
            )
        reads = _only_reads(
            recipe, self._home.library.evidence(name), self._home.operations.told(recipe.site)
        )
        tool = Tool(
            name=_tool_name(name),
            title=name,
            description=_description(recipe, reads),
            input_schema=schemas.recipe_input(recipe, file_params(recipe), self._folders),
            output_schema=schemas.recipe_output(recipe),
            annotations=_annotations(reads),
        )
        return Offer("recipe", name, tool, reads)

    def _workflow(self, name: str) -> Offer:
        source = self._workflows.load(name).source
        outline, reads = outline_of(self._home, source), self._calls_only_readers(mentioned(source))
        tool = Tool(
            name=_tool_name(f"{name}-workflow" if name in self._recipes else name),
            title=name,
            description=outline.description or f"Run the workflow {name}.",
            input_schema=schemas.workflow_input(outline.trigger),
            output_schema=schemas.workflow_output(),
            annotations=_annotations(reads),
        )
        return Offer("workflow", name, tool, reads, outline.trigger)

    def _calls_only_readers(self, names: set[str]) -> bool:
        for recipe, function in function_names(self._recipes).items():
            offer = self._recipes[recipe][1]
            if function in names and not (offer and offer.read_only):
                return False
        return names.isdisjoint(_ACTIONS_THAT_MAY_WRITE)


def _stamp(folder: Path) -> object:
    try:
        return {(file.name, (stat := file.stat()).st_mtime_ns, stat.st_size) for file in folder.iterdir()}
    except OSError:  # it is being saved or removed
        return object()


def _stamp_of(file: Path) -> object:
    try:
        return (stat := file.stat()).st_mtime_ns, stat.st_size
    except OSError:
        return None


def _has_open_host(address: str) -> bool:
    return not address.startswith("/") and bool(placeholders(re.split(r"[/?#]", address)[2]))


def _only_reads(recipe: Recipe, evidence: Evidence, told: Mapping[str, str]) -> bool:
    """A step that acts counts only if all that it sent in the demonstration is proven to read."""
    keys = step_keys(recipe)
    shown = [(step, evidence.steps.get(keys[id(step)])) for step in walk(recipe.steps)]
    return not recipe.commits and all(
        all(one.purpose == "login" or is_proven_read(one, told) for one in seen.requests)
        if seen
        else step.only_reads or step.kind in ("open", "go", "hover")
        for step, seen in shown
    )


def result_tool() -> Tool:
    return Tool(
        name=RESULT_TOOL,
        description="Wait for the result of a call that answered with the status running. It starts nothing.",
        input_schema=schemas.result_input(),
        annotations=_annotations(reads=True),
    )


def _annotations(reads: bool) -> ToolAnnotations:
    return ToolAnnotations(
        read_only_hint=reads, destructive_hint=not reads, idempotent_hint=reads, open_world_hint=True
    )


def _description(recipe: Recipe, reads: bool) -> str:
    steps = list(map(describe_step, walk(recipe.steps)))
    told = "; ".join(steps[:STEPS_TOLD]) + "; and more" * (len(steps) > STEPS_TOLD)
    purpose = (
        [recipe.description, *recipe.examples[:3]] if recipe.description or recipe.examples else [recipe.name]
    )
    effect = "It only reads." if reads else "It may change data there."
    return "\n".join(
        [*filter(None, purpose), f"Works in a browser on {recipe.site}. {effect}", f"Steps: {told}."]
    )


def _tool_name(name: str) -> str:
    """A name with other letters, or a longer one, keeps what fits and ends in a digest."""
    if re.fullmatch(rf"[\w-]{{1,{LONGEST_NAME}}}", name, re.ASCII) and name != RESULT_TOOL:
        return name
    kept = re.sub(r"[^\w-]", "", name, flags=re.ASCII).strip("-_") or "tool"
    return f"{kept[: LONGEST_NAME - 9]}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
