"""A request of its own within a reply, perhaps after words that drop what was open."""

import re
from collections.abc import Callable

from ..index.catalogue import Catalogue
from ..match.by_finding import offer, readings
from ..match.by_words import SHORTLIST
from ..match.outcome import UNLIKE
from ..plan import Plan, offering_guesses
from ..profile import Profile
from ..text.tokens import senses_in
from ..text.wording import tidy

MOST_STARTS = 5
_LEADING_UP = re.compile(r"[,.:;!?–—] | - |\b(?:and|actually|instead|first|just|but|so|then) ", re.I)
_TRAILING = re.compile(r",? (?:instead|first)\W*$")


def new_task(
    reply: str, open_one: Profile, catalogue: Catalogue, surely: Callable[[str], Plan | None]
) -> Plan | None:
    starts = [0, *(found.end() for found in _LEADING_UP.finditer(reply))][:MOST_STARTS]
    tails = dict.fromkeys(tidy(_TRAILING.sub("", reply[start:])) for start in starts)
    texts = [
        text
        for text in tails
        if text and (catalogue.shapes_within(text) or catalogue.knows_any(senses_in(text)))
    ]
    for text in texts:
        if plan := surely(text):
            return offering_guesses(plan)
    others = [
        found[0]
        for text in texts
        if catalogue.knows_any(senses_in(text) - open_one.senses)
        and (found := readings(text, catalogue.nearest(text, SHORTLIST), catalogue))
        and senses_in(found[0].found.rest) & found[0].profile.senses - open_one.senses
    ]
    return offer([max(others, key=lambda one: one.score)], catalogue, UNLIKE) if others else None
