"""Measures of matching, new senses and grouping. Intervals resample whole words."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from lexiplug.selector.config import Scoring
from lexiplug.senses import scoring

EXAMPLES = 3
_RESAMPLES = 1000
_FEWEST_GROUPED = 3


@dataclass(frozen=True)
class Word:
    """One headword in one part of speech, as one system sees it."""

    lines: np.ndarray
    definitions: np.ndarray
    """In the dictionary's order."""
    answers: np.ndarray
    """Each line's sense."""


@dataclass(frozen=True)
class Figure:
    """A measured value, its 95% interval, and how many cases it rests on."""

    value: float
    interval: tuple[float, float]
    count: int


def _figure(parts: Sequence[np.ndarray], measure: Callable[[np.ndarray], float]) -> Figure | None:
    if not (parts := [part for part in parts if len(part)]):
        return None
    rng = random.Random(0)
    samples = (np.concatenate(rng.choices(parts, k=len(parts))) for _ in range(_RESAMPLES))
    low, high = np.nanquantile([measure(each) for each in samples], [0.025, 0.975]).tolist()
    return Figure(measure(np.concatenate(parts)), (low, high), sum(map(len, parts)))


def percentage(parts: Sequence[np.ndarray]) -> Figure | None:
    """The mean of every word's values, times 100; None if there are none."""
    return _figure(parts, lambda values: 100 * float(values.mean()))


def _ambiguous(words: Sequence[Word]) -> Iterator[Word]:
    return (word for word in words if len(word.definitions) > 1)


def _choice(scores: np.ndarray, places: Sequence[int] | None, settings: Scoring) -> np.ndarray:
    chosen: np.ndarray = (scoring.chances(scores, places, settings) if places else scores).argmax(1)
    return chosen


def by_definitions(words: Sequence[Word], settings: Scoring, *, order: bool) -> list[np.ndarray]:
    """For each word, which lines are matched rightly from the definitions alone."""
    return [
        word.answers
        == _choice(
            scoring.sense_scores(word.lines, word.definitions, (), settings),
            range(len(word.definitions)) if order else None,
            settings,
        )
        for word in _ambiguous(words)
    ]


def first_sense(words: Sequence[Word]) -> list[np.ndarray]:
    """For each word, which lines would be right if its first sense were always chosen."""
    return [word.answers == 0 for word in _ambiguous(words)]


def example_split(answers: np.ndarray) -> tuple[list[int], list[list[int]], list[int]]:
    """The senses with enough lines, the examples drawn for each, and the lines left to match."""
    senses = sorted(sense for sense, count in Counter(answers.tolist()).items() if count > EXAMPLES)
    rng = random.Random(0)
    own = [np.flatnonzero(answers == sense).tolist() for sense in senses]
    given = [rng.sample(lines, EXAMPLES) for lines in own]
    rest = [at for lines, drawn in zip(own, given, strict=True) for at in lines if at not in drawn]
    return (senses, given, rest) if len(senses) > 1 else ([], [], [])


def by_examples(words: Sequence[Word], settings: Scoring, *, order: bool) -> list[np.ndarray]:
    """For each word, which lines are matched rightly when each sense has three examples."""
    right = []
    for word in words:
        senses, given, rest = example_split(word.answers)
        if senses:
            examples = [word.lines[each] for each in given]
            scores = scoring.sense_scores(
                word.lines[rest], word.definitions[senses], examples, settings
            )
            chosen = _choice(scores, senses if order else None, settings)
            right.append(np.array(senses)[chosen] == word.answers[rest])
    return right


def novelties(words: Sequence[Word], settings: Scoring, *, examples: bool) -> list[np.ndarray]:
    """Rows of (novelty, is new), with one attested sense of each word hidden at random.

    With `examples`, each other sense has up to three of its lines, but never its last.
    """
    rng = random.Random(0)
    found = []
    for word in _ambiguous(words):
        hidden = rng.choice(sorted(set(word.answers.tolist())))
        senses = [sense for sense in range(len(word.definitions)) if sense != hidden]
        own = (np.flatnonzero(word.answers == sense) for sense in senses)
        given = [lines[:-1][: EXAMPLES * examples] for lines in own]
        rest = np.setdiff1d(np.arange(len(word.answers)), np.concatenate(given))
        scores = scoring.sense_scores(
            word.lines[rest],
            word.definitions[senses],
            [word.lines[each] for each in given],
            settings,
        )
        found.append(np.stack([scoring.novelty(scores, settings), word.answers[rest] == hidden], 1))
    return found


def area_under_roc(parts: Sequence[np.ndarray]) -> Figure | None:
    """How well novelty tells lines of a new sense from the others; None without both."""

    def area(rows: np.ndarray) -> float:
        new = rows[:, 1] > 0
        if not (pairs := new.sum() * (~new).sum()):
            return float("nan")
        return float((rankdata(rows[:, 0])[new].sum() - new.sum() * (new.sum() + 1) / 2) / pairs)

    return _figure(parts, area) if len({row[1] for part in parts for row in part}) > 1 else None


def b_cubed(groups: Sequence[Sequence[int]], answers: np.ndarray) -> float:
    """F1 of each line's precision and recall, averaged over the lines."""
    sizes = Counter(answers.tolist())
    precision = 0.0
    recall = 0.0
    for group in groups:
        for sense, count in Counter(answers[list(group)].tolist()).items():
            precision += count * count / len(group)
            recall += count * count / sizes[sense]
    return 2 * precision * recall / (precision + recall) / len(answers)


def grouping(words: Sequence[Word], settings: Scoring | None) -> list[np.ndarray]:
    """Each word's B-cubed F1. Without settings, all its lines are put in one group."""
    return [
        np.array([b_cubed(_groups(word, settings), word.answers)])
        for word in _ambiguous(words)
        if len(word.answers) >= _FEWEST_GROUPED
    ]


def kept_whole(words: Sequence[Word], settings: Scoring) -> list[np.ndarray]:
    """For each word of one sense, whether its lines stay in one group."""
    return [
        np.array([len(_groups(word, settings)) == 1])
        for word in words
        if len(word.definitions) == 1 and len(word.answers) >= _FEWEST_GROUPED
    ]


def _groups(word: Word, settings: Scoring | None) -> list[list[int]]:
    return scoring.groups(word.lines, settings) if settings else [[*range(len(word.answers))]]
