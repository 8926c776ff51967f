"""The chat model under llama.cpp's server, which this module starts on loopback."""

import json
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import httpx

from lexiplug.errors import ModelError

from .engine import TEMPERATURE, TOP_K, TOP_P, Case, Engine, Setup

_USAGES, _SLOTS, _CONTEXT = 8, 24, 4096
"""More usages at once are slower: each adds a copy of the prefix to the unified cache."""
_SAVED_PREFIX = {"filename": "prefix"}


class LlamaServer(Engine):
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        # A request's further candidates take the lowest free slots and leave them empty, so
        # requests go to the highest, which keep the prefix.
        self._slots = range(_SLOTS)[::-1][: min(_USAGES, _SLOTS // setup.count)]
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        command = (
            f"llama-server --host 127.0.0.1 --port {port} --threads {setup.threads} "
            f"--parallel {_SLOTS} --ctx-size {_CONTEXT} --kv-unified "
            "--device none --fit off --no-warmup "
            "--no-mmap "  # or repacked weights would be in memory twice
            "--cache-ram 0"  # or idle slots would be emptied of the prefix
        )
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name) / "log"
        self._client = httpx.Client(
            base_url=f"http://127.0.0.1:{port}",
            timeout=None,
            trust_env=False,
            limits=httpx.Limits(
                max_keepalive_connections=0
            ),  # the server drops them after a stream
        )
        paths = ["--model", setup.model, "--slot-save-path", self._folder.name]
        with self._log.open("w") as log:
            self._server = subprocess.Popen([*command.split(), *paths], stdout=log, stderr=log)
        try:
            self._wait_until_ready()
            self.description = self._build()
            slot = self._slots[0]
            self._post("/completion", {"prompt": setup.prefix, "n_predict": 1, "id_slot": slot})
            self._post(f"/slots/{slot}?action=save", _SAVED_PREFIX)
        except BaseException:
            self.close()
            raise

    def answer(self, case: Case, on_word: Callable[[], None]) -> list[str]:
        texts = [""] * self._setup.count
        request = self._request(case, self._slots[0]) | {"stream": True}
        with self._response("/completion", request) as response:
            for line in response.iter_lines():
                if line.startswith("data: {"):
                    piece = json.loads(line.removeprefix("data: "))
                    texts[piece["index"]] += piece["content"]
                    if piece["content"].strip():
                        on_word()
        return texts

    def answer_all(self, cases: Sequence[Case]) -> list[list[str]]:
        free: SimpleQueue[int] = SimpleQueue()
        for slot in self._slots[: len(cases)]:
            self._post(f"/slots/{slot}?action=restore", _SAVED_PREFIX)
            free.put(slot)

        def complete(case: Case) -> list[str]:
            slot = free.get()
            try:
                found = self._post("/completion", self._request(case, slot))
            finally:
                free.put(slot)
            answers = found if isinstance(found, list) else [found]
            # The prefix's last token may merge with the question's first.
            if answers[0]["timings"]["cache_n"] < prefix_tokens - 1:
                raise ModelError("llama-server lost the cached prefix, so it would lose unfairly.")
            return [each["content"] for each in answers]

        prefix_tokens = self.tokens(self._setup.prefix)
        with ThreadPoolExecutor(len(self._slots)) as clients:
            return list(clients.map(complete, cases))

    def tokens(self, text: str) -> int:
        return len(self._post("/tokenize", {"content": text})["tokens"])

    def close(self) -> None:
        self._server.kill()
        self._server.wait()
        self._folder.cleanup()

    def _request(self, case: Case, slot: int) -> dict[str, Any]:
        return {
            "prompt": self._setup.prefix + case.question,
            "id_slot": slot,
            "n_cmpl": self._setup.count,
            "n_predict": self._setup.max_tokens,
            "stop": ["\n"],
            "samplers": ["top_k", "top_p", "temperature"],
            "top_k": TOP_K if self._setup.count > 1 else 1,
            "top_p": TOP_P,
            "temperature": TEMPERATURE,
            "seed": 0,
        }

    def _post(self, path: str, body: dict[str, Any]) -> Any:
        with self._response(path, body) as response:
            return json.loads(response.read())

    @contextmanager
    def _response(self, path: str, body: dict[str, Any]) -> Iterator[httpx.Response]:
        try:
            with self._client.stream("POST", path, json=body) as response:
                yield response.raise_for_status()
        except httpx.HTTPError as error:
            raise self._failure() from error

    def _failure(self) -> ModelError:
        return ModelError("llama-server failed. Its log ends:\n" + "".join(self._said()[-8:]))

    def _wait_until_ready(self) -> None:
        while self._server.poll() is None:
            with suppress(httpx.TransportError):
                if self._client.get("/health").is_success:
                    return
            time.sleep(0.05)
        raise self._failure()

    def _build(self) -> str:
        features = next((line for line in self._said() if "CPU : " in line), "")
        if features and not any(name in features for name in ("AVX2 = 1", "NEON = 1")):
            raise ModelError(
                "This llama-server uses neither AVX2 nor NEON, so it would lose unfairly. "
                "Build it on this machine: see docs/benchmark.md."
            )
        build = self._client.get("/props").json().get("build_info", "")
        return f"llama.cpp {build}, {features.partition('CPU : ')[2].strip()}"

    def _said(self) -> list[str]:
        return self._log.read_text(errors="replace").splitlines(keepends=True)
