import pytest

from lexiplug.dictionary import Dictionary
from lexiplug.dictionary.storage.opening import create_file


@pytest.fixture(scope="session")
def empty_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "empty.db"
    create_file(path)
    return path.read_bytes()


@pytest.fixture
def path(tmp_path, empty_file):
    path = tmp_path / "words.db"
    path.write_bytes(empty_file)
    return path


@pytest.fixture
def d(path):
    with Dictionary.open(path, author="ann") as dictionary:
        yield dictionary


@pytest.fixture
def other(d):
    """A second editor on the same file."""
    with Dictionary.open(d.path, author="bob") as dictionary:
        yield dictionary
