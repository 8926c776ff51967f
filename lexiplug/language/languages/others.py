"""The languages that need only a few facts. `base.LanguageFacts` says what each fact means."""

from typing import Any

from .base import LanguageFacts, word_set
from .english import English
from .french import French

_STRESS_MARKS = str.maketrans("", "", "\u0300\u0301")

_FACTS: list[tuple[str, dict[str, Any]]] = [
    # Case and optional marks
    ("tr az crh gag", {"has_dotless_i": True, "clitics": r"'\p{Ll}+"}),
    ("de lb", {"capitalises_nouns": True, "clitics": "'s", "elisions": "d"}),
    ("de", {"alternative_letters": {"ß": "ss", "ss": "ß"}}),
    ("el", {"lost_in_capitals": dict(zip("αεηιουω", "άέήίόύώ", strict=True))}),
    ("yi ks", {"keeps_vowel_points": True}),
    ("ru uk be bg", {"same_letters": _STRESS_MARKS}),
    ("fa ur", {"same_letters": str.maketrans("يك", "یک")}),
    ("ar", {"same_letters": str.maketrans("ٱ", "ا")}),
    ("ro", {"same_letters": str.maketrans("şţ", "șț")}),
    ("la", {"same_letters": str.maketrans("āēīōūȳăĕĭŏŭ", "aeiouyaeiou")}),
    # Apostrophes
    ("it co scn", {"elisions": "[cdlmnstv]|un|gl|(?:de|a|da|ne|su|que|be)ll|quest|dov|com|tutt"}),
    ("ca", {"elisions": "[dlmnst]", "clitics": "'(?:[lmnst]|ls|ns)"}),
    ("oc wa rm frp pcd nrf fur", {"elisions": French.elisions}),
    ("ga gd", {"elisions": "[bdm]|dh"}),
    ("pt gl ast", {"elisions": "[dl]"}),
    ("cy", {"clitics": "'(?:[imnruw]|ch|th)"}),
    ("sco", {"clitics": English.clitics}),
    ("gn qu ay ha ff om so nv ch uz mg", {"apostrophe_ends_words": True}),
    ("haw sm to ty rar mrq wls", {"apostrophe_starts_words": True, "apostrophe_ends_words": False}),
    # Sentences
    ("el grc", {"sentence_ends": ";\u037e"}),
    ("hy", {"sentence_ends": ":"}),
    ("bo dz", {"sentence_ends": "།༎"}),
    # Word lists
    ("no", {"simplemma_code": "nb", "wordfreq_code": "nb"}),
    ("hr sr bs", {"simplemma_code": "hbs", "wordfreq_code": "sh"}),
    ("fil", {"simplemma_code": "tl"}),
    # Where the language is not known, the commonest elisions and clitics are the best guess.
    ("", {"elisions": French.elisions, "clitics": English.clitics}),
]
_APOSTROPHE_IS_PUNCTUATION = word_set("fil ast sco scn fur frp pcd nrf grc gsw nds hsb dsb crh gag")


def other_language(code: str) -> LanguageFacts:
    """The defaults, with whatever is listed for this code."""
    # Most languages with no two-letter code that write an apostrophe mean a glottal stop by it.
    is_letter = len(code) > 2 and code not in _APOSTROPHE_IS_PUNCTUATION
    facts: dict[str, Any] = {"apostrophe_ends_words": is_letter}
    for codes, listed in _FACTS:
        if code in codes.split(" "):
            facts |= listed
    return LanguageFacts(code, **facts)
