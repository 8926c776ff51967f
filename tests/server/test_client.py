"""How the commands and the API find and use a server."""

import json
import os
import socket
import threading
from dataclasses import asdict

import pytest

import lexiplug
from lexiplug import Request, Result, Usage
from lexiplug.client import registry
from lexiplug.client.errors import ServerError


def request(word="run", source="", **more):
    return Request(Usage(word, f"A\u2028{word}\n😀", (2, 2 + len(word)), "en", source), **more)


class Local:
    name, languages = "local", ("en",)

    def draft(self, requests, **callbacks):
        return (Result(each.usage, (), self.name) for each in requests)


@pytest.fixture(autouse=True)
def loading_gives_a_stand_in(monkeypatch):
    monkeypatch.setattr("lexiplug.drafting.open_drafter", lambda *args, **more: Local())


def test_a_server_is_used_only_if_it_has_that_very_model(server, model_folder):
    assert lexiplug.open_drafter(model_folder).name == "fake"
    assert lexiplug.open_drafter(model_folder, device="CPU").name == "fake"
    assert lexiplug.open_drafter(model_folder, device="cuda").name == "local"
    assert lexiplug.open_drafter(model_folder, server="none").name == "local"
    assert lexiplug.open_drafter("compact").name == "local"
    with pytest.raises(lexiplug.LexiplugError, match="drafts only in 'en'"):
        lexiplug.open_drafter(model_folder, lang="fr")

    (model_folder / "weights.safetensors").write_bytes(b"retrained")
    assert lexiplug.open_drafter(model_folder).name == "local"
    for model in (model_folder, "compact", "absent"):
        with pytest.raises(lexiplug.LexiplugError, match="has 'fake'"):
            lexiplug.open_drafter(model, server=server.url)
    assert lexiplug.open_drafter("fake", server=f"localhost:{server.port}").name == "fake"


def test_a_request_arrives_and_returns_unchanged(server):
    asked = request("re\u0301sume\u0301", "p. 1", count=2, start="a ", avoid=("x",), gloss="a CV")
    [result] = lexiplug.open_drafter(server=server.url).draft([asked])
    assert server.engine.prepared == [asked]
    assert result == server.engine.result(server.engine.prepare(asked))


def test_bulk_work_fills_the_batch_keeps_its_order_and_lets_a_person_pass(start, until):
    server = start(max_queue=5)  # shorter than what the client sends at once
    drafter = lexiplug.open_drafter(server=server.url)
    requests, results = [request(f"w{n}", "held", priority="bulk") for n in range(20)], []
    bulk = threading.Thread(target=lambda: results.extend(drafter.draft(requests)))
    bulk.start()
    until(lambda: (server.health().running, server.health().waiting) == (4, 4))
    [urgent] = drafter.draft([request()])
    assert urgent.drafts
    assert results == []
    server.engine.held.clear()
    bulk.join()
    assert [each.drafts[0].text for each in results] == [f"draft 1 of w{n}" for n in range(20)]


def test_cancelling_or_walking_away_ends_the_work_on_the_server(server, until):
    drafter, heard = lexiplug.open_drafter(server=server.url), []
    [result] = drafter.draft(
        [request(source="held")],
        on_partial=lambda _, texts: heard.extend(texts),
        cancelled=lambda _: bool(heard),
    )
    assert (result.drafts, result.note) == ((), "Cancelled.")
    assert heard[0].startswith("so far")
    until(lambda: server.health().running == 0)

    results = drafter.draft([request(), *[request(source="held")] * 3])
    next(results)
    until(lambda: server.health().running == 3)
    results.close()
    until(lambda: server.health().running == 0)


def test_when_a_found_server_stops_the_run_goes_on_here(server, model_folder):
    busy, idle = lexiplug.open_drafter(model_folder), lexiplug.open_drafter(model_folder)
    named = lexiplug.open_drafter(server=server.url)
    results = busy.draft([request("a"), request("b", "held"), request("c", "held")])
    first = next(results)
    server.stop()
    drafted = [(each.usage.headword, each.model) for each in (first, *results)]
    assert drafted == [("a", "fake"), ("b", "local"), ("c", "local")]
    with pytest.raises(ServerError, match="lexiplug serve"):
        list(named.draft([request()]))

    with socket.create_server(("127.0.0.1", server.port)) as stranger:
        stranger.setblocking(False)
        other_process = registry.ServerRecord(server.url, server.port, os.getppid())
        idle.engine._record = other_process
        with registry.announced(other_process):
            assert [each.model for each in idle.draft([request()])] == ["local"]
            assert lexiplug.open_drafter(model_folder).name == "local"
            with pytest.raises(ServerError, match="No server of yours"):
                lexiplug.open_drafter(server=server.url)
        with pytest.raises(BlockingIOError):
            stranger.accept()


def test_a_refusal_does_not_load_a_second_model(server, model_folder):
    server.engine.room = 0
    with pytest.raises(ServerError, match="memory"):
        list(lexiplug.open_drafter(model_folder).draft([request()]))


def test_the_environment_can_rule_servers_out(server, model_folder, monkeypatch):
    monkeypatch.setenv("LEXIPLUG_SERVER", "none")
    assert lexiplug.open_drafter(model_folder).name == "local"


def test_a_model_with_another_selector_is_another_model(server, model_folder):
    (model_folder / "selector").mkdir()
    (model_folder / "selector/weights.safetensors").write_bytes(b"retrained")
    assert lexiplug.open_drafter(model_folder).name == "local"


def test_damaged_notices_are_passed_over(server, model_folder):
    folder = server.token_path.parent
    (folder / "0.json").write_text("{")
    (folder / "00.json").write_text(json.dumps(asdict(registry.ServerRecord("", 1, 2**22 + 1))))
    assert lexiplug.open_drafter(model_folder).name == "fake"


def test_no_proxy_setting_diverts_the_text(server, monkeypatch, cli):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        proxy.setblocking(False)
        for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
            value = "" if name == "no_proxy" else f"http://127.0.0.1:{proxy.getsockname()[1]}"
            monkeypatch.setenv(name, value)
            monkeypatch.setenv(name.upper(), value)
        result = cli("define", "run", "She ran the shop.", "--server", server.url)
        with pytest.raises(BlockingIOError):
            proxy.accept()
    assert "draft 1 of ran" in result.stdout
