"""Collects the definitions that a model trained by a recipe might recite."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from lexiplug.model.memorised import MemorisedDefinitions

from ..recipe import Recipe, RowSource, Training
from .rows import bucket, records
from .targets import target

_TITLES = {
    "oewn": "Open English WordNet",
    "semcor": "WordNet",
    "wiktionary": "Wiktionary",
    "wiktionnaire": "Wiktionnaire",
    "littre": "Littré",
}


def memorisable_definitions(
    recipe: Recipe, data: Path, parent: Path | None = None
) -> MemorisedDefinitions:
    """Those of the model in `parent`, and all that a run could choose, however short it is."""
    found = MemorisedDefinitions.read(parent)
    for source in recipe.train:
        by_title = defaultdict(list)
        for title, definition in _usable(source, data, recipe.training):
            by_title[title].append(definition)
        for title, definitions in by_title.items():
            found.add(title, definitions)
    return found


def _usable(source: RowSource, data: Path, training: Training) -> Iterator[tuple[str, str]]:
    """Each definition as written and as restyled, with its source's title."""
    if source.rewordings:
        # The decoder has met far more of these sources in pretraining than a run shows it.
        for name in filter(None, (source.file, source.definitions_from)):
            for _, record in records(data / name):
                is_allowed = bucket(record["headword"]) >= training.reserved_buckets
                if is_allowed and record.get("trainable") is not False:
                    yield _TITLES.get(record.get("source", ""), name), record["definition"]
        return
    file = data / (source.definitions_from or source.file)
    wanted = "" if source.definitions_from else source.source
    fields = ("source", "headword", "pos", "definition")
    senses = dict.fromkeys(
        tuple(str(record.get(name) or "").strip() for name in fields)
        for _, record in records(file)
        if record.get("trainable") is not False
    )
    for origin, headword, pos, definition in senses:
        if wanted not in ("", origin) or bucket(headword) < training.reserved_buckets:
            continue
        title = _TITLES.get(origin, wanted or file.name)
        if not training.choose_rows:
            yield title, definition
        elif text := target(
            definition, headword, pos.lower(), source.lang, training.definition_words
        ):
            yield from ((title, definition), (title, text))
