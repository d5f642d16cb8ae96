"""Files for the tasks that upload."""

from pathlib import Path

from PIL import Image

from ..apps.base import CACHE


def picture(name: str, width: int) -> str:
    path = _place(name)
    if not path.exists():
        Image.new("RGB", (width, 60), "teal").save(path)
    return str(path)


def text_file(name: str) -> str:
    path = _place(name)
    if not path.exists():
        path.write_text(f"Contents of {name}\n")
    return str(path)


def _place(name: str) -> Path:
    (CACHE / "samples").mkdir(parents=True, exist_ok=True)
    return CACHE / "samples" / name
