"""How long a run waits, in seconds. Waits end when the page is ready; these only bound them."""

import asyncio
import time
from collections.abc import Awaitable, Callable

POLL = 0.02
QUIET = 0.3  # without a change or a request, the page has settled
LIST_QUIET = 0.05  # the same, before a record is picked from a list
CUE_QUIET = 1.5  # the same, when the page has yet to say what the teacher waited for
REACTION = 0.12  # for a detour's own click or scroll to show
EDITOR_HANDOVER = 0.6
GRACE = 2.0  # for something late that gave no sign, before a run stops
BUSY = 10  # a spinner that outlasts this is decoration
ANSWER = 30  # for a page or a list
COMMIT_ANSWER = 60
COVERED = 8  # for a toast or a closing dialog to get out of the way
STEP = 120
JOB = 1800  # for work whose progress bar keeps advancing
FILE = 300  # for a server that makes a download before it answers
MAX_EXPECTED_DELAY = 3  # a later request is no direct answer to the action


async def until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.time() + seconds
    while not (met := bool(condition())) and time.time() < deadline:
        await asyncio.sleep(POLL / 4)
    return met


async def until_page(condition: Callable[[], Awaitable[object]], seconds: float) -> bool:
    deadline = time.time() + seconds
    while not (met := bool(await condition())) and time.time() < deadline:
        await asyncio.sleep(POLL)
    return met
