"""The corpus inside a dictionary's file."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import fields
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import LexiplugError
from ..language.pos import OPEN_CLASSES, plain_pos
from . import counting
from .index.query import Index
from .ordering import first_in_order
from .types import ORDERS, Added, Collocate, Frequency, Page, Progress, Source, WordCount

if TYPE_CHECKING:
    from ..dictionary import Dictionary

_SOURCES = f"SELECT {', '.join(field.name for field in fields(Source))} FROM corpus_source"


@contextmanager
def _driver(transaction: AbstractContextManager[Any]) -> Iterator[Connection]:
    """The transaction's own sqlite3 connection; indexing runs a statement for each new word."""
    with transaction as connection:
        yield connection.connection.driver_connection


class CorpusReader:
    """May be used from any thread. Where `lang` is None, every language is searched."""

    def __init__(self, reading: Callable[[], AbstractContextManager[Connection]]) -> None:
        self._reading = reading

    def sources(self) -> list[Source]:
        with self._reading() as connection:
            return self._sources(connection, "?", True)

    def find_source(self, name_or_id: str) -> Source:
        """The one source with this number, file name or path."""
        path = str(Path(name_or_id).resolve())
        sources = self.sources()
        found = [source for source in sources if name_or_id in (str(source.id), source.name)]
        found = found or [source for source in sources if source.path == path]
        if not found:
            raise LexiplugError(
                f"The corpus has no file “{name_or_id}”. See `lexiplug corpus list`."
            )
        if len(found) > 1:
            numbers = ", ".join(f"{source.id} ({source.path})" for source in found)
            raise LexiplugError(f"“{name_or_id}” could be {numbers}. Give one number.")
        return found[0]

    def search(
        self,
        word: str,
        *,
        order: str = "text",
        offset: int = 0,
        limit: int = 50,
        pos: str | None = None,
        containing: str | None = None,
        exact: bool = False,
        source_id: int | None = None,
        lang: str | None = None,
        sample: int | None = None,
        seed: int = 0,
    ) -> Page:
        """A page of the concordance of a lemma, form or phrase.

        `containing` is another word of the sentence. `sample` hits are drawn before sorting.
        """
        _check_choice("order", order, ORDERS)
        with self._index(lang) as index:
            hits = index.find(word, exact=exact)
            if pos:
                pos = plain_pos(pos)
                _check_choice("part of speech", pos, OPEN_CLASSES)
                hits = hits[(hits.pos == OPEN_CLASSES.index(pos) + 1) & counting.is_likely(hits)]
            if source_id is not None:
                hits = hits[index.source_ids(hits.first) == source_id]
            if containing:
                wanted = index.sentence_ids(index.find(containing).first)
                hits = hits[np.isin(index.sentence_ids(hits.first), wanted)]
            if sample is not None:
                hits = first_in_order(index, hits, "random", sample, seed)
                hits = hits[np.argsort(hits.first)]
            page = first_in_order(index, hits, order, offset + limit, seed)[offset:]
            return Page(index.lines(page), len(hits))

    def context(
        self, sentence_id: int, *, before: int = 2, after: int = 2
    ) -> tuple[list[str], list[str]]:
        """The sentences before and after one, within its document."""
        query = (
            "SELECT text"
            " FROM (SELECT * FROM corpus_sentence WHERE id {} ?1 ORDER BY id {} LIMIT ?2)"
            " WHERE document_id = (SELECT document_id FROM corpus_sentence WHERE id = ?1)"
            " ORDER BY id"
        )
        with self._index(None) as index:
            earlier = index.execute(query.format("<", "DESC"), (sentence_id, before)).fetchall()
            later = index.execute(query.format(">", "ASC"), (sentence_id, after)).fetchall()
        return [text for (text,) in earlier], [text for (text,) in later]

    def frequency(self, word: str, *, lang: str | None = None) -> Frequency:
        with self._index(lang) as index:
            return counting.frequency(index, word)

    def collocates(
        self, word: str, *, lang: str | None = None, window: int = 4, limit: int = 20
    ) -> list[Collocate]:
        with self._index(lang) as index:
            return counting.collocates(index, word, window, limit)

    @contextmanager
    def _index(self, lang: str | None) -> Iterator[Index]:
        with self._reading() as connection:
            yield Index(connection, lang)

    @staticmethod
    def _sources(connection: Connection, condition: str, value: object) -> list[Source]:
        rows = connection.execute(f"{_SOURCES} WHERE {condition} ORDER BY id", (value,))
        return [Source(*row) for row in rows]


class Corpus(CorpusReader):
    """The corpus of an open dictionary."""

    def __init__(self, dictionary: "Dictionary") -> None:
        super().__init__(lambda: _driver(dictionary.reading()))
        self._dictionary = dictionary

    def add(
        self,
        paths: Iterable[Path],
        *,
        lang: str | None = None,
        title: str = "",
        author: str = "",
        date: str = "",
        pipeline: str | None = None,
        on_progress: Progress | None = None,
    ) -> list[Added]:
        """Index files and folders, each file whole or not at all. `lang` is detected if None.

        The title, author and date are for lines whose file gives none. `pipeline` names a trained
        spaCy pipeline with which to tag plain text.
        """
        from . import adding
        from .readers.formats import corpus_files, open_corpus

        results = []
        for path in corpus_files(paths):
            digest = adding.digest_of(path)
            with self._reading() as connection:
                known = self._sources(connection, "digest = ?", digest)
            if known:
                results.append(Added(known[0], is_new=False))
                continue
            file = open_corpus(path, lang, self._dictionary.settings.lang)
            with _driver(self._dictionary.writing()) as connection:
                is_new, replaced = not self._sources(connection, "digest = ?", digest), False
                if is_new:  # unless another editor has added it meanwhile
                    about, progress = (title, author, date), on_progress or (lambda *_: None)
                    source_id = adding.add_file(connection, file, digest, about, pipeline, progress)
                    replaced = adding.remove_earlier_versions(connection, source_id)
                [source] = self._sources(connection, "digest = ?", digest)
            results.append(Added(source, is_new, replaced))
        return results

    def remove(self, source_id: int) -> None:
        """Examples saved from it are copies, and stay."""
        from .adding import remove_source

        with _driver(self._dictionary.writing()) as connection:
            remove_source(connection, source_id)

    def worklist(
        self,
        has_entry: Callable[[str], bool],
        *,
        lang: str | None = None,
        limit: int = 100,
        by: str = "frequency",
    ) -> list[WordCount]:
        """Words without an entry, in `lang`, the dictionary's language or the corpus's main one."""
        _check_choice("ranking", by, ("frequency", "keyness"))
        own = self._dictionary.settings.lang
        with self._index(lang) as index:
            if not (languages := index.languages()):
                return []
            index.lang = lang or (own if own in languages else languages[0])
            return counting.worklist(index, has_entry, limit, by)


def _check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise LexiplugError(f"The {name} must be one of {', '.join(choices)}, not “{value}”.")
