"""Actions as a model's tools: a shortlist of them, and short names for the files that they give."""

import math
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from functools import cached_property
from pathlib import PurePath
from typing import Any, NoReturn

from ...models.quoting import clip
from ...models.tools.loop import Rejected, Stuck, Tool, taking
from ...models.tools.schemas import inlined
from ..action import Action, ActionFailed
from ..values import map_texts

Perform = Callable[[Action, dict[str, Any]], Awaitable[Any]]

FOUND_AT_ONCE = 4
TEXT = {"type": "string"}


async def _give_up(arguments: dict[str, Any]) -> NoReturn:
    raise Stuck(f"it gave up ({clip(str(arguments.get('reason', '')), 500).rstrip('.')})")


GIVE_UP = Tool("give_up", "Stop, if it cannot be done.", taking(reason=TEXT), _give_up)


class Toolbox:
    def __init__(
        self,
        actions: Sequence[Action],
        task: str,
        count: int,
        perform: Perform,
        own: Callable[[], Sequence[Tool]],
    ) -> None:
        """Offers the `count` actions that are nearest to the task, and a way to find the others."""
        self._actions, self._perform, self._own = list(actions), perform, own
        self._files: dict[str, str] = {}
        self._offered: dict[str, Tool] = {}
        finder = Tool(
            "find_tools", "Find more tools, by words for what they do.", taking(words=TEXT), self._find
        )
        self._finders = [finder] * (len(actions) > count)
        self._taken = {"read_more", finder.name, *(tool.name for tool in own())}
        self._offer(self._nearest(task)[:count] if len(actions) > count else actions)

    def tools(self) -> list[Tool]:
        return [*self._offered.values(), *self._finders, *self._own()]

    def _offer(self, actions: Sequence[Action]) -> None:
        for action in sorted(
            actions, key=lambda one: (one.commits, one.name)
        ):  # a small model favours the first
            if action.name not in self._offered:
                self._offered[action.name] = self._as_tool(action)

    def _as_tool(self, action: Action) -> Tool:
        async def use(arguments: dict[str, Any]) -> Any:
            try:
                given = action.bind((), map_texts(arguments, lambda text: self._files.get(text, text)))
            except ActionFailed as failure:
                raise Rejected(failure.message) from None
            result = await self._perform(action, given)
            return "Done." if result in (None, {}) else map_texts(result, self._short_name)

        name = f"{action.name}_recipe" if action.name in self._taken else action.name
        parameters = {"properties": {}, **inlined(action.inputs.model_json_schema())}
        description = clip(action.description, 200).replace("<", "\\u003c")
        return Tool(
            name, description, parameters | {"additionalProperties": False}, use, takes_json_text=True
        )

    def _short_name(self, text: str) -> str:
        """A small model spends long on a download's path, and mistypes it."""
        path = PurePath(text)
        if not (path.is_absolute() and path.suffix and "runs" in path.parts[-4:-3]):
            return text
        name, number = path.name, 1
        while self._files.setdefault(name, text) != text:
            number += 1
            name = f"{path.stem}-{number}{path.suffix}"
        return name

    async def _find(self, arguments: dict[str, Any]) -> list[str]:
        found = self._nearest(str(arguments.get("words", "")))[:FOUND_AT_ONCE]
        self._offer(found)
        return [self._offered[action.name].line() for action in found]

    def _nearest(self, text: str) -> list[Action]:
        """By the words shared, of which a rare one counts for more."""
        wanted, holders = senses_of(text), Counter(sense for senses in self._senses for sense in senses)
        scores = [
            sum(math.log(1 + len(self._actions) / holders[sense]) for sense in senses & wanted)
            for senses in self._senses
        ]
        return [self._actions[at] for at in sorted(range(len(scores)), key=lambda at: -scores[at])]

    @cached_property
    def _senses(self) -> list[set[str]]:
        return [
            senses_of(" ".join([action.name, action.description, *action.inputs.model_fields]))
            for action in self._actions
        ]


def senses_of(text: str) -> set[str]:
    from ...synthesizer.text.tokens import senses_in

    return senses_in(text[:5_000].replace("_", " "))
