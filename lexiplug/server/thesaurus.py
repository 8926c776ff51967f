"""Words like a word: those the dictionary links to it, then those that keep the same company."""

from collections import Counter

from ..corpus.lemmas import readings
from ..corpus.store import Corpus
from ..corpus.tokens import fold
from ..dictionary import Dictionary

_COLLOCATES = 12
_THEIR_COLLOCATES = 150
_LEAST_SHARED = 3


def similar_words(word: str, dictionary: Dictionary, limit: int) -> dict[str, str]:
    """Each word with where it comes from: "dictionary" or "corpus"."""
    found = dict.fromkeys(_linked(word, dictionary), "dictionary")
    for other in _in_same_company(word, dictionary):
        found.setdefault(other, "corpus")
    return dict([pair for pair in found.items() if fold(pair[0]) != fold(word)][:limit])


def _linked(word: str, dictionary: Dictionary) -> list[str]:
    """Synonym references, and entries with the very same definition, as a wordnet's have."""
    words = []
    for entry in dictionary.lookup(word):
        senses = list(entry.all_senses())
        for reference in [*entry.references, *(r for sense in senses for r in sense.references)]:
            if reference.kind.lower().startswith("syn"):
                target = dictionary.resolve(reference)
                words.append(target[0].headword if target else reference.text)
        for definition in filter(None, (sense.definition for sense in senses)):
            matches = dictionary.search_definitions(definition)
            words += [head.headword for head, sense in matches if sense.definition == definition]
    return [each for each in words if each]


def _in_same_company(word: str, dictionary: Dictionary) -> list[str]:
    """Words of the same part of speech that share its strongest collocates."""
    corpus, lang = Corpus(dictionary), dictionary.settings.lang or None
    if not (lines := corpus.search(word, limit=1, lang=lang).lines):
        return []
    lang = lines[0].lang
    scores: Counter[str] = Counter()
    shared: Counter[str] = Counter()
    for near in corpus.collocates(word, lang=lang, window=2, limit=_COLLOCATES):
        for other in corpus.collocates(near.word, lang=lang, window=2, limit=_THEIR_COLLOCATES):
            scores[other.word] += round(100 * min(near.score, other.score))
            shared[other.word] += 1
    own = _parts_of_speech(word, lang)
    return [
        other
        for other, _ in scores.most_common()
        if shared[other] >= _LEAST_SHARED and own & _parts_of_speech(other, lang)
    ]


def _parts_of_speech(word: str, lang: str) -> set[str]:
    return {pos for lemma, pos in readings(fold(word), lang) if lemma == fold(word)} or {""}
