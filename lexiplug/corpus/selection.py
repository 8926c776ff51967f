"""Chooses what `suggest` drafts: which words, and which of their lines."""

import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from ..dictionary import Dictionary
from ..errors import InputError
from ..files.binary import extension
from ..files.tables import column_name, raw_rows
from ..files.text import open_text
from ..language.detection import detect_language
from ..language.folding import fold
from ..language.tokens import tokenize
from ..usage import Usage
from .locate import headwords_at
from .readers.base import Sentence
from .readers.formats import CorpusFile, corpus_files, open_corpus
from .readers.usages import as_usage
from .store import Corpus
from .types import Line, Progress

KEYWORDS = 20


@dataclass(frozen=True)
class Selection:
    lang: str
    """The commonest among the usages, each of which has its own."""
    usages: list[Usage]
    missing: list[str]
    """The requested words that have no usage."""


def choose_usages(
    paths: Sequence[Path],
    *,
    words: Sequence[str] = (),
    limit: int = 3,
    lang: str | None = None,
    expected_lang: str = "",
    has_entry: Callable[[str], bool] = lambda word: False,
    known: int = 0,
    on_progress: Progress | None = None,
) -> Selection:
    """Every ready usage in order, then the `limit` best lines of each word in the other files.

    Without `words`, they are the corpus's most characteristic ones that fail `has_entry`, and
    `known` more that pass it.
    Without `lang`, it is detected; `expected_lang`, such as a dictionary's, wins close calls.
    """
    files = [open_corpus(path, lang, expected_lang) for path in corpus_files(paths)]
    wanted = {_key(word): _tidy(word) for word in reversed(words) if word.strip()}
    words = [wanted[key] for key in dict.fromkeys(map(_key, words)) if key]
    ready = [file for file in files if file.format == "table" and _first(file).headword]
    corpora = [file for file in files if file not in ready]
    usages = [
        _ready_usage(file, sentence, lang)
        for file in ready
        for sentence in file.sentences()
        if not words or _key(sentence.headword) in wanted
    ]
    languages = list(dict.fromkeys(file.lang for file in corpora))
    for language in languages:
        group = [file for file in corpora if file.lang == language]
        with _scratch_corpus() as corpus:
            corpus.add([file.path for file in group], lang=language, on_progress=on_progress)
            share = math.ceil(KEYWORDS / len(languages))
            for word in words or _keywords(corpus, group, has_entry, known)[: share + known]:
                lines = corpus.search(word, order="good", limit=10 * limit + 30).lines
                usages += [line.usage(word) for line in islice(_varied(lines), limit)]
    found = {_key(usage.headword) for usage in usages}
    [(main, _)] = Counter(item.lang for item in usages or files).most_common(1)
    return Selection(main, usages, [word for word in words if _key(word) not in found])


def read_word_list(path: Path) -> list[str]:
    """A word or phrase a line; of a table, the `headword` or `word` column, or else the first."""
    if extension(path) in (".csv", ".tsv", ".xlsx"):
        rows = [cells for _, cells in raw_rows(path)]
    else:
        with open_text(path) as stream:
            rows = [line.split("\t") for line in stream]
    column = 0
    for place, cells in enumerate(rows[:10]):
        names = [column_name(cell) for cell in cells]
        # In a bare list, "word" is a word like any other.
        is_table = len(cells) > 1 or extension(path) in (".csv", ".tsv", ".xlsx")
        headers = [name for name in names if name == "headword" or (name == "word" and is_table)]
        if headers and (is_table or place == 0):
            column, rows = names.index(headers[0]), rows[place + 1 :]
            break
    listed = (_tidy(row[column]) for row in rows if column < len(row))
    if not (words := [cell for cell in listed if cell and not cell.startswith("#")]):
        raise InputError(path, "the file lists no words")
    return words


def _tidy(word: str) -> str:
    return unicodedata.normalize("NFC", " ".join(word.split()))


def _key(word: str) -> str:
    return fold(_tidy(word))


def _first(file: CorpusFile) -> Sentence:
    return next(file.sentences())


@contextmanager
def _scratch_corpus() -> Iterator[Corpus]:
    with (
        TemporaryDirectory(prefix="lexiplug-") as folder,
        Dictionary.open(Path(folder, "corpus.db"), create=True) as dictionary,
    ):
        yield Corpus(dictionary)


def _ready_usage(file: CorpusFile, sentence: Sentence, given_lang: str | None) -> Usage:
    lang = sentence.lang or given_lang or file.lang
    if not given_lang and not sentence.lang and lang in ("en", "fr"):  # a file may mix the two
        detected = detect_language(f"{sentence.headword} {sentence.text}", expected=lang)
        lang = detected if detected in ("en", "fr") else lang
    return as_usage(file.path, sentence, lang)


def keywords(
    corpus: Corpus, has_entry: Callable[[str], bool], known: int, lang: str | None = None
) -> list[str]:
    """The most characteristic words without an entry, then `known` with one."""
    found = corpus.worklist(has_entry, lang=lang, limit=KEYWORDS, by="keyness")
    if known:
        found += corpus.worklist(lambda w: not has_entry(w), lang=lang, limit=known, by="keyness")
    return [each.word for each in found]


def _keywords(
    corpus: Corpus, files: list[CorpusFile], has_entry: Callable[[str], bool], known: int
) -> list[str]:
    """A concordance is about its own keywords; any other corpus, its most characteristic words."""
    concordances = [f for f in files if f.format in ("table", "concordance") and _first(f).span]
    if len(concordances) < len(files):
        return keywords(corpus, has_entry, known)
    counts = Counter(
        headwords_at(sentence.text, sentence.span, file.lang)[0]
        for file in files
        for sentence in file.sentences()
        if sentence.span
    )
    distinct = {_key(word): word for word, _ in reversed(counts.most_common())}
    ranked = sorted(distinct.values(), key=lambda word: -counts[word])
    lacking = [word for word in ranked if not has_entry(word)]
    return lacking[:KEYWORDS] + list(filter(has_entry, ranked))[:known]


def _varied(lines: Iterable[Line]) -> Iterator[Line]:
    """Each sentence once; those that use the word just as a better line does come last."""
    sentences: set[str] = set()
    patterns: set[tuple[str, ...]] = set()
    repeats = []
    for line in lines:
        if (text := fold(line.context)) in sentences:
            continue
        sentences.add(text)
        left, right = tokenize(fold(line.left)), tokenize(fold(line.right))
        pattern = (*left[-2:], fold(line.keyword), *right[:2])
        if pattern in patterns:
            repeats.append(line)
        else:
            patterns.add(pattern)
            yield line
    yield from repeats
