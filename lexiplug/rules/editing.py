"""Changes to a dictionary's house rules, as an editor types them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..dictionary import Rules
from .checker import check_rules, codes_in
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
) -> Rules:
    """`rules` with these changes, checked. What is None stays as it is.

    `ignored` replaces the codes that are off; `ignore` and `enable` add to them and take from them.
    Each text may hold several codes. `vocabulary` is a file, or the words: none allows any word.
    """
    off = rules.ignored if ignored is None else ignored
    on = codes_in(*enable)
    if isinstance(vocabulary, Path):
        vocabulary = read_vocabulary(vocabulary)
    edited = replace(
        rules,
        ignored=tuple(code for code in codes_in(*off, *ignore) if code not in on),
        fewest_words=rules.fewest_words if fewest_words is None else fewest_words,
        most_words=rules.most_words if most_words is None else most_words,
        vocabulary=rules.vocabulary if vocabulary is None else tuple(vocabulary),
    )
    return check_rules(edited)
