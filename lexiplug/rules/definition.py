"""The checks that need only one definition, its headword and its part of speech."""

from collections.abc import Iterator
from functools import lru_cache

import regex

from ..dictionary import Rules
from ..language import wording
from ..language.folding import fold
from ..language.lemmas import candidates, is_known, readings
from ..language.pos import ADJECTIVE, VERB

_LABEL = regex.compile(r"^\s*(?:\([^)]*\)|\[[^]]*\])[\s,:]*")
_ARTICLES = {
    "en": {"a", "an", "the"},
    "fr": {"un", "une", "le", "la", "les", "l", "action", "fait"},
}
_ALLOWED = {
    "noun": {"noun"},
    "verb": {"verb"},
    "adj": {"adj"},
    "adv": set[str](),
}
_READS_AS = {"noun": "a noun’s", "verb": "a verb’s", "adj": "an adjective’s"}
_NAMES = {"noun": "a noun", "verb": "a verb", "adj": "an adjective", "adv": "an adverb"}
# These open with an article, and yet say how much or how often.
_MEASURES = {
    "little",
    "bit",
    "lot",
    "great",
    "long",
    "short",
    "few",
    "same",
    "peu",
    "plus",
    "moins",
}
_LEADING_WORDS = 2
_SUFFIXES = {
    "en": regex.compile(
        "(?:ly|ness|ful|less|ment|ship|hood|ish|[eo]r|is[mt]|ity|y|al|ic|ous|ive|[ai]ble"
        "|[ae]n(?:ce|cy|t)|i[sz]e|ify|ate|ation|ion|ure|ing|ed|en){1,2}"
    ),
    "fr": regex.compile(
        "(?:e?ment|[ae]mment|eu[rx]|euse|i?té|ion|ation|age|esse|is[mt]e|[ai]ble|if|ive|el|al"
        "|ique|i?er|ière|[ae]n(?:ce|t)|iser|ure|erie|ir|ée?){1,2}"
    ),
}


def faults(
    text: str, headword: str, pos: str, lang: str, rules: Rules
) -> Iterator[tuple[str, str]]:
    """Codes and messages. `pos` is as `plain_pos` gives it."""
    whole = _LABEL.sub("", text)
    body = wording.defining_part(whole, headword, lang)
    relatives = (w for w in wording.content_words(body, lang) if _is_derived(w, headword, lang))
    if wording.is_circular(whole, headword, lang):
        yield "circular", f"It uses “{headword}” itself, or a form of it."
    elif relative := next(relatives, None):
        yield "derivative", f"It leans on “{relative}”, a word of the same family."
    # A full sentence opens in the same ways whatever the part of speech.
    form = _form_of(whole, lang) if body == whole else ""
    if form and form not in _ALLOWED.get(pos, {form}):
        yield "form", f"It reads like {_READS_AS[form]} definition, but the word is {_NAMES[pos]}."
    length = len(text.split())
    if length < rules.fewest_words:
        yield "too-short", f"It should have at least {rules.fewest_words} words."
    if length > rules.most_words:
        yield "too-long", f"It has {length} words; the limit is {rules.most_words}."


def outside(text: str, headword: str, lang: str, vocabulary: frozenset[str]) -> list[str]:
    """The words of `text` that the defining vocabulary lacks in any form. Names are let through."""
    names = set(wording.words(" ".join(regex.findall(r"(?<=[\p{Ll},] )\p{Lu}\p{L}*", text))))
    words = wording.content_words(_defining_part(text, headword, lang), lang)
    unknown = (word for word in words if word.isalpha() and not candidates(word, lang) & vocabulary)
    return list(dict.fromkeys(word for word in unknown if word not in names and len(word) > 1))


def leading_words(text: str, headword: str, lang: str) -> set[str]:
    """The lemmas that carry the weight of a definition: the first content words of each clause."""
    return {
        lemma
        for clause in _defining_part(text, headword, lang).split(";")
        for word in wording.content_words(clause, lang)[:_LEADING_WORDS]
        for lemma in candidates(word, lang)
    }


def _defining_part(text: str, headword: str, lang: str) -> str:
    return wording.defining_part(_LABEL.sub("", text), headword, lang)


def _is_derived(word: str, headword: str, lang: str) -> bool:
    """Stricter than a draft's warning: "contest" is no relative of "continue"."""
    family = _stems(fold(headword), lang)
    return any(family & _stems(lemma, lang) for lemma in candidates(word, lang))


@lru_cache(maxsize=50_000)
def _stems(word: str, lang: str) -> frozenset[str]:
    """The word, and what it may have been made from by suffixes."""
    stems = {word}
    for cut in range(4, len(word)) if lang in _SUFFIXES else ():
        # "Carry" and "party" only look as if they were made like "sunny".
        is_chance = word[cut:] == "y" and cut < 6 and (word, ADJECTIVE) not in readings(word, lang)
        if _SUFFIXES[lang].fullmatch(word, cut) and not is_chance:
            stem = word[:cut]
            respelt = stem[:-1] if stem[-1] == stem[-2] else regex.sub("i$", "y", stem)
            forms = (stem, stem + "e", respelt)
            stems |= {form for form in forms if len(form) > 5 or is_known(form, lang)}
    return frozenset(stems)


def _form_of(text: str, lang: str) -> str:
    """The part of speech that the opening words are right for, where they show it."""
    first, second = [*wording.words(text), "", ""][:2]
    if first in _ARTICLES.get(lang, ()):
        return (
            "" if second in _MEASURES or (first == "fait" and second not in ("de", "d")) else "noun"
        )
    if lang == "en":
        return "verb" if first == "to" and (second, VERB) in readings(second, lang) else ""
    if lang == "fr" and first == "qui":
        return "adj"
    verb = second if first in ("se", "s") else first
    is_infinitive = lang == "fr" and set(readings(verb, lang)) == {(verb, VERB)}
    return "verb" if is_infinitive else ""
