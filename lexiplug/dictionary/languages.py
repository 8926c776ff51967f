"""The language of a dictionary's definitions, and the references that have another."""

from pathlib import Path

from ..language.detection import detect_language
from .store import Dictionary


def language_of(dictionary: Dictionary) -> str:
    """The dictionary's language as set, or else as its definitions read; empty if it has none."""
    if lang := dictionary.settings.language:
        return lang
    sample = " ".join(text for _, text in dictionary.sample_definitions(50))
    return detect_language(sample) if sample else ""


def language_warning(dictionary: Dictionary, reference: Path) -> str:
    """A warning if `reference` is in another language, which a bilingual project may intend."""
    with Dictionary.open(reference) as other:
        ours, theirs = language_of(dictionary), language_of(other)
    if not ours or not theirs or ours == theirs:
        return ""
    return (
        f"{reference.name} is in '{theirs}', and this dictionary in '{ours}'. "
        "Look-ups in it will be poor, and copied wording will not be found."
    )
