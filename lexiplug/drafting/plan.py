"""What a bulk run drafts: usages from corpus files, or what a dictionary still lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..corpus.locate import example_spans
from ..corpus.selection import choose_usages, keywords
from ..corpus.store import Corpus, entry_test
from ..corpus.types import Progress
from ..dictionary import Dictionary, Example
from ..errors import InputError
from ..language.detection import detect_language
from ..language.folding import fold
from ..language.tags import language_code
from ..usage import Usage

_SENSES_SAMPLED = 100


@dataclass(frozen=True)
class PlannedUsage:
    """A usage that is to be drafted or matched, with what its drafts need when they are saved."""

    usage: Usage
    sense_id: str = ""
    """The sense that the drafts are for, if it exists already."""
    line: Example | None = None
    """The sentence as the dictionary or its corpus has it, if it comes from there."""


@dataclass
class DraftPlan:
    """The usages that a run will draft, and what it had to leave out."""

    lang: str
    """The commonest among the usages."""
    usages: list[PlannedUsage] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    """Words for which there was no usage."""
    bad_rows: list[str] = field(default_factory=list)
    """For each row that gave no usage, its place and the cause."""
    notes: list[str] = field(default_factory=list)
    """What else the user should know of the files, such as those that were passed over."""


def example_usages(
    headword: str, examples: Sequence[Example], lang: str, sense_id: str = ""
) -> list[PlannedUsage]:
    """A usage for each example in which the headword is marked or can be found."""
    return [
        PlannedUsage(Usage(headword, example.text, span, lang), sense_id, example)
        for example in examples
        for span in example_spans(headword, example, lang)[:1]
    ]


def corpus_usages(corpus: Corpus, word: str, limit: int, lang: str | None) -> list[PlannedUsage]:
    """Up to `limit` of a word's lines, the best examples first."""
    lines = corpus.search(word, order="good", limit=limit, lang=lang).lines
    return [PlannedUsage(line.usage(word), line=line.example()) for line in lines]


def from_files(
    paths: Sequence[Path],
    dictionary: Dictionary | None,
    words: Sequence[str],
    *,
    limit: int,
    lang: str | None,
    known: int = 0,
    encoding: str | None = None,
    on_progress: Progress | None = None,
) -> DraftPlan:
    """Up to `limit` usages of each word in corpus files, and every row of a file of usages.

    Without `words`, it takes characteristic words that the dictionary lacks, and `known` it has.
    """
    own_lang = dictionary.settings.lang if dictionary else ""
    headwords = dictionary.headwords() if dictionary and not words else ()
    chosen = choose_usages(
        paths,
        words=words,
        limit=limit,
        lang=lang,
        expected_lang=own_lang,
        encoding=encoding,
        has_entry=entry_test(headwords, lang or own_lang),
        known=known,
        on_progress=on_progress,
    )
    return DraftPlan(
        lang=chosen.lang,
        usages=[PlannedUsage(usage) for usage in chosen.usages],
        missing=chosen.missing,
        bad_rows=[str(row) for row in chosen.bad_rows],
        notes=chosen.notes,
    )


def from_dictionary(
    dictionary: Dictionary,
    words: Sequence[str],
    *,
    limit: int,
    lang: str | None,
    known: int = 0,
    corpus_only: bool = False,
) -> DraftPlan:
    """Senses with examples and no definition; for a requested word with none, its corpus lines.

    With no such sense and no word, the words are its corpus's most characteristic new ones.
    """
    corpus = Corpus(dictionary)
    wanted = set(map(fold, words))
    senses = [
        (entry, sense)
        for entry, sense in (() if corpus_only else dictionary.undefined_senses())
        if not wanted or fold(entry.headword) in wanted
    ]
    if not senses and not words:
        words = keywords(corpus, known, lang)
    if not senses and not words:
        cause = "no sense has an example and lacks a definition."
        if corpus_only:
            cause = "its corpus has no word to draft."
        raise InputError(dictionary.path, f"{cause} Name a corpus file, or some words.").see("word")

    undefined = {fold(entry.headword) for entry, _ in senses}
    lines = {
        word: corpus_usages(corpus, word, limit, lang)
        for word in words
        if fold(word) not in undefined
    }
    sample = [sense.examples[0].text for _, sense in senses[:_SENSES_SAMPLED]]
    sample += [line.usage.context for found in lines.values() for line in found]
    lang = lang or language_code(dictionary.settings.lang) or detect_language(" ".join(sample))
    examples = [
        (entry.headword, example_usages(entry.headword, sense.examples, lang, sense.id)[:limit])
        for entry, sense in senses
    ]
    plan = DraftPlan(lang)
    for word, usages in [*examples, *lines.items()]:
        plan.usages += usages
        if not usages:
            plan.missing.append(word)
    return plan
