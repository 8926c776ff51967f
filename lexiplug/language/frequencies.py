"""How common a word is in the language at large, according to wordfreq."""

from functools import cache

from .languages import language


@cache
def frequency_list(lang: str, size: str = "best") -> dict[str, float]:
    """Each form's share of running text; empty for a language that has no list."""
    import wordfreq

    name = language(lang).wordfreq_code or lang
    if name not in wordfreq.available_languages(size):
        return {}
    return wordfreq.get_frequency_dict(name, size)


def general_frequency(form: str, lang: str, size: str = "best") -> float:
    """The share of running text that a folded form has, or 0."""
    shares = frequency_list(lang, size)
    form = form.casefold().rstrip("'")
    if "oe" in form:
        return shares.get(form, 0) + shares.get(form.replace("oe", "œ"), 0)
    return shares.get(form, 0)
