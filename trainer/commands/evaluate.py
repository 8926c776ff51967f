"""`lexiplug eval`."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lexiplug.cli import options

if TYPE_CHECKING:
    from lexiplug.cli.output import Rows

_FILE = click.Path(dir_okay=False, path_type=Path)
_BASELINES = ("chat", "chat-senses", "unguided", "unfiltered", "constant")

bertscore_option = click.option(
    "--bertscore/--no-bertscore",
    default=True,
    help="BERTScore needs a download of its own: 1.4 GB for English.",
)


@click.command("eval")
@click.argument("file", metavar="ROWS", type=click.Path(path_type=Path))
@click.option("--limit", type=click.IntRange(1), help="Use only the first N rows.")
@click.option(
    "--against",
    multiple=True,
    metavar="BASELINE|MODEL",
    help=f"Score {', '.join(_BASELINES)} or another model on the same rows; may be repeated.",
)
@click.option("--seen", type=_FILE, help="Training rows: report their headwords and others apart.")
@click.option("--drafts", "drafts_file", type=_FILE, help="Write the drafts side by side here.")
@click.option("--sheet", type=_FILE, help="Write a blind rating sheet here, and its key beside it.")
@click.option("--rated", is_flag=True, help="ROWS is a filled-in rating sheet: report its ratings.")
@options.reference
@click.option(
    "--hide-sense", is_flag=True, help="Hide each row's own definition from the references."
)
@bertscore_option
@options.db
@options.lang
@options.model
@options.device
@options.output_format
@options.output
def evaluate(
    file: Path,
    limit: int | None,
    against: tuple[str, ...],
    seen: Path | None,
    drafts_file: Path | None,
    sheet: Path | None,
    rated: bool,
    reference: tuple[str, ...],
    hide_sense: bool,
    bertscore: bool,
    db: Path | None,
    lang: str | None,
    model: str | None,
    device: str | None,
    output_format: str | None,
    output: Path | None,
) -> None:
    """Measure drafts against reference definitions.

    ROWS has headword, context and definition, and optionally pos, span, source and other_senses.

    \b
    lexiplug eval test.jsonl --limit 300 --against chat --sheet blind.xlsx
    lexiplug eval blind.xlsx --rated
    """
    from lexiplug.cli.output import check_output, open_rows
    from lexiplug.cli.progress import StatusLine
    from lexiplug.drafting.models import DictionaryModels
    from lexiplug.model.folder import find_model, read_config

    from ..data.rows import headwords_of, read_rows
    from ..evaluation import report

    if rated:
        return _report_ratings(file, output_format, output)
    if sheet and sheet.suffix.lower() not in (".xlsx", ".csv", ".jsonl"):
        raise click.BadParameter("name an XLSX, CSV or JSONL file.", param_hint="--sheet")
    rows = read_rows(file, lang, limit)
    trained_on = headwords_of(seen) if seen else None
    baselines = [name for name in dict.fromkeys(against) if name in _BASELINES]
    names = [model, *(name for name in dict.fromkeys(against) if name not in _BASELINES)]
    folders = [find_model(DictionaryModels(db).resolve(name) if db else name) for name in names]
    first, *others = (read_config(folder).name for folder in folders)
    labels, heads = _labels([first, *baselines, *others], range(1, len(baselines) + 1))

    from lexiplug.drafting import open_drafter
    from lexiplug.project import Project

    from ..evaluation import ratings, run
    from ..evaluation.measures import Scorer
    from ..evaluation.requests import answered_by_reference, requests_for

    # Without the dictionary, whose own senses would answer the test.
    references = Project(reference=reference).references
    requests = requests_for(rows, references, hide_sense=hide_sense)

    def systems() -> Iterator[tuple[str, Any]]:
        for at, folder in enumerate(folders):
            # No name holds the drafter, so that one model at a time is in memory.
            yield from run.systems_of(
                open_drafter(str(folder), device=device, lang=rows[0].usage.lang, on_status=status),
                requests,
                [] if at else baselines,
            )

    read = [file, db, seen]
    if sheet:
        check_output(ratings.key_beside(sheet), read)  # another sheet may still need that key
    with ExitStack() as stack:
        status = stack.enter_context(StatusLine())
        if answered := answered_by_reference(rows, requests):
            status.say(
                f"The references have the very definition of {answered} of {len(rows)} rows, so "
                "overlap scores flatter guided drafts. Name another --reference, or --hide-sense."
            )
        columns = (*report.columns(report.MEASURES), "confidence")
        out = stack.enter_context(open_rows(output_format, output, columns=columns, protect=read))
        side_by_side = drafts_file and stack.enter_context(
            open_rows(None, drafts_file, columns=heads, protect=[*read, output])
        )
        blind = sheet and stack.enter_context(
            open_rows(None, sheet, columns=ratings.COLUMNS, protect=[*read, output, drafts_file])
        )
        drafts: dict[str, list[str]] = {}
        cells: dict[str, Sequence[Any]] = {
            "headword": [row.usage.headword for row in rows],
            "context": [row.usage.context for row in rows],
            "definition": [row.definition for row in rows],
        }
        scorer = Scorer(rows, status, bertscore=bertscore)
        evaluations = run.evaluate(systems(), scorer, trained_on, status)
        for label, each in zip(labels, evaluations, strict=True):
            status.hide()
            drafts[label] = each.drafts
            cells |= {label: each.drafts, _score_column(label): each.scores}
            _write(out, each.summary | {"system": label})
        if side_by_side:
            for number in range(len(rows)):
                side_by_side.write({head: cells[head][number] for head in heads})
        if sheet and blind:
            ratings.write_sheet(blind.write, sheet, rows, drafts)
            status.say(f"Rate each draft in {sheet}: {ratings.SCALE}.")
            status.say(f"Keep {ratings.key_beside(sheet)} from whoever rates.")


def _labels(systems: list[str], baselines_at: range) -> tuple[list[str], list[str]]:
    """A distinct label for each system, and the columns of the drafts' file."""
    labels = []
    heads = ["headword", "context", "definition"]
    for at, name in enumerate(systems):
        labels.append(f"{name} ({at + 1})" if {name, _score_column(name)} & {*heads} else name)
        heads += [labels[-1]] if at in baselines_at else [labels[-1], _score_column(labels[-1])]
    return labels, heads


def _score_column(label: str) -> str:
    return f"{label} score"


def _report_ratings(sheet: Path, output_format: str | None, output: Path | None) -> None:
    from lexiplug.cli.output import open_rows

    from ..evaluation import ratings, report

    columns = report.columns(report.RATINGS)
    read = [sheet, ratings.key_beside(sheet)]
    with open_rows(output_format, output, columns=columns, protect=read) as out:
        for summary in ratings.read_ratings(sheet):
            _write(out, summary)


def _write(out: Rows, summary: dict[str, Any]) -> None:
    from ..evaluation import report

    out.write(summary, flat=report.flat_rows(summary), rich=partial(report.table, summary))
