import csv
import itertools
import shutil
import tomllib
from pathlib import Path

import openpyxl
import pytest
from exchange.support import SAMPLES

from lexiplug.dictionary import Dictionary
from lexiplug.exchange import export_file, import_file, installed_formats

EXAMPLE = Path(__file__).parents[2] / "examples" / "lexiplug-glossary"


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "empty.db"
    Dictionary.open(path, create=True, author="tester").close()
    return path


@pytest.fixture
def new_dictionary(tmp_path, empty_database):
    opened = []

    def make():
        path = shutil.copy(empty_database, tmp_path / f"{len(opened)}.db")
        opened.append(Dictionary.open(path))
        return opened[-1]

    yield make
    for each in opened:
        each.close()


@pytest.fixture
def dictionary(new_dictionary):
    return new_dictionary()


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def load(dictionary, write):
    """Import a file with this name and content."""
    return lambda name, content, **options: import_file(dictionary, write(name, content), **options)


@pytest.fixture
def export(dictionary, tmp_path):
    """Export to a new file with this extension, and return its path."""
    numbers = itertools.count()

    def export_to(extension, **options):
        path = tmp_path / f"out{next(numbers)}{extension}"
        export_file(dictionary, path, **options)
        return path

    return export_to


@pytest.fixture
def reread(new_dictionary):
    """The entries that a file gives in a dictionary of their own."""

    def read(path):
        other = new_dictionary()
        import_file(other, path)
        return list(other.entries(order="file"))

    return read


@pytest.fixture
def outside_format(tmp_path, monkeypatch):
    """Install the worked example as an editable install would, from its own pyproject.toml."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    info = tmp_path / "site" / "lexiplug_glossary-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    for group, points in project["entry-points"].items():
        lines = "".join(f"{name} = {target}\n" for name, target in points.items())
        (info / "entry_points.txt").write_text(f"[{group}]\n{lines}")
    monkeypatch.syspath_prepend(info.parent)
    monkeypatch.syspath_prepend(EXAMPLE)
    installed_formats.cache_clear()
    yield
    installed_formats.cache_clear()


@pytest.fixture(params=[*sorted(path.name for path in SAMPLES.iterdir()), "words.xlsx"])
def sample(request, tmp_path):
    """The same two entries in every format, with KEEP-... wherever lexiplug has no field."""
    path = tmp_path / request.param
    if path.suffix == ".glossary":
        request.getfixturevalue("outside_format")
    if path.suffix != ".xlsx":
        return Path(shutil.copy(SAMPLES / request.param, path))
    workbook = openpyxl.Workbook()
    for row in csv.reader((SAMPLES / "words.csv").read_text().splitlines()):
        workbook.active.append([cell or None for cell in row])
    workbook.save(path)
    return path
