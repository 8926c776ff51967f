"""Real architectures at a tiny size with random weights, and a toy dictionary to teach them."""

import json

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

TOY = [
    ("blick", "noun", "The blick flew over the barn.", "a small grey bird of open fields"),
    ("dax", "verb", "We dax the dough each morning.", "to press flat with both hands"),
    ("wug", "noun", "She keeps a wug in her pocket.", "a smooth stone carried for luck"),
    ("toma", "adj", "The soup was rather toma today.", "having too much salt to eat"),
    ("fep", "verb", "They fep along the river path.", "to walk slowly without any aim"),
    ("zav", "adv", "He answered zav and then left.", "in a cold and haughty way"),
]

RECIPE = """
[model]
name = "toy"
encoder = {encoder}
encoder_layers = 1
decoder = {decoder}
latent_size = 8
adapter_rank = 16
adapter_layers = 2

[model.prompts.en]
prefix = "<s>"
question = "{{sentence}}"
turn = "</s>"
cue = " {{headword}}"

[training]
epochs = {epochs}
rows_a_step = 6
adapter_rate = 1e-2
checkpoint_steps = 2

[[train]]
file = "toy.jsonl"
lang = "en"
rows = 6

[[valid]]
file = "toy.jsonl"
lang = "en"
rows = 6
"""

PAPER_RECIPE = """
[model]
name = "toy-paper"
languages = ["en"]
encoder = {encoder}
encoder_layers = 1
decoder = "vcdm-cell"
latent_size = 8
vocabulary_size = 600
embedding_size = 64
hidden_size = 96

[training]
epochs = {epochs}
rows_a_step = 6
encoder_rate = 3e-3
latent_rate = 1e-2
free_nats = 8
choose_rows = false

[[train]]
file = "toy.jsonl"
lang = "en"
rows = 6
"""


def write_decoder(folder, architecture="llama"):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    text = [" noun verb adjective adverb", *(" " + " ".join(row) for row in TOY)]
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=512,
        special_tokens=["<s>", "</s>"],
        initial_alphabet=alphabet,
        show_progress=False,
    )
    tokenizer.train_from_iterator(text, trainer)
    config = transformers.AutoConfig.for_model(
        architecture,
        vocab_size=tokenizer.get_vocab_size(),
        hidden_size=64,
        intermediate_size=128,
        num_hidden_layers=4,
        num_attention_heads=4,
        num_key_value_heads=2,
        initializer_range=0.2,
        bos_token_id=0,
        eos_token_id=1,
        pad_token_id=1,
    )
    torch.manual_seed(0)
    network = transformers.AutoModelForCausalLM.from_config(config).eval()
    network.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return network


def write_encoder(folder):
    letters = "abcdefghijklmnopqrstuvwxyz."
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    transformers.BertTokenizer({piece: n for n, piece in enumerate(pieces)}).save_pretrained(folder)


def write_toy_project(folder, epochs):
    """Backbones, rows and a recipe; returns the recipe's path."""
    write_decoder(folder / "decoder")
    write_encoder(folder / "encoder")
    _write_rows(folder)
    backbones = {part: json.dumps(str(folder / part)) for part in ("encoder", "decoder")}
    (folder / "toy.toml").write_text(RECIPE.format(epochs=epochs, **backbones))
    return folder / "toy.toml"


def write_paper_project(folder, epochs):
    write_encoder(folder / "encoder")
    _write_rows(folder)
    recipe = PAPER_RECIPE.format(epochs=epochs, encoder=json.dumps(str(folder / "encoder")))
    (folder / "paper.toml").write_text(recipe)
    return folder / "paper.toml"


def _write_rows(folder):
    keys = ("headword", "pos", "context", "definition")
    rows = [json.dumps(dict(zip(keys, row, strict=True))) for row in TOY]
    (folder / "toy.jsonl").write_text("\n".join(rows))
