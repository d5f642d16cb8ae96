"""A task: what a teacher says and does, other values to run it with, and what it must change."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from string import Formatter

from playwright.async_api import Page
from showonce.recipes.recipe import Recipe

from ..apps.base import CACHE
from ..content import Change
from ..hands import unwatched
from ..outputs import Wanted

Values = dict[str, str]
Gestures = Callable[[Page, Values], Awaitable[None]]
Changes = Callable[[Values], list[Change]]


def nothing(_: Values) -> list[Change]:
    return []


@dataclass(frozen=True)
class Task:
    app: str
    name: str
    start: str
    sentence: str
    shown: Values
    others: list[Values]
    expect: Changes
    on_the_way: Changes  # what a run that did not finish may rightly leave behind, such as a draft
    commit: str  # a pattern for "METHOD /path" of the request that makes the change
    record: tuple[str, str] | None  # the parameter that names an existing record, and that record's kind
    refused: Values  # values that the app itself refuses
    gives: Callable[[Values], Wanted] | None  # what one of its outputs must be
    sign_in: Callable[[Page], Awaitable[None]]
    gestures: Gestures

    @property
    def said(self) -> str:
        """The teacher's sentence, in which a file goes by its name."""
        named = {name: Path(value).name for name, value in self.shown.items() if value.startswith(str(CACHE))}
        return self.sentence.format_map(self.shown | named)

    def request(self, values: Values, recipe: Recipe) -> str:
        """The sentence with other values. All but lists are quoted, since planning is not scored here."""
        lists = [param.example for param in recipe.params.values() if isinstance(param.example, list)]
        bare = {
            name
            for name, shown in self.shown.items()
            if any(all(one in shown for one in items) for items in lists)
        }
        bare |= set(re.findall(r'[“"「]\{(\w+)\}', self.sentence))
        return self.sentence.format_map(
            {name: text if name in bare else f"“{text}”" for name, text in values.items()}
        )

    async def demonstrate(self, page: Page, values: Values) -> None:
        with unwatched():  # a run with a saved login never sees these controls
            await self.sign_in(page)
        await self.gestures(page, values)


@dataclass
class TaskList:
    app: str
    start: str
    sign_in: Callable[[Page], Awaitable[None]]
    tasks: list[Task] = field(default_factory=list)

    def __call__(
        self,
        sentence: str,
        rows: Sequence[Sequence[str] | str],
        expect: Changes = nothing,
        *,
        gives: Callable[[Values], Wanted] | None = None,
        commit: str = "",
        record: tuple[str, str] | None = None,
        refused: Values | None = None,
        on_the_way: Changes = nothing,
    ) -> Callable[[Gestures], Gestures]:
        """Declare a task. Each row fills the sentence's blanks in order; the first is demonstrated."""
        names = [name for _, name, _, _ in Formatter().parse(sentence) if name]
        shown, *others = (dict(zip(names, [r] if isinstance(r, str) else r, strict=True)) for r in rows)

        def declare(gestures: Gestures) -> Gestures:
            task = Task(
                app=self.app,
                name=gestures.__name__.replace("_", "-"),
                start=self.start,
                sentence=sentence,
                shown=shown,
                others=others,
                expect=expect,
                on_the_way=on_the_way,
                commit=commit,
                record=record,
                refused=refused or {},
                gives=gives,
                sign_in=self.sign_in,
                gestures=gestures,
            )
            self.tasks.append(task)
            return gestures

        return declare
