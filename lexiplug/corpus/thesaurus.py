"""Words like a word: those the dictionary links to it, then those that the corpus uses alike."""

from ..dictionary import Dictionary
from ..language.folding import fold
from .store import Corpus


def similar_words(word: str, dictionary: Dictionary, limit: int) -> dict[str, str]:
    """Each word with where it comes from: "dictionary" or "corpus"."""
    found = dict.fromkeys(_linked(word, dictionary), "dictionary")
    lang = dictionary.settings.lang
    for other in Corpus(dictionary).words_used_alike(word, lang=lang, limit=limit):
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
