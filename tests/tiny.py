"""Real architectures at a tiny size with random weights, and a toy dictionary to teach them."""

import json

from lexiplug.trainer.gpu_check import random_backbones

from lexiplug.selector.config import SelectorConfig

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


def write_decoder(folder, architecture="llama", spread=0.2):
    text = [" noun verb adjective adverb", *(" " + " ".join(row) for row in TOY)]
    tokenizer = random_backbones.learn_tokenizer(text, 512, ["<s>", "</s>"])
    sizes = random_backbones.TINY_DECODER | {
        "model_type": architecture,
        "initializer_range": spread,
    }
    return random_backbones.write_decoder(folder, tokenizer, sizes)


def write_encoder(folder):
    random_backbones.write_encoder(folder, random_backbones.TINY_ENCODER)


def write_selector(folder, lang="en"):
    """A random sense selector, whose vectors are as long as the toy recipe's latent."""
    write_encoder(folder / "encoder")
    config = SelectorConfig(lang=lang, encoder=str(folder / "encoder"), size=8)
    random_backbones.write_selector(folder, config)
    return folder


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
