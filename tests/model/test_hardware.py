import pytest
import torch

from lexiplug.errors import ModelError
from lexiplug.model import hardware

GB = 10**9


@pytest.fixture
def machine(monkeypatch):
    def build(card=(8, 6), **free):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: "cuda" in free)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
        monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_75", "sm_80", "compute_90"])
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: card)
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
    with pytest.raises(ModelError, match=r"7\.0 GB .* 4\.0 GB is free.*device 'cpu'"):
        hardware.choose_device("cuda", 3 * GB, GB)


@pytest.mark.parametrize("name", ["cuda:1", "mps", "gpu", "cuda:x", ""])
def test_a_missing_device_is_answered_with_the_choices(machine, name):
    machine(cuda=8, cpu=8)
    with pytest.raises(ModelError, match="Choose cuda or cpu"):
        hardware.choose_device(name, GB, GB)


def test_a_gpu_that_is_passed_over_is_mentioned(machine, caplog):
    machine(cuda=4, cpu=8)
    hardware.choose_device(None, 3 * GB, GB)
    assert "The GPU is not used. The model needs about 7.0 GB" in caplog.text


def test_one_of_several_processes_does_not_fall_back_alone(machine, monkeypatch):
    machine(cuda=4, cpu=64)
    monkeypatch.setenv("WORLD_SIZE", "2")
    with pytest.raises(hardware.NotEnoughMemoryError):
        hardware.choose_device(None, 3 * GB, GB)


@pytest.mark.parametrize(
    ("card", "expected"), [((6, 1), "cpu"), ((7, 0), "cpu"), ((7, 5), "cuda"), ((12, 0), "cuda")]
)
def test_a_card_without_kernels_is_not_chosen(machine, card, expected):
    machine(card, cuda=8, cpu=8)
    assert hardware.choose_device(None, GB, GB).type == expected


def test_a_card_without_kernels_is_refused_when_asked_for(machine):
    machine((6, 1), cuda=8, cpu=8)
    with pytest.raises(ModelError, match="no code for the GPU"):
        hardware.choose_device("cuda", GB, GB)


def test_a_failed_allocation_says_what_to_do():
    with (
        pytest.raises(hardware.NotEnoughMemoryError, match="'compact'"),
        hardware.memory_errors_explained(),
    ):
        torch.empty(2**50)


@pytest.mark.parametrize(
    ("error", "on_gpu"),
    [
        (RuntimeError("DefaultCPUAllocator: not enough memory: you tried to allocate"), False),
        (OSError("The paging file is too small for this operation. (os error 1455)"), False),
        (RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling cublasCreate"), True),
        (RuntimeError("MPS backend out of memory"), True),
    ],
)
def test_other_allocators_are_recognised(error, on_gpu):
    with pytest.raises(hardware.NotEnoughMemoryError) as raised, hardware.memory_errors_explained():
        raise error
    assert ("device 'cpu'" in str(raised.value)) == on_gpu
