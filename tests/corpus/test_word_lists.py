import pytest

from lexiplug.corpus.readers.word_lists import read_word_list


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("w.txt", "# list\nrun\n\n give  up \n"),
        ("w.txt", "```\nrun\ngive up\n```\n"),
        ("w.txt", "1. run\n2. give up\n"),
        ("w.txt", "1\trun\t120\n2\tgive up\t7\n"),
        ("w.csv", "Done;Headword\nx;run\n;give up\n"),
        ("w.csv", "Mots\nrun\ngive up\n"),
        ("w.csv", "My list,\n,\nCount,Term\n3,run\n1,give up\n"),
        ("w.csv", ",run\n,give up\n"),
    ],
)
def test_lists_as_people_make_them(write, name, content):
    assert read_word_list(write(name, content)) == ["run", "give up"]


@pytest.mark.parametrize("name", ["w.txt", "w.csv"])
def test_a_word_that_could_be_a_header_is_kept(write, name):
    assert read_word_list(write(name, "able\nterm\nword\n")) == ["able", "term", "word"]


def test_an_old_encoding_is_named_and_can_be_stated(write):
    notes = []
    path = write("w.txt", "řeka\n", "cp1250")
    assert read_word_list(path, encoding="windows-1250", on_note=notes.append) == ["řeka"]
    assert notes == ["w.txt: read as Windows-1250 (cp1250)."]


def test_every_sheet_is_read_or_named(workbook):
    notes = []
    path = workbook(Cover=[["Read me"]], A=[["Word"], ["able"]], B=[["Word"], ["bank"]])
    assert read_word_list(path, on_note=notes.append) == ["able", "bank"]
    assert "Cover" in notes[0]
    assert read_word_list(workbook(A=[["able"]], B=[["bank"]])) == ["able", "bank"]
