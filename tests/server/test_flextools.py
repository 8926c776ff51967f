"""The FlexTools module against a real server and a stand-in for FLEx."""

import runpy
import socket
import sys
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

MODULE = Path(__file__).parents[2] / "hosts" / "flextools" / "Draft_Definitions.py"
DOC_KEYS = ("Name", "Version", "ModifiesDB", "Synopsis", "Help", "Description")


def sense(*examples, definitions=(), draft="", subsenses=()):
    return SimpleNamespace(
        ExamplesOS=examples, definitions=dict(definitions), draft=draft, SensesOS=subsenses
    )


def project(entries, lang="en-GB", field=7):
    entries = [SimpleNamespace(form=form, SensesOS=senses) for form, senses in entries.items()]
    return SimpleNamespace(
        GetDefaultVernacularWS=lambda: (lang, "A language"),
        LexiconNumberOfEntries=lambda: len(entries),
        LexiconAllEntries=lambda: iter(entries),
        LexiconGetCitationForm=lambda entry: "",
        LexiconGetLexemeForm=lambda entry: entry.form,
        LexiconGetExample=lambda example: example,
        LexiconGetSenseDefinition=lambda sense, tag="de": sense.definitions.get(tag, ""),
        LexiconGetSenseCustomFieldNamed={"Draft Definition": field}.get,
        LexiconGetFieldText=lambda sense, field: sense.draft,
        LexiconSetFieldText=lambda sense, field, text, tag="de": vars(sense).update(
            draft=text, draft_tag=tag
        ),
        BuildGotoURL=lambda entry: "silfw:",
    )


@pytest.fixture
def run(server, monkeypatch):
    library = SimpleNamespace(
        FlexToolsModuleClass=SimpleNamespace, **{f"FTM_{key}": key for key in DOC_KEYS}
    )
    monkeypatch.setitem(sys.modules, "flextoolslib", library)
    monkeypatch.setenv("LEXIPLUG_SERVER", server.url)
    monkeypatch.setenv("LEXIPLUG_TOKEN", server.token)

    def run(project, may_modify=True):
        module, said = runpy.run_path(MODULE)["FlexToolsModule"], []
        assert tuple(module.docs) == DOC_KEYS
        kinds = {
            kind: lambda text, link=None, kind=kind: said.append(f"{kind}: {text}")
            for kind in ("Info", "Warning", "Error")
        }
        report = SimpleNamespace(ProgressStart=int, ProgressUpdate=int, **kinds)
        module.runFunction(project, report, may_modify)
        return "\n".join(said)

    return run


def test_only_senses_with_an_example_and_nothing_written_get_a_draft(run):
    nested = sense("No such word here.", "", "It runs well.")
    senses = [
        sense("She ran the shop.", definitions={"de": "leiten"}, subsenses=[nested]),
        sense("He ran.", definitions={"en-GB": "to go fast"}),
        sense("He ran.", draft="my own wording"),
        sense(),
    ]
    lexicon = project({"run": senses, "walk": [sense("She ran.")]})
    assert "Info: run: draft 1 of ran | draft 2 of ran" in run(lexicon, may_modify=False)
    assert senses[0].draft == ""
    assert "Warning: walk: No form of “walk”" in run(lexicon)
    drafts = [each.draft for each in (nested, *senses)]
    assert drafts == ["draft 1 of runs", "draft 1 of ran", "", "my own wording", ""]
    assert senses[0].draft_tag == "en-GB"


def test_on_windows_it_reads_the_token_where_the_server_keeps_it(
    run, server, monkeypatch, tmp_path
):
    from platformdirs.windows import Windows

    monkeypatch.delenv("LEXIPLUG_TOKEN")
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))
    monkeypatch.setattr("platformdirs.windows.get_win_folder", lambda name: str(tmp_path))
    assert "LEXIPLUG_TOKEN" in run(project({}))
    copy = Windows("lexiplug").user_state_path.joinpath(*server.token_path.parts[-2:])
    copy.parent.mkdir(parents=True)
    copy.write_text(server.token_path.read_text())
    assert run(project({})) == "Info: Senses drafted by the model 'fake': 0"


def test_the_token_is_not_sent_to_a_stranger_on_the_port(run, server, monkeypatch, tmp_path):
    heard = []

    class Stranger(BaseHTTPRequestHandler):
        """It even passes the question on to the real server."""

        protocol_version = "HTTP/1.1"

        def do_GET(self):
            heard.append(str(self.headers))
            real = HTTPConnection(server.url.removeprefix("http://"))
            real.request("GET", self.path, headers=dict(self.headers))
            self.send_response(401)
            self.send_header("Lexiplug-Proof", real.getresponse().getheader("Lexiplug-Proof"))
            self.send_header("Content-Length", "0")
            self.end_headers()
            real.close()

    (folder := tmp_path / "lexiplug" / "lexiplug" / "server").mkdir(parents=True)
    (folder / "token").write_text(server.token)
    with HTTPServer(("127.0.0.1", 0), Stranger) as stranger:
        threading.Thread(target=stranger.handle_request, daemon=True).start()
        monkeypatch.delenv("LEXIPLUG_TOKEN")
        monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))
        monkeypatch.setenv("LEXIPLUG_SERVER", f"http://127.0.0.1:{stranger.server_port}")
        assert "is not your lexiplug server" in run(project({"run": [sense("She ran.")]}))
    assert len(heard) == 1
    assert server.token not in heard[0]


def test_what_stops_the_run_is_reported_once(run, server, monkeypatch):
    entries = {"run": [sense("She ran."), sense("He ran.")]}
    assert run(project(entries, lang="seh")).startswith("Error: The project's language is 'seh'")
    assert run(project(entries, field=None)).startswith("Error: In FLEx, add")
    server.stop()
    assert run(project(entries)).startswith("Error: No answer from")
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("it connected"))
    monkeypatch.setenv("LEXIPLUG_SERVER", "http://gpu.test:8470")
    assert "must start with https://" in run(project(entries))
