"""Lists with a cursor, which draw only the rows in view."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, ClassVar

from textual import events
from textual.binding import BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from .. import keymap

_PLACEHOLDER_LINES = 16


class CursorList(ScrollView, can_focus=True, inherit_bindings=False):
    """Items of one or more lines each. `placeholder` shows while there are none."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"list--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [*keymap.LIST]

    class Moved(Message):
        """The cursor is on another item."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.cursor = self.total = self.line_width = 0
        self.placeholder = Content()
        self.auto_links = False

    def render_lines(self, crop: Region) -> list[Strip]:
        self.line_width = self.scrollable_content_region.width
        return super().render_lines(crop)

    def line(self, y: int) -> Content:
        """Line `y` of the whole list."""
        raise NotImplementedError

    def index_at(self, y: int) -> int:
        """The item that line `y` belongs to."""
        return y

    def lines_of(self, index: int) -> range:
        """The lines that an item takes."""
        return range(index, index + 1)

    def go_to(self, index: int) -> None:
        """Move the cursor to an item, or as near to it as there is one."""
        index = max(min(index, self.total - 1), 0)
        if index != self.cursor:
            self.cursor = index
            self.reveal_cursor()
            self.post_message(self.Moved())

    def reveal_cursor(self) -> None:
        """Scroll the cursor into view."""
        self.scroll_to_cursor()
        self.refresh()

    def scroll_to_cursor(self) -> None:
        """Like `reveal_cursor`, but nothing is redrawn unless it scrolls."""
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
        width = self.line_width
        style = self.visual_style
        content = Content()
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
class Block[T]:
    """An item of a list: a value, and how it is shown."""

    value: T
    body: Content
    lead: Content = Content()  # noqa: RUF009 (immutable)
    """A number or a mark, under which the body's later lines are indented."""
    tail: Content = Content()  # noqa: RUF009 (immutable)
    """A source or other remarks. They follow the body, on a line of their own if need be."""


class Blocks[T](CursorList):
    """A short list of items that wrap."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.blocks: Sequence[Block[T]] = ()
        self._wrapped: list[Content] = []
        self._starts = [0]

    @property
    def current(self) -> T | None:
        """The value under the cursor."""
        return self.blocks[self.cursor].value if self.blocks else None

    def show(self, blocks: Sequence[Block[T]], cursor: int = 0) -> None:
        """Replace the items."""
        self.blocks = blocks
        self.total = len(blocks)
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
        lines = [block.body] if fits else block.body.wrap(room)
        if block.tail:
            together = lines[-1].rstrip() + "  " + block.tail
            if together.cell_length <= room:
                lines[-1] = together
            else:
                lines += block.tail.wrap(room)
        first, *rest = lines
        return [block.lead + first, *(line.pad_left(indent) for line in rest)]

    def line(self, y: int) -> Content:
        return self._wrapped[y]

    def index_at(self, y: int) -> int:
        return bisect_right(self._starts, y) - 1

    def lines_of(self, index: int) -> range:
        return range(self._starts[index], self._starts[index + 1])
