"""Load a server with one client and then with many: errors, memory growth, drafts a second.

Usage: python benchmarks/server.py [--minutes 10] [--clients 32] [--model compact] [--rows FILE]

It starts and stops a server of its own on loopback. Clients share the machine with it.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from itertools import cycle
from pathlib import Path

import httpx
import psutil

from lexiplug import Usage
from lexiplug.corpus.selection import choose_usages

SAMPLE = Path(__file__).parents[1] / "tui" / "sample" / "en.txt"


@dataclass
class Run:
    seconds: float = 0.0
    answers: list[tuple[float, int]] = field(default_factory=list)
    """Each request's seconds and drafts."""
    errors: list[str] = field(default_factory=list)
    memory: list[float] = field(default_factory=list)
    """The server's resident megabytes, about once a second."""

    @property
    def rate(self) -> float:
        return sum(drafts for _, drafts in self.answers) / self.seconds

    def row(self, clients: int) -> str:
        waits = [seconds for seconds, _ in self.answers] or [float("nan")]
        # The first quarter is left out: the batch's cache reaches its full size in it.
        quarter = max(1, len(self.memory) // 4)
        early = statistics.median(self.memory[quarter : 2 * quarter] or self.memory)
        late = statistics.median(self.memory[-quarter:])
        return (
            f"| {clients} | {self.seconds:.0f} | {len(self.answers)} | {len(self.errors)} "
            f"| {self.rate:.2f} | {statistics.median(waits):.2f} "
            f"| {early:.0f} | {late:.0f} ({late - early:+.0f}) | {max(self.memory):.0f} |"
        )


@contextmanager
def own_server(options: list[str]) -> Iterator[tuple[httpx.Client, psutil.Process]]:
    command = [sys.executable, "-m", "lexiplug", "serve", "--port", "0", *options]
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as errors:
        settings = os.environ | {"XDG_STATE_HOME": folder, "LEXIPLUG_DB": ""}
        child = subprocess.Popen(
            command, env=settings, stdout=subprocess.PIPE, stderr=errors, text=True
        )
        try:
            if not (announcement := child.stdout and child.stdout.readline()):
                sys.exit(log.read_text())
            token = Path(log.read_text().partition("Token file: ")[2].strip()).read_text().strip()
            with httpx.Client(
                base_url=announcement.split()[-1],
                headers={"Authorization": f"Bearer {token}"},
                trust_env=False,
                timeout=600,
                limits=httpx.Limits(max_connections=None, max_keepalive_connections=None),
            ) as http:
                yield http, psutil.Process(child.pid)
        finally:
            child.terminate()
            child.communicate()


def load(
    http: httpx.Client, server: psutil.Process, usages: list[Usage], clients: int, seconds: float
) -> Run:
    """Each client sends its next request as soon as it has its answer."""
    run, supply, started = Run(), cycle(usages), time.perf_counter()

    def client() -> None:
        while (sent := time.perf_counter()) - started < seconds:
            try:
                answer = http.post("/v1/drafts", json=asdict(next(supply))).raise_for_status()
                run.answers.append((time.perf_counter() - sent, len(answer.json()["drafts"])))
            except httpx.HTTPError as error:
                run.errors.append(f"{type(error).__name__}: {error}".partition("\n")[0])

    with ThreadPoolExecutor(clients) as pool:
        running = [pool.submit(client) for _ in range(clients)]
        run.memory.append(server.memory_info().rss / 1e6)
        while wait(running, timeout=1).not_done:
            run.memory.append(server.memory_info().rss / 1e6)
        run.seconds = time.perf_counter() - started
    for each in running:
        each.result()
    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--model", default="compact")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--batch", help="by default the server's own choice")
    parser.add_argument("--rows", type=Path, default=SAMPLE, help="a corpus, or ready usages")
    args = parser.parse_args()

    usages = choose_usages([args.rows]).usages
    options = ["--model", args.model, "--device", args.device]
    with own_server(options + (["--batch", args.batch] if args.batch else [])) as (http, server):
        http.post("/v1/drafts", json=asdict(usages[-1])).raise_for_status()  # word lists load once
        alone = load(http, server, usages, 1, min(60, 60 * args.minutes))
        together = load(http, server, usages, args.clients, 60 * args.minutes)
        health = http.get("/health").json()

    print(
        f"`{health['model']['id']}` on {health['device']}, batch of {health['batch_size']}, "
        f"{len(usages)} usages in turn, 3 drafts asked of each. Memory is RAM, not the GPU's.\n"
    )
    print(
        "| Clients | Seconds | Requests | Errors | Drafts a second | Median wait, s "
        "| MB, second quarter | MB, last quarter | MB, peak |"
    )
    print("|---" * 9 + "|", alone.row(1), together.row(args.clients), sep="\n")
    print(f"\n{args.clients} clients get {together.rate / alone.rate:.2f}x the drafts of one.")
    for error, count in Counter(alone.errors + together.errors).items():
        print(f"{count} x {error}")
    sys.exit(bool(alone.errors or together.errors))


if __name__ == "__main__":
    main()
