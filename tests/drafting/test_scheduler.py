"""What the scheduler does when preparing one request fails while others are running."""

from types import SimpleNamespace

import pytest

from lexiplug.drafting import Request
from lexiplug.drafting.scheduler import Scheduler, Ticket
from lexiplug.errors import ModelError
from lexiplug.usage import Usage


def third_request_fails_with(fail):
    prepared = []

    def prepare(request):
        prepared.append(request.usage.headword)
        if request.usage.headword == "c":
            fail()
        return SimpleNamespace(attempts=[SimpleNamespace(generation=None)], done=False)

    batch = SimpleNamespace(add=lambda each: None, remove=lambda each: None, step=lambda: None)
    scheduler = Scheduler(SimpleNamespace(batch_size=8, prepare=prepare, new_batch=lambda: batch))
    tickets = [Ticket(Request(Usage(word, word, (0, 1), "en"))) for word in "abc"]
    for ticket in tickets:
        scheduler.submit(ticket)
    for _ in range(5):
        scheduler.turn()
    return scheduler, tickets[-1], "".join(prepared)


def test_a_failed_download_fails_one_request_and_spares_the_batch():
    def fail():
        raise ModelError("It must be downloaded once.") from ConnectionError()

    scheduler, ticket, prepared = third_request_fails_with(fail)
    assert (scheduler.batch_size, scheduler.running(), prepared) == (8, 2, "abc")
    with pytest.raises(ModelError, match="downloaded once"):
        ticket.outcome.result(0)


def test_lack_of_memory_starts_over_in_a_smaller_batch():
    def fail():
        raise RuntimeError("DefaultCPUAllocator: not enough memory")

    scheduler, ticket, prepared = third_request_fails_with(fail)
    assert (scheduler.batch_size, prepared, ticket.outcome.done()) == (1, "abca", False)
