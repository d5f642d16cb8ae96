"""A scratch home with the benchmark's recipes and the user's own models."""

import json
import tempfile
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from showonce.app import Showonce
from showonce.store.home import Home
from showonce.store.wordings.learned import Learned, add_learned

SAVING = [{"click": {"button": "Save"}, "commit": True}]
READING = [{"read": {"textbox": "Answer", "as": "answer"}}]


def recipe(name: str, examples: Sequence[str], params: Mapping[str, object], steps: Sequence[object]) -> dict:
    site = "http://example.com"
    return {"format": 1, "name": name, "examples": examples, "site": site, "params": params, "steps": steps}


@asynccontextmanager
async def library(
    recipes: Iterable[dict], learned: Mapping[str, Sequence[Learned]] | None = None, model: str | None = None
) -> AsyncIterator[Showonce]:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "models").symlink_to(Home().models)
        Path(scratch, "fitted").symlink_to(Home().fitted)
        for one in recipes:
            folder = Path(scratch, "recipes", one["name"])
            folder.mkdir(parents=True)
            (folder / "recipe.yaml").write_text(json.dumps(one, ensure_ascii=False), encoding="utf-8")
            for example in (learned or {}).get(one["name"], ()):
                add_learned(folder, example)
        async with Showonce(scratch, model) as showonce:
            yield showonce
