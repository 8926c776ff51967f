"""Rows a second of training, against `transformers.Trainer` with PEFT.

    python benchmarks/training.py ROWS --recipe compact --steps 4

Both train a LoRA of the same rank on the same layers of the same decoder, with the same prompts,
rows and batch, and with a loss on the answers alone. Each runs in a process of its own, and its
first step is not timed.
"""

import argparse
import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from lexiplug.trainer.data.rows import Row, read_rows
from lexiplug.trainer.recipe import Recipe, find_recipe, read_recipe
from lexiplug.trainer.training.loop import start_training

from lexiplug.model.backbones import fetch_backbone, ignore_status
from lexiplug.model.config import PretrainedConfig
from lexiplug.model.decoders.llama.config import LlamaConfig
from lexiplug.model.prompts import Prompter


def ours(recipe: Recipe, rows: list[Row], folder: Path) -> list[float]:
    settings = recipe.training.model_copy(update={"minutes": None, "epochs": 1})
    trainer = start_training(recipe.model, rows, settings, folder / "at", on_status=ignore_status)
    ends: list[float] = []
    trainer.train(lambda report: ends.append(time.perf_counter()))
    return ends


def peft(recipe: Recipe, rows: list[Row], folder: Path) -> list[float]:
    import transformers
    from peft import LoraConfig, get_peft_model

    config, on_gpu = recipe.model, torch.cuda.is_available()
    assert isinstance(config, PretrainedConfig)
    backbone = fetch_backbone(config.decoder)
    shape, prompter = LlamaConfig.read(backbone), Prompter(backbone, config.prompts)
    examples = []
    for row in rows:
        prompt = prompter.tokens(row.usage)
        question = [*prompt.prefix, *prompt.question, *prompt.cue]
        text = prompter.encode(" " + row.definition)
        answer = [prompter.pos_tokens[row.pos], *text, shape.eos_token_id]
        examples.append({"input_ids": question + answer, "labels": [-100] * len(question) + answer})
    network = transformers.AutoModelForCausalLM.from_pretrained(
        backbone, dtype=torch.bfloat16 if on_gpu else torch.float32
    )
    lora = LoraConfig(
        r=config.adapter_rank,
        target_modules=[f"{part}_proj" for part in ("q", "k", "v", "o", "gate", "up", "down")],
        layers_to_transform=list(range(shape.num_hidden_layers))[-config.adapter_layers :],
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(backbone)
    ends: list[float] = []

    class Clock(transformers.TrainerCallback):
        def on_step_end(self, *args: Any, **kwargs: Any) -> None:
            ends.append(time.perf_counter())

    transformers.Trainer(
        get_peft_model(network, lora),
        transformers.TrainingArguments(
            str(folder),
            per_device_train_batch_size=recipe.training.rows_a_step,
            num_train_epochs=1,
            save_strategy="no",
            report_to="none",
            disable_tqdm=True,
            use_cpu=not on_gpu,
        ),
        data_collator=transformers.DataCollatorForSeq2Seq(tokenizer),
        train_dataset=examples,
        callbacks=[Clock()],
    ).train()
    return ends


def measure(name: str, recipe: Recipe, rows: list[Row]) -> tuple[float, float]:
    with TemporaryDirectory() as folder:
        ends = (ours if name == "lexiplug" else peft)(recipe, rows, Path(folder))
    rate = (len(ends) - 1) * recipe.training.rows_a_step / (ends[-1] - ends[0])
    return rate, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, help="English rows with a pos")
    parser.add_argument("--recipe", default="compact")
    parser.add_argument("--steps", type=int, default=4)
    parser.add_argument("--alone", action="store_true", help="leave out the peer")
    options = parser.parse_args()
    recipe = read_recipe(find_recipe(options.recipe))
    rows = read_rows(options.rows, "en", (options.steps + 1) * recipe.training.rows_a_step)
    print("| Trainer | Rows a second | Against lexiplug | Peak memory |\n|---|--:|--:|--:|")
    first = 0.0
    for name in ["lexiplug"] if options.alone else ["lexiplug", "Trainer with PEFT"]:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            rate, peak = pool.submit(measure, name, recipe, rows).result()
        first = first or rate
        print(f"| {name} | {rate:.2f} | {first / rate:.1f}x the time | {peak:.1f} GB |", flush=True)


if __name__ == "__main__":
    main()
