"""Times drafting in this process: a cold start, one usage at a time, and bulk.

python benchmarks/drafting.py ROWS [--model NAME] [--rows N]
"""

import resource
import sys
import time
from pathlib import Path
from statistics import median

import click
from lexiplug.trainer.rows import read_rows

from lexiplug.drafting import Request, open_drafter

_LONE_USAGES = 8


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--model", default="standard")
@click.option("--rows", "count", default=40)
def main(file: Path, model: str, count: int) -> None:
    started = time.perf_counter()
    requests = [Request(row.usage) for row in read_rows(file, None, count)]
    drafter = open_drafter(model)
    list(drafter.draft(requests[:1]))
    cold = time.perf_counter() - started

    first_words, wholes = [], []
    for request in requests[1 : _LONE_USAGES + 1]:
        heard: list[float] = []

        def hear(request: Request, texts: list[str], heard: list[float] = heard) -> None:
            heard += [time.perf_counter()] if texts else []

        started = time.perf_counter()
        list(drafter.draft([request], on_partial=hear))
        wholes.append(time.perf_counter() - started)
        first_words.append(heard[0] - started)

    started = time.perf_counter()
    drafts = sum(len(result.drafts) for result in drafter.draft(requests))
    rate = drafts / (time.perf_counter() - started)
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
    print("| Model | Cold start to drafts | First word | Three drafts | Bulk | Peak memory |")
    print("|---|--:|--:|--:|--:|--:|")
    print(
        f"| `{drafter.name}` | {cold:.1f} s | {median(first_words):.2f} s | {median(wholes):.2f} s "
        f"| {rate:.1f} drafts/s | {peak:.1f} GB |"
    )


if __name__ == "__main__":
    main()
