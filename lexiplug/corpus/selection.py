"""Chooses what `suggest` drafts: which words, and which of their lines."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from ..dictionary import Dictionary
from ..errors import InputError
from ..language.detection import detect_language
from ..language.folding import clean, fold
from ..language.languages import DESCRIBED
from ..language.tokens import tokenize
from ..usage import Usage
from .adding import AddOptions
from .locate import headwords_at
from .readers.base import Sentence
from .readers.folders import FileListing, list_files
from .readers.formats import CorpusFile, open_corpus
from .readers.usages import as_usage
from .reports import passed_over_lines
from .store import Corpus
from .types import Line, Progress

KEYWORDS = 20


@dataclass
class Selection:
    """The usages chosen from some files, and what was left out."""

    lang: str
    """The commonest among the usages, each of which has its own."""
    usages: list[Usage]
    missing: list[str]
    """The requested words that have no usage."""
    bad_rows: list[InputError] = field(default_factory=list)
    """Rows that gave no usage, such as one whose headword is not in its sentence."""
    notes: list[str] = field(default_factory=list)
    """Old encodings, doubts about a language, and the files of a folder that were passed over."""


def choose_usages(
    paths: Sequence[Path],
    *,
    words: Sequence[str] = (),
    limit: int = 3,
    lang: str | None = None,
    expected_lang: str = "",
    encoding: str | None = None,
    has_entry: Callable[[str], bool] = lambda word: False,
    known: int = 0,
    on_progress: Progress | None = None,
) -> Selection:
    """Every ready usage in order, then the `limit` best lines of each word in the other files.

    Without `words`, they are the corpus's most characteristic ones that fail `has_entry`, and
    `known` more that pass it. Without `lang`, it is detected; `expected_lang`, such as a
    dictionary's, wins unless the text is clearly in another.
    """
    listing = list_files(paths)
    wanted: dict[str, str] = {}
    for word in filter(None, map(clean, words)):
        wanted.setdefault(fold(word), word)
    files: list[CorpusFile] = []
    corpora: dict[str, list[CorpusFile]] = {}
    usages: list[Usage] = []
    for path in listing.files:
        with _passing_over(path, listing):
            file = open_corpus(path, lang, expected_lang, encoding)
            if file.format == "table" and _first(file).headword:
                usages += _ready_usages(file, wanted, is_lang_given=bool(lang))
                files.append(file)
            else:
                corpora.setdefault(file.lang, []).append(file)
    for group in corpora.values():
        with _scratch_corpus() as corpus:
            indexed = []
            for file in group:
                with _passing_over(file.path, listing):
                    corpus.add_file(file, AddOptions(on_progress=on_progress))
                    indexed.append(file)
            files += indexed
            most = math.ceil(KEYWORDS / len(corpora)) + known
            for word in wanted.values() or _keywords(corpus, indexed, has_entry, known)[:most]:
                lines = corpus.search(word, order="good", limit=10 * limit + 30).lines
                usages += [line.usage(word) for line in islice(_varied(lines), limit)]
    if not files:
        raise listing.nothing_read(paths[0])

    bad_rows = [row for file in files for _, row in sorted(file.bad_rows.items())]
    if bad_rows and not usages:
        raise bad_rows[0]
    found = {fold(usage.headword) for usage in usages}
    [(main, _)] = Counter(item.lang for item in usages or files).most_common(1)
    return Selection(
        lang=main,
        usages=usages,
        missing=[word for key, word in wanted.items() if key not in found],
        bad_rows=bad_rows,
        notes=[note for file in files for note in file.notes]
        + passed_over_lines(listing.passed_over),
    )


@contextmanager
def _passing_over(path: Path, listing: FileListing) -> Iterator[None]:
    """A file that was named must be readable. One that merely lies in a folder is reported."""
    try:
        yield
    except InputError as error:
        if path in listing.named:
            raise
        listing.passed_over.append(error)


def _first(file: CorpusFile) -> Sentence:
    return next(file.sentences())


@contextmanager
def _scratch_corpus() -> Iterator[Corpus]:
    with (
        TemporaryDirectory(prefix="lexiplug-") as folder,
        Dictionary.open(Path(folder, "corpus.db"), create=True) as dictionary,
    ):
        yield Corpus(dictionary)


def _ready_usages(file: CorpusFile, wanted: dict[str, str], *, is_lang_given: bool) -> list[Usage]:
    usages = []
    for sentence in file.sentences():
        if wanted and fold(sentence.headword) not in wanted:
            continue
        lang = sentence.lang or file.lang
        if not is_lang_given and not sentence.lang and lang in DESCRIBED:  # a file may mix these
            detected = detect_language(f"{sentence.headword} {sentence.text}", expected=lang)
            lang = detected if detected in DESCRIBED else lang
        try:
            usages.append(as_usage(file.path, sentence, lang))
        except InputError as error:
            file.pass_over(error)
    return usages


def keywords(
    corpus: Corpus,
    known: int = 0,
    lang: str | None = None,
    has_entry: Callable[[str], bool] | None = None,
) -> list[str]:
    """The most characteristic words without an entry, then `known` with one."""
    worklist = partial(corpus.worklist, lang=lang, by="keyness", has_entry=has_entry)
    found = worklist(limit=KEYWORDS)
    if known:
        found += worklist(limit=known, entered=True)
    return [each.word for each in found]


def _keywords(
    corpus: Corpus, files: list[CorpusFile], has_entry: Callable[[str], bool], known: int
) -> list[str]:
    """A concordance is about its own keywords; any other corpus, its most characteristic words."""
    concordances = [f for f in files if f.format in ("table", "concordance") and _first(f).span]
    if len(concordances) < len(files):
        return keywords(corpus, known, has_entry=has_entry)
    counts = Counter(
        headwords_at(sentence.text, sentence.span, file.lang)[0]
        for file in files
        for sentence in file.sentences()
        if sentence.span
    )
    distinct = {fold(word): word for word, _ in reversed(counts.most_common())}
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
