"""The live sessions of one server."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import Any

from fastapi import HTTPException

from ....executor.specs import RunSpecs
from ....recipes.errors import InputError
from ....recipes.recipe import origin_of, site_of
from ....recipes.revising.second_example import require_same_site
from ...api import Showonce
from . import limits
from .api import LiveShowonce
from .session import Kind, Session, Summary
from .showing import LiveTeacher
from .teaching import log_in, teach


class Sessions:
    def __init__(self, showonce: Showonce) -> None:
        self._showonce = showonce
        self._sessions: dict[str, Session] = {}

    def start(self, title: str, work: Callable[[Showonce], Awaitable[Any]]) -> Session:
        """What `work` returns becomes the session's result, as JSON. Answers 429 past the limit."""
        return self._start("run", title, lambda _, showonce: work(showonce))

    def run(self, name: str, params: Mapping[str, object], dry_run: bool, account: str | None) -> Session:
        RunSpecs(self._showonce.home, name, account=account).of(params)  # bad values start no session
        title = f"{'Rehearse' if dry_run else 'Run'} {name}"
        return self._start(
            "run", title, lambda _, showonce: showonce.run_showable(name, params, dry_run, account)
        )

    def show_me(self, run_id: str) -> Session:
        from ...mending.later import spec_to_take_up

        home = self._showonce.home
        stopped = home.history.get(run_id)
        spec_to_take_up(home, stopped, show=False)  # a run with no way back starts no session
        title = f"Show {stopped.recipe} the way on"
        if any(one.title == title for one in self._under_way()):
            raise InputError(f"{stopped.recipe} is being shown already. Finish or stop that first.")
        return self.start(title, lambda showonce: showonce.show_me(stopped.id))

    def check(self, names: Sequence[str]) -> Session:
        async def check_each(showonce: Showonce) -> dict[str, Any]:
            return {"runs": [await showonce.check(name) for name in names]}

        return self.start(f"Check {names[0] if len(names) == 1 else 'every recipe'}", check_each)

    def teach(
        self, name: str, url: str, say: str | None, params: Mapping[str, object], also: bool
    ) -> Session:
        from ...teaching import brief_of

        brief, title = brief_of(name, url, say or None, params, also), f"Teach {name}"
        if also:
            require_same_site(self._showonce.home.library.load(name), origin_of(brief.url))
        if any(one.kind == "teach" and one.title == title for one in self._under_way()):
            raise InputError(f"{name} is being taught already. Finish or stop that first.")
        return self._start("teach", title, lambda session, showonce: teach(session, showonce, brief))

    def login(self, url: str, account: str | None) -> Session:
        title = f"Sign in to {site_of(url)}"
        return self._start(
            "login", title, lambda session, showonce: log_in(session, showonce, url, account or None)
        )

    def list(self) -> Sequence[Summary]:
        """Newest first, with the last few that have ended."""
        return [session.summary() for session in reversed(self._sessions.values())]

    def get(self, id: str) -> Session | None:
        return self._sessions.get(id)

    async def close(self) -> None:
        under_way = self._under_way()
        for session in under_way:
            session.was_left = True
            session.stop()
        for session in under_way:
            await session.ended.wait()

    def _under_way(self) -> Sequence[Session]:
        return [session for session in self._sessions.values() if not session.ended.is_set()]

    def _start(
        self, kind: Kind, title: str, work: Callable[[Session, LiveShowonce], Awaitable[Any]]
    ) -> Session:
        if len(self._under_way()) >= limits.SESSIONS:
            raise HTTPException(
                429, f"{limits.SESSIONS} live sessions are under way, which is the limit. Stop one first."
            )
        for old in [one for one in self._sessions.values() if one.ended.is_set()][: -limits.ENDED_KEPT]:
            del self._sessions[old.id]
        session = Session(kind, title)
        # What teaching and signing in say is meant for a terminal.
        progress = session.say if kind == "run" else lambda _: None
        showonce = LiveShowonce(
            self._showonce, session.person, progress, session.input, partial(LiveTeacher, session)
        )
        self._sessions[session.id] = session
        session.begin(lambda: work(session, showonce))
        return session
