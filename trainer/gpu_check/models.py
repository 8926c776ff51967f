"""The starters' architectures with random weights, and the rows that `check-gpu` gives them."""

from pathlib import Path

import torch
import transformers

from lexiplug.model.config import SELECTOR_ENCODER, PretrainedConfig
from lexiplug.model.folder import STARTERS, read_config
from lexiplug.model.hardware import float_type
from lexiplug.model.prompts import POS_WORDS
from lexiplug.model.vcdm import PretrainedModel
from lexiplug.references.types import ReferenceSense
from lexiplug.selector.by_language import Selectors
from lexiplug.selector.config import SELECTOR, find_selector, read_selector
from lexiplug.usage import Usage

from ..data.rows import Row
from . import random_backbones as backbones
from .random_backbones import Sizes

_DECODERS: dict[str, Sizes] = {
    "standard": {  # SmolLM3-3B
        "model_type": "smollm3",
        "vocab_size": 128_256,
        "hidden_size": 2048,
        "intermediate_size": 11_008,
        "num_hidden_layers": 36,
        "num_attention_heads": 16,
        "num_key_value_heads": 4,
        "rope_theta": 5e6,
        "tie_word_embeddings": True,
    },
    "compact": {  # SmolLM2-360M
        "model_type": "llama",
        "vocab_size": 49_152,
        "hidden_size": 960,
        "intermediate_size": 2560,
        "num_hidden_layers": 32,
        "num_attention_heads": 15,
        "num_key_value_heads": 5,
        "rope_theta": 1e5,
        "rms_norm_eps": 1e-5,
        "tie_word_embeddings": True,
    },
}
# Multilingual BERT and e5-small, where they differ from BERT's defaults.
_ENCODERS: dict[str, Sizes] = {
    "standard": {"vocab_size": 119_547},
    "compact": {"vocab_size": 30_522, "hidden_size": 384, "intermediate_size": 1536},
}
# The encoder of the largest selector that each starter loads: the French one, and the English.
_SELECTOR_ENCODERS: dict[str, Sizes] = {
    "standard": {"vocab_size": 250_002},
    "compact": {"vocab_size": 30_527},
}
_TINY_VOCABULARY = 4096

_SAMPLES = [
    ("run", "verb", "They run the village shop together.", "to be in charge of a business"),
    ("bank", "noun", "We sat on the bank and watched the boats go by.", "the land along a river"),
    ("keen", "adj", "A keen wind blew in from the sea all that night.", "cold enough to hurt"),
    ("fast", "adv", "The rope held fast, though the boat pulled at it.", "without coming loose"),
]
ROWS = [
    Row(Usage(word, text, (text.index(word), text.index(word) + len(word)), "en"), meaning, pos)
    for word, pos, text, meaning in _SAMPLES
]
SENSES = tuple(ReferenceSense(row.definition, "a reference", pos=row.pos) for row in ROWS)


def write_backbones(name: str, folder: Path, device: torch.device, tiny: bool) -> PretrainedConfig:
    """Write random backbones and a selector of a starter's sizes. Its config then names them."""
    config = read_config(STARTERS / name)
    decoder = _DECODERS[name]
    encoder = _ENCODERS[name]
    selector_encoder = _SELECTOR_ENCODERS[name]
    assert isinstance(config, PretrainedConfig)
    changes: Sizes = {"decoder": str(folder / "decoder")}
    changes["cpu_bits"] = 8  # on a CPU, 4 bits would be too far from float32 to show a fault
    if tiny:
        decoder = decoder | backbones.TINY_DECODER | {"vocab_size": _TINY_VOCABULARY}
        encoder = selector_encoder = backbones.TINY_ENCODER
        changes["encoder_layers"] = 1
    # Each of these words becomes one token, so prompts are about as long as real ones.
    text = [*config.prompts["en"].model_dump(exclude={"rare_words"}).values(), *POS_WORDS.values()]
    text += [part for row in ROWS for part in (row.usage.context, " " + row.definition)]
    tokenizer = backbones.learn_tokenizer(text, _TINY_VOCABULARY, ["<|im_start|>", "<|im_end|>"])
    tokenizer = backbones.filled(tokenizer, decoder["vocab_size"])
    transformers.logging.disable_progress_bar()
    with device:  # a CPU takes minutes to draw three billion numbers
        backbones.write_decoder(folder / "decoder", tokenizer, decoder, float_type(device))
    if config.encoder != SELECTOR_ENCODER:
        backbones.write_encoder(folder / "encoder", encoder)
        changes["encoder"] = str(folder / "encoder")
    backbones.write_encoder(folder / "selector-encoder", selector_encoder)
    selector = read_selector(find_selector("en"))
    selector = selector.model_copy(update={"encoder": str(folder / "selector-encoder")})
    backbones.write_selector(folder / SELECTOR, selector)
    return config.model_copy(update=changes)


def random_model(
    config: PretrainedConfig, selectors: Selectors, device: torch.device
) -> PretrainedModel:
    """The model on `device`, with a random adapter and latent."""
    model = PretrainedModel(config, shared_encoder=selectors, device=str(device))
    # These start at zero, which would hide a fault in the adapter or the steering.
    for weight in (*model.adapter.up.values(), *model.latent.to_decoder.parameters()):
        torch.nn.init.normal_(weight, std=0.05)
    return model
