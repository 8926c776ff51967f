"""Times one engine in a process of its own."""

import multiprocessing
import os
import pkgutil
import resource
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from typing import Any

from .engine import Case, Engine, Setup


def run_trial(
    engine: str, setup: Setup, first: Case, lone: Sequence[Case], bulk: Sequence[Case]
) -> dict[str, Any]:
    # A spawned process would inherit this one's peak memory; the fork server's children do not.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as process:
        return process.submit(_trial, engine, setup, first, lone, bulk).result()


def usable_cores() -> list[int]:
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def _trial(
    name: str, setup: Setup, first: Case, lone: Sequence[Case], bulk: Sequence[Case]
) -> dict[str, Any]:
    os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = str(setup.threads)
    if sys.platform == "linux":
        os.sched_setaffinity(0, usable_cores()[: setup.threads])
    started = time.perf_counter()
    with closing(pkgutil.resolve_name(name)(setup)) as engine:
        engine.answer(first, lambda: None)
        cold_start = time.perf_counter() - started
        timings = [_time_alone(engine, case) for case in lone]
        started = time.perf_counter()
        answers = engine.answer_all(bulk)
        seconds = time.perf_counter() - started
        answers = [[text.strip() for text in texts if text.strip()] for texts in answers]
        tokens = sum(engine.tokens(text) for texts in answers for text in texts)
    return {
        "engine": engine.description,
        "cold_start": cold_start,
        "lone": timings,
        "bulk": {"seconds": seconds, "tokens": tokens, "answers": answers},
        "peak_bytes": _peak_bytes(),
    }


def _time_alone(engine: Engine, case: Case) -> dict[str, Any]:
    heard: list[float] = []
    started = time.perf_counter()
    texts = engine.answer(case, lambda: heard.append(time.perf_counter() - started))
    whole = time.perf_counter() - started
    return {
        "first_word": heard[0] if heard else whole,
        "answer": whole,
        "writing": whole - heard[0] if heard else whole,
        "steps": max(map(engine.tokens, texts), default=0),
    }


def _peak_bytes() -> int:
    whose = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    unit = 1 if sys.platform == "darwin" else 1024
    return unit * sum(resource.getrusage(who).ru_maxrss for who in whose)
