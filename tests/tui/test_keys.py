"""The key tables, the user's keys.toml, and keys that come faster than the screen."""

import threading
from functools import partial

import pytest
from lexiplug.tui import keymap, user_keys
from lexiplug.tui.app import LexiplugApp
from lexiplug.tui.forms.base import Form
from lexiplug.tui.forms.reference_senses import ReferenceSensesScreen
from lexiplug.tui.forms.sense_groups import SenseGroupsScreen
from lexiplug.tui.forms.wording import WordingForm
from lexiplug.tui.panes.corpus import CorpusPane
from lexiplug.tui.panes.entry import EntryPane
from lexiplug.tui.panes.headwords import HeadwordsPane
from lexiplug.tui.screens.main import MainScreen
from lexiplug.tui.screens.training import TrainingLog
from lexiplug.tui.widgets.editors import Prose
from lexiplug.tui.widgets.lists import CursorList
from textual import actions, events

from lexiplug.dictionary import Dictionary
from lexiplug.errors import InputError

WIDGETS = [
    *(CorpusPane, EntryPane, HeadwordsPane, MainScreen, CursorList, Form, Form.__base__, Prose),
    *(WordingForm, SenseGroupsScreen, ReferenceSensesScreen, TrainingLog),
]


@pytest.fixture
def launch(launch, fakes):
    return partial(launch, drafter=fakes.missing)


@pytest.fixture
def keys_file():
    file = user_keys.keys_file()
    file.parent.mkdir(parents=True)
    yield file
    file.unlink(missing_ok=True)
    user_keys.load_keymap()


def definitions(stored, word):
    return [sense.definition for entry in stored.lookup(word, exact=True) for sense in entry.senses]


def test_every_binding_belongs_to_a_widget_that_has_its_action():
    owners = {binding.id: widget for widget in WIDGETS for binding in widget.BINDINGS}
    assert len(user_keys.BINDINGS) == sum(map(len, keymap.SECTIONS.values()))
    for name, binding in user_keys.BINDINGS.items():
        namespace, action, _ = actions.parse(binding.action)
        assert hasattr(LexiplugApp if namespace == "app" else owners[name], f"action_{action}")


def test_the_template_lists_every_command_with_its_own_keys_and_none_clash(keys_file):
    keys_file.write_text(user_keys.template())
    assert user_keys.load_keymap() == {}
    usual = {name: user_keys.keys_of(each) for name, each in user_keys.BINDINGS.items()}
    lines = user_keys.template().splitlines()
    keys_file.write_text("\n".join(line[2:] for line in lines if " = " in line))
    assert user_keys.load_keymap().keys() == usual.keys()
    assert {name: user_keys.keys_of(each) for name, each in user_keys.BINDINGS.items()} == usual


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('corpus.acept = "z"', "Did you mean corpus.accept"),
        ('corpus.accept = "u"', "u would be both corpus.accept and main.undo"),
        ('corpus.accept = "control z"', "is no key"),
        ("\ncorpus.accept = z", "line 2"),
    ],
)
def test_a_fault_in_the_keys_is_named(keys_file, text, cause):
    keys_file.write_text(text)
    with pytest.raises(InputError, match=cause):
        user_keys.load_keymap()


async def test_changed_keys_work_and_show_in_the_footer_help_palette_and_advice(
    launch, db, stored, keys_file
):
    text = (
        '[corpus]\nwrite = "z"\nsort = "f"\nfilter = "s"\n[main]\nstatistics = "Ctrl+T"\nquit = []'
    )
    keys_file.write_text(text, encoding="utf-8-sig")
    async with launch(db, size=(160, 40)) as user:
        await user.press("w", "q", "z", *"a heap", "enter", "f")
        assert definitions(stored, "bank")[1:] == ["a heap"] and "Sort the lines" in user.screen
        await user.press("escape", "ctrl+t")
        await user.sees("entries")
        await user.press("escape", "a")
        assert "Press z to write" in user.screen and "z write" in user.screen
        await user.press("?")
        assert "z                   Write a definition" in user.screen
        await user.press("escape", ":", *"sttstcs")
        assert "Statistics" in user.screen and "ctrl+t" in user.screen


async def test_with_a_faulty_file_the_app_says_so_and_has_its_usual_keys(launch, db, keys_file):
    keys_file.write_text('corpus.sort = "z"\ncorpus.accept = "u"')
    async with launch(db) as user:
        await user.sees("Your keys are not in use")
        await user.press("escape", "s")
        assert "Sort the lines" in user.screen


async def test_the_less_used_keys_of_the_manual(launch, db, stored, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with launch(db) as user:
        await user.press(".", ",", "S")
        assert "Corpus · bank" in user.screen and "a sample" in user.screen
        await user.press("escape", "f", *"cloud", "enter", *"lll", "o")
        await user.sees("Corpus · cloud")
        await user.look_up("harbour")
        await user.press("]", "]", "shift+tab", "y")
        assert user.app.clipboard == definitions(stored, "harbour")[1]
        await user.press("escape", "X", "g", "enter")
        await user.sees("Add an example to sense 1 of harbour")
        first, second = definitions(stored, "harbour")
        await user.press("shift+tab", "J", "i")
        assert definitions(stored, "harbour") == [second, first]
        assert "typed by lexiplug" in user.screen.split("Provenance of sense 2")[1]
        await user.press("escape", "B", *"bank", "enter")
        assert stored.lookup("harbour")[0].parent_id == stored.lookup("bank")[0].id
        await user.press("u", "ctrl+p", *"stop the model", "enter")
        await user.sees("model off")
        await user.press("I", *"demo.d")
        await user.sees("demo.db")
        await user.press("right")
        assert user.app.focused.read() == "demo.db"
        await user.press("escape", "p", *"one", "ctrl+j", *"two")
        assert user.app.focused.read() == "one\ntwo"


async def test_one_burst_crosses_panes_dialogs_and_saves_in_order(launch, db, stored):
    search = ["/", *"spxx", "backspace", "backspace", *"ring", "enter"]
    typing = [*"big pile", *["backspace"] * 4, *"coil", "home", *"a ", "end", "enter"]
    async with launch(db) as user:
        await user.press(*search, "w", *typing, "shift+tab", "a")
        user.app.post_message(events.Paste("a sou"))
        await user.press(*"rce", "enter", "K", ".", ":", *"undo", "enter", "U")
    assert definitions(stored, "spring") == ["a source", "a big coil"]


async def test_a_save_that_has_to_wait_leaves_the_app_alive_and_later_keys_in_order(
    launch, db, stored, monkeypatch
):
    waiting, free, save = threading.Event(), threading.Event(), Dictionary.save

    def slow(*arguments):
        waiting.set()
        free.wait()
        return save(*arguments)

    async with launch(db) as user:
        monkeypatch.setattr(Dictionary, "save", slow)
        await user.press("shift+tab", "a", *"one")
        for key in ("enter", "a", *"two", "enter"):
            user.app.simulate_key(key)
        await user.until(waiting.is_set)  # This runs on the app's own loop.
        free.set()
        await user.settle()
    assert definitions(stored, "bank")[1:] == ["one", "two"]


async def test_ctrl_u_clears_a_whole_wrapped_field_and_ctrl_z_brings_it_back(launch, db):
    text = "a very long definition " * 8
    async with launch(db) as user:
        await user.press("w")
        user.app.post_message(events.Paste(text))
        await user.press("left", "ctrl+u")
        assert user.app.focused.text == ""
        await user.press("ctrl+z")
        assert user.app.focused.text == text
