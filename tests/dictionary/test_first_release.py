"""`first-release.db.gz` holds ENTRY and DRAFT as the first schema stored them. Never remake it."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

from lexiplug.dictionary import (
    Dictionary,
    Entry,
    Example,
    Form,
    Origin,
    Provenance,
    Reference,
    Sense,
    Settings,
    StoredDraft,
    Translation,
)

WHEN = "2026-01-02T03:04:05+00:00"
TRANSLATION = Translation("bank", "en", ("river",))
LINE = Example("Sur la rive.", (7, 11), "a.txt:1", "Sand", "Lélia", "1833", (TRANSLATION,))
SENSE = Sense(
    definition="bord d’un fleuve",
    gloss="berge",
    construction="rive de",
    pos="nom",
    labels=("géo.",),
    notes=("note",),
    examples=(LINE, Example("L’autre rive.", origin=Origin("lift", "x1", "<example/>"))),
    translations=(TRANSLATION,),
    references=(Reference("s3", "synonym", "bord"),),
    subsenses=(Sense(id="s2"),),
    provenance=Provenance("drafted", "ann", WHEN, "a.lift", "m", (LINE,), "bord", "edited", "bob"),
    origin=Origin("lift", "s-1", "<sense/>"),
    merged=(Sense("côté", id="s3"),),
    id="s1",
)
ENTRY = Entry(
    headword="rive",
    pos="nom",
    senses=(SENSE,),
    homograph=1,
    gender="f",
    pronunciations=("ʁiv",),
    inflections=(Form("rives", "pl"),),
    variants=(Form("ryve"),),
    etymology="ripa",
    labels=("litt.",),
    notes=("note",),
    references=(Reference("e2"),),
    status="final",
    parent_id="e0",
    kind="idiom",
    origin=Origin("lift", "e-1", "<entry/>"),
    merged=(Entry("ryve", id="e2"),),
    id="e1",
)
DRAFT = StoredDraft("rive", "bord de l’eau", LINE, "m", 0.5, "noun", ("short",), "s2")


def test_it_is_backed_up_migrated_and_whole(tmp_path):
    path = tmp_path / "old.db"
    path.write_bytes(gzip.decompress(Path(__file__).with_name("first-release.db.gz").read_bytes()))
    with Dictionary.open(path, author="ann") as d:
        assert d.lookup("rives") == [ENTRY] == [d.baseline("e1")]
        assert d.review_queue() == [(DRAFT,)]
        assert d.settings == Settings("fr", "Essai", ("litt.", "géo."))
        assert (d.sources()[0].header, d.stats().sentences) == ("<header/>", 0)
        assert d.redo().label == "Delete “rive”"
        assert d.count() == 0
    with closing(sqlite3.connect(d.migration_backup)) as copy:
        query = "SELECT version_num, headword FROM alembic_version, entry"
        assert copy.execute(query).fetchall() == [("0001", "rive")]
    with Dictionary.open(path) as d:
        assert d.migration_backup is None
