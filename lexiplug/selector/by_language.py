"""A model's selectors, one a language, as the encoder that its latent is built on."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..model.backbones import OnStatus, ignore_status
from ..usage import Usage
from .config import find_selector
from .selector import Selector

_REMEMBERED_VECTORS = 4096


class Selectors:
    """Each is loaded at its first use, so that only the language in use is downloaded.

    `folder` is the model's, which may hold a selector of its own. Recent vectors are remembered,
    since choosing a sense, steering and ranking all read the same ones. For one thread.
    """

    def __init__(
        self,
        folder: Path | None = None,
        device: str | None = None,
        on_status: OnStatus = ignore_status,
    ) -> None:
        self._folder, self._device, self._on_status = folder, device, on_status
        self._loaded: dict[str, Selector] = {}
        self._vectors: OrderedDict[tuple[str, Usage | str], Tensor] = OrderedDict()

    def of(self, lang: str) -> Selector:
        """The selector that serves a language."""
        if lang not in self._loaded:
            folder = find_selector(lang, self._folder)
            self._loaded[lang] = Selector.shared(folder, self._device, self._on_status)
        return self._loaded[lang]

    def usage_vectors(self, usages: Sequence[Usage]) -> Tensor:
        """`[usages, size]`: where each usage's definition is expected to lie. Of one language."""
        selector = self.of(usages[0].lang)
        return self._remembered(usages[0].lang, usages, lambda new: selector.usages(new)[:, 0])

    def definition_vectors(self, texts: Sequence[str], lang: str) -> Tensor:
        """`[texts, size]`."""
        return self._remembered(lang, texts, self.of(lang).definitions)

    def _remembered(
        self, lang: str, items: Sequence[Usage | str], encode: Callable[[Any], np.ndarray]
    ) -> Tensor:
        if new := [item for item in dict.fromkeys(items) if (lang, item) not in self._vectors]:
            for item, vector in zip(new, encode(new), strict=True):
                self._vectors[lang, item] = torch.from_numpy(vector.copy())
        vectors = torch.stack([self._vectors[lang, item] for item in items])
        while len(self._vectors) > _REMEMBERED_VECTORS:
            self._vectors.popitem(last=False)
        return vectors
