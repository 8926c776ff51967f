"""Decisions from vectors: which sense a line fits, and which lines belong together."""

from collections.abc import Sequence

import numpy as np

from ..selector.config import Scoring

MOST_GROUPED = 2000
_EXAMPLES_AS_GOOD_AS_ANY = 1.0
"""With this many, examples get half the weight that very many would."""


def sense_scores(
    lines: np.ndarray, definitions: np.ndarray, examples: Sequence[np.ndarray], scoring: Scoring
) -> np.ndarray:
    """`[lines, senses]`. `lines` and each sense's `examples` are `[usages, 2, size]`."""
    scores: np.ndarray = lines[:, 0] @ definitions.T
    for sense, own in enumerate(examples):
        if len(own):
            likeness = (lines[:, 1] @ own[:, 1].T).mean(1)
            trust = len(own) / (len(own) + _EXAMPLES_AS_GOOD_AS_ANY)
            scores[:, sense] += scoring.example_weight * trust * (likeness - scoring.example_centre)
    return scores


def chances(scores: np.ndarray, places: Sequence[int], scoring: Scoring) -> np.ndarray:
    """Of each sense being the right one, if one is. `places` count from 0 in each entry."""
    logits = scoring.sharpness * (scores - scoring.order_weight * np.log1p(places))
    odds = np.exp(logits - logits.max(1, keepdims=True))
    shares: np.ndarray = odds / odds.sum(1, keepdims=True)
    return shares


def novelty(scores: np.ndarray, scoring: Scoring) -> np.ndarray:
    """From 0 to 1; above a half, the line fits no sense."""
    values: np.ndarray = 1 / (1 + np.exp(scoring.sharpness * (scores.max(1) - scoring.new_below)))
    return values


def likeness(lines: np.ndarray) -> np.ndarray:
    """`[lines, lines]`: the mean of the two cosines."""
    flat = lines.reshape(len(lines), -1)
    return flat @ flat.T / 2


def groups(lines: np.ndarray, scoring: Scoring, count: int | None = None) -> list[list[int]]:
    """By average linkage; the largest group first, and in each the most typical line first."""
    from scipy.cluster.hierarchy import fcluster, linkage  # a quarter of a second to import

    if len(lines) < 2:
        return [[0]] * len(lines)
    alike = likeness(lines)
    tree = linkage((1 - alike[np.triu_indices(len(lines), 1)]).clip(0), "average")
    cut = (count, "maxclust") if count else (1 - scoring.group_above, "distance")
    labels = fcluster(tree, *cut)
    found = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    ordered = [each[np.argsort(-alike[np.ix_(each, each)].sum(1), kind="stable")] for each in found]
    return sorted((each.tolist() for each in ordered), key=lambda each: (-len(each), min(each)))
