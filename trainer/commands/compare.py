"""`lexiplug compare`."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from lexiplug.cli import options

from .evaluate import bertscore_option

_COLUMNS = ("system", "perplexity", "bleu", "p", "rouge_l", "bertscore", "oxford", "cambridge")
_NOTE = """oxford and cambridge are the paper's own BLEU. It trained BERT-base to convergence on
far more rows, tested on headwords that it had also trained on, and scored against references with
rare words mapped to <unk>. Here every system saw {rows:,} rows with {layers} layers of {encoder},
so the figures cannot be compared with its own. p is the paired t-test of bleu against the
first system."""


@click.command()
@click.argument("train", type=click.Path(path_type=Path))
@click.argument("test", type=click.Path(path_type=Path))
@click.option("--recipe", "recipe_name", default="paper", show_default=True, metavar="NAME|FILE")
@click.option("--system", "chosen", multiple=True, help="Only this one; may be repeated.")
@click.option("--limit", type=click.IntRange(1), help="Use only the first N test rows.")
@bertscore_option
@options.lang
@options.device
@options.output_format
@options.output
def compare(
    train: Path,
    test: Path,
    recipe_name: str,
    chosen: tuple[str, ...],
    limit: int | None,
    bertscore: bool,
    lang: str | None,
    device: str | None,
    output_format: str | None,
    output: Path | None,
) -> None:
    """Train the published VCDM, its baselines and its ablations on the same rows.

    \b
    lexiplug compare train.jsonl test.jsonl --recipe paper-small
    """
    from lexiplug.cli.output import open_rows
    from lexiplug.cli.progress import StatusLine
    from lexiplug.model.config import PaperConfig

    from ..data.rows import read_rows
    from ..evaluation.variants import VARIANTS
    from ..recipe import find_recipe, read_recipe

    recipe = read_recipe(find_recipe(recipe_name))
    if not isinstance(recipe.model, PaperConfig):
        raise click.BadParameter("it must be paper, or a recipe like it.", param_hint="--recipe")
    if unknown := set(chosen) - VARIANTS.keys():
        message = f"there is no '{min(unknown)}'. Choose from {', '.join(VARIANTS)}."
        raise click.BadParameter(message, param_hint="--system")
    learned = read_rows(train, lang)
    lang = learned[0].usage.lang
    rows = read_rows(test, lang, limit)
    config = recipe.model.model_copy(update={"languages": (lang,)})
    # Equal budgets are equal rows: a limit of time would favour the cheaper systems.
    settings = recipe.training.model_copy(update={"minutes": None})

    from lexiplug.drafting.local import LocalDrafter

    from ..evaluation.baselines import constant, unfiltered
    from ..evaluation.measures import Scorer
    from ..evaluation.run import evaluate
    from ..training.loop import start_training

    extras: dict[str, dict[str, Any]] = {}

    def trained(name: str) -> list[str]:
        variant = VARIANTS[name]
        with TemporaryDirectory() as folder:
            trainer = start_training(
                variant.of(config, name),
                learned,
                settings,
                Path(folder, "checkpoint"),
                device=device,
                on_status=status,
            )
            trainer.train(lambda at: status(f"Training {name}", at.progress))
        status(f"Drafting with {name}")
        extras[name] = {
            "perplexity": round(math.exp(trainer.validate(rows).prior_loss), 1),
            "rows_seen": trainer.position.rows_seen,
            "oxford": variant.oxford,
            "cambridge": variant.cambridge,
        }
        return list(unfiltered(LocalDrafter(trainer.model), [row.usage for row in rows]))

    def systems() -> Iterator[tuple[str, Iterable[str]]]:
        yield from ((name, trained(name)) for name in dict.fromkeys(chosen or VARIANTS))
        yield "constant", constant(None, [row.usage for row in rows])

    with (
        StatusLine() as status,
        open_rows(output_format, output, columns=_COLUMNS, protect=[train, test]) as out,
    ):
        scorer = Scorer(rows, status, bertscore=bertscore)
        seen = {row.usage.headword.lower() for row in learned}
        for each in evaluate(systems(), scorer, seen, status):
            status.hide()
            record = each.summary | extras.get(each.system, {})
            p = record["against_first"].get("bleu", {}).get("p_t_test")
            out.write(record, flat=[record | {"p": p}])
        rows_seen = next(iter(extras.values()))["rows_seen"]
        note = _NOTE.format(rows=rows_seen, layers=config.encoder_layers, encoder=config.encoder)
        status.say(" ".join(note.split()))
