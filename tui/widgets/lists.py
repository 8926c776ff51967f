"""Lists with a cursor, which draw only the rows in view."""

import asyncio
from bisect import bisect_right
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import Any, ClassVar, Generic, TypeVar

from textual import events, work
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from lexiplug.errors import LexiplugError

from ..processes.threads import in_background
from .text import MUTED, literal

T = TypeVar("T")
Fetch = Callable[[int, int], tuple[Sequence[T], int]]
"""From an offset and a limit to those items and the total."""

_PAGE = 60
_PLACEHOLDER_LINES = 16
_PATIENCE = 0.08
"""Seconds to wait for a page before drawing the list without it."""


class CursorList(ScrollView, can_focus=True):
    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"list--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "step(-1)", priority=True),
        Binding("down,j", "step(1)", priority=True),
        Binding("pageup,ctrl+u", "page(-1)", priority=True),
        Binding("pagedown,ctrl+d", "page(1)", priority=True),
        Binding("home,g", "end(-1)", priority=True),
        Binding("end,G", "end(1)", priority=True),
    ]

    def __init__(self, on_move: Callable[[], object] = lambda: None, **options: Any) -> None:
        super().__init__(**options)
        self.cursor = self.total = self.line_width = 0
        self.moved = on_move
        self.placeholder = Content()
        self.auto_links = False

    def render_lines(self, crop: Region) -> list[Strip]:
        self.line_width = self.scrollable_content_region.width
        return super().render_lines(crop)

    def line(self, y: int) -> Content:
        raise NotImplementedError

    def index_at(self, y: int) -> int:
        return y

    def lines_of(self, index: int) -> range:
        return range(index, index + 1)

    def go_to(self, index: int) -> None:
        index = max(min(index, self.total - 1), 0)
        if index != self.cursor:
            self.cursor = index
            self.reveal_cursor()
            self.moved()

    def reveal_cursor(self) -> None:
        self._scroll_to_cursor()
        self.refresh()

    def _scroll_to_cursor(self) -> None:
        if self.total and self.size.height:
            lines = self.lines_of(self.cursor)
            region = Region(0, lines.start, 1, min(len(lines), self.size.height))
            self.scroll_to_region(region, animate=False, force=True, immediate=True)

    def action_step(self, step: int) -> None:
        self.go_to(self.cursor + step)

    def action_page(self, step: int) -> None:
        if self.total:
            y = self.lines_of(self.cursor).start + step * max(self.size.height - 1, 1)
            index = self.index_at(max(y, 0))
            self.go_to(index if index != self.cursor else index + step)

    def action_end(self, step: int) -> None:
        self.action_step(step * self.total)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if offset := event.get_content_offset(self):
            self.go_to(self.index_at(offset.y + self.scroll_offset.y))

    def render_line(self, y: int) -> Strip:
        width, style, content = self.line_width, self.visual_style, Content()
        if self.total:
            y += self.scroll_offset.y
            if y < self.virtual_size.height:
                content = self.line(y)
            if y in self.lines_of(self.cursor):
                style = self.get_visual_style("list--cursor")
        elif y < _PLACEHOLDER_LINES:
            content = next(iter(self.placeholder.wrap(max(width, 2))[y:]), content)
        return Strip(content.truncate(width, ellipsis=True, pad=True).render_segments(style))


@dataclass(frozen=True)
class Block(Generic[T]):
    value: T
    body: Content
    lead: Content = Content()  # noqa: RUF009 (immutable)
    """A number or a mark, under which the body's later lines are indented."""


class Blocks(CursorList, Generic[T]):
    """A short list of items that wrap."""

    def __init__(self, on_move: Callable[[], object] = lambda: None, **options: Any) -> None:
        super().__init__(on_move, **options)
        self.blocks: Sequence[Block[T]] = ()
        self._wrapped: list[Content] = []
        self._starts = [0]

    @property
    def current(self) -> T | None:
        return self.blocks[self.cursor].value if self.blocks else None

    def show(self, blocks: Sequence[Block[T]], cursor: int = 0) -> None:
        self.blocks, self.total = blocks, len(blocks)
        self.cursor = max(min(cursor, self.total - 1), 0)
        self.on_resize()

    def on_resize(self) -> None:
        width = self.scrollable_content_region.width or 60
        wrapped = [self._wrap(block, width) for block in self.blocks]
        self._wrapped = [line for lines in wrapped for line in lines]
        self._starts = [0, *accumulate(map(len, wrapped))]
        self.virtual_size = Size(0, len(self._wrapped))
        self.reveal_cursor()

    @staticmethod
    def _wrap(block: Block[T], width: int) -> list[Content]:
        indent = block.lead.cell_length
        room = max(width - indent, 8)
        fits = block.body.cell_length <= room and "\n" not in block.body.plain
        first, *rest = [block.body] if fits else block.body.wrap(room)
        return [block.lead + first, *(line.pad_left(indent) for line in rest)]

    def line(self, y: int) -> Content:
        return self._wrapped[y]

    def index_at(self, y: int) -> int:
        return bisect_right(self._starts, y) - 1

    def lines_of(self, index: int) -> range:
        return range(self._starts[index], self._starts[index + 1])


class Rows(CursorList, Generic[T]):
    """A list of any length, one line an item, fetched a page at a time."""

    def __init__(self, on_move: Callable[[], object] = lambda: None, **options: Any) -> None:
        super().__init__(on_move, **options)
        self.loading_page = False
        self._fetch: Fetch[T] = lambda offset, limit: ((), 0)
        self._pages: dict[int, Sequence[T]] = {}
        self._when_empty: Callable[[], Content] = Content

    def row(self, item: T, is_cursor: bool) -> Content:
        raise NotImplementedError

    @property
    def current(self) -> T | None:
        return self.item(self.cursor)

    def item(self, index: int) -> T | None:
        number, place = divmod(index, _PAGE)
        if number not in self._pages and index < self.total:
            self._load(number)
        page = self._pages.get(number, ())
        return page[place] if place < len(page) else None

    def show(self, fetch: Fetch[T], when_empty: Callable[[], Content], cursor: int = 0) -> None:
        self._fetch, self._pages, self._when_empty = fetch, {}, when_empty
        self.cursor, self.total = cursor, 0
        self.placeholder = literal("Searching…", MUTED)
        self._load(cursor // _PAGE)
        self.reveal_cursor()
        self.call_after_refresh(self._scroll_to_cursor)  # The range follows the next layout.

    def _load(self, number: int) -> None:
        if self.loading_page:
            return
        pages, future = self._pages, in_background(partial(self._fetch, number * _PAGE, _PAGE))
        if wait([future], _PATIENCE).done:
            self._keep(number, future)
        else:
            self.loading_page = True
            self._await_page(pages, number, future)

    @work
    async def _await_page(
        self, pages: object, number: int, future: Future[tuple[Sequence[T], int]]
    ) -> None:
        with suppress(Exception):  # `_keep` reports it, unless the list has moved on.
            await asyncio.wrap_future(future)
        self.loading_page = False
        if pages is self._pages:
            self._keep(number, future)
        elif not self._pages:
            self._load(self.cursor // _PAGE)
        if pages is not self._pages or number == self.cursor // _PAGE:
            self.reveal_cursor()
            self.moved()
        self.refresh()

    def _keep(self, number: int, future: Future[tuple[Sequence[T], int]]) -> None:
        try:
            self._pages[number], self.total = future.result()
            if not self.total:
                self.placeholder = self._when_empty()
        except LexiplugError as error:
            self._pages[number], self.total = (), 0
            self.placeholder = literal(str(error), "$error")
        self.cursor = max(min(self.cursor, self.total - 1), 0)
        self.virtual_size = Size(0, self.total)

    def on_resize(self) -> None:
        self.reveal_cursor()

    def line(self, y: int) -> Content:
        item = self.item(y)
        return literal("…", MUTED) if item is None else self.row(item, y == self.cursor)
