"""The headword list, searched as you type."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import Input

from lexiplug.dictionary import Heading, Status

from .. import keymap
from ..flows import flow
from ..processes.threads import off_thread
from ..typesetting.entries import caption, status_mark
from ..user_keys import key_name
from ..widgets.editors import Line
from ..widgets.paged_list import PagedList
from ..widgets.text import entitle, literal, spread, typed
from ..workspace import Workspace


class HeadwordRows(PagedList[Heading], can_focus=False):
    """A heading without an id stands for a searched word that has no entry."""

    def row(self, item: Heading, is_cursor: bool) -> Content:
        if item.id:
            return spread(caption(item), status_mark(item.status), self.line_width)
        return spread(literal(item.headword, "italic"), literal("+", "$accent"), self.line_width)


class HeadwordsPane(Vertical):
    """A search box over the list. Its keys are `keymap.HEADWORDS`."""

    BINDINGS: ClassVar[list[BindingType]] = [*keymap.HEADWORDS]

    @dataclass
    class Browsed(Message):
        """The user has moved to this row, or the list is empty."""

        heading: Heading | None

    class Left(Message):
        """The user has finished searching."""

    def __init__(self, workspace: Workspace, **options: Any) -> None:
        super().__init__(**options)
        self.search = Line(
            placeholder=f"{key_name('main.search')} search", compact=True, id="search"
        )
        self.rows = HeadwordRows()
        self.status: Status | None = None
        """Set while only entries of one status are listed."""
        self._dictionary = workspace.dictionary
        self._corpus = workspace.corpus
        self._query = ""
        self._extra_rows = 0
        self._is_browsing = False
        """Whether the other panes are to follow the list, once it is filled."""
        self._marked_before = ""
        self._has_slid = False
        """Whether the open entry has left a filtered list, so that the next is under the cursor."""

    def compose(self) -> ComposeResult:
        yield self.search
        yield self.rows

    def reload(self, cursor: int | None = None, *, browse: bool = False) -> None:
        """List the headwords afresh. With `browse`, the other panes then follow the cursor."""
        has_no_entry = self._query and not self._dictionary.lookup(self._query)
        extra = [Heading("", self._query, 0, "", "new", 0)] if has_no_entry else []
        self._extra_rows = len(extra)
        self._is_browsing = browse
        fetch = partial(self._fetch, self._query, self.status, extra)
        self.rows.show(fetch, lambda: "None yet.", self.rows.cursor if cursor is None else cursor)

    def point_at(self, word: str, entry_id: str) -> None:
        """Follow what was opened elsewhere."""
        current = self.rows.current
        if self.status:
            self._marked_before = current.id if current else ""
            self.reload()
        elif self._query and entry_id and current and current.id == entry_id:
            self.reload()
        elif entry_id:
            self._list_all(entry_id)
        else:
            self._set_query(word)
            self.reload(0)

    def list_by_status(self, status: Status | None) -> None:
        """List only the entries of this status, or with None all."""
        self._set_query("")
        self.status = status
        self.reload(0, browse=True)

    def _list_all(self, entry_id: str) -> None:
        self._set_query("")
        self.reload(self._dictionary.position(entry_id) if entry_id else 0)

    def _set_query(self, query: str) -> None:
        self.search.value = literal(query).plain
        self.status = None
        self._query = typed(self.search.value)

    def _fetch(
        self, query: str, status: Status | None, extra: list[Heading], offset: int, limit: int
    ) -> tuple[Sequence[Heading], int]:
        first = extra if offset == 0 else []
        found = self._dictionary.search(
            query, status=status, offset=max(offset - len(extra), 0), limit=limit - len(first)
        )
        return first + found, self._dictionary.count(query, status=status) + len(extra)

    def _is_only_begun(self, query: str) -> bool:
        """What is neither a headword nor in the corpus is the start of a word."""
        return not self._dictionary.lookup(query) and not self._corpus.search(query, limit=1).total

    @on(Input.Changed)
    def _query_changed(self) -> None:
        if (query := typed(self.search.value)) != self._query:
            self._query = query
            self._search(query)

    @flow
    async def _search(self, query: str) -> None:
        skips_its_row = bool(query) and await off_thread(self._is_only_begun, query)
        self.reload(1 if skips_its_row else 0, browse=True)

    @on(PagedList.Filled)
    def _filled(self) -> None:
        if self.rows.is_fetching:
            return
        title = f"Headwords · {self.status}" if self.status else "Headwords"
        entitle(self, title, f"{max(self.rows.total - self._extra_rows, 0):,}")
        marked = self.rows.current
        if self._is_browsing:
            self._browse()
        elif self._marked_before and marked and marked.id != self._marked_before:
            self._has_slid = True
        self._marked_before = ""

    @on(PagedList.Moved)
    def _browse(self) -> None:
        self._has_slid = False
        if self.rows.current or not self.rows.total:  # Otherwise its page is on the way.
            self.post_message(self.Browsed(self.rows.current))

    def on_mouse_down(self) -> None:
        self.search.focus()

    def action_up(self) -> None:
        self._has_slid = False
        self.rows.action_step(-1)

    def action_down(self) -> None:
        if self._has_slid:
            self._browse()
        else:
            self.rows.action_step(1)

    def action_page_up(self) -> None:
        self.rows.action_page(-1)

    def action_page_down(self) -> None:
        self.rows.action_page(1)

    def action_open(self) -> None:
        marked = self.rows.current
        if marked and marked.id and not self.status:
            self._list_all(marked.id)  # Show the entry among its neighbours.
        self.post_message(self.Left())

    def action_clear(self) -> None:
        marked = self.rows.current
        self._list_all(marked.id if marked else "")
        self.post_message(self.Left())
