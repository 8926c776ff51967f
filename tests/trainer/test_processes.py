"""Two CPU processes against one."""

import os
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file
from tiny import write_toy_project

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def in_two_processes(*arguments):
    launch = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    launch += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    command = [sys.executable, *launch, "-m", "lexiplug", *map(str, arguments), "--device=cpu"]
    loopback = {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    done = subprocess.run(command, env=os.environ | loopback, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_two_processes_train_and_draft_as_one_does(cli, tmp_path):
    train = ("train", "--recipe", write_toy_project(tmp_path, 6), "--data", tmp_path, "--out")
    cli(*train, tmp_path / "one", "--device=cpu")
    assert in_two_processes(*train, tmp_path / "two") == f"{tmp_path / 'two'}\n"
    one, two = (load_file(tmp_path / run / "weights.safetensors") for run in ("one", "two"))
    for part in ("adapter.up", "latent.to_decoder"):  # these start at zero
        ours, theirs = (torch.cat([w[k].flatten() for k in one if part in k]) for w in (one, two))
        assert (ours - theirs).float().norm() < 0.1 * ours.float().norm()

    suggest = ("suggest", tmp_path / "toy.jsonl", "--model", tmp_path / "one", "--lang", "en")
    suggest += ("--format", "jsonl")
    assert in_two_processes(*suggest) == cli(*suggest, "--device=cpu").stdout
