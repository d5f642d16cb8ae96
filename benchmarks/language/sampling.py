"""Seeded samples, for runs with a slow model."""

import random
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def sample(cases: Sequence[T], size: int | None) -> list[T]:
    """A smaller sample is the start of a larger one."""
    return random.Random(0).sample(cases, len(cases))[:size] if size else list(cases)
