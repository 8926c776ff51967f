"""Which of a reference's headwords answer for the word that was asked."""

import re
from collections.abc import Iterable, Iterator

from ..language.folding import clean, fold, plain_typography, search_key
from .types import ReferenceEntry

_FRENCH_REFLEXIVE = re.compile(r"^(?:se |s' ?)(.+)|(.+?),? \(?(?:se|s')\)?$", re.IGNORECASE)
_POSSESSIVE = re.compile(r"\b(?:my|your|his|her|its|our|their|(?:some)?one's|somebody's)(?= )")


def plain_spelling(word: str) -> str:
    """`word` with one kind of apostrophe, hyphen and space. Case and accents stay."""
    word = word.encode(errors="replace").decode()  # a command line may hold broken bytes
    return plain_typography(clean(word))


def matching(word: str, entries: Iterable[ReferenceEntry]) -> list[ReferenceEntry]:
    """The entries for `word`, those spelt exactly so first.

    A capital may only mark the start of a sentence, so "March" also finds "march". But "march"
    finds "March" only if it has no entry of its own. Accents count, except on capitals.
    """
    word = plain_spelling(word)
    spelt = [(plain_spelling(entry.headword), entry) for entry in entries]
    exact = [entry for spelling, entry in spelt if spelling == word]
    if exact and word.islower():
        return exact
    others = [(spelling, entry) for spelling, entry in spelt if spelling != word]
    recased = [entry for spelling, entry in others if fold(spelling) == fold(word)]
    reaccented = [entry for spelling, entry in others if _is_bare_capitals_of(word, spelling)]
    return (exact + recased) or reaccented


def citation_forms(word: str, lang: str) -> Iterator[str]:
    """`word`, then the other ways in which a dictionary may list it, the likeliest first."""
    word = plain_spelling(word)
    yield word
    if "-" in word.strip("-"):
        yield word.replace("-", " ")
    if " " in word:
        yield word.replace(" ", "-")
    if lang == "fr" and (reflexive := _FRENCH_REFLEXIVE.match(word)):
        verb = reflexive[1] or reflexive[2]
        yield from pronominal_forms(verb, lang)
        yield verb
    if lang == "fr":
        yield _reformed(word)
    if lang == "en":
        bare = word.removeprefix("to ")
        yield bare
        yield _POSSESSIVE.sub("one's", bare)
        yield _POSSESSIVE.sub("someone's", bare)


def pronominal_forms(word: str, lang: str) -> list[str]:
    """Where a French dictionary may keep a verb's pronominal senses: "se douter" for "douter"."""
    return [f"se {word}", f"s'{word}"] if lang == "fr" else []


def _reformed(word: str) -> str:
    """A French word in its newer spelling, under which alone the Wiktionnaire may define it."""
    word = re.sub(r"(?<=\w)é(?=[^\Waeiouyéè]{1,2}e[^\Waeiouy][aeiouéè])", "è", word)
    return re.sub(r"\bclef\b", "clé", word).replace("î", "i").replace("û", "u")


def _is_bare_capitals_of(word: str, spelling: str) -> bool:
    return len(word) == len(spelling) and all(
        typed.lower() == listed.lower() or typed == search_key(listed).upper()
        for typed, listed in zip(word, spelling, strict=True)
    )
