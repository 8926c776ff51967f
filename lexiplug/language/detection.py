"""Tells the language of a sentence or a file.

py3langid reads letter sequences, which is reliable for a paragraph but not for five words. So it
names the contenders, and how common the text's words are in each decides between them.
"""

import math
import re
from functools import cache
from typing import Any

from .folding import fold
from .frequencies import frequency_list, general_frequency
from .languages import DESCRIBED
from .lemmas import is_known
from .tags import language_code, language_name
from .tokens import tokenize

_SAMPLE = 20_000
_UNLISTED = 1e-8
_LEAD = 9.0
"""A margin, in nats, that settles the matter. English and French start that far ahead."""
_LATIN = re.compile("[a-zà-ÿ]")
_FRENCH_TYPOGRAPHY = re.compile(r"\w\s[!?;]\s*$|«\s|^[–—] ")


def language_of_text(text: str, expected: str = "") -> tuple[str, str]:
    """The code under which to read a whole text, and any doubt about it as a sentence for its user.

    The detector knows a hundred languages and always names one of them. So it overrules `expected`,
    such as a dictionary's language, only when a word list bears it out.
    """
    lang = language_code(detect_language(text, expected))
    words = _words(text[:_SAMPLE])
    if not words or (lang == expected and lang not in DESCRIBED):
        return lang, ""
    if _is_borne_out(words, lang):
        if expected in ("", lang):
            return lang, ""
        return lang, f"read as {_named(lang)}, though the dictionary is in {_named(expected)}."
    is_latin = sum(word.isascii() for word in words) > len(words) / 4
    if expected and (is_latin or expected not in DESCRIBED):
        doubt = f"read as {_named(expected)}, the dictionary's language, though it may be another."
        return expected, doubt
    return lang, f"its language is in doubt, and {_named(lang)} is only a guess. Name the language."


def detect_language(text: str, expected: str = "") -> str:
    """The text's ISO 639 code. `expected` wins close calls, and always if it cannot be detected."""
    text = text[:_SAMPLE]
    words = _words(text)
    expected = language_code(expected)
    is_other = expected not in ("", "en", "fr")
    if not words or (is_other and expected not in _identifier().labels):
        return expected or "en"
    best = _english_or_french(text, words, expected)
    if not is_other and _coverage(words, best) > (0.85 if len(words) < 100 else 0.72):
        return best

    letters = dict(_identifier().rank(text.lower()))
    contenders = [lang for lang in list(letters)[:3] if lang not in ("en", "fr", "zxx")]
    scores = {lang: _word_score(words, lang) - _LEAD for lang in contenders}
    if not scores or any(map(_LATIN.match, words)):  # English and French have no other script
        scores[best] = _word_score(words, best)
    if is_other:
        scores[expected] = _word_score(words, expected) + _LEAD
    best = max(scores, key=scores.__getitem__)
    # A language with no frequency list has only its letters to speak for it.
    leader = next(iter(letters))
    if leader in contenders and not frequency_list(leader, "small"):
        is_clear = leader == expected or letters[leader] - letters.get(best, 0) > 3 * _LEAD
        if is_clear and _coverage(words, best) < 0.6:
            return leader
    return best


def _words(text: str) -> list[str]:
    return [fold(token) for token in tokenize(text) if token[0].isalpha()]


def _named(lang: str) -> str:
    return f"{language_name(lang)} ({lang})"


def _is_borne_out(words: list[str], lang: str) -> bool:
    """Whether most of the words are the language's. Very short ones are in every list."""
    telling = [word for word in words[:500] if len(word) > 2] or words[:500]
    listed = [word for word in telling if general_frequency(word, lang, "small")]
    if len(listed) < len(telling) / 2:
        listed = [word for word in telling if word in listed or is_known(word, lang)]
    return len(listed) >= len(telling) / 2


def _english_or_french(text: str, words: list[str], expected: str) -> str:
    size = "best" if len(words) < 100 else "small"  # the full lists take 50 MB each
    french = _word_score(words, "fr", size) - _word_score(words, "en", size)
    french += {"fr": _LEAD, "en": -_LEAD / 3}.get(expected, 0)
    french += 3 * bool(_FRENCH_TYPOGRAPHY.search(text))
    if abs(french) < _LEAD:
        letters = dict(_identifier().rank(text.lower()))
        french += (letters["fr"] - letters["en"]) / 3
    return "fr" if french > 0 else "en"


def _word_score(words: list[str], lang: str, size: str = "small") -> float:
    return sum(math.log(general_frequency(word, lang, size) or _UNLISTED) for word in words)


def _coverage(words: list[str], lang: str) -> float:
    """The share of words that are common in the language; its list also has foreign strays."""
    return sum(general_frequency(word, lang, "small") > 1e-5 for word in words) / len(words)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
