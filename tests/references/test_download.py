import gzip
import json
import subprocess
import sys
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lexiplug.errors import LexiplugError
from lexiplug.references import References, ReferenceSense
from lexiplug.references.download import download, download_size
from lexiplug.references.wiktionary import Wiktionary

ENGLISH = "/dictionary/English/kaikki.org-dictionary-English.jsonl.gz"
WHOLE_ENGLISH_EDITION = "/dictionary/raw-wiktextract-data.jsonl.gz"
EN = Wiktionary("en")


def word(headword, *senses, pos="noun", lang="en"):
    senses = [{"glosses": [sense]} if isinstance(sense, str) else sense for sense in senses]
    return json.dumps({"word": headword, "lang_code": lang, "pos": pos, "senses": senses})


def packed(*lines):
    return gzip.compress("\n".join(lines).encode())


SAMPLE = packed(
    word(
        "bank",
        {"glosses": ["A bench."], "raw_glosses": ["(archaic, rowing) A bench."], "topics": ["x"]},
        {"glosses": ["A slope.", "A river's edge."]},
        {"tags": ["no-gloss"]},
    ),
    word("bank", "Sofa.", lang="nl"),
    word("banks", {"glosses": ["more than one bank"], "form_of": [{"word": "bank"}]}),
    word("banke", {"glosses": ["Old way to write bank"], "alt_of": [{"word": "bank"}]}),
    word("upon", "On.", pos="prep"),
    '{"lang_code": "en", "word": ',
)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        body = site.files.get(self.path)
        if body is None:
            return self.send_error(404)
        version = f'"{zlib.crc32(body)}"'
        start = 0
        if site.sends_parts and self.headers["If-Range"] == version:
            start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        site.starts.append(start)
        self.send_response(206 if start else 200)
        self.send_header("ETag", version)
        self.send_header("Content-Length", str(len(body) - start))
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        self.end_headers()
        self.wfile.write(body[start : site.cut_at])

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def site(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.files = {ENGLISH: SAMPLE}
    server.starts = []
    server.cut_at = None
    server.sends_parts = True
    monkeypatch.setenv("LEXIPLUG_WIKTIONARY_URL", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def kept_files():
    return sorted(file.name for file in EN.path.parent.glob("*"))


def definitions(headword, lang="en"):
    return [sense.definition for sense in References().senses(headword, lang)]


def stop_after_100_bytes(site):
    site.cut_at = 100
    with pytest.raises(LexiplugError, match="what has arrived is kept"):
        download(EN)
    site.cut_at = None
    assert not EN.is_downloaded


def test_the_size_is_said_first_and_no_means_no(cli):
    run = cli("reference", "get", "en-wiktionary", input="n\n")
    assert run.exit_code == 1
    assert run.stderr.index(f"{len(SAMPLE)} bytes") < run.stderr.index("Download it")
    assert kept_files() == []


def test_a_download_replaces_wordnet_until_it_is_deleted(cli):
    references = References()
    run = cli("reference", "get", "en", "--yes")
    assert "4 senses" in run.stderr and "unreadable: 1" in run.stderr
    assert kept_files() == ["en-wiktionary.index"]
    assert references.senses("bank", "en") == [
        ReferenceSense("A bench.", "Wiktionary", "CC BY-SA 4.0", "noun", ("archaic", "rowing")),
        ReferenceSense("A river's edge.", "Wiktionary", "CC BY-SA 4.0", "noun"),
    ]
    assert definitions("banks") == []
    assert definitions("banke") == definitions("bank")
    assert references.senses("upon", "en")[0].pos == "preposition"
    assert "wordnet" not in cli("reference").stdout
    assert References("wordnet").senses("bank", "en")[0].source == "Open English WordNet"

    assert cli("reference", "delete", "en-wiktionary").exit_code == 0
    assert kept_files() == []
    assert references.senses("bank", "en")[0].source == "Open English WordNet"


def test_a_broken_connection_resumes(site):
    stop_after_100_bytes(site)
    assert download_size(EN).remaining == len(SAMPLE) - 100
    assert download(EN).senses == 4
    assert site.starts[-1] == 100


def test_a_file_that_has_changed_starts_again(site):
    stop_after_100_bytes(site)
    site.files[ENGLISH] = packed(word("bank", "Newer."))
    download(EN)
    assert definitions("bank") == ["Newer."]


def test_a_server_that_cannot_send_a_part_starts_again(site):
    stop_after_100_bytes(site)
    site.sends_parts = False
    assert download(EN).senses == 4


@pytest.mark.parametrize("stage", ["Downloading", "Indexing"])
def test_after_a_kill_nothing_is_fetched_twice_or_left_behind(stage):
    program = (
        "import os; from lexiplug.references.download import Wiktionary, download;"
        f"download(Wiktionary('en'), lambda stage, *_: stage == {stage!r} and os._exit(9))"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 9
    assert not EN.is_downloaded
    assert download_size(EN).remaining < len(SAMPLE)
    assert download(EN).senses == 4
    assert kept_files() == ["en-wiktionary.index"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (b"<html>Sign in</html>", "damaged"),
        (SAMPLE[:-30], "damaged"),
        (b"", "no English words"),
        (packed(word("Bank", "Sitz.", lang="de")), "no English words"),
        (None, "no such file"),
    ],
    ids=["web page", "cut short", "empty", "other language", "missing"],
)
def test_a_bad_download_leaves_the_older_copy(site, cli, body, message):
    download(EN)
    site.files[ENGLISH] = body
    run = cli("reference", "get", "en-wiktionary", "--yes")
    assert run.exit_code == 1 and message in run.stderr
    assert kept_files() == ["en-wiktionary.index"]
    assert definitions("upon") == ["On."]


def test_a_second_download_at_once_is_refused():
    def start_another(stage, done, total):
        with pytest.raises(LexiplugError, match="another lexiplug"):
            download(EN)
        stages.add(stage)

    stages = set()
    download(EN, start_another)
    assert stages == {"Downloading", "Indexing"}


def test_a_language_without_an_edition_is_defined_in_english_and_says_so(site, cli):
    site.files[WHOLE_ENGLISH_EDITION] = packed(word("ci", "dog", lang="cy"), word("ci", "other"))
    assert "Welsh words in English" in cli("reference", "get", "cy-wiktionary", "-y").stderr
    assert definitions("ci", "cy") == ["dog"]


def test_an_unknown_name_asks_no_server(site, cli):
    assert "as in en-wiktionary" in cli("reference", "get", "oxford").stderr
    assert site.starts == []


@pytest.mark.parametrize(
    ("lang", "path", "headword", "start", "label"),
    [
        ("en", ENGLISH, "wain", "A wagon", "archaic or literary"),
        ("fr", "/frwiktionary/raw-wiktextract-data.jsonl.gz", "avatar", "Dans la", "Hinduism"),
        ("de", "/dewiktionary/raw-wiktextract-data.jsonl.gz", "Rock", "populäre", "Musik"),
    ],
)
def test_real_extracts(site, shared, lang, path, headword, start, label):
    extract = shared / "formats" / "wiktextract" / f"{lang}-{lang}.jsonl"
    site.files[path] = gzip.compress(extract.read_bytes())
    assert download(Wiktionary(lang)).unreadable_lines == 0
    first = References().senses(headword, lang)[0]
    assert first.definition.startswith(start)
    assert (first.pos, first.labels) == ("noun", (label,))
