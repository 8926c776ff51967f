"""Who may call, with how much, and where a server may listen."""

import json
import os
import socket
import ssl
import time
import weakref

import httpx
import pytest
import trustme

import lexiplug
from lexiplug.client.addresses import parse_url
from lexiplug.client.errors import ServerError
from lexiplug.client.registry import token_path
from lexiplug.server.listener import Listener


def code(response):
    return response.status_code, response.json()["error"]["code"]


def test_every_route_needs_the_token(server):
    paths = [*server.http.get("/openapi.json").json()["paths"], "/openapi.json", "/absent"]
    assert {"/health", "/v1/drafts", "/v1/chat/completions", "/bonito/run.cgi/view"} < set(paths)
    wrong = ["", "Bearer", f"Bearer {server.token[:-1]}", server.token, "Basic !", b"Bearer \xe9"]
    for path in paths:
        for value in wrong:
            answer = server.http.get(path, headers={"Authorization": value})
            assert code(answer) == (401, "invalid_api_key")


def test_foreign_hosts_and_origins_are_refused(start):
    server = start(names=["GPU.test"])
    for host in ["evil.test", "127.0.0.1.evil.test", "evil.test@localhost", "localhost/x", "[", ""]:
        assert code(server.http.get("/health", headers={"Host": host})) == (403, "foreign_host")
    for origin in ["https://evil.test", "null", "http://127.0.0.1:1", ""]:
        answer = server.http.get("/health", headers={"Origin": origin})
        assert code(answer) == (403, "foreign_origin")
    for headers in [{"Host": "gpu.test:1"}, {"Host": "[::1]:1"}, {"Origin": server.url}]:
        assert server.http.get("/health", headers=headers).status_code == 200


def test_a_large_body_is_refused_whether_or_not_it_states_its_length(server):
    assert code(server.ask(context="run " * 70_000)) == (413, "too_large")
    chunked = server.http.post("/v1/drafts", content=(b" " * 10_000 for _ in range(30)))
    assert code(chunked) == (413, "too_large")
    assert server.engine.prepared == []


def test_a_body_that_never_comes_is_given_up(server, monkeypatch):
    monkeypatch.setattr("lexiplug.server.guard.BODY_SECONDS", 0.05)
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as client:
        head = f"Host: localhost\r\nAuthorization: Bearer {server.token}\r\nContent-Length: 9"
        client.sendall(f"POST /v1/drafts HTTP/1.1\r\n{head}\r\n\r\n".encode())
        assert client.recv(100).startswith(b"HTTP/1.1 408")


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_the_token_is_private_and_outlives_a_restart(start):
    first = start()
    assert first.token_path.stat().st_mode & 0o777 == 0o600
    first.stop()
    assert start().token == first.token
    first.token_path.chmod(0o644)
    with pytest.raises(lexiplug.LexiplugError, match="other users can open this token"):
        start()
    first.token_path.chmod(0o600)
    first.token_path.write_text("")
    with pytest.raises(lexiplug.LexiplugError, match="not a generated token"):
        start()


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "gpu.test"])
def test_only_loopback_is_served_without_tls(cli, monkeypatch, host):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it listened"))
    result = cli("serve", "--host", host)
    assert result.exit_code == 1
    assert "needs TLS" in result.stderr


def test_a_client_refuses_plain_http_to_another_machine():
    for url in ["http://gpu.test:1", "HTTP://192.0.2.1", "http://localhost.gpu.test"]:
        with pytest.raises(ServerError, match="unencrypted"):
            parse_url(url)
    for url in ["ftp://localhost", "http://", "localhost:port", "https://gpu.test/?token=1"]:
        with pytest.raises(ServerError, match="by a URL"):
            parse_url(url)
    with pytest.raises(ServerError, match="not in its URL"):
        parse_url("http://localhost@gpu.test")
    assert parse_url("gpu.test:8470").geturl() == "https://gpu.test:8470"
    assert parse_url("localhost:8470/v1/").geturl() == "http://localhost:8470"


def test_a_taken_port_and_a_bad_certificate_are_explained(server, tmp_path, cli):
    assert "see --port" in cli("serve", "--port", server.port).stderr
    (tmp_path / "cert.pem").write_text("not one")
    with pytest.raises(lexiplug.LexiplugError, match="must be a PEM certificate"):
        Listener("127.0.0.1", 0, certificate=tmp_path / "cert.pem")


def test_a_team_shares_a_server_over_tls(start, tmp_path, monkeypatch, model_folder):
    authority, trust = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trust)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    pair = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
    pair.write_to_path(tmp_path / "server.pem")
    private = start()
    private.stop()
    server = start(certificate=tmp_path / "server.pem", trust=trust)
    assert server.url.startswith("https://")
    assert server.token != private.token
    assert lexiplug.open_drafter(model_folder).name == "fake"  # its owner finds it unasked
    with pytest.raises(httpx.TransportError):
        server.http.get(f"http://127.0.0.1:{server.port}/health")

    monkeypatch.setattr("lexiplug.client.registry._folder", lambda: tmp_path / "colleague")
    assert not token_path(tls=True).exists()
    with pytest.raises(ServerError, match="set LEXIPLUG_TOKEN"):
        lexiplug.open_drafter(server=server.url)
    monkeypatch.setenv("LEXIPLUG_TOKEN", private.token)
    with pytest.raises(ServerError, match="LEXIPLUG_CA_FILE"):
        lexiplug.open_drafter(server=server.url)
    monkeypatch.setenv("LEXIPLUG_CA_FILE", str(tmp_path / "ca.pem"))
    with pytest.raises(ServerError, match="token is missing or wrong"):
        lexiplug.open_drafter(server=server.url)
    monkeypatch.setenv("LEXIPLUG_TOKEN", server.token)
    result = lexiplug.define("run", "She ran.", drafter=lexiplug.open_drafter(server=server.url))
    assert result.drafts[0].text == "draft 1 of ran"


@pytest.mark.parametrize("body", ['{"headword": "été"}'.encode("latin-1"), b"[" * 100_000])
def test_a_body_that_cannot_be_parsed_is_an_invalid_request(server, body):
    headers = {"Content-Type": "application/json"}
    fault = server.http.post("/v1/drafts", content=body, headers=headers).json()["error"]
    assert (fault["status"], fault["code"]) == (422, "invalid_request")


@pytest.mark.parametrize("sent", [b"", b"GET /health HTTP/1.1\r\n"])
def test_a_connection_that_asks_for_nothing_is_closed(start, monkeypatch, sent):
    monkeypatch.setattr("lexiplug.server.listener.IDLE_SECONDS", 0.1)
    with socket.create_connection(("127.0.0.1", start().port), timeout=30) as connection:
        connection.sendall(sent)
        assert connection.recv(1) == b""


def test_matching_ends_when_its_client_leaves(library, monkeypatch, until):
    batches, ended = [], []

    def match(project, lines):
        batches.append(len(lines))
        client.close()
        time.sleep(0.5)
        weakref.finalize(lines[0], ended.append, True)  # freed when the route returns
        return []

    monkeypatch.setattr("lexiplug.project.Project.match", match)
    body = json.dumps({"headword": "run", "lines": [{"context": "She ran."}] * 200})
    head = (
        f"POST /v1/matches HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {library.token}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    client = socket.create_connection(("127.0.0.1", library.port))
    client.sendall((head + body).encode())
    until(lambda: ended)
    assert len(batches) < 3
