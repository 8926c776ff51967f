"""The one reading of a language tag, however a person or a file writes it.

Word lists, models and the corpus go by `language_code`. A dictionary keeps the fuller
`standard_tag`, whose region and script matter to sorting and to exports.
"""

import re
from functools import cache, lru_cache

from ..errors import LexiplugError

_NO_LANGUAGE = ("und", "mul", "zxx", "mis")
# These spare the commonest tags the import of langcodes, which every command would pay for.
_ALREADY_STANDARD = re.compile(r"(en|fr)(-(GB|US|CA|AU|FR|BE|CH))?")


class UnknownLanguage(LexiplugError):
    """What was given as a language is neither the code nor the name of one."""

    title = "Unknown language"


def language_code(tag: str | None) -> str:
    """The bare language of a tag or name: "fr" for fr-CA, fr_CA, FR, fra, fre and French.

    Empty for no tag and for those that name no language, such as "und". This never fails: a
    file's private name for its language comes back in lower case, and so equals only itself.
    """
    text = (tag or "").strip()
    standard = _standardised(text) or text.lower().replace("_", "-")
    code = standard if standard.startswith("x-") else standard.partition("-")[0]
    return "" if code in _NO_LANGUAGE else code


def standard_tag(text: str) -> str:
    """What someone typed as a BCP 47 tag, with its region and script: "fr-CA" for fra_ca.

    Empty text stays empty. Raises `UnknownLanguage` for anything else that is no language.
    """
    text = text.strip()
    standard = _standardised(text)
    if text and not standard:
        raise UnknownLanguage(f"“{text}” is not a language code. Give one such as en or fr.")
    return standard


def same_language(one: str | None, other: str | None) -> bool:
    """Whether two tags name one language, whatever their regions and scripts."""
    return language_code(one) == language_code(other)


def is_language(text: str) -> bool:
    """Whether `text` is a registered tag or a language's name. Most words of three letters are."""
    return bool(_standardised(text.strip()))


def language_name(tag: str, display_lang: str = "en") -> str:
    """The language's name for a message, such as "French"; its code if it has no known name."""
    import icu

    code = language_code(tag)
    return icu.Locale(code).getDisplayLanguage(icu.Locale(display_lang)) if code else ""


@lru_cache(maxsize=1024)
def _standardised(text: str) -> str:
    """The standard tag for a tag, a POSIX locale or a name; empty if it is none of them."""
    if not text or _ALREADY_STANDARD.fullmatch(text):
        return text
    from langcodes import standardize_tag, tag_is_valid

    tag = re.sub(r"[.@].*", "", text).replace("_", "-")  # as in fr_FR.UTF-8
    primary = tag.partition("-")[0]
    # A sound language may have a subtag of someone's own making, as FLEx's writing systems do.
    for candidate in (tag, primary):
        if candidate.isascii() and candidate.lower() != "root" and tag_is_valid(candidate):
            return standardize_tag(candidate, macro=True)
    return _codes_by_name().get(re.sub(r"\s*\(.*\)$", "", text).casefold(), "")


@cache
def _codes_by_name() -> dict[str, str]:
    """Each language under its English, its French and its own name."""
    import icu

    names: dict[str, str] = {}
    for code in sorted(icu.Locale.getISOLanguages(), key=len):
        locale = icu.Locale(code)
        for display in (icu.Locale("en"), icu.Locale("fr"), locale):
            name = locale.getDisplayLanguage(display).casefold()
            names.setdefault(name, code)
            names.setdefault(name.replace("ç", "c").replace("ñ", "n"), code)
    return names
