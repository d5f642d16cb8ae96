"""Whether a reading recipe stands out from the others. If not, choosing it is a guess."""

from ..index.catalogue import WORDS_SHARE, Near
from ..profile import Profile

# Set on the tuning part of the CLINC150 benchmark, for under one wrong plan in a hundred.
CLEAR_SIMILARITY = 0.45
CLEAR_LEAD = 0.25


def rivals_of(profile: Profile, nearest: list[Near]) -> list[Profile]:
    """The other reading recipes that it does not clearly lead. Only embeddings can tell."""
    least = max(_similarity(profile, nearest) - CLEAR_LEAD, WORDS_SHARE)
    others = [near for near in nearest if near.profile is not profile and near.profile.reads]
    return [near.profile for near in others if near.similarity > least]


def is_faint(profile: Profile, nearest: list[Near]) -> bool:
    return _similarity(profile, nearest) < CLEAR_SIMILARITY


def _similarity(profile: Profile, nearest: list[Near]) -> float:
    return next((near.similarity for near in nearest if near.profile is profile), 0)
