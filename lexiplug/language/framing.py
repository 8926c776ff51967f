"""Full-sentence definitions, whose framing clause names the headword without being circular.

In "If you sway, you lean from side to side", the frame is "If you sway," and the rest defines.
"""

from dataclasses import dataclass

import regex

_LONGEST_FRAME = 200
_WORD = r"[\p{L}\p{M}\p{N}]+(?:['’-][\p{L}\p{M}\p{N}]+)*"
_LABEL = r"\s*(?:[(\[][^)\]]*[)\]][\s,:]*)?"


@dataclass(frozen=True)
class FramingClause:
    """The opening of a full-sentence definition."""

    end: int
    """Where the part that defines begins."""
    subject: str = ""
    """Words that must begin with the headword for this to be a frame; none for an if-clause."""


def _subject(not_words: str, most: int) -> str:
    word = rf"(?!(?:{not_words})\b){_WORD}"
    return rf"[\"“‘«]? ?(?P<subject>{word}(?: {word}){{0,{most}}}?) ?[\"”’»]?"


_ENGLISH_SUBJECT = _subject("that|which|who|whose|where|when|what|if|as|and|or", 3)
_FRENCH_SUBJECT = _subject("qui|que|qu|dont|où|quand|si|et|ou", 3)
_ENGLISH_CONDITION = r"(?:if|when|whenever) "
_FRENCH_CONDITION = r"(?:quand |lorsque |lorsqu['’]|si |s['’](?=ils?\b))"
_ENGLISH_DETERMINER = r"(?:(?:an?|the|to|to be|your|someone['’]s|a person['’]s) )?"
_FRENCH_DETERMINER = r"(?:(?:une?|les?|la|des|se|être) |[ls]['’])?"
_SOURCES = {
    "en": (
        _ENGLISH_CONDITION + r"[^;:.]+?, (?:then )?"
        r"(?=(?:you|your|they|their|it|its|he|she|we|there|(?:that|the) (?:person|thing))\b)",
        _ENGLISH_DETERMINER + _ENGLISH_SUBJECT + r" (?:is|are|means|refers to) ",
        r"(?:some(?:one|body|thing)|a person|people|things) (?:who|that) (?:is|are) "
        + _ENGLISH_SUBJECT
        + r" (?=(?:is|are|has|have|do|does|can|cannot|will|\p{L}{3,}s) )",
        r"an? " + _ENGLISH_SUBJECT + r" (?:person|thing) (?=(?:is|has|does|can|\p{L}{3,}s) )",
        r"you (?:can )?(?:use|say) " + _ENGLISH_SUBJECT + r" (?=(?:to|when) )",
    ),
    "fr": (
        _FRENCH_CONDITION + r"[^;:.]+?, "
        r"(?=(?:on|ils?|elles?|ce|c|cela|ça|tu|vous|nous|son|sa|ses|cette personne)\b)",
        _FRENCH_DETERMINER
        + _FRENCH_SUBJECT
        + r",? (?:est|sont|c['’]est|ce sont|signifie|veut dire|désigne|consiste à) ",
    ),
}
_FRAMES = {
    lang: [regex.compile(_LABEL + source, regex.IGNORECASE) for source in sources]
    for lang, sources in _SOURCES.items()
}


def possible_frames(text: str, lang: str) -> list[FramingClause]:
    """The ways in which `text` opens like a full-sentence definition, of whatever headword."""
    matches = (pattern.match(text[:_LONGEST_FRAME]) for pattern in _FRAMES.get(lang, ()))
    return [
        FramingClause(match.end(), match.groupdict().get("subject", ""))
        for match in matches
        if match
    ]


def may_become_frame(text: str, lang: str) -> bool:
    """Whether unfinished `text` could still grow into a frame, so that it is too soon to judge."""
    return len(text) < _LONGEST_FRAME and any(
        match and match.partial
        for match in (pattern.match(text, partial=True) for pattern in _FRAMES.get(lang, ()))
    )
