"""The commands, the Python API, the server and the app answer alike for one dictionary."""

import asyncio
import json
from dataclasses import fields
from functools import partial

import pytest
from lexiplug.tui.processes import tasks
from lexiplug.tui.processes.child import ChildProcess

import lexiplug
from lexiplug import Dictionary, Entry, Project, Request, Sense
from lexiplug.client.schemas import Drafted, DraftRequest
from lexiplug.dictionary.references import attach
from lexiplug.drafting.records import result_record

WORD, SENTENCE = "run", "She ran the shop for many years."
MANAGE = "to be in charge of a business"


@pytest.fixture
def other(tmp_path):
    with Dictionary.open(tmp_path / "other.db", create=True, lang="en", title="Other") as other:
        other.save(Entry("run", "verb", (Sense(MANAGE),)))
    return other.path


@pytest.fixture
def styled(house, other, monkeypatch):
    """A dictionary with capitals and full stops, a defining vocabulary and a reference."""
    monkeypatch.setenv("LEXIPLUG_REFERENCE", str(other))
    house.save_all([Entry(f"w{n}", "verb", (Sense("Go on slowly."),)) for n in range(6)], "Add")
    attach(house, other)
    Project(house).edit_rules(vocabulary=["Go", "slow"], save=True)
    return house


def as_json(record):
    return json.loads(json.dumps(record))


async def in_the_apps_child(db, url):
    child = ChildProcess(partial(Project, db, server=url))
    request = Request(Project(db).usage_of(WORD, SENTENCE))
    try:
        return await child.run(partial(tasks.draft, request=request))
    finally:
        await child.close()


def test_every_interface_sends_the_same_request_and_gives_the_same_answer(styled, start, cli):
    server = start({"house": styled})
    command = ("define", WORD, SENTENCE, "--db", styled.path, "--server", server.url, "--no-match")
    row = json.loads(cli(*command, "--format", "jsonl").stdout)
    assert row["drafts"][0]["text"] == "Draft 1 of ran."
    assert row["drafts"][0]["guided_by"] == "Other"
    assert row["reference"].items() >= {"definition": MANAGE, "source": "Other"}.items()

    called = lexiplug.define(WORD, SENTENCE, db=styled.path, server=server.url, match=False)
    assert as_json(called.as_record()) == row
    assert server.ask(WORD, SENTENCE).json() == row
    assert set(row) == set(Drafted.model_fields)
    assert as_json(result_record(asyncio.run(in_the_apps_child(styled.path, server.url)))) == row

    [asked] = set(server.engine.prepared)
    assert (asked.senses[0].definition, asked.vocabulary) == (MANAGE, {"go", "slow"})
    assert "guided by Other" in cli(*command).stdout


def test_other_tools_get_the_house_style_and_the_source(styled, start):
    http = start({"house": styled}).http
    chat = {"messages": [{"role": "user", "content": f"{WORD}: {SENTENCE}"}]}
    message = http.post("/v1/chat/completions", json=chat).json()["choices"][0]["message"]
    assert (message["content"], message["guided_by"]) == ("Draft 1 of ran.", "Other")
    query = ['q[lc="miller"|lemma_lc="miller"]', 'p ws("x", "definitions")']
    [line, *_] = http.get("/bonito/run.cgi/view", params={"q": query}).json()["Lines"]
    assert (line["Left"], line["Right"]) == ([{"str": "Draft 1 of miller."}], [])
    query[0] = 'q[lc="run"|lemma_lc="run"]'
    [line, *_] = http.get("/bonito/run.cgi/view", params={"q": query}).json()["Lines"]
    assert line["Right"] == [{"str": "(guided by Other)"}]


def test_references_can_be_switched_off_and_a_client_cannot_name_a_file(styled, start, cli, other):
    server = start({"house": styled})
    define = ("define", WORD, SENTENCE, "--server", server.url, "--format", "jsonl")
    plain = json.loads(cli(*define, "--reference", "none").stdout)
    assert (plain["reference"], plain["drafts"][0]["text"]) == (None, "draft 1 of ran")
    assert server.ask(reference="none").json()["reference"] is None
    assert server.ask(reference=[str(other)]).status_code == 400


def test_a_request_body_can_hold_every_field_of_a_request():
    assert {field.name for field in fields(Request)} - {"usage"} <= set(DraftRequest.model_fields)


@pytest.fixture
def usages(tmp_path):
    rows = [
        {"headword": WORD, "context": SENTENCE, "author": "Eliot", "date": "1871"},
        {"headword": "walk", "context": "She ran the mill."},
        {"headword": "mill", "context": "She ran the mill."},
    ]
    path = tmp_path / "usages.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def test_a_bad_row_is_named_and_the_rest_are_saved_with_their_citations(
    styled, server, cli, usages
):
    options = ("--db", styled.path, "--server", server.url, "--no-match", "--format", "jsonl")
    result = cli("suggest", usages, *options, "--save")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert (result.exit_code, [row["headword"] for row in rows]) == (1, ["run", "mill"])
    assert "usages.jsonl, line 2" in result.stderr
    [draft, *_] = styled.drafts("run")
    assert (draft.line.author, draft.line.date, draft.guided_by) == ("Eliot", "1871", "Other")

    called = []
    with pytest.raises(lexiplug.LexiplugError, match="line 2"):
        for each in lexiplug.suggest(usages, db=styled.path, server=server.url, match=False):
            called.append(as_json(each.as_record()))
    assert called == rows
    assert {request.priority for request in server.engine.prepared} == {"bulk"}


def test_a_language_that_the_model_lacks_is_the_first_thing_said(server, cli, tmp_path):
    text = tmp_path / "roman.txt"
    text.write_text("Elle tenait la boutique depuis des années, et personne ne le savait.")
    result = cli("suggest", text, "-w", "absent", "--server", server.url)
    assert (result.exit_code, "drafts only in 'en'" in result.stderr) == (1, True)
    assert "Not found" not in result.stderr


def test_a_regional_tag_is_read_as_its_language(server, cli, tmp_path):
    Dictionary.open(tmp_path / "gb.db", create=True, lang="en-GB").close()
    options = ("--db", tmp_path / "gb.db", "--server", server.url, "--no-match")
    assert "draft 1 of ran" in cli("define", WORD, SENTENCE, *options).stdout


def test_a_clean_room_holds_everywhere_as_soon_as_it_is_set(styled, start, cli, other):
    server = start({"house": styled})
    with Dictionary.open(other) as second:
        shared = start({"house": styled, "other": second})
        assert shared.ask().json()["reference"]
        cli("reference", "clean-room", "on", "--db", styled.path)
        chat = {"messages": [{"role": "user", "content": f"{WORD}: {SENTENCE}"}]}
        for each in (server, shared):
            each.engine.prepared.clear()
            each.ask()
            each.ask(dictionary="house")
            each.http.post("/v1/chat/completions", json=chat)
        query = ['q[lc="run"|lemma_lc="run"]', 'p ws("x", "definitions")']
        shared.http.get("/bonito/run.cgi/view", params={"q": query, "corpname": "house"})
        define = ("define", WORD, SENTENCE, "--db", styled.path, "--server", server.url)
        cli(*define, "--no-match")
        unrestricted = lexiplug.open_drafter(server=server.url)
        lexiplug.define(WORD, SENTENCE, db=styled.path, match=False, drafter=unrestricted)
        asyncio.run(in_the_apps_child(styled.path, server.url))
        asked = server.engine.prepared + shared.engine.prepared
        assert len(asked) >= 10
        assert not any(request.senses for request in asked)
        assert shared.ask(dictionary="other").json()["reference"]
    assert "guided by Other" in cli(*define, "--no-match", "--reference", other).stdout


def test_a_drafter_keeps_what_it_was_opened_with(styled, server, other):
    unguided = lexiplug.open_drafter(server=server.url, reference="none")
    result = lexiplug.define(WORD, SENTENCE, db=styled.path, match=False, drafter=unguided)
    assert (result.reference, result.drafts[0].text) == (None, "Draft 1 of ran.")
    in_style = lexiplug.open_drafter(server=server.url, db=styled.path)
    [draft, *_] = lexiplug.define(WORD, SENTENCE, reference=other, drafter=in_style).drafts
    assert (draft.guided_by, draft.text) == ("Other", "Draft 1 of ran.")


def test_a_running_server_follows_the_defining_vocabulary(styled, start):
    server = start({"house": styled})
    server.ask()
    Project(styled).edit_rules(vocabulary=["Quick"], save=True)
    server.ask()
    assert [each.vocabulary for each in server.engine.prepared] == [{"go", "slow"}, {"quick"}]


def test_a_word_list_and_a_hint_reach_the_model_and_a_long_hint_is_refused_first(server, usages):
    words = usages.with_name("words.txt")
    words.write_text("mill\n")
    options = {"word_list": words, "server": server.url}
    list(lexiplug.suggest(usages, hint="x" * 300, **options))
    [request] = server.engine.prepared
    assert (request.usage.headword, len(request.hint)) == ("mill", 300)
    with pytest.raises(lexiplug.LexiplugError, match="the limit is 300"):
        lexiplug.suggest("absent.txt", hint="x" * 301, **options)
