"""The routes for senses and house style, with the shipped selector."""

from itertools import count
from unittest.mock import Mock

import pytest
from words import MONEY, MONEY_LINES, RIVER, RIVER_LINES, write_words

from lexiplug import Dictionary, Request, open_drafter, open_senses
from lexiplug.client.remote import RemoteDrafter
from lexiplug.corpus.locate import usage_of
from lexiplug.selector.selector import Selector

pytestmark = pytest.mark.slow


@pytest.fixture
def banking(start, tmp_path):
    with Dictionary.open(write_words(tmp_path / "words.db")) as dictionary:
        yield start({"words": dictionary})


def test_every_route(banking, monkeypatch):
    monkeypatch.setattr("lexiplug.senses.synonyms._common_lemmas", lambda lang: ["money", "cat"])

    def post(route, **body):
        return banking.http.post(f"/v1/{route}", json={"headword": "bank"} | body).json()

    lines = [{"context": MONEY_LINES[0]}, {"context": RIVER_LINES[0]}]
    assert [row["match"]["definition"] for row in post("matches", lines=lines)] == [MONEY, RIVER]
    assert post("matches", headword="river")[0]["looked_up"][0]["source"] == "House"

    money, river = post("entries")
    assert (money["match"]["sense"], river["match"]["sense"], len(money["lines"])) == ("1", "2", 4)
    assert [len(request.evidence) for request in banking.engine.prepared] == [3, 2]

    assert "shore" in [row["word"] for row in post("synonyms", context=RIVER_LINES[0])]
    found = banking.http.get("/v1/lookup", params={"meaning": "talk quietly"}).json()
    assert found[0]["headword"] == "whisper"
    assert post("checks") == []
    findings = post("checks", definition="to keep a bank", pos="noun")
    assert [each["code"] for each in findings] == ["circular", "form"]
    assert "no line with" in post("matches", headword="zebra")["error"]["message"]
    assert post("matches", lines=lines * 251)["error"]["code"] == "invalid_request"


def test_commands_have_their_own_server_encode_for_them(server, tmp_path, monkeypatch):
    uses, asked = count(), Mock(wraps=RemoteDrafter.vectors)
    monkeypatch.setattr(RemoteDrafter, "vectors", lambda *given: asked(*given))
    db = write_words(tmp_path / "words.db")
    usages = [usage_of("bank", line, "en") for line in (MONEY_LINES[0], RIVER_LINES[0])]

    def matches(**options):
        heard, cache = [], tmp_path / f"cache-{next(uses)}"  # or the answers would be on disk
        monkeypatch.setattr("lexiplug.senses.cache.user_cache_path", lambda name: cache)
        with open_senses(db, on_status=lambda text, _: heard.append(text), **options) as senses:
            return senses.match(usages), "Loading the sense selector" in heard

    alone, loaded = matches(server="none")
    assert loaded and not asked.called
    assert matches() == (alone, False)
    other = server.http.post("/v1/vectors", json={"lang": "en", "space": "0", "items": ["a bank"]})
    assert other.json()["error"]["code"] == "model_not_found"
    server.stop()
    assert matches() == (alone, True)


def test_dictionaries_share_one_selector(start, tmp_path, monkeypatch):
    monkeypatch.setattr("lexiplug.senses.cache.user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(Selector, "_shared", {})
    monkeypatch.setattr(Selector, "load", load := Mock(wraps=Selector.load))
    with (
        Dictionary.open(write_words(tmp_path / "a.db")) as one,
        Dictionary.open(write_words(tmp_path / "b.db")) as other,
    ):
        server = start({"a": one, "b": other})
        for name, meaning in (("a", "talk quietly"), ("b", "speak very low")):
            found = server.http.get("/v1/lookup", params={"meaning": meaning, "dictionary": name})
            assert found.json()[0]["headword"] == "whisper"
    assert load.call_count == 1


def test_without_a_dictionary_lines_can_still_be_grouped(server):
    body = {"headword": "bank", "lines": [{"context": line} for line in MONEY_LINES + RIVER_LINES]}
    groups = server.http.post("/v1/entries", json=body).json()
    assert [len(group["lines"]) for group in groups] == [4, 3] and "match" not in groups[0]
    assert server.http.post("/v1/matches", json=body).status_code == 404


def test_the_client_carries_evidence(server, monkeypatch):
    monkeypatch.setenv("LEXIPLUG_TOKEN", server.token)
    first, *rest = (usage_of("bank", line, "en") for line in RIVER_LINES)
    list(open_drafter(server=server.url).draft([request := Request(first, evidence=tuple(rest))]))
    assert server.engine.prepared == [request]
