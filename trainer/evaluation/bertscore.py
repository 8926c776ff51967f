"""BERTScore F1 (Zhang et al., 2020) with its authors' defaults: no idf and no rescaling."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import normalize

from lexiplug.model.backbones import OnStatus, fetch_backbone
from lexiplug.model.encoder import Encoder

_ENGLISH = ("FacebookAI/roberta-large", 17)
_MULTILINGUAL = ("google-bert/bert-base-multilingual-cased", 9)
_TEXTS_AT_ONCE = 64


class BertScore:
    """Scores drafts against references from 0 to 100, embedding each text only once."""

    def __init__(self, lang: str, on_status: OnStatus) -> None:
        name, layers = _ENGLISH if lang == "en" else _MULTILINGUAL
        folder = fetch_backbone(name, on_status)
        self._encoder = Encoder(folder, torch.device("cpu"), layers, exact=True)
        self._pieces: dict[str, Tensor] = {}

    def __call__(self, drafts: Sequence[str], references: Sequence[str]) -> list[float]:
        self._embed({*drafts, *references})
        return [self._f1(*pair) for pair in zip(drafts, references, strict=True)]

    def _f1(self, draft: str, reference: str) -> float:
        likeness = self._pieces[draft] @ self._pieces[reference].T
        if min(likeness.shape) <= 2:
            return 0.0
        # The marks at both ends can be matched, but are not scored themselves.
        precision = likeness.amax(1)[1:-1].mean()
        recall = likeness.amax(0)[1:-1].mean()
        return float(200 * precision * recall / (precision + recall))

    def _embed(self, texts: set[str]) -> None:
        new = sorted(texts - self._pieces.keys(), key=lambda text: (len(text), text))
        for start in range(0, len(new), _TEXTS_AT_ONCE):
            some = new[start : start + _TEXTS_AT_ONCE]
            # RoBERTa's first word needs a space before it to be read as a whole word.
            inputs = self._encoder.tokenise_texts([f" {text.strip()}".rstrip() for text in some])
            states = normalize(self._encoder.states(inputs), dim=-1)
            for text, row, mask in zip(some, states, inputs["attention_mask"], strict=True):
                self._pieces[text] = row[mask.bool()]
