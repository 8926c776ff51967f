"""A run's loss, reduced to a few points for drawing."""

from collections.abc import Sequence
from statistics import fmean

_BARS = "▁▂▃▄▅▆▇█"


def averaged(values: Sequence[float], most: int) -> list[float]:
    parts = min(most, len(values))
    return [
        fmean(values[part * len(values) // parts : (part + 1) * len(values) // parts])
        for part in range(parts)
    ]


def sparkline(values: Sequence[float], width: int = 12) -> str:
    points = averaged(values, width)
    low, span = min(points), max(points) - min(points) or 1
    return "".join(_BARS[round((point - low) / span * (len(_BARS) - 1))] for point in points)
