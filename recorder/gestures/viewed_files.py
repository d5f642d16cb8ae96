"""A PDF that opens in the browser's own viewer is a download, and what is done in the viewer is no step."""

from ..capture.events import Event
from .merge import Gesture


def with_viewed_files(gestures: list[Gesture]) -> list[Gesture]:
    kept: list[Gesture] = []
    viewed: set[str] = set()
    for gesture in gestures:
        if _bare(gesture.page) in viewed and gesture.kind != "open":
            continue
        kept.append(gesture)
        files = [one for one in gesture.requests if one.brought_pdf and one.kind == "document"]
        if files and gesture.kind != "open":
            viewed |= {_bare(url) for one in files for url in (one.url, *one.redirects)}
            # In a run the tab stays where it was.
            gesture.effects = [one for one in gesture.effects if one.request or _bare(one.page) not in viewed]
            if not gesture.of("download"):
                gesture.effects.append(Event(kind="download", at=files[0].started))
    return kept


def _bare(address: str) -> str:
    return address.partition("#")[0].partition("?")[0]
