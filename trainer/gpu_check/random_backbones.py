"""Backbone folders with real architectures and random weights, made without a download."""

import json
from collections.abc import Iterable
from itertools import islice, product
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from lexiplug.selector.config import SelectorConfig
from lexiplug.selector.selector import Selector

Sizes = dict[str, Any]
"""Fields of a backbone's `config.json`."""

TINY_DECODER: Sizes = {
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_hidden_layers": 4,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
}
TINY_ENCODER: Sizes = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
}


def learn_tokenizer(text: Iterable[str], most_tokens: int, start_and_end: list[str]) -> Tokenizer:
    """A byte-level BPE tokenizer learned from `text`."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=most_tokens,
        special_tokens=start_and_end,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(text, trainer)
    return tokenizer


def filled(tokenizer: Tokenizer, size: int) -> Tokenizer:
    """The tokenizer, filled to `size` tokens with invented words, so any output is text."""
    stored = json.loads(tokenizer.to_str())
    vocabulary = stored["model"]["vocab"]
    words = ("Ġ" + "".join(each) for each in product(*["bdfgklmnprstvz", "aeiou"] * 3))
    for word in islice((each for each in words if each not in vocabulary), size - len(vocabulary)):
        vocabulary[word] = len(vocabulary)
    return Tokenizer.from_str(json.dumps(stored))


def write_decoder(
    folder: Path, tokenizer: Tokenizer, sizes: Sizes, dtype: torch.dtype = torch.float32
) -> torch.nn.Module:
    """Write a random causal language model and its tokenizer, and return the network."""
    sizes = {**sizes, "vocab_size": tokenizer.get_vocab_size()}
    config = transformers.AutoConfig.for_model(
        **sizes, bos_token_id=0, eos_token_id=1, pad_token_id=1
    )
    torch.manual_seed(0)
    network = transformers.AutoModelForCausalLM.from_config(config, dtype=dtype).eval()
    network.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return network


def write_encoder(folder: Path, sizes: Sizes) -> None:
    """Write a random BERT, with a tokenizer that knows only letters."""
    letters = "abcdefghijklmnopqrstuvwxyz."
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    sizes = {"vocab_size": len(pieces), **sizes}
    config = transformers.BertConfig(**sizes)
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    transformers.BertTokenizer({piece: n for n, piece in enumerate(pieces)}).save_pretrained(folder)


def write_selector(folder: Path, config: SelectorConfig) -> None:
    """Write a sense selector with random heads, on the encoder that `config` names."""
    selector = Selector(config, "cpu")
    torch.manual_seed(0)
    for weight in selector.network.parameters():
        torch.nn.init.normal_(weight, std=0.02)
    selector.save(folder)
