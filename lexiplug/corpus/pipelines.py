"""spaCy's part: its tokenisers know each language's abbreviations, and a trained pipeline tags."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from ..errors import LexiplugError
from .readers.base import Sentence, Tag, part_of_speech

# spaCy's French tokeniser takes seconds to build, so French uses its multilingual one, with these.
_FRENCH_ABBREVIATIONS = (
    "M. MM. Mme. Mlle. Mgr. Me. Dr. Pr. St. Ste. av. apr. J.-C. cf. Cf. p. pp. ex. éd. vol. chap. "
    "art. fig. env. janv. févr. avr. juill. oct. nov. déc. Mr. Mrs."
)


@cache
def abbreviation_test(lang: str) -> Callable[[str], bool]:
    """Whether the full stop that ends a stretch of text belongs to its last word, as in "Mrs."."""
    spacy = _import_without_torch()
    try:
        tokenizer = spacy.blank("xx" if lang == "fr" else lang).tokenizer
    except ImportError:  # no such language, or its tokeniser needs another package
        tokenizer = spacy.blank("xx").tokenizer
    for word in _FRENCH_ABBREVIATIONS.split() if lang == "fr" else ():
        tokenizer.add_special_case(word, [{"ORTH": word}])

    @lru_cache(maxsize=10_000)
    def keeps_its_stop(text: str) -> bool:
        with tokenizer.vocab.memory_zone():  # or it would remember every word it has seen
            last = tokenizer(text)[-1].text
        is_unit = len(last) == 2 and last.islower() and last != "p."
        return last.strip(".") != "" and last.endswith(".") and last != "I." and not is_unit

    special_cases = set(tokenizer.rules)

    def is_abbreviation(text: str) -> bool:
        if len(text) > 2 and text[:-1].isalnum():  # nearly all, and only a special case applies
            return text in special_cases
        return keeps_its_stop(text[-20:])

    return is_abbreviation


def tagged(sentences: Iterable[Sentence], pipeline: str) -> Iterator[Sentence]:
    """The sentences, with lemmas and parts of speech from a trained pipeline if they have none."""
    import spacy

    try:
        nlp = spacy.load(pipeline, exclude=["parser", "ner"])
    except (OSError, ValueError) as error:
        raise LexiplugError(
            f"spaCy cannot load the pipeline “{pipeline}”. Install it with "
            f"`python -m spacy download {pipeline}`, or give its folder."
        ) from error
    for doc, sentence in nlp.pipe(((one.text, one) for one in sentences), as_tuples=True):
        tags = [Tag(t.idx, t.idx + len(t), t.lemma_, part_of_speech(t.pos_)) for t in doc]
        yield sentence if sentence.tags else replace(sentence, tags=tags)


def _import_without_torch() -> Any:
    """spaCy imports torch if it can, which would cost seconds and hundreds of megabytes."""
    thread = threading.get_ident()

    class HideTorch:
        def find_spec(self, name: str, *_: Any, **__: Any) -> None:
            if name == "torch" and threading.get_ident() == thread:
                raise ModuleNotFoundError(name, name=name)

    finder = HideTorch()
    sys.meta_path = [finder, *sys.meta_path]  # a new list: another thread may be reading the old
    try:
        import spacy
    finally:
        sys.meta_path = [other for other in sys.meta_path if other is not finder]
    return spacy
