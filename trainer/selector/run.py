"""Trains a sense selector: from a recipe, or onward from a dictionary's own senses."""

import shutil
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from lexiplug.errors import InputError
from lexiplug.files.atomic import write_text
from lexiplug.model.backbones import OnStatus
from lexiplug.model.folder import CARD, WEIGHTS
from lexiplug.selector.config import SELECTOR, find_selector
from lexiplug.selector.network import Network
from lexiplug.selector.selector import Selector

from ..data.rows import Row, bucket, read_rows
from ..recipe import Fitting, SelectorRecipe
from .examples import Examples
from .fit import calibrate, fit
from .rows import listed_senses, read_inventory, rival_rows

_TOPS = (1, 5, 10)
_FEWEST_ROWS, _MOST_HOUSE_ROWS, _MOST_JUDGED = 100, 2000, 5000
_HOUSE_FITTING = Fitting(epochs=6, rows_a_step=64, rate=5e-4)


def run_selector_recipe(
    recipe: SelectorRecipe, data: Path, out: Path, device: str | None, on_status: OnStatus
) -> list[str]:
    """Train a selector into the folder `out`, and return the table of figures on its card."""
    if (out / WEIGHTS).exists():
        raise InputError(out, "it already holds a model. Choose another folder.").see("out")
    rows, senses = _recipe_rows(recipe, data)
    torch.manual_seed(recipe.fitting.seed)
    start = Path(recipe.start) if recipe.start else None
    selector = Selector.trainable(recipe.selector, start, device, on_status)
    examples = Examples.of(selector.encoder, rows, senses)
    if not recipe.selector.tuned_layers:
        examples = examples.read_once(on_status)
    judged = torch.arange(len(rows)) < _MOST_JUDGED
    unseen = judged & _held_out(rows, range(6))
    seen = judged & _held_out(rows, range(6, 24)) & _is_a_senses_second(rows)
    learned = _places(~unseen & ~seen)
    on_status("Fitting", 0)
    if not start:
        calibrate(selector.network, examples, learned)
    fit(selector.network, examples, learned, recipe.fitting, partial(on_status, "Fitting"))
    selector.save(out)
    candidates = _candidates(selector.network, examples, judged)
    table = ["| Rows | Count | P@1 | P@5 | P@10 | Among rivals |", "|---|--:|--:|--:|--:|--:|"]
    for name, chosen in (("Seen", seen), ("Unseen", unseen)):
        if chosen.any():
            figures = _precision(selector.network, examples, chosen, candidates)
            cells = " | ".join(f"{each:.1f}" for each in figures)
            table.append(f"| {name} | {int(chosen.sum()):,} | {cells} |")
    write_text(out / CARD, _card(recipe, len(learned), len(candidates), table))
    return table


def _recipe_rows(recipe: SelectorRecipe, data: Path) -> tuple[list[Row], list[list[str]]]:
    """The rows of all the recipe's sources, and each row's senses in its source's inventory."""
    files = {source.file for source in recipe.train}
    rows_in = {file: read_rows(data / file, recipe.selector.lang) for file in files}
    rows: list[Row] = []
    senses: list[list[str]] = []
    for source in recipe.train:
        allowed = (
            row
            for row in rows_in[source.file]
            if (not source.sources or row.usage.source in source.sources)
            and (not source.pos or row.pos in source.pos)
            and bucket(row.usage.headword) >= recipe.reserved_buckets
        )
        inventory = {}
        if source.inventory:
            inventory = read_inventory(data / source.inventory, for_training=True)
        chosen = rival_rows(allowed, source.rows, recipe.fitting.seed, inventory)
        rows += chosen
        senses += [listed_senses(row, inventory) for row in chosen]
    if len(rows) < _FEWEST_ROWS:
        cause = (
            f"a selector needs {_FEWEST_ROWS} rows of words with several senses; {len(rows)} found"
        )
        raise InputError(data / recipe.train[0].file, cause)
    return rows, senses


def retrain_selector(
    rows: Sequence[Row],
    lang: str,
    start: Path | None,
    out: Path,
    device: str | None,
    on_status: OnStatus,
) -> str:
    """Put a selector in the model folder `out`, if one beats or inherits from that of `start`.

    Returns a line that says what was done.
    """
    first = find_selector(lang, start)
    if start and first.parent == start:
        shutil.copytree(first, out / SELECTOR, dirs_exist_ok=True)
    rivals = rival_rows(rows, _MOST_HOUSE_ROWS)
    if (
        len(rivals) < _FEWEST_ROWS
        or not (judged := _held_out(rivals, range(20))).any()
        or judged.all()
    ):
        return "Sense matching is unchanged: too few words have examples of several senses."
    selector = Selector.load(first, device, on_status)
    examples = Examples.of(selector.encoder, rivals, [[]] * len(rivals)).read_once(on_status)
    candidates = _candidates(selector.network, examples, torch.ones_like(judged))
    before = _precision(selector.network, examples, judged, candidates)[-1]
    fit(selector.network, examples, _places(~judged), _HOUSE_FITTING)
    after = _precision(selector.network, examples, judged, candidates)[-1]
    if after > before:
        selector.config = selector.config.model_copy(update={"lang": lang})
        selector.save(out / SELECTOR)
    return (
        f"Sense matching, on {int(judged.sum())} held-out examples: {before:.0f}% before, "
        f"{after:.0f}% after. The {'new' if after > before else 'old'} selector is kept."
    )


def _held_out(rows: Sequence[Row], buckets: range) -> Tensor:
    return torch.tensor([bucket(f"selector {row.usage.headword}") in buckets for row in rows])


def _is_a_senses_second(rows: Sequence[Row]) -> Tensor:
    counts, seconds = Counter[tuple[str, str]](), []
    for row in rows:
        counts[sense := (row.usage.headword, row.definition)] += 1
        seconds.append(counts[sense] == 2)
    return torch.tensor(seconds)


def _places(chosen: Tensor) -> Tensor:
    return chosen.nonzero()[:, 0]


@torch.no_grad()
def _candidates(network: Network, examples: Examples, first_rows: Tensor) -> Tensor:
    """The vectors of the first rows' definitions, which are numbered as they first occur."""
    count = int(examples.answers[first_rows].max()) + 1
    vectors: Tensor = network.space(examples.definitions(torch.arange(count)))
    return vectors


@torch.no_grad()
def _precision(
    network: Network, examples: Examples, chosen: Tensor, candidates: Tensor
) -> list[float]:
    """At each of `_TOPS` among all the candidates, then at 1 among the headword's own."""
    scores = network.usages(examples.usages(_places(chosen)))[:, 0] @ candidates.T
    beaten_by = scores > scores.gather(1, examples.answers[chosen, None])
    is_known = examples.answers < len(candidates)
    rivals = (
        examples.answers[is_known & (examples.headwords == word)]
        for word in examples.headwords[chosen]
    )
    wins = torch.tensor([not row[own].any() for row, own in zip(beaten_by, rivals, strict=True)])
    hits = [*(beaten_by.sum(1) < top for top in _TOPS), wins]
    return [100 * each.float().mean().item() for each in hits]


def _card(recipe: SelectorRecipe, rows: int, definitions: int, table: list[str]) -> str:
    config = recipe.selector
    tuned = f"its upper {config.tuned_layers} layers tuned at rank {config.tuned_rank}"
    change = tuned if config.tuned_layers else "frozen"
    credits = dict.fromkeys(source.credit or Path(source.file).name for source in recipe.train)
    lines = [
        f"# Sense selector ({config.lang})",
        "",
        "It maps a word in its sentence into a space of definitions. It holds the trained weights",
        "only; the encoder that they apply to keeps its own licence.",
        "",
        "| Part | What |",
        "|---|---|",
        f"| Encoder | `{config.encoder}`, {change} |",
        f"| Heads | {config.architecture}, {config.size} dimensions |",
        f"| Data | {rows:,} rows. {'; '.join(credits)} |",
        *([f"| Start | The selector `{Path(recipe.start).name}` |"] if recipe.start else []),
        f"| Fitting | {', '.join(f'`{name}` {value}' for name, value in recipe.fitting)} |",
        *([f"| Licence | {recipe.licence} |"] if recipe.licence else []),
        "",
        f"Precision (%) in selecting among {definitions:,} definitions, and among the",
        "headword's own. Seen: new sentences of trained senses. Unseen: headwords left out.",
        "",
        *table,
    ]
    return "\n".join(lines) + "\n"
