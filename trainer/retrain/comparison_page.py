"""A run's before-and-after report as one HTML page that loads nothing."""

from collections.abc import Iterable, Sequence
from html import escape

from lexiplug.files.html import page_head

from ..training.curve import averaged
from .comparison import Comparison

_WIDTH = 380
_HEIGHT = 240
_MARGIN = 40
_STYLE = """\
body { font: 1rem/1.45 system-ui, sans-serif; max-width: 75rem; margin: 2rem auto; padding: 1rem }
table { border-collapse: collapse; margin: 1.5rem 0 }
th, td { text-align: left; vertical-align: top; padding: .35rem 1rem .35rem 0 }
tr { border-bottom: 1px solid #8884 }
figure { display: inline-block; margin: 0 2rem 0 0; max-width: 24rem; vertical-align: top }
svg { font-size: 12px; fill: currentColor }
.frame { fill: none; stroke: #888 }
.line { fill: none; stroke: #2a7ab9; stroke-width: 2 }
circle { fill: #2a7ab9; opacity: .6 }
"""
_BODY = """<p><strong>{verdict}</strong></p>
<p>{summary}</p>
{figures}
{plots}
<h2>Drafts side by side</h2>
<p>This page quotes the dictionary. Keep it as private as the dictionary itself.</p>
{drafts}
</body>
</html>
"""


def comparison_page(comparison: Comparison, summary: list[str], losses: Sequence[float]) -> str:
    """The report's HTML: the verdict, the figures, two plots and every held-out draft."""
    before = comparison.before
    after = comparison.after
    drafts = (
        [row.usage.headword, row.usage.context, row.definition, old, new]
        for row, old, new in zip(comparison.rows, before.drafts, after.drafts, strict=True)
    )
    return page_head(f"{after.name} against {before.name}", "en", _STYLE) + _BODY.format(
        verdict=escape(comparison.verdict),
        summary=escape(" ".join(summary)),
        figures=_table(*comparison.table),
        plots=_loss_plot(losses) + _row_plot(comparison),
        drafts=_table(["Headword", "Sentence", "Dictionary", before.name, after.name], *drafts),
    )


def _table(head: list[str], *rows: list[str]) -> str:
    def line(tag: str, cells: list[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>\n"

    return f"<table>\n{line('th', head)}{''.join(line('td', row) for row in rows)}</table>"


def _place(x: float, y: float) -> tuple[float, float]:
    """From shares of the plot's two axes."""
    return (
        round(_MARGIN + x * (_WIDTH - 2 * _MARGIN), 1),
        round(_HEIGHT - _MARGIN - y * (_HEIGHT - 2 * _MARGIN), 1),
    )


def _path(kind: str, points: Iterable[tuple[float, float]]) -> str:
    places = " ".join("{},{}".format(*_place(*point)) for point in points)
    return f'<polyline class="{kind}" points="{places}"/>'


def _plot(caption: str, marks: str, x_ends: Sequence[str], y_ends: Sequence[str]) -> str:
    labels = [
        *((end, -0.12, "middle", text) for end, text in enumerate(x_ends)),
        *((-0.02, end, "end", text) for end, text in enumerate(y_ends)),
    ]
    texts = "".join(
        '<text x="{}" y="{}" text-anchor="{}">{}</text>'.format(*_place(x, y), anchor, text)
        for x, y, anchor, text in labels
    )
    axes = _path("frame", [(0, 1), (0, 0), (1, 0)])
    return (
        f'<figure><svg width="{_WIDTH}" height="{_HEIGHT}" role="img">{axes}{marks}{texts}</svg>'
        f"<figcaption>{caption}</figcaption></figure>\n"
    )


def _loss_plot(losses: Sequence[float]) -> str:
    points = averaged(losses, 40)
    low = min(points)
    high = max(points)
    last = max(len(points) - 1, 1)
    curve = ((at / last, (loss - low) / (high - low or 1)) for at, loss in enumerate(points))
    return _plot(
        "Training loss by step. Lower is better.",
        _path("line", curve),
        ["1", str(len(losses))],
        [f"{low:.2f}", f"{high:.2f}"],
    )


def _row_plot(comparison: Comparison) -> str:
    dots = (_place(old / 100, new / 100) for old, new in comparison.scores("rouge_l"))
    marks = "".join(f'<circle cx="{x}" cy="{y}" r="3"/>' for x, y in dots)
    return _plot(
        "Shared wording of each row, before (across) and after (up). Above the line is a gain.",
        _path("frame", [(0, 0), (1, 1)]) + marks,
        ["0", "100"],
        ["0", "100"],
    )
