"""Batching, priority, cancelling and failures, seen over HTTP."""

import json
import socket

import pytest


def test_concurrent_requests_share_a_batch_and_each_gets_its_own_answer(server, until):
    words = [f"word{n}" for n in range(10)]
    asked = [server.ask_later(word, f"A {word} here.", source="held") for word in words]
    until(lambda: (server.health().running, server.health().waiting) == (4, 6))
    server.engine.held.clear()
    firsts = [each.result().json()["drafts"][0]["text"] for each in asked]
    assert firsts == [f"draft 1 of {word}" for word in words]
    assert server.engine.largest == 4
    assert server.http.get("/health").json()["finished"] == 10


def test_a_person_goes_ahead_of_a_full_batch_and_queue_of_bulk_work(start, until):
    server = start(max_queue=6)
    bulk = [server.ask_later(source="held", priority="bulk") for _ in range(4)]
    until(lambda: server.health().running == 4)
    bulk += [server.ask_later(source="held", priority="bulk") for _ in range(6)]
    until(lambda: server.health().waiting == 6)

    refused = server.ask(priority="bulk")
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
    assert "queue is full (6 requests)" in refused.json()["error"]["message"]
    assert len(server.ask().json()["drafts"]) == 3
    assert not any(each.done() for each in bulk)
    server.engine.held.clear()
    assert {each.result().status_code for each in bulk} == {200}


@pytest.mark.parametrize("stream", [False, True])
def test_a_client_that_leaves_cancels_its_running_and_waiting_work(server, until, stream):
    body = json.dumps({"headword": "go", "context": "I go.", "source": "held", "stream": stream})
    message = (
        f"POST /v1/drafts HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {server.token}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    )
    clients = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(6)]
    for client in clients:
        client.sendall(message.encode())
    until(lambda: (server.health().running, server.health().waiting) == (4, 2))
    for client in clients:
        client.close()
    until(lambda: (server.health().running, server.health().waiting) == (0, 0))
    assert server.health().finished == 0


def test_running_out_of_memory_shrinks_the_batch_and_loses_nothing(server, until):
    server.engine.room = 2
    asked = [server.ask_later(source="held") for _ in range(8)]
    until(lambda: server.health().running + server.health().waiting == 8)
    until(lambda: server.health().batch_size <= 2)
    server.engine.held.clear()
    assert {len(each.result().json()["drafts"]) for each in asked} == {3}
    for _ in range(4):
        server.ask()
    until(lambda: server.health().batch_size == 4)


def test_no_memory_for_even_one_request_is_a_clear_refusal(server):
    server.engine.room = 0
    answer = server.ask()
    assert answer.status_code == 503
    assert "ran out of memory" in answer.json()["error"]["message"]
    server.engine.room = 1
    assert server.ask().status_code == 200


def test_a_fault_in_the_model_fails_a_request_and_not_the_server(server, until):
    neighbour = server.ask_later(source="held")
    until(lambda: server.health().running == 1)
    assert server.ask("unreadable", "It is unreadable.").status_code == 500
    server.engine.held.clear()
    assert neighbour.result().status_code == 200
    assert "event: error" in server.ask("crash", "A crash.", stream=True).text
    assert server.ask().status_code == 200


def test_stopping_answers_those_who_wait(server, until):
    asked = server.ask_later(source="held")
    until(lambda: server.health().running == 1)
    server.stop()
    assert asked.result().json()["error"]["code"] == "stopping"
