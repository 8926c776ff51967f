"""Retrains `standard` on a dictionary of Littré's rows, and measures the move toward his style.

    python benchmarks/littre.py FRENCH_TRAINING_ROWS --senses 250 --minutes 8

Style is the log-odds, per word, that a text is Littré's rather than the Wiktionnaire's, by naive
Bayes over words and word pairs. It is fitted on rows of other headwords.
"""

import argparse
import json
import math
import random
import resource
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from lexiplug.trainer.data.rows import Row, read_rows
from lexiplug.trainer.evaluation.significance import paired_difference
from lexiplug.trainer.retrain.plan import RetrainOptions
from lexiplug.trainer.retrain.run import Callbacks, train_on_dictionary

from lexiplug import Dictionary, import_file
from lexiplug.cli.progress import StatusLine
from lexiplug.drafting.models import DictionaryModels
from lexiplug.language.wording import words


def features(text: str) -> list[str]:
    return [*words(text), *map(" ".join, pairwise(["^", *words(text)]))]


def style_scorer(rows: Sequence[Row]) -> Callable[[str], float]:
    counts = {"littre": Counter[str](), "wiktionnaire": Counter[str]()}
    for source, definition in {(row.usage.source, row.definition) for row in rows}:
        counts[source].update(features(definition))
    totals = {source: each.total() for source, each in counts.items()}

    def odds(feature: str) -> float:
        old, new = (counts[source][feature] / totals[source] + 1e-6 for source in counts)
        return math.log(old / new)

    return lambda text: sum(map(odds, features(text))) / max(len(words(text)), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path)
    parser.add_argument("--senses", type=int, default=250)
    parser.add_argument("--minutes", type=float, default=8)
    parser.add_argument("--folder", type=Path, default=Path("runs/littre"))
    options = parser.parse_args()
    rows = read_rows(options.rows, "fr")
    # The starter saw no definition of Littré's, and none of his sentences for a noun.
    unseen = {
        row.usage.headword: row
        for row in rows
        if (row.usage.source, row.pos) == ("littre", "noun") and len(row.usage.context) < 140
    }
    chosen = random.Random(0).sample(list(unseen.values()), options.senses)
    options.folder.mkdir(parents=True)
    file, db = options.folder / "littre.jsonl", options.folder / "littre.db"
    records = (
        {"headword": r.usage.headword, "pos": r.pos, "definition": r.definition}
        | {"context": r.usage.context, "span": r.usage.span}
        for r in chosen
    )
    file.write_text("\n".join(map(json.dumps, records)), "utf-8")
    with Dictionary.open(db, create=True, lang="fr") as dictionary:
        import_file(dictionary, file)
    shelf, options = DictionaryModels(db), RetrainOptions("standard", minutes=options.minutes)
    with StatusLine() as status:
        callbacks = Callbacks(status, lambda at: status("Training", at.progress), status.say)
        found = train_on_dictionary(
            shelf, shelf.next_folder(), options, callbacks, resume=False, device=None
        )
    assert found
    taken = {row.usage.headword for row in chosen}
    style = style_scorer([row for row in rows if row.usage.headword not in taken])
    before, after = (list(map(style, side.drafts)) for side in (found.before, found.after))
    gain = paired_difference(after, before)
    for cells in found.table:
        print("|", " | ".join(cells), "|")
    change = "{:+.2f} ({:+.2f} to {:+.2f})".format(gain.mean, *gain.interval)
    print(f"| Style | {fmean(before):.2f} | {fmean(after):.2f} | {change} |")
    print(f"Littré's own style: {fmean(style(row.definition) for row in found.rows):.2f}")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9:.1f} GB")


if __name__ == "__main__":
    main()
