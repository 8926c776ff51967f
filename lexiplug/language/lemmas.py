"""Which lemmas a word form may belong to.

A lookup cannot tell the verb in "I saw" from the noun in "a saw", so it returns both; `ambiguity`
weighs them in context. simplemma knows one lemma a form in some fifty languages. For English and
French, spaCy's lemma tables add the other lemmas and the parts of speech.
"""

import gzip
import json
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from .endings import regular_readings
from .folding import fold
from .pos import ADJECTIVE, ADVERB, NOUN, VERB

Reading = tuple[str, str]
"""A lemma and its part of speech, which is empty when unknown."""

_TABLE_POS = {"noun": NOUN, "verb": VERB, "aux": VERB, "adj": ADJECTIVE, "adv": ADVERB}

# Look-alikes that the tables or the regular endings would let through.
_NOT_OF = {"dying": "dye", "singing": "singe", "swinging": "swinge", "bare": "bear"}
# Verb forms for which both libraries lack a lemma.
_ALSO_VERB = {
    "en": {"'s": "be have", "'d": "have would", "'re": "be", "'m": "be", "'ve": "have",
           "'ll": "will", "sha": "shall", "cannot": "can"},
    "fr": {"vit": "vivre voir", "vis": "vivre voir", "plu": "plaire pleuvoir", "faut": "falloir",
           "suis": "être suivre", "faille": "falloir faillir", "puis": "pouvoir"},
}  # fmt: skip


@lru_cache(maxsize=50_000)
def candidates(form: str, lang: str) -> frozenset[str]:
    """Every lower-cased lemma that `form` might belong to, itself included."""
    lemmas = {lemma for lemma, _ in readings(fold(form), lang)} | {fold(form)}
    return frozenset(lemmas | {spelling(lemma, lang) for lemma in lemmas} | {form.lower()})


def readings(form: str, lang: str) -> tuple[Reading, ...]:
    """The readings of a folded form. An unknown one gets those that regular endings suggest."""
    index, irregular = _tables(lang)
    listed = listed_lemma(form, lang)
    found = [(form, pos) for pos, lemmas in index.items() if form in lemmas]
    for pos, forms in irregular:
        if form in forms:
            found += [(fold(lemma), pos) for lemma in forms[form]]
    if form in _ALSO_VERB.get(lang, ()):
        found += [(lemma, VERB) for lemma in _ALSO_VERB[lang][form].split()]
    regular = list(regular_readings(form, lang))
    for lemma, pos in regular:
        if lemma in index[pos]:
            if lemma == listed or _inflects(lemma, pos, form, lang):
                found.append((lemma, pos))
        elif lemma == listed and not any(lemma in lemmas for lemmas in index.values()):
            found.append((lemma, pos))
    if listed and all(lemma != listed for lemma, _ in found):
        unlisted = NOUN if index and listed_lemma(listed + "s", lang) == listed else ""
        found += [(listed, pos) for pos in index if listed in index[pos]] or [(listed, unlisted)]
    if lang == "en" and form in _NOT_OF:
        found = [reading for reading in found if reading[0] != _NOT_OF[form]]
    return tuple(dict.fromkeys(found or [(form, ""), *regular]))


def is_known(form: str, lang: str) -> bool:
    """Whether the word lists have this folded form."""
    index, _ = _tables(lang)
    return bool(listed_lemma(form, lang)) or any(form in lemmas for lemmas in index.values())


def listed_lemma(form: str, lang: str) -> str:
    """The commonest lemma of a folded form, or nothing."""
    lemmas = _commonest_lemmas(lang)
    lemma = lemmas.get(form)
    if not lemma and lang != "en":  # French ligatures, German nouns
        lemma = lemmas.get(form.replace("oe", "œ") if lang == "fr" else form.capitalize())
    return fold(lemma) if lemma else ""


def spelling(lemma: str, lang: str) -> str:
    """A folded lemma as a dictionary prints it: "coeur" is "cœur"."""
    joined = lemma.replace("oe", "œ")
    if lang == "fr" and joined != lemma:
        lemmas = _commonest_lemmas(lang)
        if "œ" in (lemmas.get(lemma) or lemmas.get(joined) or ""):
            return joined
    return lemma


def _inflects(lemma: str, pos: str, form: str, lang: str) -> bool:
    """Rule out look-alikes: "seed" is no past of "see", nor "offer" a comparative of "off"."""
    if lang != "en":
        return True
    if pos == ADJECTIVE:
        other = form[:-2] + "est" if form.endswith("er") else form[:-3] + "er"
        return listed_lemma(other, lang) == lemma
    index, _ = _tables(lang)
    return form not in index[VERB] if pos == VERB else len(lemma) > 2


@cache
def _commonest_lemmas(lang: str) -> Mapping[str, str]:
    from simplemma.strategies import DefaultDictionaryFactory, StreamDictionaryFactory

    # Heavily inflected languages take hundreds of megabytes unless they stay compressed.
    factory = DefaultDictionaryFactory if lang in ("en", "fr") else StreamDictionaryFactory
    try:
        return factory().get_dictionary(lang)
    except ValueError:
        return {}


@cache
def _tables(lang: str) -> tuple[dict[str, frozenset[str]], list[tuple[str, dict[str, list[str]]]]]:
    """The lemmas of each part of speech, and the irregular forms of each."""
    if lang not in ("en", "fr"):
        return {}, []
    index = {
        _TABLE_POS[pos]: frozenset(map(fold, lemmas))
        for pos, lemmas in _spacy_table(f"{lang}_lemma_index").items()
    }
    irregular = _spacy_table(f"{lang}_lemma_exc")
    # The French index leaves out irregular infinitives.
    index[VERB] |= {fold(lemma) for lemmas in irregular["verb"].values() for lemma in lemmas}
    return index, [(_TABLE_POS[pos], irregular[pos]) for pos in irregular if pos in _TABLE_POS]


def _spacy_table(name: str) -> dict[str, Any]:
    # Read as a file: importing spaCy to load it would add seconds to every command.
    package = find_spec("spacy_lookups_data")
    assert package and package.origin
    path = Path(package.origin).with_name("data") / f"{name}.json.gz"
    return json.loads(gzip.decompress(path.read_bytes()))
