"""Intervals and paired tests, with the paper's 10,000 bootstrap samples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

_RESAMPLES = 10_000
_AT_ONCE = 100


def _resampled_means(values: Sequence[float]) -> np.ndarray:
    rng = np.random.default_rng(0)
    size = (_AT_ONCE, len(values))
    known = np.asarray(values, dtype=float)
    return np.concatenate([rng.choice(known, size).mean(1) for _ in range(_RESAMPLES // _AT_ONCE)])


def interval(values: Sequence[float]) -> tuple[float, float]:
    """The 95% bootstrap interval of the mean."""
    return _middle(_resampled_means(values))


def _middle(means: np.ndarray) -> tuple[float, float]:
    low, high = np.quantile(means, [0.025, 0.975]).tolist()
    return low, high


@dataclass(frozen=True)
class Difference:
    """A mean paired difference, its 95% interval, and two p-values."""

    mean: float
    interval: tuple[float, float]
    p_t_test: float
    p_bootstrap: float
    """Both are two-sided."""


def paired_difference(ours: Sequence[float], theirs: Sequence[float]) -> Difference:
    """Test `ours` minus `theirs`, which are two systems' values on the same rows."""
    gaps = [one - other for one, other in zip(ours, theirs, strict=True)]
    mean = float(np.mean(gaps))
    means = _resampled_means(gaps)
    if len(gaps) < 2 or not any(gaps):
        return Difference(mean, _middle(means), 1.0, 1.0)
    error = np.std(gaps, ddof=1) / len(gaps) ** 0.5
    p_t_test = 2 * float(stdtr(len(gaps) - 1, -abs(mean) / error)) if error else 0.0
    reversals = min(np.count_nonzero(means <= 0), np.count_nonzero(means >= 0))
    # So few rows may all lean one way by chance, which resampling them cannot show.
    least = max(2 / _RESAMPLES, 2 * 0.5 ** np.count_nonzero(gaps))
    p_bootstrap = float(min(1, max(2 * reversals / _RESAMPLES, least)))
    return Difference(mean, _middle(means), p_t_test, p_bootstrap)
