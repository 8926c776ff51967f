"""How dictionaries and tag sets spell the parts of speech that the model reads."""

from .collation import words

POS_SPELLINGS = {
    "noun": "n nn nom nm nf s sb subst substantive substantif",
    "verb": "v vb vt vi vtr vintr verbe",
    "adj": "a adjective adjectif",
    "adv": "r adverb adverbe",
}
_POS = {name: pos for pos, names in POS_SPELLINGS.items() for name in (pos, *names.split())}


def plain_pos(label: str) -> str:
    """noun, verb, adj or adv; any other label as it is."""
    return next((_POS[word] for word in words(label) if word in _POS), label)
