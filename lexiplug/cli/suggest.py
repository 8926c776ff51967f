"""`lexiplug suggest`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import LexiplugError
from ..processes import is_main_process
from . import options
from .output import Rows, open_rows
from .project import open_project

if TYPE_CHECKING:
    from ..project import SuggestRun
    from .progress import StatusLine

_INTERRUPTED = 130


@click.command()
@click.argument("corpus", nargs=-1, type=click.Path(path_type=Path))
@click.option("-w", "--word", "words", multiple=True, help="A headword; may be repeated.")
@click.option(
    "--words", "word_list", type=click.Path(path_type=Path), help="A file of headwords, one a line."
)
@click.option("--limit", type=click.IntRange(1), help="Usages a word: 3, or 200 with --by sense.")
@click.option(
    "--by",
    type=click.Choice(["usage", "sense"], case_sensitive=False),
    default="usage",
    help="sense: group each word's lines, and draft from each group.",
)
@click.option("--new", "only_new", is_flag=True, help="Only what --db lacks: senses and words.")
@options.hint
@options.match
@click.option("--save", is_flag=True, help="Put the drafts in the review queue of --db.")
@click.option("--encoding", metavar="NAME", help="Of the files read; by default it is detected.")
@options.db
@options.lang
@options.model
@options.device
@options.server
@options.reference
@options.drafts
@options.output_format
@options.output
def suggest(
    corpus: tuple[Path, ...],
    words: tuple[str, ...],
    word_list: Path | None,
    limit: int | None,
    by: str,
    only_new: bool,
    hint: str,
    match: bool,
    save: bool,
    encoding: str | None,
    count: int,
    output_format: str | None,
    output: Path | None,
    **settings: Any,
) -> None:
    """Draft definitions for the words of a corpus.

    With no word, takes the 20 most characteristic ones that the dictionary lacks. A file of ready
    usages is drafted whole. With no corpus, drafts for the senses of --db that have an example and
    no definition, or else for words of its own corpus.

    \b
    lexiplug suggest novel.txt -w run -w "give up"
    lexiplug suggest novel.txt -w manner --by sense
    lexiplug suggest roman.txt --db house.db --save -o drafts.xlsx
    """
    db = settings["db"]
    if not db and (save or not corpus):
        need = "--save needs a dictionary:" if save else "Name a corpus file, or a dictionary with"
        raise click.UsageError(f"{need} --db FILE.")
    if only_new and not (db and match):
        raise click.UsageError("--new compares with a dictionary: give --db FILE.")

    from .results import columns

    if not is_main_process():
        output = Path(os.devnull)
        output_format = "jsonl"
    heads = columns(match=match and bool(db), by_sense=by == "sense")
    with (
        open_rows(output_format, output, columns=heads) as out,
        open_project(**settings) as (project, status),
    ):
        run = project.suggest(
            corpus,
            words,
            word_list=word_list,
            limit=limit,
            by=by,
            new=only_new,
            match=match,
            save=save,
            count=count,
            hint=hint,
            encoding=encoding,
            on_reading=lambda path, tokens: status(
                f"Reading {path.name}", None, f"{tokens:,} words so far"
            ),
        )
        _report_gaps(run, status)
        try:
            _write_drafts(run, out, status)
        finally:
            if save:
                status.say(f"Usages with new drafts to review in {db}: {run.saved}")
    if run.skipped:
        raise LexiplugError(f"Rows that were not drafted, as listed above: {len(run.skipped):,}.")


def _report_gaps(run: SuggestRun, status: StatusLine) -> None:
    for word in run.missing:
        status.say(f"Not found: {word}")
    for row in run.skipped:
        status.say(f"Skipped {row}")
    if run.total:
        return
    if run.missing or run.skipped:
        raise LexiplugError(
            f"There is nothing to draft. Check the spelling and the language ({run.lang})."
        )
    raise LexiplugError("No word stands out in this corpus and lacks an entry. Name words with -w.")


def _write_drafts(run: SuggestRun, out: Rows, status: StatusLine) -> None:
    from .results import write_suggestion

    try:
        for suggestion in run:
            status.hide()
            write_suggestion(out, suggestion)
            status("Drafting", out.count / run.total, f"{out.count} of {run.total}")
    except KeyboardInterrupt:
        status.say(f"Stopped. {out.count} of {run.total} usages were drafted and are kept.")
        raise SystemExit(_INTERRUPTED) from None
    if not run.total:
        status.say("No line stands out as a new sense or a new word.")
