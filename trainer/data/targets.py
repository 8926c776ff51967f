"""Turns a source's definition into a training target, or rejects it.

Tuned on raw glosses, a decoder learns their circles, bare synonyms and archaisms.
"""

import random

import regex

from lexiplug.language import wording

_SUBJECT_LABEL = regex.compile(r"^(?:\((?!of |used )[^)]*\)\s*|Fig\.\s*)+")
_SENTENCE_END = regex.compile(r"(?<=\p{Ll}{3}|\))\.\s+(?=\p{Lu})")
_NOT_A_DEFINITION = {
    "en": regex.compile(
        r"\b(?:synonym|form|spelling|ellipsis|clipping|abbreviation|plural|participle) of\b"
        r"|\b(?:senses?|see|q\.v|e\.g|i\.e|short for)\b|^used\b",
        regex.IGNORECASE,
    ),
    "fr": regex.compile(
        r"(?i:\b(?:terme d|se dit|se disait|on dit|synonyme|variante|nom (?:donné|que|de)|voy"
        r"|anciennement|absolument|par extension|au figuré|sens|signifie|celui, celle|désigne"
        r"|ce(?:t|tte|s)\b|même\b|v\. |s\. ))"
        r"|^(?:Il|Ce mot|Familièrement|Particulièrement)\b|^(?:Par )?\p{L}+ \p{Lu}"
    ),
}
_STRAY_MARKUP = regex.compile(r"[\[\]{}<>|*_:=#`\"/→…]|\.\.|^\W(?<!\()")


def first_sentence(definition: str) -> str:
    """A definition up to its first full stop, without the notes that follow."""
    text = " ".join(definition.split())
    end = _SENTENCE_END.search(text)
    return text[: end.start() + 1] if end else text


def target(
    definition: str, headword: str, pos: str, lang: str, length: tuple[int, int]
) -> str | None:
    """The definition in the starters' style, if it is worth imitating."""
    text = first_sentence(_SUBJECT_LABEL.sub("", definition.strip()))
    clauses = [clause.strip() for clause in text.rstrip(" .;").split(";") if clause.strip()]
    if not clauses or len(clauses[0].split()) < length[0] - 1:
        return None
    styled = _STYLES.get(lang, _as_written)
    for kept in (clauses[:2], clauses[:1]):
        text = styled(kept, pos)
        if (
            length[0] <= len(text.split()) <= length[1]
            and not _STRAY_MARKUP.search(text)
            and not (lang in _NOT_A_DEFINITION and _NOT_A_DEFINITION[lang].search(text))
            and not wording.is_circular(text, headword, lang)
            and not wording.stutters(text, lang)
            and not wording.is_unfinished(text, lang)
        ):
            return text
    return None


def rough_gloss(definition: str, lang: str, rng: random.Random) -> str:
    """What an editor might jot down: a few of the definition's content words, in their order."""
    words = wording.content_words(definition, lang)
    kept = rng.sample(range(len(words)), min(len(words), rng.randint(2, 4)))
    return " ".join(words[at] for at in sorted(kept))


def _english(clauses: list[str], pos: str) -> str:
    """Lower case, "to" before verbs, no final stop."""
    first, rest = clauses[0].split(" ", 1) if " " in clauses[0] else (clauses[0], "")
    if first == "A" or first.istitle():
        clauses = [f"{first.lower()} {rest}".strip(), *clauses[1:]]
    if pos == "verb" and not clauses[0].startswith(("to ", "(", "of ")):
        clauses = [clause if clause.startswith("to ") else f"to {clause}" for clause in clauses]
    return "; ".join(clauses) + ("." if clauses[-1].endswith("etc") else "")


def _french(clauses: list[str], pos: str) -> str:
    """A capital, typographic apostrophes and a final stop."""
    text = " ; ".join(clauses).replace("'", "’")
    return f"{text[0].upper()}{text[1:]}."


def _as_written(clauses: list[str], pos: str) -> str:
    return "; ".join(clauses)


_STYLES = {"en": _english, "fr": _french}
