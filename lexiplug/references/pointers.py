"""Glosses that define nothing, but name another word: inflections, variants and synonyms."""

import re
from dataclasses import dataclass
from typing import Literal

_EN_GRAMMAR = (
    "plural|singular|simple|past|present|tense|participle|gerund|comparative|superlative|"
    "(?:first|second|third)-person|indicative|subjunctive|imperative|inflection|"
    "(?:in)?definite|nominative"
)
_EN_VARIETY = (
    "alternative|alternate|archaic|obsolete|dated|rare|uncommon|nonstandard|non-oxford|standard|"
    "informal|dialectal|variant|pronunciation|eye dialect|censored|superseded|former|elongated|"
    "british|american|commonwealth|us|uk|letter-case|case|aphetic|apocopic|attributive"
)
_FR_GRAMMAR = (
    r"(?:(?:masculin|féminin)(?: et féminin)?(?: singulier| pluriel)?|pluriel|singulier)"
    r"|participe (?:passé|présent)(?: (?:au )?(?:masculin|féminin|singulier|pluriel))*"
    r"|(?:première|deuxième|troisième) personne du (?:singulier|pluriel) d.*"
)
_FR_VARIANT = (
    r"(?:(?:ancienne|autre|mauvaise) (?:orthographe|graphie)|variante|orthographe|graphie)"
    r"(?:,? (?!du |des? |d[’'])[\w’'()-]+){0,4}?,?|forme pronominale"
)
_FR_OF = r"(?:de |du (?:verbe|mot|nom) |d[’'])"
_TARGET = (
    r"(?P<target>[^.,;:(“]+?)\s*(?:(?:[.,;:(“]| avec omission| souvent utilisée)(?P<rest>.*))?$"
)

PointerKind = Literal["inflection", "variant", "synonym"]
_OPENINGS: dict[PointerKind, str] = {
    "inflection": rf"(?:(?:{_EN_VARIETY}) )?(?:(?:{_EN_GRAMMAR}) (?:and |form |degree )?)+of "
    rf"|(?:{_FR_GRAMMAR}) {_FR_OF}",
    "variant": rf"(?:(?:(?:{_EN_VARIETY}) (?:and |or )?)+(?:form|spelling|typography)"
    r"|[\w ,-]{0,80} (?:standard (?:spelling|form)|(?-i:[A-Z]\w+) spelling)"
    rf"|(?:deliberate )?misspelling|eye dialect) of "
    rf"|(?:{_FR_VARIANT}) {_FR_OF}|graphie souvent utilisée pour "
    r"|écriture de (?=.* avec omission)",
    "synonym": rf"synonym of |(?:synonyme(?: \w+)?|autre nom) {_FR_OF}",
}
_PATTERNS = {
    kind: re.compile(f"(?:{opening}){_TARGET}", re.IGNORECASE)
    for kind, opening in _OPENINGS.items()
}
_QUOTED_MEANING = re.compile("“([^”]+)”")
_LONGEST_TARGET = {"inflection": 3, "variant": 6, "synonym": 6}
"""In words. "Orthographe de la langue telle que l’Académie la fixe" is a definition."""
_ARTICLE = re.compile("(?:an?|the|la|une?) |l[’']")


@dataclass(frozen=True, slots=True)
class Pointer:
    """Where a gloss sends its reader."""

    kind: PointerKind
    target: str
    meaning: str
    """Which of the target's meanings is meant, if the gloss quotes it."""
    says_more: bool
    """Whether the gloss goes on to explain the word, and so is of use without its target."""


def pointer_in(gloss: str) -> Pointer | None:
    """What `gloss` points to, as "Alternative spelling of colour" does; None for a definition."""
    for kind, pattern in _PATTERNS.items():
        match = pattern.match(gloss)
        if not match:
            continue
        target, rest = match["target"], match["rest"] or ""
        if len(target.split()) > _LONGEST_TARGET[kind] or _ARTICLE.match(target):
            return None
        quoted = _QUOTED_MEANING.search(gloss)
        return Pointer(kind, target, quoted[1] if quoted else "", len(rest.split()) >= 4)
    return None
