"""Reading a value from the page."""

from ..run import Turn


async def read(turn: Turn) -> None:
    name = turn.step.action.output
    turn.run.outputs[name] = turn.run.values[f"outputs.{name}"] = await turn.target_element.call("valueOf")
    turn.checked = True
