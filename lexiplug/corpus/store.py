"""The corpus inside a dictionary's file."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import InputError, LexiplugError
from ..language.folding import fold
from ..language.languages import language
from ..language.pos import OPEN_CLASSES, plain_pos
from ..language.tags import language_code
from . import counting
from .index.query import Index, sources_where
from .ordering import first_in_order
from .phrases import filed_as
from .reports import Added, AddReport
from .similarity import words_in_same_places
from .types import ORDERS, RANKINGS, Collocate, Frequency, Page, Progress, Source, WordCount

if TYPE_CHECKING:
    from ..dictionary import Dictionary
    from .adding import AddOptions
    from .readers.formats import CorpusFile


@contextmanager
def _driver(transaction: AbstractContextManager[Any]) -> Iterator[Connection]:
    """The transaction's own sqlite3 connection; indexing runs a statement for each new word."""
    with transaction as connection:
        yield connection.connection.driver_connection


class Corpus:
    """The texts stored in an open dictionary, and their index. May be used from any thread.

    A `lang` is any language tag. Where it is None, every language is searched.
    """

    def __init__(self, dictionary: Dictionary) -> None:
        self._dictionary = dictionary

    def sources(self) -> list[Source]:
        """Every text, in the order in which they were added."""
        with _driver(self._dictionary.reading()) as connection:
            return sources_where(connection, "true")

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
        """The hits of a word or phrase, by form and by text."""
        with self._index(lang) as index:
            return counting.frequency(index, word)

    def collocates(
        self, word: str, *, lang: str | None = None, window: int = 4, limit: int = 20
    ) -> list[Collocate]:
        """The content words within `window` tokens of a word, the most closely tied first."""
        with self._index(lang) as index:
            return counting.collocates(index, word, window, limit)

    def words_used_alike(self, word: str, *, lang: str | None = None, limit: int = 20) -> list[str]:
        """The words that have the same neighbours as `word`, the most alike first."""
        lines = self.search(word, limit=1, lang=lang).lines
        if not lines:
            return []
        with self._index(lines[0].lang) as index:
            return words_in_same_places(index, word, lines[0].lang, limit)

    def worklist(
        self,
        *,
        lang: str | None = None,
        limit: int = 100,
        by: str = "frequency",
        entered: bool = False,
        has_entry: Callable[[str], bool] | None = None,
    ) -> list[WordCount]:
        """The content words that have no entry or, with `entered`, those that have one.

        They are in `lang`, or else the dictionary's language, or else the corpus's main one.
        `has_entry` stands in for this dictionary's headwords, to compare with another's.
        """
        _check_choice("ranking", by, RANKINGS)
        own = language_code(self._dictionary.settings.lang)
        with self._index(lang) as index:
            languages = index.languages()
            if not languages:
                return []
            index.lang = index.lang or (own if own in languages else languages[0])
            is_entered = has_entry or self.has_entry(index.lang)
            return counting.worklist(index, lambda word: is_entered(word) == entered, limit, by)

    def has_entry(self, lang: str | None = None) -> Callable[[str], bool]:
        """A test of whether the dictionary, as it is now, has a word in any spelling of it."""
        return entry_test(self._dictionary.headwords(), lang or self._dictionary.settings.lang)

    def add(
        self,
        paths: Iterable[Path],
        *,
        lang: str | None = None,
        title: str = "",
        author: str = "",
        date: str = "",
        encoding: str | None = None,
        pipeline: str | None = None,
        replace: bool = False,
        on_progress: Progress | None = None,
        on_added: Callable[[Added], None] | None = None,
    ) -> AddReport:
        """Index files and folders, each file whole or not at all. `lang` is detected if None.

        The title, author and date are for lines whose file gives none. `pipeline` names a trained
        spaCy pipeline with which to tag plain text. A text that came from the same path is taken
        out only if the new one has all its sentences, or on the word of `replace`.

        A file that cannot be read is reported, and the rest are added. Raises `InputError` if a
        named file cannot be opened, or if no file could be read.
        """
        from .adding import AddOptions
        from .readers.folders import list_files
        from .readers.formats import open_corpus

        paths = list(paths)
        listing = list_files(paths)
        report = AddReport(passed_over=listing.passed_over)
        options = AddOptions(
            title=title,
            author=author,
            date=date,
            pipeline=pipeline,
            replace=replace,
            on_progress=on_progress,
        )
        refusals = []
        for path in listing.files:
            try:
                file = open_corpus(path, lang, self._dictionary.settings.lang, encoding)
                added = self.add_file(file, options)
            except InputError as error:
                report.passed_over.append(error)
                if path in listing.named:
                    refusals.append(error)
                continue
            report.added.append(added)
            if added.is_new:
                report.notes += file.notes
                report.bad_rows += file.bad_rows.values()
            if on_added:
                on_added(added)
        if paths and not report.added:
            raise refusals[0] if refusals else listing.nothing_read(paths[0])
        report.is_complete = not (refusals or report.bad_rows)
        return report

    def add_file(self, file: CorpusFile, options: AddOptions) -> Added:
        """Index one file that has been recognised already, unless the corpus has its content."""
        from .adding import add_file, digest_of

        digest = digest_of(file.path)
        with _driver(self._dictionary.reading()) as connection:
            copies = sources_where(connection, "digest = ?", digest)
        if copies and not options.replace:
            return Added(file.path, copies[0], is_new=False)
        with _driver(self._dictionary.writing()) as connection:
            return add_file(connection, file, digest, options)

    def remove(self, source_id: int) -> None:
        """Take a text out. Examples saved from it are copies, and stay."""
        from .adding import remove_source

        with _driver(self._dictionary.writing()) as connection:
            remove_source(connection, source_id)

    @contextmanager
    def _index(self, lang: str | None) -> Iterator[Index]:
        with _driver(self._dictionary.reading()) as connection:
            yield Index(connection, language_code(lang) or None)


def entry_test(headwords: Iterable[str], lang: str) -> Callable[[str], bool]:
    """A test of whether a word is among `headwords`, in any case or accepted spelling."""
    lang = language_code(lang)

    def spellings(word: str) -> list[str]:
        folded = fold(filed_as(word, lang), lang)
        return [folded, *language(lang).variant_spellings(folded)]

    entered = {spelling for headword in headwords for spelling in spellings(headword)}
    return lambda word: not entered.isdisjoint(spellings(word))


def _check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise LexiplugError(f"The {name} must be one of {', '.join(choices)}, not “{value}”.")
