import pytest
import torch

from lexiplug.errors import ModelError
from lexiplug.model import hardware

GB = 10**9


@pytest.fixture
def machine(monkeypatch):
    def build(**free):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: "cuda" in free)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: "mps" in free)
        monkeypatch.setattr(hardware, "free_memory", lambda device: free[device.type] * GB)

    return build


@pytest.mark.parametrize(
    ("free", "expected"),
    [
        ({"cuda": 8, "mps": 8, "cpu": 8}, "cuda"),
        ({"mps": 8, "cpu": 8}, "mps"),
        ({"cpu": 8}, "cpu"),
        ({"cuda": 4, "cpu": 8}, "cpu"),
    ],
)
def test_the_first_device_with_room_is_chosen(machine, free, expected):
    machine(**free)
    assert hardware.choose_device(None, 3 * GB, GB).type == expected


def test_a_device_that_was_asked_for_is_never_swapped(machine):
    machine(cuda=4, cpu=64)
    with pytest.raises(ModelError, match=r"7\.0 GB .* 4\.0 GB is free.*--device cpu"):
        hardware.choose_device("cuda", 3 * GB, GB)


@pytest.mark.parametrize("name", ["cuda:1", "mps", "gpu", "cuda:x", ""])
def test_a_missing_device_is_answered_with_the_choices(machine, name):
    machine(cuda=8, cpu=8)
    with pytest.raises(ModelError, match="Choose cuda or cpu"):
        hardware.choose_device(name, GB, GB)


def test_a_failed_allocation_says_what_to_do():
    with pytest.raises(ModelError, match="--model compact"), hardware.memory_errors_explained():
        torch.empty(2**50)
