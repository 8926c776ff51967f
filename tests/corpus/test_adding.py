import signal
import subprocess
import sys

import pytest

from lexiplug.corpus.selection import choose_usages
from lexiplug.corpus.store import Corpus
from lexiplug.dictionary import Dictionary, Entry
from lexiplug.errors import InputError

NOTICE = "All rights are reserved by the author.\n"
UNKNOWN = "Vo kepa ia tauo oirato avaroepa. Rera aioa vuripie ragai vaisi kakaeto. Ovusia ee toupa."


@pytest.fixture
def add(cli, dictionary):
    return lambda *arguments: cli("corpus", "add", *arguments, "--db", dictionary.path)


def test_a_text_is_replaced_only_on_the_users_word(add, corpus, write):
    add(write("a.txt", NOTICE + "The heron stood."), "--author", "Hale")
    result = add(write("a.txt", NOTICE + "The otter swam."))
    assert "Kept number 1, from the same path: the new file lacks 1 of its 2" in result.stdout
    assert (corpus.search("heron").total, corpus.search("otter").total) == (1, 1)
    assert "Removed number 1" in add(write("a.txt", NOTICE + "The otter swam."), "--replace").stdout
    assert corpus.search("heron").total == 0
    assert [line.author for line in corpus.search("otter").lines] == ["Hale"]


def test_a_file_that_only_grew_is_not_counted_twice(corpus, write):
    corpus.add([write("a.txt", "The heron stood.")])
    [added] = corpus.add([write("a.txt", "The heron stood. The otter swam.")]).added
    assert added.replaced
    assert corpus.search("heron").total == 1


def test_a_folder_is_read_to_its_end(add, corpus, write, tmp_path):
    files = {
        "a.txt": "The heron stood.",
        "b.csv": "file,pages\na.txt,3\n",
        "c.txt": "\n",
        "d.pdf": "%PDF",
        "e.docx": "PK",
        ".notes.txt": "The badger slept.",
        "z.txt": "The otter swam.",
    }
    for name, content in files.items():
        write(f"texts/{name}", content)
    result = add(tmp_path / "texts")
    assert result.exit_code == 0
    assert [source.name for source in corpus.sources()] == ["a.txt", "z.txt"]
    chosen = choose_usages([tmp_path / "texts"], words=["otter"])
    assert len(chosen.usages) == 1
    for report in (result.stderr, "\n".join(chosen.notes)):
        assert [name for name in files if name in report] == list(files)[1:-1]
        assert "Passed over 2 files" in report


def test_a_named_file_that_fails_is_an_error_but_stops_no_other(add, corpus, write, tmp_path):
    result = add(write("a.pdf", "%PDF"), write("b.txt", "The heron stood."))
    assert (result.exit_code, len(corpus.sources())) == (1, 1)
    assert "a.pdf" in result.stderr
    write("scans/a.pdf", "%PDF")
    with pytest.raises(InputError, match=r"holds no corpus file.*a\.pdf"):
        corpus.add([tmp_path / "scans"])


def test_an_old_encoding_is_named_and_can_be_given(add, corpus, write):
    path = write("cs.txt", "Příliš žluťoučký kůň úpěl.", "cp1250")
    assert "cs.txt: read as Windows-1250" in add(path, "--encoding", "windows-1250").stderr
    assert corpus.search("kůň").total == 1


def test_a_doubt_about_the_language_is_said_and_can_be_settled(add, corpus, write):
    assert "only a guess" in add(write("a.txt", UNKNOWN)).stderr
    result = add(write("a.txt", UNKNOWN), "--lang", "roo", "--replace")
    assert ([source.lang for source in corpus.sources()], result.stderr) == (["roo"], "")


@pytest.mark.parametrize(
    ("own", "text", "lang", "note"),
    [
        ("roo", UNKNOWN, "roo", ""),
        ("en-GB", UNKNOWN, "en", "the dictionary's language"),
        ("fra", "Elle court vite.", "fr", ""),
        ("fra", "She ran all the way home.", "en", "though the dictionary is in French"),
        ("", "他回来了。我们吃饭。", "zh", ""),
    ],
)
def test_the_dictionarys_language_wins_unless_disproved(tmp_path, write, own, text, lang, note):
    with Dictionary.open(tmp_path / "own.db", create=True, lang=own) as dictionary:
        report = Corpus(dictionary).add([write("a.txt", text)])
    assert report.added[0].source.lang == lang
    assert [note in each for each in report.notes] == ([True] if note else [])


def test_the_worklist_knows_an_entry_in_any_spelling(corpus, dictionary, write):
    for headword in ("coeur", "maitre", "Souvenir (se)"):
        dictionary.save(Entry(headword))
    text = "Le cœur du maître bat. " + "Elle se souvient. " * 3
    corpus.add([write("a.txt", text)], lang="fr")
    assert [each.word for each in corpus.worklist()] == ["battre"]


def test_the_worklist_spells_a_glottal_stop_as_the_text_does(corpus, write):
    corpus.add([write("a.txt", "Ay jaʼ. Lek t’an.")], lang="tzh")
    assert {"jaʼ", "t’an"} <= {each.word for each in corpus.worklist()}


def test_results_replace_neither_a_text_nor_unasked_another_file(cli, add, dictionary, write):
    text, other = write("a.txt", "The heron stood."), write("b.txt", "Notes.")
    add(text)
    search = ("corpus", "search", "heron", "--db", dictionary.path, "-o")
    assert cli(*search, text, "--yes").exit_code == cli(*search, other).exit_code == 1
    assert (text.read_text(), other.read_text()) == ("The heron stood.", "Notes.")


KILLED_WHILE_ADDING = """
import os, signal, sys
from pathlib import Path
from lexiplug import Corpus, Dictionary

def kill_after_a_segment(path, tokens):
    if tokens > 2**18 + 1_000:
        os.kill(os.getpid(), signal.SIGKILL)

corpus = Corpus(Dictionary.open(Path(sys.argv[1])))
corpus.add([Path(sys.argv[2])], lang="qaa", replace=True, on_progress=kill_after_a_segment)
"""


def test_a_kill_while_replacing_leaves_the_earlier_text_whole(corpus, dictionary, write):
    corpus.add([write("a.txt", "Vo kepa ia tauo.")], lang="qaa")
    path = write("a.txt", "rera aioa vuripie ragai vaisi kakaeto ee ia\n" * 40_000)
    run = subprocess.run([sys.executable, "-c", KILLED_WHILE_ADDING, dictionary.path, path])
    assert run.returncode == -signal.SIGKILL
    assert [source.sentences for source in corpus.sources()] == [1]
    assert (corpus.search("kepa").total, corpus.search("ragai").total) == (1, 0)
