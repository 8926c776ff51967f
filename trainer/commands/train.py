"""`lexiplug train`."""

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from lexiplug.cli import options

if TYPE_CHECKING:
    from lexiplug.cli.progress import StatusLine

    from ..retrain.plan import RetrainOptions
    from ..training.loop import StepReport

_FOLDER = click.Path(file_okay=False, path_type=Path)
_INTERRUPTED = 130


@click.command()
@options.db
@click.option("--from", "start_from", metavar="MODEL", help="Go on from this model's weights.")
@click.option("--minutes", type=click.FloatRange(0, min_open=True), help="Training time at most.")
@click.option("--out", type=_FOLDER, help="Model folder to write; by default beside --db.")
@click.option("--resume", is_flag=True, help="Go on with an unfinished run.")
@click.option("--afresh", is_flag=True, help="Drop the unfinished run on --db, and start again.")
@click.option("--encoder", metavar="NAME|DIR", help="With --db: another BERT-like encoder.")
@click.option(
    "--recipe", "recipe_name", metavar="NAME|FILE", help="standard, compact, paper or a file."
)
@click.option("--data", type=_FOLDER, help="Instead of --db: folder of the files a recipe names.")
@options.lang
@options.device
def train(
    db: Path | None,
    start_from: str | None,
    minutes: float | None,
    out: Path | None,
    resume: bool,
    afresh: bool,
    encoder: str | None,
    recipe_name: str | None,
    data: Path | None,
    lang: str | None,
    device: str | None,
) -> None:
    """Teach a model to write like your dictionary, or train one from a recipe.

    \b
    lexiplug train --db house.db --minutes 30
    lexiplug train --recipe compact --data rows/ --out my-model
    """
    if (
        data
        and click.get_current_context().get_parameter_source("db") is ParameterSource.ENVIRONMENT
    ):
        db = None
    if bool(db) == bool(data) and (db or not recipe_name):
        raise click.UsageError("Give either --db FILE, or --recipe with --data.")
    if not db and (encoder or afresh or lang):
        raise click.UsageError("--encoder, --afresh and --lang go with --db.")
    if resume and afresh:
        raise click.UsageError("Choose --resume or --afresh.")

    from lexiplug.cli.progress import StatusLine
    from lexiplug.model.folder import DEFAULT_MODEL, find_model
    from lexiplug.processes import is_main_process

    from ..recipe import SelectorRecipe, find_recipe, read_any_recipe, read_recipe

    path = find_recipe(recipe_name or DEFAULT_MODEL)
    with StatusLine() as status:
        try:
            if db:
                from ..retrain.plan import RetrainOptions

                start = start_from or (None if recipe_name else os.environ.get("LEXIPLUG_MODEL"))
                chosen = read_recipe(path) if recipe_name else None
                asked = RetrainOptions(start, chosen, encoder, lang, minutes)
                return _on_dictionary(db, out, asked, resume, afresh, device, status)
            if isinstance(recipe := read_any_recipe(path), SelectorRecipe):
                if start_from or minutes or resume:
                    raise click.UsageError("A selector takes no --from, --minutes or --resume.")
                from ..selector.run import run_selector_recipe

                out = out or Path("runs") / path.stem
                for line in run_selector_recipe(recipe, data or Path(), out, device, status):
                    status.say(line)
                return click.echo(out)
            start_folder = find_model(start_from) if start_from else None
            out = out or Path("runs") / recipe.model.name

            from ..training.run import run_recipe

            run_recipe(
                recipe.model_copy(update={"training": recipe.training.lasting(minutes)}),
                data or Path(),
                out,
                start_from=start_folder,
                resume=resume,
                device=device,
                on_status=status,
                on_step=partial(_show_step, status),
            )
        except KeyboardInterrupt:
            status.say("Stopped. --resume goes on from the last checkpoint, if there is one.")
            raise SystemExit(_INTERRUPTED) from None
    if is_main_process():
        click.echo(out)


def _show_step(status: StatusLine, at: StepReport) -> None:
    from ..training.curve import sparkline

    detail = f"step {at.step}, loss {sparkline(at.losses)} {at.losses[-1]:.2f}, KL {at.kl:.1f}"
    status("Training", at.progress, detail)


def _on_dictionary(
    db: Path,
    out: Path | None,
    asked: RetrainOptions,
    resume: bool,
    afresh: bool,
    device: str | None,
    status: StatusLine,
) -> None:
    from rich.console import Console

    from lexiplug.dictionary import Dictionary
    from lexiplug.drafting.models import DictionaryModels, report_beside
    from lexiplug.files.terminal import printable

    Dictionary.open(db).close()  # a wrong name is told before torch loads

    from ..evaluation.report import comparison_table
    from ..retrain.run import Callbacks, check_folder, train_on_dictionary

    shelf = DictionaryModels(db)
    out = out.resolve() if out else shelf.next_folder()
    check_folder(out, resume=resume, afresh=afresh)
    callbacks = Callbacks(status, partial(_show_step, status), status.say)
    if comparison := train_on_dictionary(
        shelf, out, asked, callbacks, resume=resume, device=device
    ):
        status.hide()
        Console().print(comparison_table(comparison.table))
        for line in ("", comparison.verdict, f"Model: {out}", f"Report: {report_beside(out)}"):
            click.echo(printable(line))
