"""A list of any length, one line an item, fetched a page at a time and off the app's thread."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from textual.content import Content
from textual.geometry import Size
from textual.message import Message

from lexiplug.errors import LexiplugError

from ..processes.threads import off_thread
from .lists import CursorList
from .text import MUTED, literal

type Fetch[T] = Callable[[int, int], tuple[Sequence[T], int]]
"""From an offset and a limit to those items and the total."""

_PAGE = 60
SLOW_SECONDS = 0.08
"""After so long, "Searching…" takes the place of the items that were listed before."""


@dataclass(eq=False)
class _Source[T]:
    fetch: Fetch[T]
    when_empty: Callable[[], str]
    first_cursor: int = 0
    pages: dict[int, Sequence[T]] = field(default_factory=dict)


@dataclass(frozen=True)
class _Page[T]:
    items: Sequence[T]
    total: int
    placeholder: Content


def _read[T](source: _Source[T], number: int) -> _Page[T]:
    try:
        items, total = source.fetch(number * _PAGE, _PAGE)
        return _Page(items, total, literal("" if total else source.when_empty(), MUTED))
    except LexiplugError as error:
        return _Page((), 0, literal(str(error), "$error"))


class PagedList[T](CursorList):
    """One query runs at a time, so a held key does not pile them up."""

    class Filled(Message):
        """What `show` asked for is listed, or "Searching…" stands in for it."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.is_fetching = False
        self.is_slow = False
        """Whether the fetching has gone on long enough to be noticed."""
        self._listed = self._wanted = _Source[T](lambda offset, limit: ((), 0), lambda: "")

    def row(self, item: T, is_cursor: bool) -> Content:
        """How an item is shown."""
        raise NotImplementedError

    @property
    def current(self) -> T | None:
        """The item under the cursor, once its page has come."""
        return self.item(self.cursor)

    def item(self, index: int) -> T | None:
        """An item if its page has come. Otherwise the page is sent for."""
        number, place = divmod(index, _PAGE)
        if number not in self._listed.pages and index < self.total:
            self._send_for(number)
        page = self._listed.pages.get(number, ())
        return page[place] if place < len(page) else None

    def show(self, fetch: Fetch[T], when_empty: Callable[[], str], cursor: int = 0) -> None:
        """List other items. Both functions are called off the app's thread."""
        self._wanted = _Source(fetch, when_empty, cursor)
        self._send_for(cursor // _PAGE)

    def _send_for(self, number: int) -> None:
        if not self.is_fetching:
            self.is_fetching = True
            self.run_worker(self._fetch(number), group="pages")

    async def _fetch(self, number: int) -> None:
        while True:
            source = self._wanted
            if source is not self._listed:
                number = source.first_cursor // _PAGE
            reading = off_thread(_read, source, number)
            await asyncio.wait([reading], timeout=SLOW_SECONDS)
            if not reading.done():
                self._show_searching()
            page = await reading
            if source is self._wanted:
                break
        self.is_fetching = self.is_slow = False
        self._take(source, number, page)

    def _show_searching(self) -> None:
        self.is_slow = True
        if self._wanted is not self._listed:
            self._listed.pages.clear()
            self.total = 0
            self.placeholder = literal("Searching…", MUTED)
            self.refresh()
            self.post_message(self.Filled())

    def _take(self, source: _Source[T], number: int, page: _Page[T]) -> None:
        is_new = source is not self._listed
        self._listed = source
        source.pages[number] = page.items
        self.total = page.total
        self.placeholder = page.placeholder
        self.cursor = max(min(source.first_cursor if is_new else self.cursor, self.total - 1), 0)
        self.virtual_size = Size(0, self.total)
        self.refresh()
        if is_new:
            self.scroll_to_cursor()
            self.call_after_refresh(self.scroll_to_cursor)  # The range follows the next layout.
            self.post_message(self.Filled())
        elif number == self.cursor // _PAGE:
            self.post_message(self.Moved())
        else:
            self.item(self.cursor)  # The cursor may have gone on to a page that has not come.

    def on_resize(self) -> None:
        self.reveal_cursor()

    def line(self, y: int) -> Content:
        item = self.item(y)
        return literal("…", MUTED) if item is None else self.row(item, y == self.cursor)
