"""`lexiplug train` and `lexiplug eval`."""

from pathlib import Path

import click

from lexiplug.cli import options

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.option(
    "--recipe",
    "recipe_name",
    metavar="NAME|FILE",
    default="standard",
    show_default=True,
    help="standard, compact, or a TOML file.",
)
@click.option("--data", type=_FOLDER, default=".", help="Folder of the files the recipe names.")
@click.option("--from", "start_from", metavar="MODEL", help="Go on from this model's weights.")
@click.option("--minutes", type=click.FloatRange(0, min_open=True), help="Training time at most.")
@click.option("--out", type=_FOLDER, help="Model folder to write; runs/NAME by default.")
@click.option("--resume", is_flag=True, help="Go on from the last checkpoint in --out.")
@options.device
def train(
    recipe_name: str,
    data: Path,
    start_from: str | None,
    minutes: float | None,
    out: Path | None,
    resume: bool,
    device: str | None,
) -> None:
    """Train a model from a recipe.

    \b
    lexiplug train --recipe compact --data rows/ --minutes 30 --out my-model
    """
    from lexiplug.cli.progress import Status
    from lexiplug.model.folder import find_model

    from .recipe import find_recipe, read_recipe

    recipe = read_recipe(find_recipe(recipe_name))
    if minutes:
        training = recipe.training.model_copy(update={"minutes": minutes})
        recipe = recipe.model_copy(update={"training": training})
    out = out or Path("runs") / recipe.model.name
    start = find_model(start_from) if start_from else None

    from .run import run_recipe

    with Status() as status:
        run_recipe(
            recipe,
            data,
            out,
            start_from=start,
            resume=resume,
            device=device,
            on_status=status,
            on_step=lambda at: status(
                "Training", at.progress, f"step {at.step}, loss {at.token_loss:.2f}, KL {at.kl:.1f}"
            ),
        )
    click.echo(out)


@click.command("eval")
@click.argument("file", metavar="ROWS", type=click.Path(path_type=Path))
@click.option("--limit", type=click.IntRange(1), help="Use only the first N rows.")
@click.option(
    "--against",
    multiple=True,
    type=click.Choice(["chat", "unfiltered", "constant"]),
    help="Score a baseline on the same rows too; may be repeated.",
)
@click.option(
    "--drafts",
    "drafts_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the systems' drafts side by side to this JSONL, CSV or XLSX file.",
)
@options.lang
@options.model
@options.device
@options.output_format
@options.output
def evaluate(
    file: Path,
    limit: int | None,
    against: tuple[str, ...],
    drafts_file: Path | None,
    lang: str | None,
    model: str | None,
    device: str | None,
    output_format: str | None,
    output: Path | None,
) -> None:
    """Measure drafts against reference definitions.

    ROWS has headword, context and definition, and optionally span, source and other_senses.

    \b
    lexiplug eval test.jsonl --limit 300 --against chat
    """
    from contextlib import ExitStack
    from functools import partial

    from lexiplug.cli.output import open_rows
    from lexiplug.cli.progress import Status
    from lexiplug.drafting import open_drafter

    from . import report
    from .rows import read_rows

    rows = read_rows(file, lang, limit)
    with ExitStack() as stack:
        status = stack.enter_context(Status())
        out = stack.enter_context(
            open_rows(output_format, output, columns=report.COLUMNS, protect=[file])
        )
        drafter = open_drafter(model, device=device, lang=rows[0].usage.lang, on_status=status)
        columns = ["headword", "context", "definition", drafter.name, *against]
        sheet = drafts_file and stack.enter_context(
            open_rows(None, drafts_file, columns=columns, protect=[file, output])
        )

        from . import evaluation

        drafts = []
        for each in evaluation.evaluate(drafter, rows, against, status):
            status.hide()
            drafts.append(each.drafts)
            flat = report.flat_rows(each.summary)
            out.write(each.summary, flat=flat, rich=partial(report.table, each.summary))
        for row, *texts in zip(rows, *drafts, strict=True):
            cells = [row.usage.headword, row.usage.context, row.definition, *texts]
            if sheet:
                sheet.write(dict(zip(columns, cells, strict=True)))
