"""Tags plain text with a trained spaCy pipeline that the user has installed."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..errors import LexiplugError
from .readers.base import Sentence, Tag, part_of_speech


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
