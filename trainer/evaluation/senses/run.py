"""Runs a selector and its baselines on sense-tagged sentences."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import normalize

from lexiplug.errors import InputError
from lexiplug.model.backbones import OnStatus, fetch_backbone
from lexiplug.model.encoder import Encoder
from lexiplug.selector.config import Scoring
from lexiplug.selector.features import text_features
from lexiplug.senses.vectors import Vectors
from lexiplug.usage import Usage

from ...data.rows import Row
from ...selector.rows import listed_senses, read_inventory
from ..measures import judge_name
from . import measures as measures
from .measures import Figure, Word

_BERT = {"en": "google-bert/bert-base-uncased"}
_MULTILINGUAL_BERT = "google-bert/bert-base-multilingual-cased"
_CENTROIDS = Scoring(example_centre=0)


@dataclass
class Case:
    """A word's definitions and usages, with the number of each usage's true sense."""

    definitions: list[str]
    usages: list[Usage] = field(default_factory=list)
    answers: list[int] = field(default_factory=list)


def cases_of(rows: Sequence[Row], inventory: Path | None) -> list[Case]:
    """By headword and part of speech. Without an inventory, each row brings its `other_senses`."""
    if not inventory:
        return [Case([row.definition, *row.other_senses], [row.usage], [0]) for row in rows]
    senses = read_inventory(inventory)
    cases: dict[tuple[str, str], Case] = {}
    for row in rows:
        case = cases.setdefault((row.usage.headword, row.pos), Case(listed_senses(row, senses)))
        if row.definition not in case.definitions:
            cause = f"it lacks the {row.pos} sense “{row.definition}” of “{row.usage.headword}”"
            raise InputError(inventory, cause)
        case.usages.append(row.usage)
        case.answers.append(case.definitions.index(row.definition))
    return list(cases.values())


def figures(
    cases: Sequence[Case], vectors: Vectors, *, ordered: bool, baselines: bool, on_status: OnStatus
) -> Iterator[tuple[str, str, Figure | None]]:
    """Measure, system and figure; None where the rows cannot give one."""
    percentage = measures.percentage
    lang = cases[0].usages[0].lang
    ours = _words(cases, vectors.usages, vectors.definitions)
    settings = vectors.config.scoring
    untuned = _untuned(cases, judge_name(lang), on_status) if baselines else []
    for name, words in (("selector", ours), ("untuned MiniLM", untuned)):
        right = measures.by_definitions(words, settings, order=False)
        yield "Matching from definitions, %", name, percentage(right)
    if not ordered:
        odds = [np.array([1 / len(c.definitions)]) for c in cases if len(c.definitions) > 1]
        yield "Matching from definitions, %", "chance", percentage(odds)
        return
    measure = "Matching with the senses' order, %"
    yield measure, "selector", percentage(measures.by_definitions(ours, settings, order=True))
    yield measure, "first sense", percentage(measures.first_sense(ours))
    measure = "Matching with three examples, %"
    yield measure, "selector", percentage(measures.by_examples(ours, settings, order=False))
    yield (
        measure,
        "selector, with order",
        percentage(measures.by_examples(ours, settings, order=True)),
    )
    centroids = (
        _centroids(cases, _BERT.get(lang, _MULTILINGUAL_BERT), on_status) if baselines else []
    )
    yield (
        measure,
        "frozen BERT centroids",
        percentage(measures.by_examples(centroids, _CENTROIDS, order=False)),
    )
    for name, words, examples in (
        ("selector", ours, False),
        ("selector, with examples", ours, True),
        ("untuned MiniLM", untuned, False),
    ):
        area = measures.area_under_roc(measures.novelties(words, settings, examples=examples))
        yield "New senses, area under ROC", name, area
    for name, each in (("selector", settings), ("one group a word", None)):
        yield "Grouping, B-cubed F1", name, percentage(measures.grouping(ours, each))
    yield (
        "One-sense words kept whole, %",
        "selector",
        percentage(measures.kept_whole(ours, settings)),
    )


def _words(
    cases: Sequence[Case],
    of_usages: Callable[[list[Usage]], np.ndarray],
    of_texts: Callable[[list[str]], np.ndarray],
) -> list[Word]:
    if not cases:
        return []
    lines = of_usages([usage for case in cases for usage in case.usages])
    texts = of_texts([text for case in cases for text in case.definitions])
    return [
        Word(own_lines, own_texts, np.array(case.answers))
        for case, own_lines, own_texts in zip(
            cases,
            np.split(lines, np.cumsum([len(case.usages) for case in cases])[:-1]),
            np.split(texts, np.cumsum([len(case.definitions) for case in cases])[:-1]),
            strict=True,
        )
    ]


@torch.no_grad()
def _untuned(cases: Sequence[Case], name: str, on_status: OnStatus) -> list[Word]:
    """The cosine of the whole sentence and the definition."""
    encoder = Encoder(fetch_backbone(name, on_status), torch.device("cpu"))
    on_status("Running the untuned encoder", None)

    def of_texts(texts: list[str]) -> np.ndarray:
        return normalize(text_features(encoder, texts)).numpy()

    def of_usages(usages: list[Usage]) -> np.ndarray:
        return np.stack([of_texts([usage.context for usage in usages])] * 2, 1)

    return _words([case for case in cases if len(case.definitions) > 1], of_usages, of_texts)


def _centroids(cases: Sequence[Case], name: str, on_status: OnStatus) -> list[Word]:
    """The word's vector in the last layer; the definitions play no part."""
    encoder = Encoder(fetch_backbone(name, on_status), torch.device("cpu"))
    on_status("Running frozen BERT", None)

    def of_usages(usages: list[Usage]) -> np.ndarray:
        order = np.argsort([len(usage.context) for usage in usages])
        parts = np.array_split(order, len(order) // 16 + 1)
        vectors = torch.cat([encoder.word_vectors([usages[at] for at in part]) for part in parts])
        return np.stack([normalize(vectors).numpy()[order.argsort()]] * 2, 1)

    usable = [case for case in cases if measures.example_split(np.array(case.answers))[0]]
    return _words(usable, of_usages, lambda texts: np.zeros((len(texts), encoder.width)))
