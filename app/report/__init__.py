"""A run as one self-contained HTML page: each step, with the demonstration beside today's page."""

import base64
import mimetypes
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from ...recipes.errors import InputError
from ...recipes.results import RunResult
from ...store.home import Home
from ...store.library import PICTURES


def render_report(home: Home, result: RunResult) -> str:
    taught, today = _taught_pictures(home, result), home.run_folder(result.id)
    steps = [
        {
            "report": step,
            "taught": _embed(taught.get(step.key)),
            "today": _embed(today / Path(step.picture).name if step.picture else None),
            "repairs": [one for one in result.repairs if (one.block, one.step) == (step.block, step.number)],
        }
        for step in result.steps
    ]
    source = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    page = Environment(autoescape=True, undefined=StrictUndefined).from_string(source)
    return page.render(run=result, steps=steps)


def _taught_pictures(home: Home, result: RunResult) -> dict[str, Path]:
    """By step key. A run outlives its recipe, and its report does without them."""
    try:
        folder, evidence = home.library.folder(result.recipe), home.library.evidence(result.recipe)
    except InputError:
        return {}
    return {
        key: folder / PICTURES / Path(step.picture).name
        for key, step in evidence.steps.items()
        if step.picture
    }


def _embed(path: Path | None) -> str | None:
    if path is None or not path.is_file():
        return None
    kind = mimetypes.guess_type(path.name)[0] or "image/webp"  # the one type that Python 3.11 lacks
    return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
