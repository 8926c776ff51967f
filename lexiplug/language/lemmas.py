"""Which lemmas a word form may belong to.

A lookup cannot tell the verb in "I saw" from the noun in "a saw", so it returns both; `ambiguity`
weighs them in context. simplemma knows one lemma a form in some fifty languages. For some,
spaCy's lemma tables add the other lemmas and the parts of speech. Each `lang` is a bare code.
"""

import gzip
import json
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from .folding import fold
from .frequencies import general_frequency
from .languages import language
from .languages.base import Analysis
from .pos import ADJECTIVE, ADVERB, NOUN, VERB

_TABLE_POS = {"noun": NOUN, "verb": VERB, "aux": VERB, "adj": ADJECTIVE, "adv": ADVERB}


class _Tables(NamedTuple):
    lemmas: dict[str, frozenset[str]]
    """By part of speech."""
    irregular: list[tuple[str, dict[str, list[str]]]]
    """For a part of speech, the lemmas of each irregular form."""


@lru_cache(maxsize=50_000)
def candidates(form: str, lang: str) -> frozenset[str]:
    """Every lower-cased lemma that `form` might belong to, itself included."""
    folded = fold(form, lang)
    spellings = {folded, standard_spelling(folded, lang)}
    lemmas = {lemma for each in spellings for lemma, _ in readings(each, lang)} | spellings
    return frozenset(lemmas | {spelling(lemma, lang) for lemma in lemmas} | {form.lower()})


def readings(form: str, lang: str) -> tuple[Analysis, ...]:
    """The lemmas and parts of speech of a folded form. An unknown one goes by regular endings."""
    facts = language(lang)
    if facts.capitalises_nouns:
        return _readings_by_case(form, lang) or ((form, ""),)
    index, irregular = _tables(lang)
    listed = listed_lemma(form, lang)
    found = [(form, pos) for pos, lemmas in index.items() if form in lemmas]
    for pos, forms in irregular:
        if form in forms:
            found += [(fold(lemma, lang), pos) for lemma in forms[form]]
    found += [(lemma, VERB) for lemma in facts.missing_verbs.get(form, "").split()]
    regular = list(regular_readings(form, lang))
    lemma_of = partial(listed_lemma, lang=lang)
    for lemma, pos in regular:
        if lemma in index.get(pos, ()):
            if lemma == listed or facts.really_inflects((lemma, pos), form, lemma_of, index[VERB]):
                found.append((lemma, pos))
        elif lemma == listed and not any(lemma in lemmas for lemmas in index.values()):
            found.append((lemma, pos))
    if listed and all(lemma != listed for lemma, _ in found):
        unlisted = NOUN if index and listed_lemma(listed + "s", lang) == listed else ""
        found += [(listed, pos) for pos in index if listed in index[pos]] or [(listed, unlisted)]
    found = [(lemma, pos) for lemma, pos in found if lemma != facts.false_lemmas.get(form)]
    return tuple(dict.fromkeys(found or [(form, ""), *regular]))


def regular_readings(form: str, lang: str) -> Iterator[Analysis]:
    """Each lemma and part of speech that would regularly inflect to `form`, real word or not."""
    return (each for each in language(lang).regular_analyses(form) if len(each[0]) > 1)


def participle_headword(form: str, verb: str, lang: str) -> str:
    """The participle under which this form of `verb` is also filed: "perdu" for "perdues"."""
    return language(lang).participle_headword(
        form, lambda other: (verb, VERB) in readings(other, lang)
    )


def standard_spelling(form: str, lang: str) -> str:
    """A folded form as the word lists spell it: "état" for "etat", "maître" for "maitre"."""
    for other in language(lang).standard_spellings(form):
        if is_known(other, lang) and general_frequency(other, lang) > general_frequency(form, lang):
            return other
    return form


def is_known(form: str, lang: str) -> bool:
    """Whether the word lists have this folded form."""
    index = _tables(lang).lemmas
    return bool(listed_lemma(form, lang)) or any(form in lemmas for lemmas in index.values())


def listed_lemma(form: str, lang: str) -> str:
    """The commonest lemma of a folded form, or nothing."""
    lemmas = _commonest_lemmas(lang)
    lemma = lemmas.get(form) or lemmas.get(language(lang).printed(form))
    return fold(lemma, lang) if lemma else ""


def spelling(lemma: str, lang: str) -> str:
    """A folded lemma with the ligature that a dictionary prints: "coeur" is "cœur"."""
    joined = lemma.replace("oe", "œ")
    if joined != lemma and language(lang).printed(lemma) == joined:
        lemmas = _commonest_lemmas(lang)
        if "œ" in (lemmas.get(lemma) or lemmas.get(joined) or ""):
            return joined
    return lemma


def _readings_by_case(form: str, lang: str) -> tuple[Analysis, ...]:
    """German "Fragen" is a noun's and "fragen" a verb's, and the folded form may be either."""
    lemmas = _commonest_lemmas(lang)
    spellings = (form, *language(lang).variant_spellings(form))
    found = filter(None, (lemmas.get(each) for w in spellings for each in (w, w.capitalize())))
    return tuple(dict.fromkeys((fold(w, lang), NOUN if w[0].isupper() else "") for w in found))


@cache
def _commonest_lemmas(lang: str) -> Mapping[str, str]:
    from simplemma.strategies import DefaultDictionaryFactory, StreamDictionaryFactory

    facts = language(lang)
    # Heavily inflected languages take hundreds of megabytes unless they stay compressed.
    factory = DefaultDictionaryFactory if facts.has_lemma_tables else StreamDictionaryFactory
    try:
        return factory().get_dictionary(facts.simplemma_code or lang)
    except ValueError:
        return {}


@cache
def _tables(lang: str) -> _Tables:
    if not language(lang).has_lemma_tables:
        return _Tables({}, [])
    index = {
        _TABLE_POS[pos]: frozenset(map(_folded_entry, lemmas))
        for pos, lemmas in _spacy_table(f"{lang}_lemma_index").items()
    }
    irregular = _spacy_table(f"{lang}_lemma_exc")
    # The French index leaves out irregular infinitives.
    infinitives = {lemma for lemmas in irregular["verb"].values() for lemma in lemmas}
    index[VERB] |= set(map(_folded_entry, infinitives))
    forms = [(_TABLE_POS[pos], irregular[pos]) for pos in irregular if pos in _TABLE_POS]
    return _Tables(index, forms)


def _folded_entry(lemma: str) -> str:
    """Nearly all of a table's lemmas are folded already, and every command waits for them."""
    return lemma if lemma.islower() and lemma.isalpha() and "œ" not in lemma else fold(lemma)


def _spacy_table(name: str) -> dict[str, Any]:
    # Read as a file: importing spaCy to load it would add seconds to every command.
    package = find_spec("spacy_lookups_data")
    assert package and package.origin
    path = Path(package.origin).with_name("data") / f"{name}.json.gz"
    return json.loads(gzip.decompress(path.read_bytes()))
