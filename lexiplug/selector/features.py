"""What a selector reads off its encoder."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from ..model.encoder import Encoder, masked_mean
from ..model.prompts import window
from ..usage import Usage

LAYERS, PIECES = 4, 3
SENTENCE, WORD_ALONE = -2, -1
"""Places in a usage's features, after the word's first pieces in each of the last layers."""

WORDS_A_SIDE = 8
_MOST_PIECES = 128
_PIECES_AT_ONCE = 640


def _batches(encoder: Encoder, texts: Sequence[str]) -> Iterator[list[int]]:
    """Texts of one length go together, so that there is no padding to compute."""
    pieces = encoder.tokenizer(list(texts), truncation=True, max_length=_MOST_PIECES)["input_ids"]
    batch: list[int] = []
    for at in sorted(range(len(texts)), key=lambda at: len(pieces[at])):
        length = len(pieces[at])
        if batch and (len(batch) * length > _PIECES_AT_ONCE or length > len(pieces[batch[0]]) + 2):
            yield batch
            batch = []
        batch.append(at)
    yield batch


def text_features(encoder: Encoder, texts: Sequence[str]) -> Tensor:
    """The encoder's mean vector of each text: `[texts, width]`."""
    features = torch.zeros(len(texts), encoder.width)
    for batch in _batches(encoder, texts) if texts else ():
        features[batch] = encoder.text_vectors([texts[at] for at in batch]).cpu()
    return features


def usage_features(encoder: Encoder, usages: Sequence[Usage]) -> Tensor:
    """`[usages, LAYERS * PIECES + 2, width]`, with zeros for pieces that a word lacks."""
    windows = [window(usage, WORDS_A_SIDE) for usage in usages]
    texts = ["".join(parts) for parts in windows]
    spans = torch.tensor([[len(before), len(before + form)] for before, form, _ in windows])
    features = torch.zeros(len(usages), LAYERS * PIECES + 2, encoder.width, dtype=torch.bfloat16)
    for batch in _batches(encoder, texts):
        inputs = encoder.tokenizer(
            [texts[at] for at in batch],
            padding=True,
            truncation=True,
            max_length=2 * _MOST_PIECES,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        starts, ends = inputs.pop("offset_mapping").unbind(-1)
        at_span = (ends > spans[batch, :1]) & (starts < spans[batch, 1:])
        chosen = at_span[:, None] & (
            at_span.cumsum(1)[:, None] == torch.arange(PIECES)[:, None] + 1
        )
        outputs = encoder.network(**inputs.to(encoder.network.device), output_hidden_states=True)
        # A network of fewer layers repeats its first.
        layers = (outputs.hidden_states[:1] * LAYERS + outputs.hidden_states)[-LAYERS:]
        parts = [chosen.to(layer) @ layer for layer in layers]
        parts.append(masked_mean(layers[-1], inputs["attention_mask"])[:, None])
        features[batch, :WORD_ALONE] = torch.cat(parts, 1).to(features)
    place = {word: at for at, word in enumerate({usage.headword: 0 for usage in usages})}
    alone = text_features(encoder, list(place))
    features[:, WORD_ALONE] = alone[[place[usage.headword] for usage in usages]].to(features)
    return features
