"""The live view: a headless page in the console, which a person can watch, take over, or teach in."""

from .session import Summary
from .sessions import Sessions

__all__ = ["Sessions", "Summary"]
