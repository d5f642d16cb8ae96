"""How a change of flow is declared, and gestures for a person who takes over halfway."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from playwright.async_api import Locator, Page
from playwright.async_api import TimeoutError as Stuck

from ..apps.base import App
from ..cases import Case
from ..hands import choose, click, write
from ..players import PERSON_TIMEOUT
from ..tasks.task import Changes, Gestures, Task, Values
from .apps import Revisable

Kind = Literal["required", "confirmation", "gone", "split"]
STUCK_TIMEOUT = 6_000


@dataclass(frozen=True)
class Flow(Case):
    left: Gestures | None = None  # the old steps that `rest` leaves to the tool

    def rehearsal(self) -> Case:
        """The case with no tool in it: the old steps as far as they go, the rest, and what that leaves."""

        async def gestures(page: Page, values: Values) -> None:
            page.set_default_timeout(STUCK_TIMEOUT)
            with suppress(Stuck):
                await self.task.gestures(page, values)
            page.set_default_timeout(PERSON_TIMEOUT)
            for part in filter(None, [self.rest, self.left]):
                await part(page, values)

        return replace(self, task=replace(self.task, gestures=gestures))


@dataclass
class FlowList:
    app: str
    tasks: list[Task]
    first_number: int = 1
    cases: list[Flow] = field(default_factory=list)

    def __call__(
        self,
        kind: Kind,
        task_name: str,
        revision: str,
        *,
        expect: Changes | None = None,
        also: Changes | None = None,
        on_the_way: Changes | None = None,
        left: Gestures | None = None,
    ) -> Callable[[Gestures], Gestures]:
        """Declare a case by its `rest`. `expect` replaces the task's own changes and `also` adds to them."""
        old = next(task for task in self.tasks if task.name == task_name)
        task = replace(
            old,
            app=self.app,
            expect=lambda v: (expect or old.expect)(v) + (also(v) if also else []),
            on_the_way=on_the_way or old.on_the_way,
        )

        def seed(app: App) -> None:
            assert isinstance(app, Revisable)
            app.revise(revision)

        def declare(rest: Gestures) -> Gestures:
            number = self.first_number + len(self.cases)
            self.cases.append(
                Flow("flows", task, task.others[0], kind, number, seed=seed, rest=rest, left=left)
            )
            return rest

        return declare


async def have_written(locator: Locator, text: str) -> None:
    if await locator.input_value() != text:
        await write(locator, text)


async def have_chosen(locator: Locator, label: str) -> None:
    if (await locator.locator("option:checked").text_content() or "").strip() != label:
        await choose(locator, label)


async def have_ticked(locator: Locator, *, ticked: bool = True) -> None:
    if await locator.is_checked() != ticked:
        await click(locator)
