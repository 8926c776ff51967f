"""An evaluation's summary as table rows."""

from typing import Any

from rich.console import Group
from rich.table import Table
from rich.text import Text

from lexiplug.files.terminal import printable

MEASURES = (
    "rouge_l",
    "bleu",
    "sacrebleu",
    "bertscore",
    "similarity",
    "sense",
    "circular",
    "no_draft",
    "form",
    "recited",
)
RATINGS = ("rating", "rated_1_or_2")
_CURVE = ("score", "sense", "similarity")


def columns(measures: tuple[str, ...]) -> tuple[str, ...]:
    """The columns of a CSV or XLSX report that has these measures."""
    return ("system", "source", "rows", *measures, "intervals", "against_first")


def flat_rows(summary: dict[str, Any]) -> list[dict[str, Any]]:
    """All rows together, then each source if there are several, then seen and unseen headwords."""
    sources = summary.get("by_source", {})
    parts = {**(sources if len(sources) > 1 else {}), **summary.get("by_headword", {})}
    return [
        figures | {"system": summary["system"], "source": source}
        for source, figures in [("all", summary), *parts.items()]
    ]


def table(summary: dict[str, Any]) -> Group:
    """One system's summary, laid out for a terminal."""
    confidence = summary.get("confidence")
    return Group(_measures(summary), *([_curve(confidence)] if confidence else []))


def _curve(confidence: dict[str, Any]) -> Table:
    parts = {f"band {place}": band for place, band in enumerate(confidence["bands"], 1)}
    parts |= {"a guess": confidence["guess"], "not a guess": confidence["not_guess"]}
    grid = Table("confidence", box=None, pad_edge=False)
    for name in ("rows", *_CURVE):
        grid.add_column(name, justify="right")
    for label, part in parts.items():
        grid.add_row(label, str(part["rows"]), *(_figure(part, name) for name in _CURVE))
    grid.add_row()
    return grid


def _measures(summary: dict[str, Any]) -> Table:
    parts = flat_rows(summary)
    against = summary["against_first"]
    grid = Table(box=None, pad_edge=False)
    grid.add_column(Text(printable(summary["system"])), no_wrap=True)
    for part in parts:
        grid.add_column(Text(printable(f"{part['source']} ({part['rows']} rows)")), justify="right")
    if against:
        grid.add_column("against the first (p: t-test, bootstrap)", justify="right")
    for name in (name for name in (*MEASURES, *RATINGS) if name in summary):
        gap = [_difference(against[name])] if name in against else []
        grid.add_row(name, *(_figure(part, name) for part in parts), *gap)
    grid.add_row()
    return grid


def comparison_table(cells: list[list[str]]) -> Table:
    """A retraining report's table, laid out for a terminal."""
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


def _difference(gap: dict[str, Any]) -> Text:
    tests = f" ({gap['p_t_test']}, {gap['p_bootstrap']})"
    return Text.assemble(f"{gap['difference']:+}", (tests, "dim"))
