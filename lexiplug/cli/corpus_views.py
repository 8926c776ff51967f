"""How the corpus commands show lines and counts in a terminal."""

from typing import TYPE_CHECKING, Any

from ..corpus.types import Line
from ..files.terminal import printable

if TYPE_CHECKING:
    from rich.console import RenderableType


def table(records: list[dict[str, Any]]) -> RenderableType:
    """Records under their keys, without the path and without columns that are empty."""
    from rich.table import Column, Table
    from rich.text import Text

    shown = [name for name in records[0] if name != "path" and any(r[name] != "" for r in records)]
    columns = (
        Column(
            name, overflow="fold", justify="left" if isinstance(records[0][name], str) else "right"
        )
        for name in shown
    )
    grid = Table(*columns, box=None, pad_edge=False)
    for record in records:
        grid.add_row(*(Text(printable(str(record[name]))) for name in shown))
    return grid


def aligned(line: Line) -> RenderableType:
    """A concordance line, cut to the terminal's width with its keyword in the middle."""
    from shutil import get_terminal_size

    from rich.cells import cell_len, set_cell_size
    from rich.text import Text

    width = max(40, get_terminal_size().columns)
    cited = min(22, width // 5)
    side = (width - cited - 12) // 2
    left = printable(line.left)[-side:]
    while cell_len(left) > side:
        left = left[1:]
    source = printable(line.source)
    text = Text.assemble(
        (
            set_cell_size(source if len(source) <= cited else "…" + source[1 - cited :], cited),
            "dim",
        ),
        " " * (side + 2 - cell_len(left)) + left,
        (printable(line.keyword), "bold cyan"),
        printable(line.right),
    )
    text.truncate(width)
    return text


def passage(line: Line, before: str, after: str) -> RenderableType:
    """A line in full, between the sentences round it."""
    from rich.text import Text

    return Text.assemble(
        (printable(line.source) + "\n", "bold"),
        (printable(before + " ").lstrip(), "dim"),
        printable(line.left),
        (printable(line.keyword), "bold cyan"),
        printable(line.right),
        (printable(" " + after) + "\n", "dim"),
    )
