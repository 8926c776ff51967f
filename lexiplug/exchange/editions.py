"""Files that the first edition of the readers imported, of which today's readers see more."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..dictionary import Entry, Source
from .frame import frame_of


def holds_unimported(
    sources: Iterable[Source], read_back: Sequence[Entry], written: Sequence[Entry]
) -> bool:
    """Whether an export of `written`, in the frames of `sources`, has text that they never took.

    Such a file must not be the base of its next import, which would then take that text for
    something that an editor had removed.
    """
    if not any(frame and frame.edition == 1 for frame in map(frame_of, sources)):
        return False
    return bool(Counter(_texts(read_back)) - Counter(_texts(written)))


def _texts(entries: Iterable[Entry]) -> Iterator[str]:
    for entry in entries:
        texts = [entry.headword, entry.pos, entry.gender, entry.etymology, *entry.pronunciations]
        listed: list[Any] = [*entry.variants, *entry.inflections]
        for sense in entry.all_senses():
            texts += [f"{sense.gloss}\n{sense.definition}".strip(), sense.construction]
            listed += [*sense.translations, *sense.examples]
            for example in sense.examples:
                texts += [example.author, example.title, example.date]
                listed += example.translations
        for item in entry.with_senses():
            texts += [*item.labels, *item.notes]
            texts += ["a cross-reference"] * len(item.references)  # its text varies by format
        yield from filter(None, texts)
        yield from (each.text for each in listed)
