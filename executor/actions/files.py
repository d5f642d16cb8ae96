"""Giving a page a file: through its input, its chooser or a drop."""

from pathlib import Path

from playwright.async_api import TimeoutError as PlaywrightTimeout

from ...recipes.steps import Upload
from ...recipes.template import sole_hole
from .. import timing
from ..errors import Missed, Stop
from ..run import Turn
from ..search.reachability import point_of, shielded_click


async def upload(turn: Turn) -> None:
    assert isinstance(turn.step, Upload)
    element, paths = turn.target_element, _paths(turn, turn.step.upload.value)
    turn.act.texts = {"text": ["\n".join(Path(path).name for path in paths)]}
    if (await element.call("fieldState"))["kind"] == "file":
        await element.world.send(
            "DOM.setFileInputFiles", files=paths, objectId=await element.world.handle(element.number)
        )
    elif turn.step.upload.drop:
        if not (point := await point_of(turn, element)):
            raise Missed
        data = {"items": [], "files": paths, "dragOperationsMask": 1}
        for phase in ("dragEnter", "dragOver", "drop"):
            await turn.tab.session.send(
                "Input.dispatchDragEvent", {"type": phase, "x": point[0], "y": point[1], "data": data}
            )
    else:
        try:
            async with turn.tab.page.expect_file_chooser(timeout=timing.BUSY * 1000) as opening:
                await shielded_click(turn, element)
        except PlaywrightTimeout:
            raise Stop("it did not ask for a file") from None
        await (await opening.value).set_files(paths)


def _paths(turn: Turn, template: str) -> list[str]:
    """Only a whole parameter or a fixed path names a file, so that no value can be spliced into one."""
    hole = sole_hole(template)
    if not hole and turn.render(template) != template:
        raise Stop("a file must be one whole parameter")
    value = turn.values[hole.name] if hole else template
    paths = [Path(str(one)).expanduser().resolve() for one in (value if isinstance(value, list) else [value])]
    if missing := next((path for path in paths if not path.is_file()), None):
        raise Stop(f'there is no file "{missing}"', "setup")
    return [str(path) for path in paths]
