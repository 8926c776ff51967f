"""A made-up publisher's dictionary in a style of its own, and a tiny model to retrain on it."""

import itertools
import json

import sentencepiece
import torch
import transformers
from lexiplug.trainer.recipe import read_recipe
from lexiplug.trainer.training.run import run_recipe
from tiny import TOY, write_toy_project

from lexiplug.dictionary import Dictionary, Entry, Example, Sense

WORDS = [
    "".join(parts) for parts in itertools.product("bdfgkpz", ["ax", "ib", "oz", "ug"], "aeiouy")
]


def entry(number, word):
    definition = f"Flat grey stone {number}."
    return Entry(
        word, "n.", (Sense(definition, examples=(Example(f"She saw the {word} today."),)),)
    )


def write_house(path, lang="en", words=WORDS):
    with Dictionary.open(path, create=True, lang=lang) as dictionary:
        dictionary.save_all(itertools.starmap(entry, enumerate(words)), "Fill")
    return path


def write_reference(path, senses):
    """Another publisher's dictionary, from pairs of a headword and a definition."""
    with Dictionary.open(path, create=True, lang="en") as dictionary:
        dictionary.save_all([Entry(word, "", (Sense(text),)) for word, text in senses], "Fill")
    return path


def write_start_model(folder, lang="en", epochs=40):
    recipe = write_toy_project(folder, epochs)
    text = recipe.read_text().replace("prompts.en", f"prompts.{lang}")
    recipe.write_text(text.replace('lang = "en"', f'lang = "{lang}"'))
    quiet = {"on_status": lambda *_: None, "on_step": lambda _: None}
    run_recipe(read_recipe(recipe), folder, folder / "toy", **quiet)
    return folder / "toy"


def write_camembert(folder):
    """CamemBERT's layout: a SentencePiece model, one segment type, positions offset by padding."""
    folder.mkdir()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*WORDS, *(" ".join(row) for row in TOY), "L’été, l'eau était là."]),
        model_prefix=str(folder / "sentencepiece.bpe"),
        vocab_size=70,
        character_coverage=1.0,
        minloglevel=2,
    )
    config = transformers.CamembertConfig(
        vocab_size=80,
        hidden_size=48,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=514,
        type_vocab_size=1,
        bos_token_id=5,
        eos_token_id=6,
        pad_token_id=1,
    )
    torch.manual_seed(0)
    transformers.CamembertModel(config).save_pretrained(folder)
    (folder / "tokenizer_config.json").write_text(json.dumps({"model_max_length": 512}))
    return folder
