"""What a bulk run drafts: usages from corpus files, or what a dictionary still lacks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ..corpus.locate import example_spans
from ..corpus.selection import choose_usages, keywords
from ..errors import InputError
from ..language.detection import detect_language
from ..language.folding import fold
from ..usage import Usage

if TYPE_CHECKING:
    from ..dictionary import Dictionary, Example


@dataclass(frozen=True)
class PlannedUsage:
    usage: Usage
    sense_id: str = ""
    """The sense that the drafts are for, if it exists already."""
    line: "Example | None" = None
    """The sentence with its citation, if that is known."""


@dataclass
class DraftPlan:
    lang: str
    items: list[PlannedUsage] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    """Words for which there was no usage."""


def from_files(
    paths: Sequence[Path],
    dictionary: "Dictionary | None",
    words: Sequence[str],
    limit: int,
    lang: str | None,
    on_progress: Callable[[Path, int], None] | None = None,
    *,
    known: int = 0,
) -> DraftPlan:
    """Without `words`: characteristic words that the dictionary lacks, and `known` that it has."""
    entered = set(map(fold, dictionary.headwords())) if dictionary and not words else set()
    chosen = choose_usages(
        paths,
        words=words,
        limit=limit,
        lang=lang,
        expected_lang=dictionary.settings.lang if dictionary else "",
        has_entry=lambda word: fold(word) in entered,
        known=known,
        on_progress=on_progress,
    )
    return DraftPlan(chosen.lang, [PlannedUsage(usage) for usage in chosen.usages], chosen.missing)


def from_dictionary(
    dictionary: "Dictionary",
    words: Sequence[str],
    limit: int,
    lang: str | None,
    *,
    known: int = 0,
    corpus_only: bool = False,
) -> DraftPlan:
    """Senses with examples and no definition; for a requested word with none, its corpus lines.

    With no such sense and no word, the words are its corpus's most characteristic new ones.
    """
    from ..corpus.store import Corpus

    wanted = set(map(fold, words))
    senses = [
        (entry, sense)
        for entry, sense in (() if corpus_only else dictionary.undefined_senses())
        if not wanted or fold(entry.headword) in wanted
    ]
    if not senses and not words:
        entered = set(map(fold, dictionary.headwords()))
        words = keywords(Corpus(dictionary), lambda word: fold(word) in entered, known, lang)
    if not senses and not words:
        raise InputError(
            dictionary.path,
            (
                "its corpus has no word to draft."
                if corpus_only
                else "no sense has an example and lacks a definition."
            )
            + " Name a corpus file, or words with -w.",
        )
    undefined = {fold(entry.headword) for entry, _ in senses}
    lines = {
        word: Corpus(dictionary).search(word, order="good", limit=limit, lang=lang).lines
        for word in words
        if fold(word) not in undefined
    }
    sample = [sense.examples[0].text for _, sense in senses[:100]]
    sample += [line.context for found in lines.values() for line in found]
    agenda = DraftPlan(lang or dictionary.settings.lang or detect_language(" ".join(sample)))
    for entry, sense in senses:
        items = [
            PlannedUsage(Usage(entry.headword, example.text, span, agenda.lang), sense.id, example)
            for example in sense.examples
            for span in example_spans(entry.headword, example, agenda.lang)[:1]
        ]
        agenda.items += items[:limit]
        agenda.missing += [] if items else [entry.headword]
    for word, found in lines.items():
        agenda.items += [PlannedUsage(line.usage(word), line=line.example()) for line in found]
        agenda.missing += [] if found else [word]
    return agenda
