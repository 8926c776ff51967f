"""The measures of draft quality. Each gives one value a row; a missing draft scores zero."""

import math
from collections.abc import Callable, Sequence
from statistics import fmean

import torch
from sacrebleu.metrics import BLEU
from torch.nn.functional import normalize

from lexiplug.dictionary import Rules
from lexiplug.errors import ModelError
from lexiplug.language import wording
from lexiplug.language.pos import plain_pos
from lexiplug.model.backbones import OnStatus, fetch_backbone, ignore_status
from lexiplug.model.encoder import Encoder
from lexiplug.model.memorised import FEWEST_WORDS, normalised_words
from lexiplug.model.prompts import POS_WORDS
from lexiplug.rules.definition import faults

from ..data.rows import Row
from ..data.targets import target
from .bertscore import BertScore

_ENGLISH_JUDGE = "sentence-transformers/all-MiniLM-L6-v2"
_MULTILINGUAL_JUDGE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_WHITESPACE_BLEU = BLEU(tokenize="none", effective_order=True)
_SACREBLEU = BLEU(effective_order=True)

MeasureValues = dict[str, list[float | None]]
"""For each measure, its value on each row; None where it does not apply."""


def rouge_l(draft: str, reference: str) -> float:
    """F1 of the longest common subsequence of lower-cased words, accented letters kept."""
    ours = wording.words(draft)
    theirs = wording.words(reference)
    lengths = [0] * (len(theirs) + 1)
    for word in ours:
        above = lengths.copy()
        for at, other in enumerate(theirs):
            lengths[at + 1] = above[at] + 1 if word == other else max(above[at + 1], lengths[at])
    return 200 * lengths[-1] / max(1, len(ours) + len(theirs))


def moses_bleu(draft: str, reference: str) -> float:
    """Moses' sentence BLEU: add-one smoothing at every order, on whitespace tokens."""
    counts = _WHITESPACE_BLEU.sentence_score(draft, [reference])
    if not counts.sys_len:
        return 0.0
    orders = zip(counts.counts, counts.totals, strict=True)
    precision = fmean(math.log((matches + 1) / (total + 1)) for matches, total in orders)
    return 100 * math.exp(precision + min(0, 1 - counts.ref_len / counts.sys_len))


def form(draft: str, row: Row) -> float | None:
    """Whether `check` would let the wording pass for the row's part of speech."""
    if (pos := plain_pos(row.pos)) not in POS_WORDS:
        return None
    found = faults(draft, row.usage.headword, pos, row.usage.lang, Rules())
    return 100 * (bool(draft) and all(code != "form" for code, _ in found))


def recited(draft: str, row: Row) -> float:
    """Whether the draft is the reference, whole or as training may have cut it down."""
    word = row.usage.headword
    lang = row.usage.lang
    length = (FEWEST_WORDS, len(row.definition))
    cuts = (row.definition, row.definition.partition(";")[0])
    targets = filter(None, (target(cut, word, row.pos, lang, length) for cut in cuts))
    return 100 * (
        bool(draft) and normalised_words(draft) in map(normalised_words, (row.definition, *targets))
    )


def judge_name(lang: str) -> str:
    """The sentence encoder that scores `similarity` and `sense` in a language."""
    return _ENGLISH_JUDGE if lang == "en" else _MULTILINGUAL_JUDGE


class Scorer:
    """Measures any system's drafts against the references of one set of rows."""

    def __init__(
        self, rows: Sequence[Row], on_status: OnStatus = ignore_status, *, bertscore: bool = False
    ) -> None:
        self.rows = rows
        name = judge_name(rows[0].usage.lang)
        self._encoder = Encoder(fetch_backbone(name, on_status), torch.device("cpu"), exact=True)
        try:
            self._bertscore = BertScore(rows[0].usage.lang, on_status) if bertscore else None
        except ModelError as error:
            raise ModelError(f"{error} Or go without BERTScore.").see("no-bertscore") from error
        self._vectors: dict[str, torch.Tensor] = {}

    def values(self, drafts: Sequence[str]) -> MeasureValues:
        """`drafts` has the first draft of each row, or an empty string."""
        references = (text for row in self.rows for text in (row.definition, *row.other_senses))
        self._embed({*drafts, *references})
        measures: dict[str, Callable[[str, Row], float | None]] = {
            "rouge_l": lambda draft, row: rouge_l(draft, row.definition),
            "bleu": lambda draft, row: moses_bleu(draft, row.definition),
            "sacrebleu": lambda draft, row: (
                _SACREBLEU.sentence_score(draft, [row.definition]).score
            ),
            "similarity": lambda draft, row: self._similarity(draft, row.definition),
            "sense": self._sense,
            "circular": lambda draft, row: (
                100 * wording.is_circular(draft, row.usage.headword, row.usage.lang)
            ),
            "no_draft": lambda draft, row: 100 * (not draft),
            "form": form,
            "recited": recited,
        }
        values: MeasureValues = {
            name: [measure(draft, row) for draft, row in zip(drafts, self.rows, strict=True)]
            for name, measure in measures.items()
        }
        values["bertscore"] = [None] * len(drafts)
        if self._bertscore:
            values["bertscore"][:] = self._bertscore(drafts, [row.definition for row in self.rows])
        return values

    def _similarity(self, draft: str, definition: str) -> float:
        return float(self._vectors[draft] @ self._vectors[definition]) if draft else 0.0

    def _sense(self, draft: str, row: Row) -> float | None:
        if not row.other_senses:
            return None
        rival = max(self._similarity(draft, other) for other in row.other_senses)
        return 100 * (self._similarity(draft, row.definition) > rival)

    def _embed(self, texts: set[str]) -> None:
        new = sorted(texts - self._vectors.keys(), key=lambda text: (len(text), text))
        for start in range(0, len(new), 64):
            some = new[start : start + 64]
            self._vectors |= zip(some, normalize(self._encoder.text_vectors(some)), strict=True)
