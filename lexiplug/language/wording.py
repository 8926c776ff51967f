"""What makes a text unfit to be a definition. Drafting, training and evaluation share these."""

from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise

import regex

from .folding import fold
from .framing import possible_frames
from .lemmas import candidates, is_known, regular_readings

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_REFLEXIVE = regex.compile(r"^(?:se |s')")
_DANGLING = {
    "en": "a an the and or but whose its their such especially",
    "fr": "le la les l un une des du de d et ou à au aux qui que qu dont par pour en sur dans ses",
}
_GRAMMATICAL = {
    "en": "of to in on at by for from with as is are be been being that which who it one s not no "
    "has have having something someone somebody another other more very up out into usually often",
    "fr": "est être a on se s ce qu il elle ne n pas plus son sa leur leurs avec sans quelque "
    "quelqu chose autre très y lui",
}
_FUNCTION_WORDS = {
    lang: frozenset(f"{_DANGLING[lang]} {_GRAMMATICAL[lang]}".split()) for lang in _DANGLING
}
_HOW_OFTEN = regex.compile(r"(?<![,;:]\s*)\b(?:often|usually)\W*$", regex.IGNORECASE)
"""These may end a definition ("very often"), though not after a comma."""
_PRONOUNS = {
    "en": {"you", "your", "they", "them", "he", "she", "his", "her"},
    "fr": {"vous", "nous", "tu", "ils", "elles", "c"},
}
# Phrases that repeat a word on purpose. They are matched in folded words with single spaces.
_SET_PHRASES = {
    "en": regex.compile(
        r"\b(?:(?<!\bto )(\w+) (?:to|by|after|for|on|upon) \1"
        r"|(hand|arm) in \2"
        r"|(again|over|round|around|on|more|less|worse|through|\w+er) and \3)\b"
    ),
    "fr": regex.compile(r"\b(?:(\w+) (?:à|en|par|après|contre|pour|sur) \1|([nv]ous) \2)\b"),
}
_MISSPELT_LIKENESS = 0.8
SAME_WORDING = 0.7
"""Texts whose `shared_wording` is this or more count as one draft."""


def words(text: str) -> list[str]:
    """The runs of letters and digits in `text`, folded for comparison."""
    found: list[str] = _WORD.findall(fold(text))
    return found


def content_words(text: str, lang: str) -> list[str]:
    """The `words` of `text`, less articles, prepositions and other grammatical words."""
    return [word for word in words(text) if word not in _FUNCTION_WORDS.get(lang, ())]


@lru_cache(maxsize=50_000)
def _lemmas(word: str, lang: str) -> frozenset[str]:
    # Regular endings cover the inflections of invented words too.
    return candidates(word, lang) | {lemma for lemma, _ in regular_readings(word, lang)}


def defining_part(text: str, headword: str, lang: str) -> str:
    """`text`, less the clause that names the headword if it is a full-sentence definition.

    Of "If you sway, you lean" that leaves "you lean", and of "A hammer is a tool", "a tool".
    """
    length = len(_headword_parts(headword, lang))
    for frame in possible_frames(text, lang):
        naming = " ".join(words(frame.subject)[:length]) if frame.subject else text[: frame.end]
        rest = text[frame.end :]
        if _contains(naming, headword, lang) and words(rest):
            return rest
    return text


def is_circular(text: str, headword: str, lang: str) -> bool:
    """Whether the `defining_part` has the headword or an inflection of it, however hyphenated."""
    return _contains(defining_part(text, headword, lang), headword, lang)


def _headword_parts(headword: str, lang: str) -> list[str]:
    return words(_REFLEXIVE.sub("", fold(headword)) if lang == "fr" else headword)


def _contains(text: str, headword: str, lang: str) -> bool:
    parts = _headword_parts(headword, lang)
    found = words(text)
    solid = "".join(parts)
    if any(solid in _lemmas(word, lang) for word in found):
        return True
    if any(first + second == solid for first, second in pairwise(found) if len(first) > 2):
        return True
    return len(parts) > 1 and any(
        all(part in _lemmas(word, lang) for part, word in zip(parts, found[at:], strict=False))
        for at in range(len(found) - len(parts) + 1)
    )


def misspells(text: str, headword: str, lang: str) -> bool:
    """Whether `text` has a non-word that is nearly the headword: a way round the rule above."""
    return any(
        not is_known(word, lang)
        and SequenceMatcher(None, word, fold(headword)).ratio() >= _MISSPELT_LIKENESS
        for word in words(defining_part(text, headword, lang))
    )


def uses_relative(text: str, headword: str, lang: str) -> bool:
    """Whether `text` leans on a word built on the headword's stem, as "quick" for "quickly"."""
    used = content_words(defining_part(text, headword, lang), lang)
    return any(
        len(part) > 3 and word.startswith(part[: max(4, round(0.7 * min(len(word), len(part))))])
        for part in content_words(headword, lang)
        for word in used
    )


def telling_words(text: str, headword: str, lang: str) -> list[str]:
    """The content words that say something which the headword does not."""
    return [word for word in content_words(text, lang) if not uses_relative(word, headword, lang)]


def stutters(text: str, lang: str) -> bool:
    """Whether a content word comes twice, singular or plural, or any word twice running.

    Set phrases ("from side to side") do not count, nor words taken up from a framing clause.
    """
    frames = possible_frames(text, lang)
    plain = " ".join(words(text[frames[0].end :] if frames else text))
    if lang in _SET_PHRASES:
        plain = _SET_PHRASES[lang].sub(lambda phrase: phrase[0].split()[0], plain)
    content = [
        word.removesuffix("s")
        for word in content_words(plain, lang)
        if not word.isdigit() and word not in _PRONOUNS.get(lang, ())
    ]
    return len(set(content)) < len(content) or any(a == b for a, b in pairwise(plain.split()))


def is_unfinished(text: str, lang: str) -> bool:
    """Whether `text` says nothing, stops mid-phrase, or leaves a bracket or a quotation open."""
    last = (_WORD.findall(text) or [""])[-1]  # not folded: "vitamin A"
    says_how_often = bool(_HOW_OFTEN.search(text))
    return (
        not (content_words(text, lang) or says_how_often)
        or last in _DANGLING.get(lang, "").split()
        or (last in ("often", "usually") and not says_how_often)
        or text.rstrip(". ").endswith((",", ";", ":", "-", "…"))
        or any(
            text.count(opens) != text.count(closes) for opens, closes in ("()", "[]", "«»", "“”")
        )
        or text.count('"') % 2 == 1
    )


def shared_wording(first: str, second: str, lang: str) -> float:
    """The share of two texts' content words that both have."""
    one, other = set(content_words(first, lang)), set(content_words(second, lang))
    return len(one & other) / len(one | other) if one or other else 1.0


def are_alike(first: str, second: str, lang: str) -> bool:
    """Whether an editor would see two texts as the same draft."""
    return shared_wording(first, second, lang) >= SAME_WORDING
