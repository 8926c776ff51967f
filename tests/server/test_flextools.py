"""The FlexTools module against a real server and a stand-in for FLEx."""

import runpy
import socket
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

MODULE = Path(__file__).parents[2] / "hosts" / "flextools" / "Draft_Definitions.py"
DOC_KEYS = ("Name", "Version", "ModifiesDB", "Synopsis", "Help", "Description")


def sense(*examples, definition="", draft="", subsenses=()):
    return SimpleNamespace(
        ExamplesOS=examples, definition=definition, draft=draft, SensesOS=subsenses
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
        LexiconGetSenseDefinition=lambda sense: sense.definition,
        LexiconGetSenseCustomFieldNamed={"Draft Definition": field}.get,
        LexiconGetFieldText=lambda sense, field: sense.draft,
        LexiconSetFieldText=lambda sense, field, text: setattr(sense, "draft", text),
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
        sense("She ran the shop.", subsenses=[nested]),
        sense("He ran.", definition="to go fast"),
        sense("He ran.", draft="my own wording"),
        sense(),
    ]
    lexicon = project({"run": senses, "walk": [sense("She ran.")]})
    assert "Info: run: draft 1 of ran | draft 2 of ran" in run(lexicon, may_modify=False)
    assert senses[0].draft == ""
    assert "Warning: walk: No form of “walk”" in run(lexicon)
    drafts = [each.draft for each in (nested, *senses)]
    assert drafts == ["draft 1 of runs", "draft 1 of ran", "", "my own wording", ""]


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


def test_what_stops_the_run_is_reported_once(run, server, monkeypatch):
    entries = {"run": [sense("She ran."), sense("He ran.")]}
    assert run(project(entries, lang="seh")).startswith("Error: The project's language is 'seh'")
    assert run(project(entries, field=None)).startswith("Error: In FLEx, add")
    server.stop()
    assert run(project(entries)).startswith("Error: No answer from")
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("it connected"))
    monkeypatch.setenv("LEXIPLUG_SERVER", "http://gpu.test:8470")
    assert "must start with https://" in run(project(entries))
