"""The headword list, searched as you type."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content

from lexiplug.corpus.store import Corpus
from lexiplug.dictionary import Dictionary, Heading, Status
from lexiplug.dictionary.display import titled

from ..forms.fields import Line
from ..widgets.lists import Rows
from ..widgets.text import MUTED, entitle, joined, literal, spread, typed
from .typesetting import status_mark


@lru_cache(maxsize=1024)
def caption(heading: Heading) -> Content:
    word = literal(titled(heading))
    return joined(word, literal(heading.pos, f"italic {MUTED}"))


class HeadwordRows(Rows[Heading], can_focus=False):
    """A heading without an id stands for a searched word that has no entry."""

    def row(self, item: Heading, is_cursor: bool) -> Content:
        if item.id:
            return spread(caption(item), status_mark(item.status), self.line_width)
        return spread(literal(item.headword, "italic"), literal("+", "$accent"), self.line_width)


class HeadwordsPane(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(-1)", priority=True),
        Binding("down", "step(1)", priority=True),
        Binding("pageup", "page(-1)", priority=True),
        Binding("pagedown", "page(1)", priority=True),
    ]

    def __init__(
        self, dictionary: Dictionary, corpus: Corpus, on_move: Callable[[], object], **options: Any
    ) -> None:
        super().__init__(**options)
        self.dictionary, self.corpus = dictionary, corpus
        self.search = Line(placeholder="/ search", compact=True, id="search")
        self.rows = HeadwordRows(self._moved)
        self.status: Status | None = None
        self._on_move, self._query, self._extra = on_move, "", 0
        self._quiet = False
        self._slid = False
        """Whether the open entry has left a filtered list, so that the next is under the cursor."""

    def compose(self) -> ComposeResult:
        yield self.search
        yield self.rows

    def on_mouse_down(self) -> None:
        self.search.focus()

    def on_input_changed(self) -> None:
        if (query := typed(self.search.value)) == self._query:
            return
        self._query = query
        # What is neither a headword nor in the corpus is the start of a word: skip its row.
        begun = (
            query
            and not self.dictionary.lookup(query)
            and not self.corpus.search(query, limit=1).total
        )
        self.reload(1 if begun else 0, follow=True)

    def action_step(self, step: int) -> None:
        self.on_input_changed()
        slid, self._slid, self._quiet = self._slid, False, False
        if slid and step > 0:
            self._on_move()
        else:
            self.rows.action_step(step)

    def action_page(self, step: int) -> None:
        self._quiet = False
        self.rows.action_page(step)

    def reload(self, cursor: int | None = None, *, follow: bool = False) -> None:
        """With `follow`, the other panes then show the row under the cursor."""
        query = self._query
        self._extra = int(bool(query) and not self.dictionary.lookup(query))
        extra = [Heading("", query, 0, "", "new", 0)] * self._extra
        fetch = partial(self._fetch, query, self.status, extra)
        empty = partial(literal, "None yet.", MUTED)
        self.rows.show(fetch, empty, self.rows.cursor if cursor is None else cursor)
        self._quiet = self.rows.loading_page and not follow
        self._count()
        if follow:
            self._slid = False
            self._on_move()

    def point_at(self, word: str, entry_id: str) -> None:
        """Follow what was opened elsewhere."""
        current = self.rows.current
        if self.status:
            self.reload()
            now = self.rows.current
            self._slid |= bool(current and now and now.id != current.id)
        elif entry_id and current and current.id == entry_id:
            self.reload()
        elif entry_id:
            self.clear(entry_id)
        else:
            self._set_query(word)
            self.reload(0)

    def clear(self, entry_id: str) -> None:
        self._set_query("")
        self.reload(self.dictionary.position(entry_id) if entry_id else 0)

    def filter(self, status: Status | None) -> None:
        self._set_query("")
        self.status = status
        self.reload(0, follow=True)

    def _set_query(self, query: str) -> None:
        self.search.value = literal(query).plain
        self.status, self._query = None, typed(self.search.value)

    def _fetch(
        self, query: str, status: Status | None, extra: list[Heading], offset: int, limit: int
    ) -> tuple[Sequence[Heading], int]:
        first = extra if offset == 0 else []
        found = self.dictionary.search(
            query, status=status, offset=max(offset - len(extra), 0), limit=limit - len(first)
        )
        return first + found, self.dictionary.count(query, status=status) + len(extra)

    def _count(self) -> None:
        title = f"Headwords · {self.status}" if self.status else "Headwords"
        entitle(self, title, f"{max(self.rows.total - self._extra, 0):,}")

    def _moved(self) -> None:
        self._count()
        if self._quiet:
            self._quiet = False
        else:
            self._slid = False
            self._on_move()
