"""`lexiplug eval`."""

from pathlib import Path

import click

from lexiplug.cli import options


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
    drafts_file: Path | None,
    db: Path | None,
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
    from lexiplug.model.shelf import Shelf

    from . import report
    from .rows import read_rows

    rows = read_rows(file, lang, limit)
    model = Shelf(db).resolve(model) if db else model
    with ExitStack() as stack:
        status = stack.enter_context(Status())
        out = stack.enter_context(
            open_rows(output_format, output, columns=report.COLUMNS, protect=[file, db])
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
