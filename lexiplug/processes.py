"""This process's place among those that `accelerate launch` or `torchrun` started."""

import os


def process_count() -> int:
    """How many processes a launcher started for this job; 1 without a launcher."""
    return int(os.environ.get("WORLD_SIZE", 1))


def is_main_process() -> bool:
    """Only the main process writes files and results."""
    return process_count() == 1 or int(os.environ.get("RANK", 0)) == 0


def local_gpu() -> int | None:
    """Which of this machine's GPUs is this process's own, if there are several processes."""
    return int(os.environ.get("LOCAL_RANK", 0)) if process_count() > 1 else None
