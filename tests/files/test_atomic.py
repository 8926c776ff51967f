import errno
import subprocess
import sys

import pytest

from lexiplug.files import atomic


def by_stream(path, data, **options):
    atomic.write_bytes(path, data, **options)


def by_path(path, data, **options):
    with atomic.atomic_path(path, **options) as staged:
        staged.write_bytes(data)


@pytest.mark.parametrize("write", [by_stream, by_path])
def test_a_new_file_takes_permissions_and_a_replaced_one_keeps_its_own(tmp_path, write):
    path, link = tmp_path / "words.csv", tmp_path / "link.csv"
    write(path, b"one", permissions=0o600, overwrite=False)
    link.symlink_to(path)
    write(link, b"two", permissions=0o644)
    with pytest.raises(FileExistsError):
        write(path, b"three", overwrite=False)
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"two", 0o600)
    assert sorted(tmp_path.iterdir()) == [link, path]


@pytest.mark.parametrize("opening", [atomic.atomic_write, atomic.atomic_path])
def test_a_full_disk_names_the_file_and_leaves_the_older_one(tmp_path, opening):
    path = tmp_path / "words.csv"
    path.write_text("old")
    with pytest.raises(atomic.WriteError, match=r"words.csv.*No space"), opening(path):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("opening", [atomic.atomic_write, atomic.atomic_path])
def test_a_file_that_appears_meanwhile_is_not_overwritten(tmp_path, opening):
    path = tmp_path / "words.csv"
    with pytest.raises(FileExistsError), opening(path, overwrite=False) as out:
        (out.write_bytes if opening is atomic.atomic_path else out.write)(b"mine")
        by_path(path, b"theirs")
    assert path.read_text() == "theirs"


@pytest.mark.parametrize(
    "writing",
    ["atomic_write(path) as s: s.write(b'new'); s.flush()", "atomic_path(path) as p: p.touch()"],
)
def test_a_kill_leaves_the_older_file_and_nothing_that_lasts(tmp_path, writing):
    path = tmp_path / "words.csv"
    path.write_text("old")
    program = (
        "import os, sys, pathlib; from lexiplug.files.atomic import *\n"
        f"path = pathlib.Path(sys.argv[1])\nwith {writing}; os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", program, path]).returncode == 9
    assert path.read_text() == "old"
    assert not list(tmp_path.glob(".*"))
    by_path(path, b"next")
    assert list(tmp_path.iterdir()) == [path]
