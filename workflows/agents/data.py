"""`data_agent`: a loop over tools that only read, ending in JSON that fits a schema."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field

from ...models.chat.gateway import LOCAL, Gateway
from ...models.quoting import clip
from ...models.tools.context_window import room_of
from ...models.tools.loop import VARIES, Final, Loop, Rejected, Tool, taking
from ..action import Action, ActionCall, ActionFailed
from .arithmetic import calculator
from .briefing import briefing, deciding
from .grounds import Grounds
from .toolbox import GIVE_UP, Toolbox, senses_of

if TYPE_CHECKING:
    from .schemas import Wanted

STEPS = 12
_INSTRUCTIONS = (
    "Do the task for the input. Call a tool only for a fact or a sum that you need and do not have. "
    "Then finish with the answer. Invent no facts."
)
_ARITHMETIC = re.compile(
    r"calculat|comput|work out|\bsum\b|total|average|how (many|much)|percent|margin|differen|ratio\b",
    re.IGNORECASE,
)
_SHEET = re.compile(r"https?://|\.(csv|tsv|xls[xmb]?|ods|json)\b|sheet|workbook|download", re.IGNORECASE)


class _Inputs(BaseModel):
    task: str
    input: Any
    shape: dict[str, Any] = Field(alias="schema")


def data_action(model: Gateway, tools: Sequence[Action]) -> Action:
    async def perform(arguments: dict[str, Any], call: ActionCall) -> Any:
        wanted, task = _wanted(arguments), arguments["task"]
        grounds, is_small = Grounds(), model.name == LOCAL
        may_calculate = not is_small or bool(_ARITHMETIC.search(task))

        async def look_up(action: Action, given: dict[str, Any]) -> Any:
            inner = ActionCall(f"{call.key}-{len(loop.steps)}", read_only=True)
            try:
                grounds.note(result := await action.perform(given, inner))
                return result
            except ActionFailed as failure:
                if failure.status == "stopped":
                    raise Rejected(failure.message) from None
                raise  # it wrote after all
            finally:
                call.model_calls += inner.model_calls

        async def finish(given: dict[str, Any]) -> Final:
            if "answer" not in given:
                raise Rejected("finish needs an answer.")
            if fault := wanted.fault_in(given["answer"]):
                raise Rejected(f"The answer does not fit its schema: {fault}.")
            stated = wanted.stated(given["answer"])
            grounds.require(stated, f"Leave that out{', or work it out with calculate' * may_calculate}.")
            call.own_words = grounds.own_words(stated)
            return Final(given["answer"])

        ending = Tool("finish", "Give the answer.", taking(answer=wanted.shape | {VARIES: True}), finish)
        with deciding("data_agent", task, model, call) as metered:
            parts = {"Task": task, "Schema of the answer": wanted.given, "Input": arguments["input"]}
            opening = briefing(model, parts)
            for part in (task, arguments["input"]):
                grounds.note(part)
            useful = _called_for(tools, task, opening) if is_small else tools
            own = [*([calculator(grounds)] if may_calculate else []), ending, GIVE_UP]
            box = Toolbox(useful, task, room_of(model).tools, look_up, lambda: own)
            loop = Loop(metered, _INSTRUCTIONS, box.tools, STEPS)
            try:
                return await loop.run(opening)
            finally:
                for step in loop.steps:
                    did = f" [{clip(step.call(), 200)}: {clip(step.observation, 300)}]"
                    call.note(step.thought + did * bool(step.observation))

    return Action(
        "data_agent",
        "Let a model write, extract or look up data. The result fits the schema.",
        _Inputs,
        "Any",
        commits=False,
        perform=perform,
        simulate=lambda arguments: _wanted(arguments).sample(),
    )


def _called_for(tools: Sequence[Action], task: str, opening: str) -> list[Action]:
    """A small model calls any tool that it is shown, so it sees only those that the task has a word of."""
    words = senses_of(task) - {"find"}
    named = [one for one in tools if one.name != "read_sheet" and senses_of(one.name) & words]
    has_sheet = _SHEET.search(" ".join([opening, *(one.definitions for one in named)]))
    return [*named, *(one for one in tools if one.name == "read_sheet" and has_sheet)]


def _wanted(arguments: dict[str, Any]) -> "Wanted":
    from .schemas import Wanted  # jsonschema is slow to import

    try:
        return Wanted(arguments["schema"])
    except ValueError as error:
        raise ActionFailed("stopped", f"The schema of data_agent cannot be used: {error}.") from None
