"""Telling a link of the app's own navigation from one that names a record among its like."""

from collections.abc import Collection
from urllib.parse import parse_qsl, unquote, urlsplit

from ..capture.events import Described
from .sentence import Sentence


def is_navigation(element: Described, links_after: Collection[str], sentence: Sentence) -> bool:
    """`links_after` are those of the page that it led to."""
    if element.role != "link" or element.column or element.links_by_id:
        return False
    address, neighbours = element.fingerprint.get("href", ""), element.neighbour_links
    # A folder in a side tree: its address holds its name letter for letter, as no menu's does.
    is_spelled = sentence.spells(element.name) and element.name in _parts(address)[1:]
    if is_spelled and any(_is_same_kind(address, other) for other in neighbours):
        return False
    if any(container.kind == "navigation" for container in element.containers):
        return True
    if not neighbours:
        return len(_parts(address)) == 1 and address in links_after
    if 2 * sum(_is_same_kind(address, other) for other in neighbours) <= len(neighbours):
        return True
    stays = address in links_after and 2 * sum(other in links_after for other in neighbours) > len(neighbours)
    # /admin/suppliers and /wiki/Parking are alike in form, and a list of records may stay beside its record.
    is_data = element.name in _parts(address) or len(element.name.split()) > 1
    return stays and not (is_data and sentence.spells(element.name))


def _is_same_kind(address: str, other: str) -> bool:
    """They differ in one part, which stands under something that they share, as /wiki/A and /wiki/B do."""
    own, others = _parts(address), _parts(other)
    differing = [at for at, (one, two) in enumerate(zip(own, others, strict=False)) if one != two]
    return len(own) == len(others) and len(differing) == 1 and differing[0] > 0


def _parts(address: str) -> list[str]:
    parts = urlsplit(address)
    segments = f"{parts.path}/{parts.fragment.lstrip('!')}".split("/")
    return [*map(unquote, filter(None, segments)), *(one for pair in parse_qsl(parts.query) for one in pair)]
