"""Telling that the app is still at work on something that the teacher waited for, such as an export."""

import time
from dataclasses import dataclass, field

from .. import timing
from ..run import Turn

WAITED = 1.0  # seconds of a demonstration's delay that show the app to have been at work
POLLING = 3.0  # seconds without a request, after which a page has stopped asking about its job
STALLED = 30  # seconds for which a progress bar may stand still


@dataclass
class Progress:
    """Of the work that `turn` started."""

    turn: Turn
    _bars: list[object] | None = field(default=None, init=False)
    _advanced_at: float = field(default=0, init=False)

    @property
    def was_waited_for(self) -> bool:
        shown = self.turn.evidence
        return shown is not None and (shown.is_late or (shown.reveals and shown.lag > WAITED))

    async def goes_on(self) -> bool:
        turn, now = self.turn, time.time()
        bars = [bar for _, found in await turn.tab.call_everywhere("progress") for bar in found]
        if bars and self._bars is not None and bars != self._bars:
            self._advanced_at = now
        self._bars = bars
        if bars and now - self._advanced_at < STALLED:
            return now - turn.acted_at < timing.JOB
        asked = [one.signature for one in turn.requests]
        is_polling = len(asked) > 1 and asked[-1] in asked[:-1] and now - turn.requests[-1].started < POLLING
        return is_polling and now - turn.acted_at < timing.STEP
