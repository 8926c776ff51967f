"""Changes to a dictionary's house rules, as an editor types them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ..dictionary import Rules
from ..errors import LexiplugError
from .findings import CODES
from .vocabulary import read_vocabulary


def edited_rules(
    rules: Rules,
    *,
    ignored: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
    enable: Sequence[str] = (),
    fewest_words: int | None = None,
    most_words: int | None = None,
    vocabulary: Path | Sequence[str] | None = None,
    encoding: str | None = None,
    on_note: Callable[[str], object] = lambda note: None,
) -> Rules:
    """`rules` with these changes, checked. What is None stays as it is.

    `ignored` replaces the codes that are off; `ignore` and `enable` add to them and take from them.
    Each text may hold several codes. `vocabulary` is a file, or the words: none allows any word.
    `encoding` is that file's, and `on_note` hears what the user should know of how it was read.
    """
    off = rules.ignored if ignored is None else ignored
    on = codes_in(*enable)
    if isinstance(vocabulary, Path):
        vocabulary = read_vocabulary(vocabulary, encoding=encoding, on_note=on_note)
    edited = replace(
        rules,
        ignored=tuple(code for code in codes_in(*off, *ignore) if code not in on),
        fewest_words=rules.fewest_words if fewest_words is None else fewest_words,
        most_words=rules.most_words if most_words is None else most_words,
        vocabulary=rules.vocabulary if vocabulary is None else tuple(vocabulary),
    )
    return check_rules(edited)


def codes_in(*texts: str) -> tuple[str, ...]:
    """The checks' codes in what a person typed: in any case, with commas or spaces between."""
    codes = tuple(dict.fromkeys(" ".join(texts).replace(",", " ").lower().split()))
    if unknown := set(codes) - set(CODES):
        raise LexiplugError(f"There is no check “{min(unknown)}”. Choose from {', '.join(CODES)}.")
    return codes


def check_rules(rules: Rules) -> Rules:
    """`rules`, or a `LexiplugError` if they name no real check or contradict themselves."""
    codes_in(*rules.ignored)
    if rules.fewest_words > rules.most_words:
        raise LexiplugError("The fewest words in a definition must not be more than the most.")
    return rules
