"""How Monty is set up, and how its errors read, for checking and for running alike."""

import sys
from typing import Any

from pydantic_monty import MontyRuntimeError, MontySyntaxError, ResourceLimits

from .. import limits

# By the processor's clock, so that a busy or sleeping machine does not use up a workflow's time.
# Monty has that clock only on Linux.
_CLOCK = "cpu" if sys.platform == "linux" else "wall"
POOL: dict[str, Any] = {"max_processes": 1, "execution_clock": _CLOCK, "request_timeout": 600}
GLOBALS = {"__name__": "workflow"}  # so that `if __name__ == "__main__":` does not run main a second time
OUTSIDE_MAIN = "actions can be called only while main runs, and Showonce calls main itself"
FILE = "<python-input-0>"  # Monty's name for the first code that it is fed
_SUSPENSIONS_PER_CALL = 10


def resource_limits() -> ResourceLimits:
    return {
        "max_feed_duration_secs": limits.COMPUTE_SECONDS,
        "max_memory": limits.MEMORY_BYTES,
        "max_suspensions": _SUSPENSIONS_PER_CALL * limits.CALLS,
    }


def described(error: MontyRuntimeError | MontySyntaxError) -> tuple[int | None, str]:
    """The line of the workflow's file, and the cause."""
    line = next((frame.line for frame in reversed(error.traceback()) if frame.filename == FILE), None)
    cause = error.display("type-msg")
    if cause.startswith("TimeoutError") and "limit" in cause:
        return line, f"it computed for longer than the limit of {limits.COMPUTE_SECONDS} seconds"
    if cause.startswith("MemoryError"):
        return line, f"it needed more than the limit of {limits.MEMORY_BYTES // 2**20} MB of memory"
    return line, cause
