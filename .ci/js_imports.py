"""The JavaScript's imports, those of types too, run one way between folders and never in a circle."""

import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Each may import only itself and what stands after it. Those that share a place do not import each other.
LAYERS = {
    "browser/js": ["api.js | worker", "record", "repair", "act | observe | read", "locate", "dom", "text"],
    "app/server/static": ["console.js", "pages", "live | settings", "components", "lib"],
}
IMPORT = re.compile(r'\b(?:from |import[ (])"(\.[^"]+\.js)"')


def faults_in(folder: Path, layers: list[str]) -> Iterator[str]:
    places = {name: place for place, layer in enumerate(layers) for name in layer.split(" | ")}
    graph = {
        file: [(file.parent / path).resolve() for path in IMPORT.findall(file.read_text(encoding="utf-8"))]
        for file in sorted(folder.rglob("*.js"))
    }
    layer_of = {file: file.relative_to(folder).parts[0] for file in graph}
    for file, sources in graph.items():
        own = layer_of[file]
        if own not in places:
            yield f"{file} is in no layer. Add {own} to LAYERS in .ci/js_imports.py."
            continue
        for source in sources:
            other = layer_of.get(source, "")
            if other != own and places.get(other, -1) <= places[own]:
                yield f"{file} may not import {source}. Imports run {' > '.join(layers)}."
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        yield f"Imports run in a circle: {' -> '.join(map(str, reversed(error.args[1])))}."


def import_faults() -> list[str]:
    return [fault for folder, layers in LAYERS.items() for fault in faults_in(ROOT / folder, layers)]
