"""Alphabetical order, as each language has it."""

from functools import cache

import icu


class Collation:
    """A language's alphabetical order. Keys can be compared only under one `name`."""

    def __init__(self, lang: str) -> None:
        try:
            self._collator = icu.Collator.createInstance(icu.Locale(lang or "root"))
        except icu.ICUError:  # an imported file may call its language anything
            self._collator = icu.Collator.createInstance(icu.Locale.getRoot())
        for attribute in (
            icu.UCollAttribute.NUMERIC_COLLATION,
            icu.UCollAttribute.NORMALIZATION_MODE,
        ):
            self._collator.setAttribute(attribute, icu.UCollAttributeValue.ON)
        rules = self._collator.getLocale(icu.ULocDataLocaleType.ACTUAL_LOCALE).getName()
        self.name = f"icu {icu.ICU_VERSION} {rules or 'root'}"

    def key(self, headword: str, homograph: int) -> bytes:
        # Dictionaries file affixes and elided forms under their first letter.
        letters = headword.lstrip("-*='’ ") or headword
        return self._collator.getSortKey(letters) + homograph.to_bytes(4, signed=True)


collation_for = cache(Collation)
