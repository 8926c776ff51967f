import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest
from sqlalchemy import event

from lexiplug.dictionary import Dictionary, Entry, StorageError
from lexiplug.dictionary.storage import database
from lexiplug.dictionary.storage.location import models_folder, sqlite_uri
from lexiplug.errors import InputError
from lexiplug.exchange import export_file


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def folder_of(path):
    return {file.name: file.read_bytes() for file in path.parent.iterdir()}


def python(*arguments):
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("kind", ["text", "sqlite", "newer"])
def test_a_foreign_or_newer_file_is_refused_untouched(path, kind):
    if kind == "newer":
        run_sql(path, "UPDATE alembic_version SET version_num = '9999'")
    else:
        path.write_text("headword,definition\n" * 50 if kind == "text" else "")
        if kind == "sqlite":
            run_sql(path, "PRAGMA journal_mode = WAL; CREATE TABLE entry (x)")
    before = folder_of(path)
    with pytest.raises(InputError, match="newer" if kind == "newer" else "not a lexiplug"):
        Dictionary.open(path, create=True)
    assert folder_of(path) == before


def test_a_missing_file_is_not_created_unasked(tmp_path):
    with pytest.raises(InputError, match="no such dictionary"):
        Dictionary.open(tmp_path / "typo.db")
    with pytest.raises(InputError, match="folder"):
        Dictionary.open(tmp_path / "absent" / "new.db", create=True)
    assert not any(tmp_path.iterdir())


def test_any_file_name_works(tmp_path):
    path = tmp_path / "mon dico 100% #1?é.db"
    with Dictionary.open(path, create=True) as d:
        d.save(Entry("mot"))
    assert list(tmp_path.iterdir()) == [path]


def test_opening_a_current_file_does_not_import_alembic(path):
    script = "import sys; from lexiplug.dictionary import Dictionary as D; D.open(sys.argv[1])"
    assert python("-c", f"{script}; print('alembic' in sys.modules)", path) == "False\n"


def test_a_read_only_file_can_be_read_and_backed_up_but_not_changed(path):
    with Dictionary.open(path) as d:
        d.save(Entry("word"))
    path.chmod(0o444)
    before = folder_of(path)
    with Dictionary.open(path, lang="en") as d:
        with pytest.raises(StorageError, match="read-only"):
            d.save(Entry("other"))
        assert (d.headwords(), folder_of(path)) == ({"word"}, before)
        with Dictionary.open(d.backup()) as copy:
            assert (copy.headwords(), copy.read_only) == ({"word"}, False)


def test_a_full_disk_refuses_the_change_and_loses_nothing(d):
    d.save(Entry("word"))

    def fill(connection, *_):
        connection.execute("PRAGMA max_page_count = 1")

    event.listen(d.database.engine, "checkout", fill)
    with pytest.raises(StorageError, match="disk is full"):
        d.save(Entry("long", etymology="x" * 100_000))
    event.remove(d.database.engine, "checkout", fill)
    d.database.engine.dispose()
    d.save(Entry("later"))
    assert (d.headwords(), len(d.history())) == ({"word", "later"}, 2)


def test_a_writer_blocks_other_writers_clearly_and_no_readers(path, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.01)
    with Dictionary.open(path) as d, d.importing("file", "test") as run:
        run.add(Entry("word"))
        with Dictionary.open(path) as second, pytest.raises(StorageError, match="another program"):
            assert second.count() == 0
            second.save(Entry("other"))


def test_a_damaged_file_says_so(path):
    path.write_bytes(path.read_bytes()[:20_000])
    with pytest.raises(StorageError, match="damaged"):
        Dictionary.open(path)


def test_the_main_file_alone_holds_every_confirmed_change(d, tmp_path):
    d.save(Entry("word"))
    python("-c", "import shutil, sys; shutil.copy(*sys.argv[1:])", d.path, tmp_path / "copy.db")
    with Dictionary.open(tmp_path / "copy.db") as copy:
        assert copy.headwords() == {"word"}


@pytest.mark.skipif(sys.platform == "win32", reason="forks")
def test_kills_lose_no_confirmed_change():
    script = Path(__file__).parents[2] / "benchmarks" / "dictionary_kills.py"
    assert "| Confirmed changes lost | 0 |" in python(script, "--kills", 5)


KILLED_WHILE_WRITING = """
import os, signal, sys
from pathlib import Path
from lexiplug.dictionary import Dictionary
from lexiplug.exchange import export_file

with Dictionary.open(sys.argv[1]) as dictionary:
    os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)  # written, but not yet in place
    target = Path(sys.argv[2])
    if target.suffix == ".db":
        dictionary.backup(target)
    else:
        export_file(dictionary, target, overwrite=True)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a kill leaves a folder behind")
@pytest.mark.parametrize("name", ["words.csv", "copy.db"])
def test_a_killed_export_or_backup_leaves_its_folder_as_it_was(d, tmp_path, name):
    older = tmp_path / "out" / "words.csv"
    older.parent.mkdir()
    export_file(d, older)
    d.save(Entry("word"))
    before = folder_of(older)
    arguments = [sys.executable, "-c", KILLED_WHILE_WRITING, d.path, older.with_name(name)]
    assert subprocess.run(arguments).returncode == -signal.SIGKILL
    assert folder_of(older) == before
    assert export_file(d, older, overwrite=True).entries == 1


def test_a_share_gets_a_uri_that_sqlite_takes(path):
    share = PureWindowsPath(r"\\server\home\my words.db")
    assert sqlite_uri(share) == "file:////server/home/my%20words.db"
    assert sqlite_uri(PureWindowsPath(r"C:\words.db")) == "file:///C:/words.db"
    as_share = sqlite_uri(PureWindowsPath("/" + path.as_posix()))
    with closing(sqlite3.connect(f"{as_share}?mode=ro", uri=True)) as connection:
        assert connection.execute("SELECT count(*) FROM entry").fetchone() == (0,)


def test_nobody_can_write_during_a_checkpoint(d):
    outcomes = []

    def intrude(connection, cursor, statement, *_):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(d.path, timeout=0)) as intruder:
                with pytest.raises(sqlite3.OperationalError) as refused:
                    intruder.execute("BEGIN IMMEDIATE")
                outcomes.append(refused.value.sqlite_errorname)

    event.listen(d.database.engine, "before_cursor_execute", intrude)
    d.save(Entry("word"))
    assert outcomes == ["SQLITE_BUSY"]


@pytest.mark.skipif(sys.platform == "win32", reason="limits file sizes")
def test_a_dictionary_on_a_full_disk_can_be_read_and_backed_up_elsewhere(path, tmp_path):
    with Dictionary.open(path) as d:
        d.save(Entry("word"))
    script = """
import resource, sys, pathlib
from lexiplug.dictionary import Dictionary, Entry, StorageError
usual = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (0, usual[1]))
with Dictionary.open(sys.argv[1]) as d:
    print(d.headwords())
    try:
        d.save(Entry("other"))
    except StorageError as error:
        print(error)
    resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    d.backup(pathlib.Path(sys.argv[2]))
"""
    said = python("-c", script, path, tmp_path / "copy.db")
    assert "{'word'}" in said and "the disk is full" in said
    for file in (path, tmp_path / "copy.db"):
        with Dictionary.open(file) as d:
            d.save(Entry("later"))
            assert d.headwords() == {"word", "later"}


@pytest.mark.parametrize("is_large", [False, True])
def test_a_backup_has_the_trained_models_and_is_as_private(d, tmp_path, monkeypatch, is_large):
    if is_large:
        monkeypatch.setattr("lexiplug.dictionary.storage.backups._COPIED_IN_MEMORY", 0)
    d.save(Entry("word"))
    d.path.chmod(0o600)
    (models_folder(d.path) / "words-1").mkdir(parents=True)
    (models_folder(d.path) / "words-1" / "weights").write_text("trained")
    copy = d.backup(tmp_path / "copy.db")
    assert (models_folder(copy) / "words-1" / "weights").read_text() == "trained"
    assert copy.stat().st_mode & 0o777 == 0o600
    with Dictionary.open(copy) as restored:
        assert restored.headwords() == {"word"}
