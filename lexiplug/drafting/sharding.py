"""Shares bulk drafting among the processes of `accelerate launch`."""

from collections.abc import Iterator, Sequence

import torch
from accelerate import PartialState
from accelerate.utils import gather_object

from .types import Drafter, Request, Result

_ROUND = 32
"""Requests that each process drafts before results are gathered and written."""


def draft_sharded(
    drafter: Drafter, requests: Sequence[Request], device: str | None
) -> Iterator[Result]:
    """Every process gives the same requests, and gets all the results in their order."""
    state = PartialState(cpu=device == "cpu" or not torch.cuda.is_available())
    count = state.num_processes
    for start in range(0, len(requests), _ROUND * count):
        places = range(start, min(start + _ROUND * count, len(requests)))
        mine = places[state.process_index :: count]
        results = drafter.draft([requests[place] for place in mine])
        gathered = dict(gather_object(list(zip(mine, results, strict=True))))
        yield from (gathered[place] for place in places)
