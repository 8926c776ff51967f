"""Runs lexiplug and its peers on the same rows and threads. See docs/benchmark.md."""

# Every trial's process imports this file, so whatever is heavy is imported inside a function.
import json
import platform
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click
from peers import report
from peers.engine import Case, Setup
from peers.systems import ENGINES, FLOORS, System, find_system, require
from peers.trial import run_trial, usable_cores

from lexiplug.drafting import MAX_DRAFTS
from lexiplug.errors import InputError, LexiplugError
from lexiplug.usage import Usage

if TYPE_CHECKING:
    from lexiplug.trainer.data.rows import Row

_CORES = len(usable_cores())


@click.command(context_settings={"show_default": True})
@click.argument("file", metavar="ROWS", type=click.Path(path_type=Path))
@click.argument("names", metavar="[SYSTEM]...", nargs=-1)
@click.option(
    "-n",
    "--candidates",
    "counts",
    multiple=True,
    default=(1, 3),
    type=click.IntRange(1, MAX_DRAFTS),
    help="Candidates for each usage; may be repeated.",
)
@click.option("--lone", default=8, type=click.IntRange(1), help="Rows timed one at a time.")
@click.option("--bulk", default=96, type=click.IntRange(1), help="Rows timed together, and scored.")
@click.option("--threads", default=_CORES, type=click.IntRange(1, _CORES))
@click.option("--our-prompt", is_flag=True, help="Give the chat model the prompt of `standard`.")
@click.option(
    "--out",
    default="runs/benchmark",
    type=click.Path(file_okay=False, path_type=Path),
    help="Results are added to this folder; a trial that is run again replaces its old result.",
)
def main(
    file: Path,
    names: tuple[str, ...],
    counts: tuple[int, ...],
    lone: int,
    bulk: int,
    threads: int,
    our_prompt: bool,
    out: Path,
) -> None:
    """Measure the quality, speed and memory of each SYSTEM. With none, print the results so far.

    \b
    standard, compact, FOLDER   a lexiplug model
    llama.cpp:FILE.gguf         the untuned chat model under llama-server
    transformers:NAME|FOLDER    the untuned chat model under transformers
    ctranslate2:FOLDER          a converted flan-t5, tuned or not
    nearest:TRAINING_ROWS       a floor: the definition of the nearest training row
    constant                    a floor: the same words for every usage
    """
    with _explained():
        require("matplotlib")
        systems = [find_system(name) for name in dict.fromkeys(names)]
        if len({system.name for system in systems}) < len(systems):
            raise click.UsageError("Two systems would have one name. Rename a file or a folder.")

        from lexiplug.trainer.data.rows import read_rows

        rows, results = read_rows(file, None), _Results(out, file, threads)
        for system in systems:
            spare = _spare_usages(file, rows, bulk, 1 + lone)
            for count in (1,) if system.kind in FLOORS else counts:
                click.echo(f"Running {system.name}, -n {count}", err=True)
                results.add(_measure(system, count, threads, spare, rows[:bulk], our_prompt))
        results.show()


class _Results:
    """The trials in a folder. They are saved one by one, so an interruption loses only the last."""

    def __init__(self, out: Path, rows: Path, threads: int) -> None:
        self._file = out / "results.json"
        self._conditions = {
            "rows": "/".join(rows.resolve().parts[-2:]),
            "threads": threads,
            "machine": platform.machine(),
        }
        out.mkdir(parents=True, exist_ok=True)
        self._trials: list[report.Record] = []
        if self._file.exists():
            saved = json.loads(self._file.read_bytes())
            if saved["conditions"] != self._conditions:
                cause = f"these results are for {saved['conditions']}. Choose another --out."
                raise InputError(self._file, cause)
            self._trials = saved["trials"]

    def add(self, trial: report.Record) -> None:
        by_key = {(each["system"], each["candidates"]): each for each in [*self._trials, trial]}
        self._trials = list(by_key.values())
        ratios = list(report.ratios(self._trials))
        everything = {"conditions": self._conditions, "ratios": ratios, "trials": self._trials}
        unfinished = self._file.with_suffix(".part")
        unfinished.write_text(json.dumps(everything, ensure_ascii=False, indent=1), "utf-8")
        unfinished.replace(self._file)

    def show(self) -> None:
        from peers.plot import plot

        if not self._trials:
            raise click.UsageError(f"{self._file.parent} has no results yet. Name a system.")
        click.echo(report.tables(self._trials))
        plot(self._trials, self._file.with_name("quality-speed.svg"))


def _spare_usages(file: Path, rows: Sequence[Row], bulk: int, wanted: int) -> list[Usage]:
    """Sentences from the file's end, so that no prompt cache has met one before its turn."""
    in_bulk = {row.usage.context for row in rows[:bulk]}
    spare = {row.usage.context: row.usage for row in rows[::-1] if row.usage.context not in in_bulk}
    if len(spare) < wanted:
        raise InputError(file, f"{bulk + wanted} sentences are needed. Lower --bulk or --lone.")
    return list(spare.values())[:wanted]


def _measure(
    system: System,
    count: int,
    threads: int,
    spare: Sequence[Usage],
    rows: Sequence[Row],
    our_prompt: bool,
) -> report.Record:
    from lexiplug.trainer.data.rows import read_rows
    from lexiplug.trainer.evaluation import baselines
    from lexiplug.trainer.evaluation.measures import Scorer
    from peers import prompts
    from peers.quality import filtered_quality, quality

    usages, lang, scorer = [row.usage for row in rows], rows[0].usage.lang, Scorer(rows)
    record: report.Record = {"system": system.name, "kind": system.kind, "candidates": count}
    if system.kind in FLOORS:
        texts = (
            baselines.nearest(read_rows(Path(system.model), lang), usages)
            if system.kind == "nearest"
            else baselines.constant(None, usages)
        )
        return record | {"quality": quality(scorer, [[text] for text in texts])}

    prefix, cases = "", [Case(usage, "") for usage in (*spare, *usages)]
    is_chat = system.kind in ("llama.cpp", "transformers")
    if is_chat:
        prefix, question = prompts.of_standard(lang) if our_prompt else prompts.of_chat(lang)
        cases = [Case(each.usage, question(each.usage)) for each in cases]
    setup = Setup(system.model, count, threads, prefix, baselines.MAX_ANSWER_TOKENS)
    first, *lone = cases[: len(spare)]
    record |= run_trial(ENGINES[system.kind], setup, first, lone, cases[len(spare) :])
    answers = record["bulk"]["answers"]
    if is_chat and our_prompt:
        record["system"] += ", our prompt"
        answers = [list(map(prompts.without_part_of_speech, texts)) for texts in answers]
    record |= {"speed": report.speed(record), "quality": quality(scorer, answers)}
    if system.kind != "lexiplug":
        record["filtered"] = filtered_quality(scorer, answers)
    return record


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (LexiplugError, OSError) as error:
        raise click.ClickException(str(error)) from error
    except BrokenExecutor as error:
        raise click.ClickException("The trial was killed, perhaps for lack of memory.") from error


if __name__ == "__main__":
    main()
