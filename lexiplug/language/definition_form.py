"""What a definition's first words say about the part of speech that it defines."""

import regex

from .folding import fold
from .lemmas import readings
from .pos import ADJECTIVE, ADVERB, NOUN, VERB

FUNCTION_WORD = "function word"
"""The form of "used to express surprise", which suits any of the closed classes."""

_LEADING_ASIDE = regex.compile(r"^(?:\([^)]*\)\s*|en parlant [^,]*, )+")
_FIRST_WORD = regex.compile(r"\p{L}+")
_FRENCH_INFINITIVE = regex.compile(r"(?:er|ir|re)$")
_OPENINGS = {
    "en": {
        FUNCTION_WORD: r"used (?:to|as|for|in|when|before|after|with)|expressing|indicat(?:es|ing)"
        r"|introduc(?:es|ing)|an (?:expression|exclamation) of",
        ADVERB: r"in an? [\w ,-]+ (?:way|manner|fashion)|to (?:an?|the|some|any) ",
        VERB: r"to ",
        ADJECTIVE: r"having|(?:of or )?(?:relating|pertaining)|of,? |characteri[sz]ed|marked by"
        r"|lacking|not |showing|capable of|resembling|full of",
        NOUN: r"(?:an?|the|any|one|someone|something) ",
    },
    "fr": {
        FUNCTION_WORD: r"sert (?:à|de)|s'emploie|exprime|indique|introduit|marque (?:l|un|qu)"
        r"|(?:conjonction|préposition|interjection|pronom|exclamation)\b",
        ADVERB: r"(?:de|d'une) (?:manière|façon)|avec ",
        ADJECTIVE: r"(?:qui|dont|où|que|relati(?:f|ve)|qualifie|propre à|se dit d)\b|qu'",
        VERB: r"se |s'|ne pas ",
        NOUN: r"(?:action|personne|celui|celle|ce qui|ensemble|fait de|caractère|qualité|état)\b",
    },
}
_PATTERNS = {
    lang: {form: regex.compile(pattern) for form, pattern in openings.items()}
    for lang, openings in _OPENINGS.items()
}
_CONTRADICTIONS = {
    "en": {NOUN: {VERB}, VERB: {NOUN, ADVERB}, ADJECTIVE: {VERB, NOUN}, ADVERB: set()},
    "fr": {
        NOUN: {VERB, ADJECTIVE, ADVERB},
        VERB: {NOUN, ADJECTIVE, ADVERB},
        ADJECTIVE: {VERB, NOUN},
        ADVERB: {VERB, NOUN, ADJECTIVE},
    },
}


def certain_form(text: str, lang: str) -> str | None:
    """The part of speech that a definition is worded for, where its opening leaves no doubt."""
    opening = _LEADING_ASIDE.sub("", fold(text, lang))
    for form, pattern in _PATTERNS.get(lang, {}).items():
        if pattern.match(opening):
            return form
    if lang == "fr" and _classes_of_first_word(opening, lang) == {VERB}:
        return VERB
    return None


def likely_form(text: str, lang: str) -> str:
    """The best guess at what a definition defines, for a reference without parts of speech."""
    if form := certain_form(text, lang):
        return form
    classes = _classes_of_first_word(_LEADING_ASIDE.sub("", fold(text, lang)), lang)
    order = (VERB, NOUN, ADJECTIVE, ADVERB) if lang == "fr" else (ADJECTIVE, VERB, NOUN, ADVERB)
    return next((pos for pos in order if pos in classes), NOUN)


def contradicts(text: str, pos: str, lang: str, headword: str) -> bool:
    """Whether a definition is plainly worded for another part of speech than `pos`.

    A full-sentence definition ("A hammer is…") has the headword early on, and no form of its own.
    """
    if fold(headword, lang) in fold(text, lang).split()[:3]:
        return False
    return certain_form(text, lang) in _CONTRADICTIONS.get(lang, {}).get(pos, ())


def _classes_of_first_word(folded: str, lang: str) -> set[str]:
    """Its parts of speech. It counts as a verb only in the infinitive."""
    if not (match := _FIRST_WORD.search(folded)):
        return set()
    word, classes = match[0], set()
    for lemma, pos in readings(word, lang):
        is_infinitive = lemma == word and (lang != "fr" or _FRENCH_INFINITIVE.search(word))
        classes.add(ADJECTIVE if pos == VERB and not is_infinitive else pos)
    return classes
