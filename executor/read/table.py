"""Reading all the rows of a list: down a virtual or endless one, and through its pages."""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ...browser.network.request import endpoint_of
from ...browser.vocabulary import words_of
from ...browser.world import Element, Gone, PageCodeError, World
from ...recipes.cells import is_identifier
from ...recipes.outputs import Listing
from ...recipes.target import Target
from ...recipes.template import render_parts
from ...recipes.values import fold
from .. import timing
from ..errors import Stop
from ..login.detect import raise_if_asked
from ..run import Turn
from ..search.query import error_on_page, worlds_for
from ..search.reachability import turn_page
from ..timing import until_page
from ..waits import await_reaction, await_settled, outstanding

REDRAW = 0.5  # seconds that a virtual list gets to draw its next rows
_GIVEN_UP = ("net::ERR_ABORTED", "Aborted")  # by the page itself, as Playwright and DevTools say it

Row = list[str | None]  # None where a card lacks that part


@dataclass(eq=False)
class Reader:
    turn: Turn
    listing: Listing
    sources: list[str]
    rows: list[Row] = field(default_factory=list)
    _world: World | None = None
    _view: dict[str, Any] = field(default_factory=dict)  # the last answer of `readList` in js/read/lists.js
    _last: tuple[str, int] = ("", 0)  # the last row's identity, and how far down the list it is
    _identities: set[tuple[object, ...]] = field(default_factory=set)
    _pages: set[int] = field(default_factory=set)
    _turned: int = 0

    async def read(self) -> list[Row]:
        await await_settled(self.turn)
        await look_away(self.turn)
        await self._draw_all_columns()
        if not await self._find():
            return []
        total = self._view["total"]
        if self._view["virtual"] and await self._call("scrollRows", True):
            await await_reaction(self.turn)
            await self._find()
        self._add(self._view, 0)
        self._require_parts()
        self._pages.add(hash(str(self._view["rows"])))
        while await self._scroll_on() or await self._turn_page():
            if self._view["total"] != total and None not in (total, self._view["total"]):
                raise Stop(f"the list changed from {total} to {self._view['total']} rows while it was read")
        if self.listing.pages == "all" and total not in (None, len(self.rows)):
            raise Stop(f"the list says that it has {total} rows, but {len(self.rows)} could be read")
        if self._view["unreached"] and self._view["next"] is None and total is None:
            raise Stop(f"the grid says that it has more rows than the {len(self.rows)} that could be read")
        if self._has_enough and self._view["next"] is not None:
            self._note_more()
        return self.rows

    async def _draw_all_columns(self) -> None:
        if any(widened for _, widened in await self.turn.tab.call_everywhere("drawAllColumns")):
            await await_reaction(self.turn)

    @property
    def _has_enough(self) -> bool:
        pages = self.listing.pages
        return pages != "all" and self._turned + 1 >= (1 if pages == "first" else pages)

    def _note_more(self) -> None:
        if (
            self.listing.pages == "first" and self.turn.evidence
        ):  # the recorder wrote that, and nobody chose it
            raise Stop(
                "the list has more pages, and the recipe reads only the first",
                advice="; in the recipe, delete `pages: first` to read them all, or write `pages: 1`",
            )
        read = (
            f"first {self._turned + 1} pages of the list were"
            if self._turned
            else "first page of the list was"
        )
        self.turn.remark(f"Only the {read} read, and there are more.")

    @property
    def _query(self) -> dict[str, Any]:
        listing, values = self.listing, self.turn.values
        section = render_parts(listing.section, values) if listing.section else None
        return {"sources": self.sources, "cards": listing.cards, "section": section, "next": listing.next}

    async def _worlds(self) -> list[World]:
        return await worlds_for(self.turn, Target(role="text", name="", frame=self.listing.frame))

    async def _call(self, function: str, *args: object) -> Any:
        """None while the list's frame is between two documents."""
        for world in await self._worlds():
            with suppress(Gone):
                self._world = world
                try:
                    return await world.call(function, self._query, *args)
                except PageCodeError as error:
                    if "SyntaxError" in str(error):
                        raise Stop("its cards or one of its columns is not a CSS selector") from None
                    raise
        return None

    async def _find(self) -> bool:
        """False if the page says that there are no rows. Rows that are late may give no sign of it."""

        async def has_rows() -> bool:
            await raise_if_asked(self.turn, lost=False)
            self._view = await self._call("readList", None, False) or {"lists": 0}
            return bool(self._view.get("rows")) or self._view["lists"] > 1

        if not await has_rows() and await until_page(has_rows, timing.GRACE):
            await await_settled(self.turn)
            await has_rows()
        if self._view["lists"] > 1:
            raise Stop(f"{self._view['lists']} tables have these columns; say which with section")
        if not self._view.get("rows"):
            await self._require_emptiness()
        return bool(self._view.get("rows"))

    async def _require_emptiness(self) -> None:
        turn, shown = self.turn, self.turn.evidence
        await raise_if_asked(turn, lost=True)
        self._require_answers(turn.previous.first_request if turn.previous else 0)
        if said := await error_on_page(turn):
            raise Stop(f'the list has no rows, and the page says "{said}"')
        if self._view.get("unread"):
            raise Stop("the table shows rows, but they are not built of cells that can be read")
        if self._view["lists"]:
            return
        nouns = words_of(f"{getattr(self.listing, 'output', '')} {self.listing.section or ''}")
        missing = await self._call("missingList", nouns) or {"headers": None, "notes": [], "bare": False}
        elsewhere = shown and shown.page and endpoint_of(shown.page) != endpoint_of(turn.tab.page.url)
        if headers := missing["headers"]:
            if lost := [source for source in self.sources if fold(source) not in map(fold, headers)]:
                raise Stop(f"the table has no column {_quoted(lost)} (it has {_quoted(headers)})")
        elif self.listing.empty:
            if any(
                found
                for _, found in await turn.tab.call_everywhere("showing", [turn.render(self.listing.empty)])
            ):
                return
        elif not elsewhere and (missing["bare"] or set(missing["notes"]) - set(shown.usual if shown else ())):
            return
        what = (
            f'list of "{self.listing.cards}"' if self.listing.cards else f"table with {_quoted(self.sources)}"
        )
        under = f' under "{turn.render(self.listing.section)}"' if self.listing.section else ""
        raise Stop(f"there is no {what}{under}, and the page does not say that it is empty")

    def _require_answers(self, since: int) -> None:
        for request in self.turn.run.requests[since:]:
            status = request.final_status or request.status or 0
            lost = "" if request.failure.startswith(_GIVEN_UP) else request.failure
            is_own = request.signature not in self.turn.run.ignored and not request.looks_like_telemetry
            if is_own and request.kind in ("document", "xhr", "fetch") and (status >= 400 or lost):
                trouble = f"{request.endpoint}: {lost or status}"
                raise Stop(f"the list did not load after {len(self.rows)} rows ({trouble})")

    def _require_parts(self) -> None:
        lost = [one for at, one in enumerate(self.sources) if all(row[at] is None for row in self.rows)]
        # Among a few cards, a part that only some have may well be missing.
        shown = self.turn.evidence
        if lost := [one for one in lost if not shown or one not in shown.optional_parts]:
            raise Stop(f"no card has the part {_quoted(lost)}")

    def _add(self, view: dict[str, Any], start: int, *, new_page: bool = False) -> None:
        """A list that shifts between two pages shows a row on both. Equal rows without an id are two."""
        if view["undrawn"]:
            raise Stop(f"the grid does not draw its column {_quoted(view['undrawn'])}")
        keyed = self._is_keyed(view["rows"])
        known = [
            (identity, *row) if identity or keyed else None
            for row, identity in zip(view["rows"], view["identities"], strict=True)
        ]
        while new_page and start < len(known) and known[start] in self._identities:
            start += 1
        self._identities.update(filter(None, known))
        self.rows += [row for row in view["rows"][start:] if any(row)]
        if view["rows"]:
            self._last = (str((view["identities"][-1], view["rows"][-1])), view["tops"][-1])
        self._view = view
        if len(self.rows) > self.listing.limit:
            raise Stop(f"the list has more than {self.listing.limit:,} rows; raise its limit in the recipe")

    def _is_keyed(self, rows: list[Row]) -> bool:
        return any(
            is_identifier(source) and len({row[at] for row in rows}) == len(rows)
            for at, source in enumerate(self.sources)
        )

    async def _changed(self, seconds: float, *, scrolled: bool) -> dict[str, Any] | None:
        """The list, once it shows rows that it did not."""
        views = []

        async def differs() -> bool:
            views[:] = [await self._call("readList", self._view["drawn"], scrolled) or {}]
            return bool(views[0].get("rows"))

        changed = await until_page(differs, seconds)
        blank = changed and not all(map(any, views[0]["rows"]))
        if outstanding(self.turn.run) or blank:  # what is drawn may stand in for rows on their way
            await await_settled(self.turn)
            changed = await until_page(differs, seconds)
        if not views[0].get("lists") and scrolled:
            raise Stop(f"the list went away after {len(self.rows)} rows")
        if not changed and views[0].get("kept"):
            self._view = views[0]
        return views[0] if changed else None

    async def _scroll_on(self) -> bool:
        virtual, since = self._view["virtual"], len(self.turn.run.requests)
        if not virtual and (self._view["next"] is not None or self._view["total"] == len(self.rows)):
            return False
        moved = await self._call("scrollRows", False)
        view = await self._changed(REDRAW if moved else 0, scrolled=True)
        if not view and (moved or self._view["virtual"]):
            await await_settled(self.turn)
            view = await self._changed(0, scrolled=True)
        self._require_answers(since)
        if view:
            self._add(view, 0 if view["kept"] else self._after_last(view))
        return bool(view) or bool(moved and self._view["virtual"])

    def _after_last(self, view: dict[str, Any]) -> int:
        """Where the rows that are new begin, in a virtual list that was drawn again."""
        last, top = self._last
        rows = zip(view["identities"], view["rows"], strict=True)
        same = [at for at, row in enumerate(rows) if str(row) == last]
        if not same:
            raise Stop(f"the list changed while it was scrolled, after {len(self.rows)} rows")
        return min(same, key=lambda at: abs(view["tops"][at] - top)) + 1

    async def _turn_page(self) -> bool:
        turn, since, began = self.turn, len(self.turn.run.requests), time.time()
        if self._has_enough or self._view["next"] is None or not self._world:
            return False
        blocked = len(turn.run.guard.held)
        while not await self._click_next():
            if time.time() - began > timing.COVERED:
                raise Stop(f"the list's next page could not be opened, after {len(self.rows)} rows")
        await await_settled(turn, timing.LIST_QUIET)
        view = await self._changed(timing.GRACE, scrolled=False)
        self._require_answers(since)
        if len(turn.run.guard.held) > blocked and not view:
            raise Stop("turning the list's page would send something that may write")
        if not view:
            await self._require_end()
            return False
        if not view["kept"] and hash(str(view["rows"])) in self._pages:
            return False  # the last page leads round to the first
        self._pages.add(hash(str(view["rows"])))
        self._turned += 1
        self._add(view, 0, new_page=True)
        turn.run.position.paged_to = None if view["kept"] else turn.tab.page.url
        turn.run.services.progress(f"  {len(self.rows):,} rows")
        return True

    async def _click_next(self) -> bool:
        pager = self._world and Element(self._world, self._view["next"])
        with suppress(Gone):
            if pager and await turn_page(self.turn, pager, self._turned + 1, len(self.rows)):
                return True
        await await_reaction(self.turn)
        view = await self._call("readList", self._view["drawn"], False) or {}
        self._view["next"] = view.get("next") or self._view["next"]
        return False

    async def _require_end(self) -> None:
        """Some lists offer a next page that turns out to be the same, or empty."""
        view = await self._call("readList", None, False) or {"lists": 0}
        if said := await error_on_page(self.turn):
            raise Stop(f'after {len(self.rows)} rows the page says "{said}"')
        if not view["lists"]:
            missing = await self._call("missingList", []) or {}
            if not (missing.get("notes") or missing.get("bare")) or missing.get("headers"):
                raise Stop(f"the list is not on its next page, after {len(self.rows)} rows")


async def look_away(turn: Turn) -> None:
    """A row under the pointer may show its buttons, which are none of its data."""
    if turn.previous and turn.previous.step.kind not in ("hover", "open"):
        await turn.tab.page.mouse.move(0, 0)


def _quoted(texts: list[str]) -> str:
    return ", ".join(f'"{text}"' for text in texts if text)
