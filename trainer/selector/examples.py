"""A selector's training rows as numbers, and the encoder's features of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import torch
from torch import Tensor

from lexiplug.model.backbones import OnStatus
from lexiplug.model.encoder import Encoder
from lexiplug.selector.features import text_features, usage_features

from ..data.rows import Row

_MOST_LISTED = 8


@dataclass
class Examples:
    """A selector's training rows, addressed by their places."""

    usages: Callable[[Tensor], Tensor]
    """The features of the rows at these places."""
    definitions: Callable[[Tensor], Tensor]
    """The features of the distinct definitions at these places."""
    answers: Tensor
    """For each row, the place of its definition."""
    listed: Tensor
    """For each row, those of its word's first senses in the inventory, and then -1."""
    headwords: Tensor
    """For each row, a number. Rows of one headword are next to each other."""

    @classmethod
    def of(cls, encoder: Encoder, rows: Sequence[Row], senses: Sequence[list[str]]) -> Examples:
        """`senses` has, for each row, its word's definitions in the inventory, if there is one.

        Features are computed when asked for, with gradients if the encoder is being tuned.
        """
        listed = [each[:_MOST_LISTED] for each in senses]
        own = [row.definition for row in rows]
        texts = list(dict.fromkeys([*own, *(text for each in listed for text in each)]))
        place = {text: at for at, text in enumerate(texts)}
        runs = groupby(rows, lambda row: row.usage.headword)
        return cls(
            lambda places: usage_features(encoder, [rows[at].usage for at in places.tolist()]),
            lambda places: text_features(encoder, [texts[at] for at in places.tolist()]),
            torch.tensor([place[text] for text in own]),
            torch.tensor(
                [[*map(place.get, each), *[-1] * (_MOST_LISTED - len(each))] for each in listed]
            ),
            torch.tensor([number for number, (_, run) in enumerate(runs) for _ in run]),
        )

    @torch.no_grad()
    def read_once(self, on_status: OnStatus) -> Examples:
        """The same examples with every feature computed now, for an encoder that is frozen."""
        counts = len(self.answers), int(max(self.answers.max(), self.listed.max())) + 1
        done, tables = 0, []
        for read, count in zip((self.usages, self.definitions), counts, strict=True):
            first = read(torch.arange(1))
            tables.append(first.new_empty(count, *first.shape[1:]))
            for places in torch.arange(count).split(1000):
                on_status("Reading rows for the sense selector", done / sum(counts))
                tables[-1][places] = read(places)
                done += len(places)
        return replace(self, usages=tables[0].__getitem__, definitions=tables[1].__getitem__)
