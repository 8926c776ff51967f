"""Tunes flan-t5 on the rows of a lexiplug recipe, as a peer for benchmarks/drafting.py."""

import random
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import torch
from lexiplug.trainer.data.rows import Row
from lexiplug.trainer.data.selection import select_rows
from lexiplug.trainer.recipe import find_recipe, read_recipe
from peers.flan_t5 import question
from peers.systems import require
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from lexiplug.errors import InputError, LexiplugError
from lexiplug.model.backbones import fetch_backbone

_ROWS_A_STEP, _SORTED_ROWS = 16, 128
_RANK, _RATE, _WARM_UP = 16, 1e-3, 0.05


@click.command(context_settings={"show_default": True})
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--minutes", required=True, type=click.FloatRange(0, min_open=True))
@click.option("--model", default="google/flan-t5-large")
@click.option("--recipe", "recipe_name", default="compact")
def main(data: Path, out: Path, minutes: float, model: str, recipe_name: str) -> None:
    """Tune with LoRA on the recipe's rows in DATA, merge, and write OUT for CTranslate2."""
    try:
        require("peft")
        require("ctranslate2")
        if out.exists():
            raise InputError(out, "it already exists. Choose another folder.")
        out.parent.mkdir(parents=True, exist_ok=True)
        recipe, folder = read_recipe(find_recipe(recipe_name)), fetch_backbone(model)
        reserved = recipe.training.reserved_buckets
        chosen = select_rows(recipe.train, data, recipe.training, reserved_buckets=reserved)
    except (LexiplugError, OSError) as error:
        raise click.ClickException(str(error)) from error

    from ctranslate2.converters import TransformersConverter

    tokenizer = AutoTokenizer.from_pretrained(folder)
    network = AutoModelForSeq2SeqLM.from_pretrained(folder, dtype=torch.float32)
    batches = _batches([row for rows in chosen for row in rows], tokenizer)
    merged = _tuned(network, batches, 60 * minutes)
    converter = TransformersConverter(str(folder), copy_files=["tokenizer.json"])
    converter.load_model = lambda *args, **kwargs: merged  # its hook for a model in memory
    converter.convert(str(out), quantization="int8")


def _batches(rows: list[Row], tokenizer: Any) -> Iterator[dict[str, torch.Tensor]]:
    """Endless. Rows of like length go together, first by question and then by definition."""

    def encode(texts: list[str]) -> Any:
        return tokenizer(texts, padding=True, return_tensors="pt")

    def cut(rows: list[Row], size: int) -> list[list[Row]]:
        return [rows[start : start + size] for start in range(0, len(rows), size)]

    rows.sort(key=lambda row: len(tokenizer.tokenize(question(row.usage))))
    batches = [
        batch
        for like in cut(rows, _SORTED_ROWS)
        for batch in cut(
            sorted(like, key=lambda row: len(tokenizer.tokenize(row.definition))), _ROWS_A_STEP
        )
    ]
    rng = random.Random(0)
    while True:
        for batch in rng.sample(batches, len(batches)):
            targets = encode([row.definition for row in batch])
            labels = targets.input_ids.masked_fill(targets.attention_mask == 0, -100)
            yield {**encode([question(row.usage) for row in batch]), "labels": labels}


def _tuned(network: Any, batches: Iterator[dict[str, torch.Tensor]], seconds: float) -> Any:
    from peft import LoraConfig, get_peft_model

    torch.manual_seed(0)
    lora = LoraConfig(r=_RANK, lora_alpha=2 * _RANK, target_modules=["q", "v", "wo"])
    # Dropout is slow on a CPU, and a run of about one pass has no need of it.
    network = get_peft_model(network, lora).eval()
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, fused=True)
    started, seen = time.monotonic(), 0
    while (done := (time.monotonic() - started) / seconds) < 1:
        batch = next(batches)
        optimizer.param_groups[0]["lr"] = _RATE * min(done / _WARM_UP, 1 - done)
        loss = network(**batch, use_cache=False).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        seen += len(batch["labels"])
        click.echo(f"{done:4.0%}  {seen} rows  loss {loss.item():.2f}", err=True)
    return network.merge_and_unload()


if __name__ == "__main__":
    main()
