import json
from itertools import islice

import pytest
from lexiplug.trainer.data.memorised import memorisable_definitions
from lexiplug.trainer.data.rows import bucket, records
from lexiplug.trainer.data.selection import select_rows
from lexiplug.trainer.recipe import RowSource, find_recipe, read_recipe

from lexiplug.errors import ModelError
from lexiplug.model.folder import STARTERS, starter_names
from lexiplug.model.memorised import MEMORISED, MemorisedDefinitions

RAW = "(sport) Move very fast on foot; go at great speed. See below."
RESERVED = next(word for word in (f"w{n}x" for n in range(99)) if bucket(word) < 10)
ROWS = [
    ("run", RAW, "oewn"),
    ("hop", "hop about on one leg only", "oewn"),
    (RESERVED, "keep back for later tests", "oewn"),
    ("swim", "travel through water by moving the limbs", "oxford"),
]


@pytest.fixture
def recipe(tmp_path):
    lines = (
        {"headword": word, "pos": "verb", "context": f"We {word} there every day."}
        | {"definition": definition, "source": source}
        for word, definition, source in ROWS
    )
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, lines)))
    source = RowSource(file="rows.jsonl", lang="en", rows=9, source="oewn")
    return read_recipe(find_recipe("compact")).model_copy(update={"train": [source]})


def test_only_what_a_recipe_could_train_on_is_recognised(recipe, tmp_path):
    memorisable_definitions(recipe, tmp_path).write(tmp_path)
    found = MemorisedDefinitions.read(tmp_path)
    ((trained,),) = select_rows(recipe.train, tmp_path, recipe.training, reserved_buckets=10)
    for text in (RAW, trained.definition, "MOVE very fast, on foot – to go at great speed!"):
        assert found.source_of(text) == "Open English WordNet"
    for text in ("to move very fast on skis", "", *(row[1] for row in ROWS[1:])):
        assert found.source_of(text) == ""


def test_a_parents_definitions_are_kept_and_short_ones_are_not(recipe, tmp_path):
    parent = MemorisedDefinitions()
    parent.add("Littré", ["Aller très vite à pied.", "Aller très vite."])
    parent.write(tmp_path)
    found = memorisable_definitions(recipe, tmp_path, parent=tmp_path)
    texts = ("aller très vite à pied", "Aller très vite.", RAW)
    assert list(map(found.source_of, texts)) == ["Littré", "", "Open English WordNet"]


def test_a_missing_file_flags_nothing_and_a_damaged_one_is_named(recipe, tmp_path):
    assert MemorisedDefinitions.read(tmp_path).source_of(RAW) == ""
    memorisable_definitions(recipe, tmp_path).write(tmp_path)
    whole = (tmp_path / MEMORISED).read_bytes()
    for content in (b"", whole[:-30], whole[:70] + bytes(8) + whole[78:]):
        (tmp_path / MEMORISED).write_bytes(content)
        with pytest.raises(ModelError, match=r"recitations\.npz is damaged"):
            MemorisedDefinitions.read(tmp_path)


@pytest.mark.parametrize("name", starter_names())
def test_a_starter_knows_its_training_definitions_and_not_the_test_ones(name, shared):
    found = MemorisedDefinitions.read(STARTERS / name)

    def flagged(part):
        rows = islice(records(shared / "data" / "en" / f"{part}.jsonl.xz"), 500)
        return sum(bool(found.source_of(row["definition"])) for _, row in rows)

    assert flagged("train") > 100 and flagged("test") < 5
