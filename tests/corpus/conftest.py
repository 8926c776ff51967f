import openpyxl
import pytest

from lexiplug.corpus.store import Corpus
from lexiplug.dictionary import Dictionary


@pytest.fixture
def write(tmp_path):
    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


@pytest.fixture
def dictionary(tmp_path):
    with Dictionary.open(tmp_path / "words.db", create=True) as dictionary:
        yield dictionary


@pytest.fixture
def corpus(dictionary):
    return Corpus(dictionary)
