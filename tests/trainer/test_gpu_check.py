"""`lexiplug check-gpu`, on the CPU. Its timings are replaced by fixed ones."""

import re
from dataclasses import replace

import pytest
import torch
from lexiplug.trainer.gpu_check import speed

from lexiplug.drafting.local import LocalDrafter
from lexiplug.model.decoders.llama import padded

pytestmark = pytest.mark.slow

TINY = ("check-gpu", "--device=cpu", "--tiny")


@pytest.fixture(autouse=True)
def brief(monkeypatch, toy_decoders):
    monkeypatch.setattr(speed, "_TOKENS", 3)
    monkeypatch.setattr(speed, "_TIMED_RUNS", 1)
    monkeypatch.setenv("COLUMNS", "200")


def verdicts(result):
    rows = [re.split(r"\s{2,}", line.strip()) for line in result.stdout.splitlines()[2:]]
    return {row[1]: row[-1] for row in rows}


def test_a_sound_device_passes_every_check_and_a_missed_speed_is_no_failure(cli, monkeypatch):
    time_drafting = speed.time_drafting

    def two_and_a_half_times_as_fast(model, usages):
        return replace(time_drafting(model, usages), eager=1.0, generate=2.5)

    monkeypatch.setattr(speed, "time_drafting", two_and_a_half_times_as_fast)
    result = cli(*TINY, "--model=standard")
    assert result.exit_code == 0, result.output
    found = verdicts(result)
    assert (found.pop("1 usage"), found.pop("8 usages")) == ("slow", "ok")
    checks = ["logits, to CPU", "senses, to CPU", "graphs, to eager", "threads", "training"]
    assert found == dict.fromkeys(checks, "ok")


def test_faults_are_named_and_fail_the_command(cli, monkeypatch):
    def run_out(*args):
        raise MemoryError

    fill = padded._fill
    monkeypatch.setattr(padded, "_fill", lambda buffer, values: fill(buffer, values.flip(0)))
    monkeypatch.setattr(LocalDrafter, "draft", lambda *args, **kwargs: [])
    monkeypatch.setattr(torch.optim.AdamW, "step", lambda self: None)
    monkeypatch.setattr(speed, "_generate", run_out)
    result = cli(*TINY, "--model=compact")
    assert result.exit_code == 1
    passed = [name for name, verdict in verdicts(result).items() if verdict != "FAILED"]
    assert passed == ["logits, to CPU", "senses, to CPU"]
    assert "ran out of memory" in result.stdout


def test_real_sizes_are_refused_on_a_cpu(cli):
    result = cli("check-gpu", "--device=cpu")
    assert result.exit_code == 1
    assert "--device cpu --tiny" in result.stderr
