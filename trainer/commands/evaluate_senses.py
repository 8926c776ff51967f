"""`lexiplug eval-senses`."""

from itertools import chain
from pathlib import Path

import click

from lexiplug.cli import options

_COLUMNS = ("measure", "system", "value", "interval", "count")


@click.command("eval-senses")
@click.argument("file", metavar="ROWS", type=click.Path(path_type=Path))
@click.option("--senses", type=click.Path(path_type=Path), help="Every sense of the rows' words.")
@click.option("--buckets", nargs=2, type=click.IntRange(0, 99), help="Only these, as in: 7 9.")
@click.option("--source", help="Only the rows of this source.")
@click.option("--selector", type=click.Path(path_type=Path), help="A folder; by default a starter.")
@click.option("--baselines/--no-baselines", default=True, help="They download two small encoders.")
@click.option(
    "--pooled", type=click.IntRange(1), metavar="N", help="Draft N senses from 1 and 5 lines."
)
@options.model
@options.lang
@options.device
@options.output_format
@options.output
def evaluate_senses(
    file: Path,
    senses: Path | None,
    buckets: tuple[int, int] | None,
    source: str | None,
    selector: Path | None,
    baselines: bool,
    pooled: int | None,
    model: str | None,
    lang: str | None,
    device: str | None,
    output_format: str | None,
    output: Path | None,
) -> None:
    """Measure sense matching, new-sense flags and grouping on sense-tagged sentences.

    ROWS has headword, pos, context and definition, and other_senses unless --senses is given.

    \b
    lexiplug eval-senses usages.jsonl --senses senses.jsonl --buckets 7 9
    """
    from lexiplug.cli.output import open_rows
    from lexiplug.cli.progress import StatusLine
    from lexiplug.drafting import open_drafter
    from lexiplug.errors import InputError
    from lexiplug.selector.config import find_selector
    from lexiplug.senses.vectors import Vectors

    from ..data.rows import bucket, read_rows
    from ..evaluation.senses.pooling import pooled_figures
    from ..evaluation.senses.run import cases_of, figures

    first, last = buckets or (0, 99)
    rows = [
        row
        for row in read_rows(file, lang)
        if first <= bucket(row.usage.headword) <= last and source in (None, row.usage.source)
    ]
    cases = cases_of(rows, senses)
    if all(len(case.definitions) < 2 for case in cases):
        raise InputError(file, "no chosen row has a rival sense. Add other_senses, or --senses.")
    with (
        StatusLine() as status,
        open_rows(output_format, output, columns=_COLUMNS, protect=[file, senses]) as out,
    ):
        vectors = Vectors(selector or find_selector(rows[0].usage.lang), device, status)
        found = figures(cases, vectors, ordered=bool(senses), baselines=baselines, on_status=status)
        if pooled:
            drafter = open_drafter(model, device=device, lang=rows[0].usage.lang, on_status=status)
            found = chain(found, pooled_figures(cases, drafter, pooled, status))
        for measure, system, figure in found:
            if figure:
                digits = 3 if measure.endswith(("ROC", "similarity")) else 1
                value, *ends = (round(each, digits) for each in (figure.value, *figure.interval))
                status.hide()
                out.write(
                    dict(zip(_COLUMNS, (measure, system, value, ends, figure.count), strict=True))
                )
