"""A run's loss, reduced to a few points for drawing."""

from collections.abc import Sequence
from statistics import fmean

_BARS = "▁▂▃▄▅▆▇█"


def averaged(values: Sequence[float], most: int) -> list[float]:
    """At most `most` points, each the mean of a run of consecutive values."""
    parts = min(most, len(values))
    return [
        fmean(values[part * len(values) // parts : (part + 1) * len(values) // parts])
        for part in range(parts)
    ]


def sparkline(values: Sequence[float], width: int = 12) -> str:
    """The values as a row of block characters."""
    points = averaged(values, width)
    low = min(points)
    span = max(points) - min(points) or 1
    return "".join(_BARS[round((point - low) / span * (len(_BARS) - 1))] for point in points)
