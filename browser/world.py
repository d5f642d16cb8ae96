"""Running the in-page code in one frame's isolated world, which the page can neither see nor forge."""

import asyncio
import json
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from playwright.async_api import CDPSession
from playwright.async_api import Error as PlaywrightError

from .bundle import link

CALL_TIMEOUT = 90  # a call waits while a navigation is pending, and some answers are slow
JS = Path(__file__).with_name("js")

_CALL = """async function (name, args) {
  showonce.refreshStaleRoots();
  const revive = (arg) => (arg?.$element >= 0 ? showonce.elementNumbered(arg.$element) : arg);
  return JSON.stringify((await showonce[name](...JSON.parse(args).map(revive))) ?? null);
}"""


class Gone(Exception):
    """The element, or its whole document, went away."""


class PageCodeError(Exception):
    """The in-page code failed."""


@cache
def script(*, recording: bool) -> str:
    """Defines `showonce` as what `js/api.js` lists, once in a document."""
    api = link(JS / "api.js", without=None if recording else JS / "record")
    start = (
        "showonce.startCapture()"
        if recording
        else "showonce.installClickShield(); showonce.hurryAnimations()"
    )
    return (
        "if (!Object.hasOwn(globalThis, 'showonce')) {"
        f" const showonce = {api}; showonce.watchChanges(); {start}; globalThis.showonce = showonce; }}"
    )


@dataclass(eq=False)
class World:
    """One document in one frame."""

    session: CDPSession
    context_id: int
    frame_id: str

    async def call(self, function: str, *args: object) -> Any:
        """Call a function that `js/api.js` lists. Arguments travel as data, never as source."""
        plain = [{"$element": arg.number} if isinstance(arg, Element) else arg for arg in args]
        result = await self._run(_CALL, [{"value": function}, {"value": json.dumps(plain)}])
        answer = json.loads(result["value"])
        if "\\ud" in result["value"]:  # a text that was cut short can end in half an emoji
            return json.loads(json.dumps(answer, ensure_ascii=False).encode(errors="replace"))
        return answer

    async def handle(self, number: int) -> str:
        """The element's object id, for DevTools commands."""
        return (await self._run("(n) => showonce.elementNumbered(n)", [{"value": number}]))["objectId"]

    async def call_on_node(self, function: str, backend_node_id: int) -> None:
        node = await self.send(
            "DOM.resolveNode", backendNodeId=backend_node_id, executionContextId=self.context_id
        )
        await self._run(
            "(name, el) => showonce[name](el)",
            [{"value": function}, {"objectId": node["object"]["objectId"]}],
        )

    async def send(self, method: str, **params: object) -> dict[str, Any]:
        try:
            async with asyncio.timeout(CALL_TIMEOUT):
                return await self.session.send(method, params)
        except PlaywrightError as error:
            raise Gone(error.message) from None

    async def _run(self, declaration: str, arguments: list[dict[str, object]]) -> dict[str, Any]:
        reply = await self.send(
            "Runtime.callFunctionOn",
            functionDeclaration=declaration,
            executionContextId=self.context_id,
            arguments=arguments,
            awaitPromise=True,
        )
        if failure := reply.get("exceptionDetails"):
            text = failure.get("exception", {}).get("description", failure["text"])
            raise (Gone if re.search("element is gone|showonce is not defined", text) else PageCodeError)(
                text
            )
        return reply["result"]


@dataclass(frozen=True)
class Element:
    world: World
    number: int
    row: int | None = field(default=None, compare=False)  # the record that it was found in

    async def call(self, function: str, *args: object) -> Any:
        return await self.world.call(function, self, *args)
