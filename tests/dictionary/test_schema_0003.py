"""`schema-0003.db.gz` was written by the release with that schema. Never remake it.

It has a mapped CSV and a LIFT import, a corpus, edits, a deletion, drafts and an undone change.
"""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from lexiplug.corpus.store import Corpus
from lexiplug.dictionary import Dictionary
from lexiplug.exchange import export_file, import_file

TREES = (
    "Term,Scope,Checked by\nash,a tree with black buds,Ann\nelm,a tall tree,Bob\n"
    "yew,an evergreen,Ann\n"
)
DEFINITIONS = {
    "ash": "a tree with black buds",
    "elm": "a tree of hedges",
    "heron": "a wading bird",
    "office": "a room for work",  # stored with a ligature and a zero-width space
    "river": "a large stream",
}


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.db"
    path.write_bytes(gzip.decompress(Path(__file__).with_name("schema-0003.db.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(
            "UPDATE source SET name = ? WHERE format = 'csv'", [str(tmp_path / "trees.csv")]
        )
    return path


def definitions(d):
    return {word: d.lookup(word, exact=True)[0].senses[0].definition for word in DEFINITIONS}


def test_it_opens_whole_and_says_that_it_was_upgraded(old, tmp_path, caplog):
    with Dictionary.open(old, author="ann") as d:
        assert f"the old version is in {d.migration_backup}" in caplog.text
        assert (definitions(d), d.count()) == (DEFINITIONS, 5)
        assert d.lookup("river")[0].senses[0].provenance.model == "compact"
        assert [heading.headword for heading, _ in d.search_definitions("wading")] == ["heron"]
        assert [best.text for best, *_ in d.review_queue()] == ["without leaves"]
        assert [line.keyword for line in Corpus(d).search("heron").lines] == ["herons"]
        export_file(d, tmp_path / "out.lift")
        assert 'name="morph-type"' in (tmp_path / "out.lift").read_text()
        assert d.redo().label == "Add “undone”"
        assert [d.undo().label for _ in range(8)][-2:] == ["Import birds.lift", "Import trees.csv"]
        assert d.count() == 0


def test_a_file_imported_before_the_upgrade_keeps_its_map_and_its_base(old, tmp_path):
    trees = tmp_path / "trees.csv"
    trees.write_text(TREES)
    with Dictionary.open(old) as d:
        export_file(d, tmp_path / "out.csv")
        trees.write_text(TREES.replace("black buds", "dark buds"))
        report = import_file(d, trees)
        assert (report.added, report.updated, report.conflicts) == (0, 1, [])
        assert definitions(d) == DEFINITIONS | {"ash": "a tree with dark buds"}


def test_a_file_imported_before_the_upgrade_can_be_exported_over(old, tmp_path):
    trees = tmp_path / "trees.csv"
    trees.write_text(TREES)
    with Dictionary.open(old) as d:
        export_file(d, trees, overwrite=True)
    assert "a tree of hedges,Bob" in trees.read_text()


def test_a_read_only_copy_is_read_without_being_changed(old):
    old.chmod(0o444)
    before = old.read_bytes()
    with Dictionary.open(old) as d:
        assert (definitions(d), d.read_only) == (DEFINITIONS, True)
    assert (old.read_bytes(), list(old.parent.iterdir())) == (before, [old])
