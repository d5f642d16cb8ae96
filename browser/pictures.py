"""Pictures of a page, with secrets painted over before anything is stored or sent."""

import io
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

from .tab import Tab
from .world import Gone

Box = Sequence[float]  # x, y, width, height
MAX_WIDTH = 1280


@dataclass(eq=False)
class Picture:
    jpeg: bytes
    masks: list[Box]
    page_width: float

    def finished(self, outline: Box | None = None) -> bytes:
        if not self.masks and not outline:
            return self.jpeg
        from PIL import Image, ImageDraw

        image = Image.open(io.BytesIO(self.jpeg))
        scale = image.width / self.page_width
        draw = ImageDraw.Draw(image)

        def corners(box: Box) -> list[float]:
            x, y, width, height = box
            return [scale * edge for edge in (x - 3, y - 3, x + width + 3, y + height + 3)]

        for mask in self.masks:
            draw.rectangle(corners(mask), fill="#444")
        if outline:
            draw.rectangle(corners(outline), outline="#e5007d", width=3)
        image.thumbnail((MAX_WIDTH, 4 * MAX_WIDTH))
        out = io.BytesIO()
        image.save(out, "JPEG", quality=60)
        return out.getvalue()


async def take_picture(tab: Tab, secrets: Collection[str]) -> Picture | None:
    """None if the page would not hold still long enough to be masked with certainty."""
    with suppress(Gone):
        world = tab.main
        before = await _secret_boxes(tab, secrets)
        jpeg = await tab.screenshot()
        after = await _secret_boxes(tab, secrets)
        if jpeg and before == after:
            return Picture(jpeg, after, (await world.call("whereAmI"))["width"])
    return None


async def _secret_boxes(tab: Tab, secrets: Collection[str]) -> list[Box]:
    boxes: list[Box] = []
    for world in tab.worlds:
        if found := await world.call("secretBoxes", list(secrets)):
            left, top = await tab.offset(world)
            boxes += [(left + x, top + y, width, height) for x, y, width, height in found]
    return boxes
