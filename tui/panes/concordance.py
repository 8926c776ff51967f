"""Lines aligned on their keyword, in which any word or phrase can be selected."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rich.cells import cell_len
from textual import events, on
from textual.content import Content
from textual.message import Message

from lexiplug.files.terminal import printable
from lexiplug.language.tokens import word_spans
from lexiplug.senses.citations import Citation

from ..widgets.paged_list import PagedList
from ..widgets.text import KEYWORD

Span = tuple[int, int]
SELECTED = "bold $background on $accent"


def _tail(text: str, cells: int) -> int:
    """Where the longest end of `text` that fits in `cells` starts."""
    start = max(len(text) - cells, 0)
    while cell_len(text[start:]) > cells:
        start += 1
    return start


class ConcordanceLines(PagedList[Citation]):
    """`selection` is the cursor's line, as a citation of the word that is selected in it."""

    class Selected(Message):
        """Another line or word is selected, or none."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.selection: Citation | None = None
        self._anchor = self._head = (0, 0)
        self._pivot: int | None = None
        """The offset that the cursor's line is aligned on, once it has had to slide."""
        self._dragging = False
        self.margin_of: Callable[[Citation], Content] | None = None
        """Set while the word has senses to show beside its lines."""
        self.margin_width = 0

    @on(PagedList.Moved)
    @on(PagedList.Filled)
    def reset_selection(self) -> None:
        """Select the keyword of the cursor's line."""
        self.selection = self.current
        self._pivot = None
        self._anchor = self._head = self.selection.span if self.selection else (0, 0)
        self.refresh()
        self.post_message(self.Selected())

    def step_word(self, step: int, *, extend: bool = False) -> None:
        """Select the next word, or with -1 the one before."""
        if not self.selection:
            return
        start, end = self._head if extend else self.selection.span
        words = word_spans(self.selection.line.text, self.selection.lang)
        after = [word for word in words if word[0] >= end]
        before = [word for word in reversed(words) if word[1] <= start]
        if candidates := after if step > 0 else before:
            self.select(candidates[0], extend=extend)

    def select(self, word: Span, *, extend: bool = False) -> None:
        """Select a word, or with `extend` the phrase from the last one selected up to it."""
        if not (line := self.current):
            return
        self._head = word
        if not extend:
            self._anchor = word
        span = min(self._anchor[0], word[0]), max(self._anchor[1], word[1])
        if self.selection and span == self.selection.span:
            return
        if span != line.span:
            line = line.at(span)
        self.selection = line
        start, indent = self._window(line, is_cursor=True)
        if word[0] < start or indent + cell_len(line.line.text[start : word[1]]) >= self.line_width:
            self._pivot = word[0]
        self.refresh()
        self.post_message(self.Selected())

    def rename(self, headword: str) -> None:
        """File the selection under another headword."""
        if self.selection:
            self.selection = replace(self.selection, headword=headword, sense_id="")
            self.post_message(self.Selected())

    def _window(self, citation: Citation, is_cursor: bool) -> tuple[int, int]:
        """The first character in view, and the cells before it."""
        pivot = (self.current or citation).span[0] if is_cursor else citation.span[0]
        if is_cursor and self._pivot is not None:
            pivot = self._pivot
        column = max(self.line_width // 2 - 4, 0)
        left = printable(citation.line.text[:pivot])
        start = _tail(left, max(column - self.margin_width, 0))
        return start, column - cell_len(left[start:])

    def row(self, item: Citation, is_cursor: bool) -> Content:
        start, indent = self._window(item, is_cursor)
        content = Content(printable(item.line.text[start : start + 2 * self.line_width]))
        marks = [(item.span, KEYWORD)]
        if is_cursor and self.selection and (self.has_focus or self.selection.span != item.span):
            marks.append((self.selection.span, SELECTED))
        for (first, last), style in marks:
            if last > start:
                content = content.stylize(style, max(first - start, 0), last - start)
        if start and content:
            content = Content("…") + content[1:].pad_left(content[:1].cell_length - 1)
        margin = self.margin_of(item) if self.margin_of else Content()
        return margin + content.pad_left(max(indent - margin.cell_length, 0))

    def _word_at(self, x: int) -> Span | None:
        if not (line := self.current):
            return None
        start, indent = self._window(line, is_cursor=True)
        text = printable(line.line.text)
        for word in word_spans(line.line.text, line.lang):
            if word[1] > start and indent + cell_len(text[start : word[1]]) > x:
                return word if indent + cell_len(text[start : word[0]]) <= x else None
        return None

    def on_mouse_down(self, event: events.MouseDown) -> None:
        event.prevent_default()
        if not (offset := event.get_content_offset(self)):
            return
        # The first click on a line only picks the line: its keyword is what most clicks mean.
        index = offset.y + self.scroll_offset.y
        self._dragging = index == self.cursor
        self.go_to(index)
        if self._dragging and (word := self._word_at(offset.x)):
            self.select(word, extend=event.shift)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        offset = event.get_content_offset(self)
        if event.button and self._dragging and offset and (word := self._word_at(offset.x)):
            self.select(word, extend=True)
