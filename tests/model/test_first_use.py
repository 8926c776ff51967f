"""Downloading backbones, from a model hub played by a loopback server."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import lexiplug
from lexiplug.model.revisions import repository_and_revision

FILES = {
    "config.json": b"{}",
    "tokenizer.json": b"{}",
    "model.safetensors": bytes(3_000_000),
    "pytorch_model.bin": b"a pickle",
}
COMMIT = "1" * 40
FETCH = (
    "from lexiplug.model.backbones import fetch_backbone;"
    "print(fetch_backbone('house/tiny', lambda *status: print(*status)))"
)


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        siblings = [{"rfilename": name, "size": len(body)} for name, body in FILES.items()]
        listing = json.dumps({"id": "house/tiny", "sha": COMMIT, "siblings": siblings}).encode()
        body = FILES.get(self.path.rpartition("/")[2], listing)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha1(self.path.encode()).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *args):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def python(hub, home, *args):
    settings = {"HF_HOME": str(home), "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
    environment = {k: v for k, v in os.environ.items() if not k.startswith("HF_")} | settings
    return subprocess.run(
        [sys.executable, *args], env=environment, capture_output=True, text=True, check=False
    )


def test_a_backbone_downloads_once_with_its_size_and_progress(hub, tmp_path):
    *progress, folder = python(hub, tmp_path, "-c", FETCH).stdout.splitlines()
    assert progress[0] == "Downloading house/tiny (3 MB, first use only) 0.0"
    assert progress[-1].endswith(" 1.0")
    assert not any("pytorch_model" in path for path in hub.requests)

    hub.requests.clear()
    assert python(hub, tmp_path, "-c", FETCH).stdout.splitlines() == [folder]
    assert hub.requests == []


PIN = f"from lexiplug.model.revisions import PINNED; PINNED['house/tiny'] = '{COMMIT}';"


@pytest.mark.parametrize("fetch", [PIN + FETCH, FETCH.replace("tiny", f"tiny@{COMMIT}")])
def test_a_pinned_backbone_is_fetched_at_its_commit_wherever_main_moves(hub, tmp_path, fetch):
    folder = python(hub, tmp_path, "-c", fetch).stdout.splitlines()[-1]
    paths = [path for path in hub.requests if "tiny" in path]
    assert paths and all(COMMIT in path for path in paths)

    refs = tmp_path / "hub" / "models--house--tiny" / "refs"
    refs.mkdir(exist_ok=True)
    (refs / "main").write_text("2" * 40)
    hub.requests.clear()
    assert python(hub, tmp_path, "-c", fetch).stdout.splitlines() == [folder]
    assert hub.requests == []


def test_a_copy_from_before_the_pin_still_serves_offline_and_is_named(hub, tmp_path):
    folder = python(hub, tmp_path, "-c", FETCH).stdout.splitlines()[-1]
    hub.shutdown()
    hub.server_close()
    result = python(hub, tmp_path, "-c", PIN.replace("1", "2") + FETCH)
    assert result.stdout.splitlines() == [folder]
    assert "commit 2222222 of house/tiny, so the copy of commit 1111111 is used" in result.stderr


def test_every_shipped_backbone_is_pinned():
    configs = list(Path(lexiplug.__file__).parent.glob("*/starters/*/config.json"))
    values = (json.loads(config.read_bytes()) for config in configs)
    names = {config.get(part, "") for config in values for part in ("encoder", "decoder")}
    revisions = {name: repository_and_revision(name)[1] for name in names if "/" in name}
    assert revisions
    assert [name for name, revision in revisions.items() if len(revision) != 40] == []


def test_no_network_on_first_use_is_one_message(hub, tmp_path):
    hub.shutdown()
    hub.server_close()
    command = ["define", "run", "She ran the shop for years.", "--model", "compact"]
    result = python(hub, tmp_path, "-m", "lexiplug", *command)
    assert result.returncode == 1
    assert "must be downloaded once" in result.stderr.splitlines()[-1]
    assert "Connect to the internet" in result.stderr
    assert "Traceback" not in result.stderr
