"""Everything that may differ from one language to the next, with the defaults."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import IntEnum
from types import MappingProxyType
from typing import Any, NamedTuple

NONE: Mapping[Any, Any] = MappingProxyType({})

Analysis = tuple[str, str]
"""A lemma that a form may have, and its part of speech, which is empty when unknown."""


class Role(IntEnum):
    """What a token says of the word after it. The index stores these numbers."""

    BREAK = 0
    HYPHEN = 1
    DETERMINER = 2
    DETERMINER_OR_PRONOUN = 3
    SUBJECT = 4
    """Or a modal verb: either way, a verb comes next."""
    OBJECT = 5
    CLITIC = 6
    AUXILIARY = 7
    DEGREE = 8
    PREPOSITION = 9
    INFINITIVE = 10
    ADVERB = 11
    LINK = 12
    """The last of the function words: every later role is a content word's."""
    ADJECTIVE = 13
    VERB = 14
    NOUN = 15


class Neighbour(NamedTuple):
    """A folded token beside a word. Beyond either end of the sentence it is an empty `BREAK`."""

    form: str = ""
    role: Role = Role.BREAK


def word_set(text: str) -> frozenset[str]:
    """The words of `text`, in which "_" joins those of a phrase."""
    return frozenset(word.replace("_", " ") for word in text.split())


def by_word(lists: Mapping[Any, str]) -> dict[str, Any]:
    """Turn lists of words, each under its class, into each word's class."""
    return {word: kind for kind, text in lists.items() for word in word_set(text)}


class LanguageFacts:
    """One language's facts. Words are folded unless it says otherwise.

    A subclass overrides the attributes and methods; a keyword sets an attribute of one instance.
    """

    # Spelling
    has_dotless_i = False
    keeps_vowel_points = False
    """Its Hebrew or Arabic vowel marks are spelling, not an optional aid."""
    same_letters: Mapping[int, Any] = NONE
    """A `str.translate` table for further letters and marks that make no other word."""
    capitalises_nouns = False
    lost_in_capitals: Mapping[str, str] = NONE
    """Letters that may stand for an accented one in a word printed in capitals, each with that."""
    alternative_letters: Mapping[str, str] = NONE
    """Letters, each with what capitals or another region's spelling may put for it."""

    # Tokens and sentences
    elisions = ""
    """A pattern for the words that an apostrophe ends, as l' does in "l'eau"."""
    clitics = ""
    """A pattern for the words that lean on the one before, as 's does."""
    apostrophe_ends_words = False
    apostrophe_starts_words = False
    """With the last: there it is a letter, mostly a glottal stop, and no quotation mark."""
    sentence_ends = ""
    """Marks that end a sentence, besides those that Unicode says do."""
    abbreviations: frozenset[str] = frozenset()
    """As written, with the stop. They take the place of those in spaCy's tokeniser."""

    # Word lists
    simplemma_code = ""
    wordfreq_code = ""
    """With the last: where that library calls the language something else."""
    has_lemma_tables = False
    """spacy-lookups-data lists its lemmas by part of speech, and its irregular forms."""
    missing_verbs: Mapping[str, str] = NONE
    """Forms, each with the verbs that it belongs to though the word lists do not say so."""
    false_lemmas: Mapping[str, str] = NONE
    """Forms, each with a look-alike that the word lists would take for its lemma."""

    # Grammar
    roles: Mapping[str, Role] = NONE
    modals: frozenset[str] = frozenset()
    inside_verbs: Sequence[Role] = ()
    """What may stand between the parts of a verbal phrase."""
    articles_are_pronouns = False
    """After a subject they are, as in "il la porte"."""
    stacks_nouns = True
    adjective_endings: Sequence[str] = ()
    """Endings that a true adjective takes, and a noun used like one does not."""
    anaphors: frozenset[str] = frozenset()
    connectives: frozenset[str] = frozenset()
    """With the last: words that make a sentence lean on the one before, and so a poor example."""

    # Phrases
    placeholders: frozenset[str] = frozenset()
    """In a headword these stand for any object, as "something" does."""
    alternatives: Mapping[str, str] = NONE
    """Words of a phrase, each with all that may take its place."""

    # Closed classes
    closed_classes: Mapping[str, str] = NONE
    """Each function word, interjection and listed idiom, with its usual part of speech."""
    idiom_openers: frozenset[str] = frozenset()
    """Words besides prepositions and conjunctions with which no nominal phrase begins."""
    seldom_open_idioms: frozenset[str] = frozenset()
    """Prepositions that are something else before content words alone, as in "round trip"."""
    subordinators: frozenset[str] = frozenset()
    """Words that make a conjunction of the phrase that they end."""

    def __init__(self, code: str, **facts: Any) -> None:
        self.code = code
        for name, value in facts.items():
            getattr(self, name)  # a misspelt fact must not pass unnoticed
            setattr(self, name, value)

    def regular_analyses(self, form: str) -> Iterator[Analysis]:
        """Each lemma that would regularly inflect to `form`, whether a real word or not."""
        return iter(())

    def really_inflects(
        self, analysis: Analysis, form: str, lemma_of: Callable[[str], str], verbs: frozenset[str]
    ) -> bool:
        """Whether a regular analysis with a real lemma is more than a look-alike."""
        return True

    def printed(self, word: str) -> str:
        """How the word lists may print a folded word, if not as it is."""
        return word.capitalize()

    def standard_spellings(self, form: str) -> Iterator[str]:
        """What `form` would be in the word lists, were it an accepted variant spelling."""
        for plain, true in self.lost_in_capitals.items():
            for found in re.finditer(plain, form):
                yield form[: found.start()] + true + form[found.end() :]

    def variant_spellings(self, word: str) -> Iterator[str]:
        """The other accepted spellings of a word from the word lists."""
        pairs = self.alternative_letters.items()
        return (word.replace(letters, other) for letters, other in pairs if letters in word)

    def looks_like_participle(self, form: str) -> bool:
        """Whether a verb's form may follow an auxiliary."""
        return False

    def verb_of_participle(self, word: str) -> str:
        """The verb whose regular participle `word` would be, if word lists take such for lemmas."""
        return ""

    def participle_headword(self, form: str, is_of_the_verb: Callable[[str], bool]) -> str:
        """The participle under which a dictionary would file a verb's form as an adjective."""
        return ""

    def verb_form_share(self, form: str, verb: str, share: Callable[[str], float]) -> float:
        """The share of running text that `verb` should have in this form."""
        return share(verb) * (1 if form == verb else 0.1)

    def function_word_lemma(self, form: str, listed: str) -> str:
        """A function word's lemma, given the one in the word lists."""
        return listed

    def class_in_context(self, word: str, before: Neighbour, after: Neighbour) -> str | None:
        """The class that one of `closed_classes` has here; None if it is a noun, verb or such."""
        return self.closed_classes[word]
