"""The parts of speech: one vocabulary for the whole project, and how others spell it."""

import re
import unicodedata

NOUN = "noun"
VERB = "verb"
ADJECTIVE = "adj"
ADVERB = "adv"
PREPOSITION = "preposition"
CONJUNCTION = "conjunction"
INTERJECTION = "interjection"
PRONOUN = "pronoun"
DETERMINER = "determiner"
PHRASE = "phrase"

OPEN_CLASSES = (NOUN, VERB, ADJECTIVE, ADVERB)
"""Those that the corpus index tells apart. It stores their places here, so the order is fixed."""
CLOSED_CLASSES = (PREPOSITION, CONJUNCTION, INTERJECTION, PRONOUN, DETERMINER, PHRASE)
PARTS_OF_SPEECH = OPEN_CLASSES + CLOSED_CLASSES

NAME = "name"
OTHER = "other"
"""With `NAME`, what the index keeps of a tagged corpus's tags outside the open classes."""

_ABBREVIATIONS = {
    NOUN: "n nn nm nf s sb subst substantive substantif",
    VERB: "v vb vt vi vtr vintr",
    ADJECTIVE: "a",
    ADVERB: "r",
    PREPOSITION: "prep prép adp",
    CONJUNCTION: "conj cconj sconj",
    INTERJECTION: "interj intj excl exclam exclamation",
    PRONOUN: "pron pro",
    DETERMINER: "det dét determinant art article",
    PHRASE: "phr idiom loc expr expression",
}
_NAMES = {
    "en": "noun verb adjective adverb preposition conjunction interjection pronoun determiner "
    "phrase",
    "fr": "nom verbe adjectif adverbe préposition conjonction interjection pronom déterminant "
    "locution",
}


def pos_name(pos: str, lang: str = "en") -> str:
    """A part of speech in full, for display: "adjective" or "adjectif". Other labels stay."""
    names = _NAMES.get(lang, _NAMES["en"]).split()
    return dict(zip(PARTS_OF_SPEECH, names, strict=True)).get(pos, pos)


_POS_BY_SPELLING = {
    spelling: pos
    for pos in PARTS_OF_SPEECH
    for written in (pos, _ABBREVIATIONS[pos], *(pos_name(pos, lang) for lang in _NAMES))
    for spelling in written.split()
}


def plain_pos(label: str) -> str:
    """The one of `PARTS_OF_SPEECH` that a dictionary's label means; any other label as it is.

    An open class comes first, so that "loc. adv." is an adverb and "pron. v." a verb.
    """
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", label).lower())
    found = [_POS_BY_SPELLING[word] for word in words if word in _POS_BY_SPELLING]
    return min(found, key=lambda pos: (pos not in OPEN_CLASSES, pos == PHRASE), default=label)
