"""Blocking writes, in a dry run and during a detour, and telling writes from the rest at any time."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Route, WebSocketRoute

from ..browser.calls import Call
from ..browser.traffic import call_from, call_from_message
from ..recipes.evidence import Exchange, Purpose
from ..recipes.values import Value
from .endings import Stop
from .run import Run, Turn
from .signs import is_like


class Fence:
    def __init__(self, run: Run) -> None:
        self.blocked: list[Call] = []
        self._run = run
        self._depth = 0
        self._known: dict[str, set[Purpose]] = {}
        for shown in run.order.evidence.steps.values():
            for exchange in shown.exchanges:
                self._known.setdefault(f"{exchange.method} {exchange.endpoint}", set()).add(exchange.purpose)

    async def raise_for_good(self) -> None:
        self._depth += 1
        await self._run.window.context.route("**/*", self._screen)
        await self._run.window.context.route_web_socket("**/*", self._screen_socket)

    @asynccontextmanager
    async def raised(self) -> AsyncIterator[None]:
        context = self._run.window.context
        self._depth += 1
        if self._depth == 1:
            await context.route("**/*", self._screen)
        try:
            yield
        finally:
            self._depth -= 1
            if not self._depth:
                with suppress(PlaywrightError):
                    await context.unroute("**/*", self._screen)

    def is_write(self, call: Call, turn: Turn | None) -> bool:
        """`turn` is the one during which it was sent."""
        shown = turn.evidence.exchanges if turn and turn.evidence else []
        here = {one.purpose for one in shown if f"{one.method} {one.endpoint}" == call.signature}
        if turn and turn.report.block == "login":
            return False
        if call.method == "WS":
            expected = "write" in here and not any(one.carries for one in shown if one.method == "WS")
            return expected or (call.may_write and "read" not in here and bool(call.carried(self._entered())))
        known = here or self._known.get(call.signature, set())
        if not call.may_write:
            return "write" in here and turn is not None and turn.claimed
        if known:
            return bool(known & {"write", "draft"}) or (
                "background" in known
                and self._carries(call)
                and not call.looks_like_upkeep
                and not call.looks_like_telemetry
            )
        return not (
            call.looks_like_read
            or call.looks_like_telemetry
            or (call.looks_like_upkeep and not self._carries(call))
            or any(self._is_same_read(call, one) for one in shown)
        )

    def _is_same_read(self, call: Call, shown: Exchange) -> bool:
        """The step's own read, with this run's record in its address."""
        ends_alike = call.endpoint.rpartition("/")[2] == shown.endpoint.rpartition("/")[2]
        is_read = shown.purpose == "read" and shown.method == call.method
        return is_read and ends_alike and is_like(call.url, shown.endpoint, self._run.values)

    def is_known_commit(self, call: Call) -> bool:
        is_known = "write" in self._known.get(call.signature, ())
        return is_known and (call.method != "WS" or self._carries(call))

    def may_be_commit(self, write: Call) -> bool:
        """Whether a write of a person's may do what one of the recipe's commits is for."""
        run = self._run
        if self.is_known_commit(write) or write.signature in self._known:
            return self.is_known_commit(write)
        commits = [run.evidence_for(step) for step in run.order.recipe.all_steps() if step.commit]
        unseen = not all(shown and shown.writes for shown in commits)
        return unseen or (bool(commits) and bool(write.carried(run.plain_values | self._entered())))

    def writes(self) -> list[tuple[Turn, Call]]:
        """Every write that left the browser in this run, with the turn that it was sent in."""
        turns, blocked = self._run.turns, [(call.signature, call.fields) for call in self.blocked]
        ends = [turn.began_at_call for turn in turns[1:]] + [len(self._run.calls)]
        sent = [
            (turn, call)
            for turn, end in zip(turns, ends, strict=False)
            for call in self._run.calls[turn.began_at_call : end]
        ]
        return [
            (turn, call)
            for turn, call in sent
            if self.is_write(call, turn) and (call.signature, call.fields) not in blocked
        ]

    def _entered(self) -> dict[str, Value]:
        typed = [
            turn
            for turn in self._run.turns
            if turn.step.kind == "fill" and turn.report.block == "steps" and turn.acted_at
        ]
        texts = [_text_typed(turn) for turn in typed]
        # A page that saves at every key also sends the text without its last character.
        return {
            text: text for whole in texts for text in (whole, whole[:-1]) if text == whole or len(text) > 2
        }

    def _carries(self, call: Call) -> bool:
        return bool(call.carried(self._entered()))

    def _forbids(self, call: Call) -> bool:
        if self._run.in_hand:  # a person must be able to sign in, or pass a captcha
            return self.is_known_commit(call)
        turn = self._run.turns[-1] if self._run.turns else None
        signing_in = turn is not None and turn.report.block == "login"
        # What an app sends by itself may still write, as marking a message read does.
        unexplained = (
            call.method != "WS"
            and self._known.get(call.signature) == {"background"}
            and not call.looks_like_upkeep
        )
        beacon = call.kind == "ping" and self._carries(call)
        if call.method == "WS" and call.signature not in self._known:
            unexplained = any(one.acted_at and one.step.kind != "open" for one in self._run.turns)
        return not signing_in and (self.is_write(call, turn) or (call.may_write and (unexplained or beacon)))

    async def _screen(self, route: Route) -> None:
        with suppress(PlaywrightError):  # its page may have closed
            call = call_from(route.request)
            if not self._forbids(call):
                await route.fallback()
                return
            self.blocked.append(call)
            # An aborted navigation would leave an error page in place of the form.
            await (route.fulfill(status=204) if call.kind == "document" else route.abort("blockedbyclient"))

    def _screen_socket(self, route: WebSocketRoute) -> None:
        server = route.connect_to_server()

        def screen(message: str | bytes) -> None:
            if self._forbids(call := call_from_message(route.url, message)):
                self.blocked.append(call)
            else:
                server.send(message)

        route.on_message(screen)


def _text_typed(turn: Turn) -> str:
    try:
        return turn.render(turn.step.action.value)
    except Stop:  # it was an output, which a loop has since collected
        return turn.held or ""
