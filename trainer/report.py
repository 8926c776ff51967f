"""An evaluation's summary as table rows."""

from typing import Any

from rich.table import Table
from rich.text import Text

from lexiplug.terminal import printable

MEASURES = ("rouge_l", "bleu", "sacrebleu", "similarity", "sense", "circular", "no_draft")
COLUMNS = ("system", "source", "rows", *MEASURES, "intervals")


def flat_rows(summary: dict[str, Any]) -> list[dict[str, Any]]:
    """All rows together, then each source if there are several."""
    sources = summary["by_source"] if len(summary["by_source"]) > 1 else {}
    return [
        figures | {"system": summary["system"], "source": source}
        for source, figures in [("all", summary), *sources.items()]
    ]


def table(summary: dict[str, Any]) -> Table:
    parts = flat_rows(summary)
    grid = Table(box=None, pad_edge=False)
    grid.add_column(Text(printable(summary["system"])))
    for part in parts:
        grid.add_column(Text(printable(f"{part['source']} ({part['rows']} rows)")), justify="right")
    for name in MEASURES:
        grid.add_row(name, *(_figure(part, name) for part in parts))
    grid.add_row()
    return grid


def comparison_table(cells: list[list[str]]) -> Table:
    head, *rows = ([Text(printable(cell)) for cell in row] for row in cells)
    grid = Table(box=None, pad_edge=False)
    for place, name in enumerate(head):
        grid.add_column(name, justify="right" if place else "left")
    for row in rows:
        grid.add_row(*row)
    return grid


def _figure(part: dict[str, Any], name: str) -> Text:
    if part[name] is None:
        return Text("–")
    low, high = part["intervals"][name]
    return Text.assemble(str(part[name]), (f" ({low}–{high})", "dim"))
