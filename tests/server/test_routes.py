"""Drafts, concordance and the lists."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

UNGUIDED = {"guided_by": None, "licence": ""}


def test_a_whole_answer_is_the_row_that_define_prints(server):
    assert server.ask(count=1, lang="EN-gb", source="p. 4").json() == {
        "headword": "run",
        "context": "She ran the shop.",
        "span": [4, 7],
        "lang": "en",
        "source": "p. 4",
        "author": "",
        "title": "",
        "date": "",
        "reference": None,
        "senses": [],
        "drafts": [
            {"text": "draft 1 of ran", "score": 0.5, "pos": "verb", "warnings": ["w"]} | UNGUIDED
        ],
        "model": "fake",
        "note": "",
    }


def test_a_stream_shows_partial_texts_before_its_result(server):
    body = {"headword": "run", "context": "She ran.", "stream": True, "source": "held"}
    with server.http.stream("POST", "/v1/drafts", json=body) as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        lines = filter(lambda line: line not in ("", ":"), response.iter_lines())
        assert next(lines) == "event: partial"
        assert next(lines).startswith('data: {"texts": ["so far')
        server.engine.held.clear()
        *_, name, data = lines
    assert name == "event: result"
    assert json.loads(data.removeprefix("data: "))["drafts"][0]["text"] == "draft 1 of ran"


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        ({"headword": "walk"}, 400, "No form of “walk”"),
        ({"span": [4, 99]}, 400, "marks no word"),
        ({"count": 11}, 422, "count: Input should be less than or equal to 10"),
        ({"sentence": "x"}, 422, "sentence: Extra inputs"),
        ({"start": "a" * 301}, 400, "the limit is 300"),
        ({"model": "standard"}, 404, "only the model 'fake'"),
        ({"headword": "aller", "context": "Je vais à la gare.", "lang": None}, 400, "in 'fr'"),
        ({"lang": "../x", "stream": True}, 400, "drafts only in 'en'"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(server, change, status, words):
    answer = server.ask(**change)
    assert answer.status_code == status
    assert words in answer.json()["error"]["message"]
    assert server.engine.prepared == []


def test_bodies_that_are_not_usable_json_are_refused(server):
    surrogate = rb'{"headword": "run", "context": "run \ud800", "avoid": ["\ud800"]}'
    for body in [b"{", b"", b"\xff\xfe\x00", b"[]", b"[" * 50_000, surrogate]:
        answer = server.http.post(
            "/v1/drafts", content=body, headers={"Content-Type": "application/json"}
        )
        assert answer.status_code in (400, 422), body[:20]
        assert answer.json()["error"]["message"]
    assert "Content-Type" in server.http.post("/v1/drafts", data={"a": "b"}).text


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(word=st.text(max_size=8), rest=st.text(max_size=20))
def test_any_text_is_answered_or_refused_and_never_breaks_the_server(library, word, rest):
    drafted = library.ask(word, f"{rest} {word}")
    found = library.http.get("/v1/concordance", params={"word": word})
    assert {drafted.status_code, found.status_code} <= {200, 400, 422}
    assert drafted.is_error or drafted.json()["context"] == f"{rest} {word}"


def test_the_concordance_is_by_lemma_and_paged(library):
    query = {"word": "run", "order": "text", "offset": 1, "limit": 1}
    page = library.http.get("/v1/concordance", params=query).json()
    [line] = page["lines"]
    assert (page["total"], line["context"][slice(*line["span"])]) == (3, "runs")


def test_only_the_dictionaries_named_at_the_start_are_served(library, house, start):
    [listed] = library.http.get("/v1/dictionaries").json()
    assert (listed["name"], listed["lang"]) == ("house", "en")
    for name in [str(house.path), "house.db", "../house"]:
        answer = library.http.get("/v1/concordance", params={"word": "run", "dictionary": name})
        assert answer.status_code == 404
    assert "without one" in start().http.get("/v1/concordance?word=run").json()["error"]["message"]
