"""Edits, imports, exports and outside edits in a seeded random order, across formats.

Every wording is unique, so the test knows which ones somebody has removed. All others must be in
the dictionary, or in a file that has yet to be imported, or in a reported conflict.
"""

import itertools
import os
import random
import re
from dataclasses import dataclass, field
from pathlib import Path

import openpyxl
import pytest
from exchange.support import text_of

from lexiplug.dictionary import Entry, Example, Sense, editing
from lexiplug.errors import InputError
from lexiplug.exchange import RemovalRefused, export_file, import_file

FORMATS = ("lift", "tei", "dmlex-xml", "dmlex-json", "nvh", "lexonomy-xml", "sfm")
FORMATS += ("csv", "tsv", "xlsx", "jsonl")
HEADERS = ("Term,Definition,Example\n", "Word,Meaning,Sentence\n")
WORDS = ("ash", "elm", "oak", "yew")
WORDING = re.compile(r"\bw\d+[a-z]{8}\b")
SEEDS = int(os.environ.get("LEXIPLUG_TEST_SEEDS", 6))
STEPS = 45


@dataclass
class File:
    path: Path
    format: str
    rewordings: dict[str, str] = field(default_factory=dict)
    """Outside edits since its last import or export: each new wording, with the one it replaced."""
    removed: set[str] = field(default_factory=set)
    is_changed: bool = False


class World:
    def __init__(self, dictionary, folder, seed):
        self.dictionary = dictionary
        self.folder = folder
        self.rng = random.Random(seed)
        self.numbers = itertools.count()
        self.files = []
        self.log = []
        self.expected = set()
        """What the dictionary must hold."""
        self.gone = set()
        """What was removed here, and must not come back."""

    def wording(self):
        return (
            f"w{next(self.numbers)}{''.join(self.rng.choices('abcdefghijklmnopqrstuvwxyz', k=8))}"
        )

    def held(self):
        senses = (sense for entry in self.dictionary.entries() for sense in entry.all_senses())
        texts = (t for s in senses for t in (s.definition, *(each.text for each in s.examples)))
        return [found for text in texts for found in WORDING.findall(text)]

    # Edits made here

    def edit(self):
        entry = self.rng.choice(list(self.dictionary.entries()))
        sense = self.rng.choice(list(entry.all_senses()) or [None])
        text, before = self.wording(), set(self.held())
        edits = [lambda: editing.add_sense(entry, Sense(text))]
        if sense:
            edits += [
                lambda: editing.add_sense(entry, Sense(text), parent_id=sense.id),
                lambda: editing.update_sense(entry, sense.id, definition=text),
                lambda: editing.add_example(entry, sense.id, Example(text, author="A. Writer")),
                lambda: editing.move_sense(entry, sense.id, -1),
                lambda: editing.remove_sense(entry, sense.id),
            ]
        self.dictionary.save(self.rng.choice(edits)())
        self.expected = set(self.held())
        self.gone |= before - self.expected

    def add_entry(self):
        text = self.wording()
        self.dictionary.save(Entry(f"word{next(self.numbers)}", "noun", (Sense(text),)))
        self.expected.add(text)

    # Files

    def import_another(self, words=None):
        rows = [
            (word, self.wording(), self.wording()) for word in words or [self.rng.choice(WORDS)]
        ]
        path = self.folder / f"another{next(self.numbers)}.csv"
        path.write_text(self.rng.choice(HEADERS) + "".join(",".join(row) + "\n" for row in rows))
        self.files.append(File(path, "csv"))
        assert import_file(self.dictionary, path).conflicts == []
        self.expected |= {text for _, *texts in rows for text in texts}

    def export(self):
        format = self.rng.choice(FORMATS)
        self.files.append(File(self.folder / f"sent{next(self.numbers)}.{format}", format))
        self.export_over(self.files[-1])

    def export_over(self, file=None):
        file = file or self.rng.choice(self.files)
        self.log.append(file.path.name)
        if file.is_changed:
            with pytest.raises(InputError, match="Import it first"):
                export_file(self.dictionary, file.path, format=file.format, overwrite=True)
            return
        export_file(self.dictionary, file.path, format=file.format, overwrite=True)
        assert set(WORDING.findall(text_of(file.path))) == self.expected
        if file.format == "csv":
            rows = map(WORDING.findall, text_of(file.path).splitlines())
            assert all(len(row) == len(set(row)) for row in rows), "a wording has two columns"

    def edit_outside(self):
        file = self.rng.choice(self.files)
        wordings = WORDING.findall(text_of(file.path))
        if not wordings:
            return
        old, new = self.rng.choice(wordings), self.wording()
        self.log.append(f"{file.path.name}: {old} -> {new}")
        if file.format == "xlsx":
            workbook = openpyxl.load_workbook(file.path)
            for cell in (cell for row in workbook.active for cell in row if cell.value == old):
                cell.value = new
            workbook.save(file.path)
        else:
            file.path.write_bytes(file.path.read_bytes().replace(old.encode(), new.encode()))
        file.rewordings[new] = file.rewordings.pop(old, old)
        file.is_changed = True

    def delete_row_outside(self):
        file = self.rng.choice([each for each in self.files if each.format in ("csv", "jsonl")])
        lines = file.path.read_bytes().splitlines(keepends=True)
        if len(lines) < 3:
            return
        row = lines.pop(self.rng.randrange(1, len(lines)))
        self.log.append(f"{file.path.name}: - {row}")
        file.path.write_bytes(b"".join(lines))
        for text in set(WORDING.findall(row.decode())) - set(WORDING.findall(text_of(file.path))):
            file.removed.add(file.rewordings.pop(text, text))
        file.is_changed = True

    def import_again(self):
        file = self.rng.choice([each for each in self.files if each.is_changed] or self.files)
        self.log.append(file.path.name)
        try:
            report = import_file(self.dictionary, file.path, format=file.format)
            assert self.expected - set(self.held()) <= {*file.rewordings.values(), *file.removed}
        except RemovalRefused:
            assert file.removed and set(self.held()) == self.expected
            report = import_file(self.dictionary, file.path, format=file.format, confirm=True)
        held, conflicts = set(self.held()), " ".join(report.conflicts)
        lost = self.expected - held
        assert lost <= {*file.rewordings.values(), *file.removed}
        for new, old in file.rewordings.items():
            if old in self.expected:  # changed on one side only
                assert new in held or new in conflicts
        self.gone |= lost
        self.expected = held
        file.is_changed = False
        file.rewordings = {new: old for new, old in file.rewordings.items() if new not in held}
        if not report.conflicts:
            file.rewordings.clear()
            file.removed.clear()

    def undo_and_redo(self):
        if self.dictionary.undo():
            self.dictionary.redo()


@pytest.mark.parametrize("seed", range(SEEDS))
def test_no_wording_disappears_unless_someone_removed_it(dictionary, tmp_path, seed):
    world = World(dictionary, tmp_path, seed)
    world.import_another(WORDS * 2)
    weights = {
        "edit": 5,
        "add_entry": 1,
        "import_another": 1,
        "export": 3,
        "export_over": 2,
        "edit_outside": 5,
        "delete_row_outside": 1,
        "import_again": 5,
        "undo_and_redo": 1,
    }
    for step in world.rng.choices(list(weights), list(weights.values()), k=STEPS):
        world.log.append(step)
        try:
            getattr(world, step)()
            held = world.held()
            assert set(held) == world.expected
            assert len(held) == len(world.expected), "a wording was doubled"
            assert world.gone.isdisjoint(held), "a removed wording came back"
        except AssertionError as error:
            error.add_note("\n".join(world.log))
            raise
