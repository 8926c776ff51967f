"""A reference's parts of speech, in lexiplug's terms."""

from ..language.pos import NOUN, PARTS_OF_SPEECH, PHRASE, PREPOSITION, plain_pos

_WIKTIONARY_POS = {
    "name": NOUN,
    "postp": PREPOSITION,
    "postposition": PREPOSITION,
    "prep_phrase": PHRASE,
    "proverb": PHRASE,
}


def known_pos(label: str) -> str | None:
    """The part of speech that `label` spells, or None for any that lexiplug does not name."""
    pos = _WIKTIONARY_POS.get(label) or plain_pos(label)
    return pos if pos in PARTS_OF_SPEECH else None
