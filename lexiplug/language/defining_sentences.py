"""Finds the definition in a sentence that defines its own term, as technical prose often does."""

import regex

from ..usage import Usage

_FEWEST_WORDS = 5
# What may stand before the term, and what must follow it up to the definition.
_FRAMES = {
    "en": (
        (r"an?|", r" is (?=an? .*\b(?:that|which|who|where|used|for)\b)"),
        (r"the", r" is (?=the .*\b(?:at|in|by|through) which\b)"),
        (r".*", r"[\"”’']? (?:is defined as|refers to|denotes) "),
        (r".*\b(?:term|word|by)", r"[\"”’']? (?:means|is meant|we mean) "),
    ),
    "fr": (
        (r"une?|l[ea'’]", r" est (?=une? .*\b(?:qui|dont|servant|destinée?|permettant)\b)"),
        (r".*", r"(?: ?»)? (?:désigne|se définit comme|est définie? comme) "),
        (r".*\bon (?:appelle|nomme|entend par)", r"(?: ?»)?,? (?=une? |l[ea'’]|toute? )"),
    ),
}


def definition_in(usage: Usage) -> str | None:
    """What the sentence says its headword is, if it is worded as a definition."""
    before = usage.context[: usage.span[0]].strip(' "“‘«\u00a0')
    after = usage.context[usage.span[1] :]
    for opening, link in _FRAMES.get(usage.lang, ()):
        if regex.fullmatch(opening, before, regex.IGNORECASE) and (
            linked := regex.match(link, after)
        ):
            definition = after[linked.end() :].strip()
            if len(definition.split()) >= _FEWEST_WORDS:
                return definition
    return None
