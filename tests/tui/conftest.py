import asyncio
import gc
import importlib
import os
import shutil
import time
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import pytest
from lexiplug.tui.app import LexiplugApp
from lexiplug.tui.demo import build_demo
from lexiplug.tui.messages import DictionaryOpened
from lexiplug.tui.preferences import Preferences
from textual import events
from textual.keys import _character_to_key

from lexiplug.dictionary import Dictionary

HERE = Path(__file__).parent
PATIENCE = 120
"""Seconds after which a wait fails. No test that passes waits them out."""
NEVER = 3600


class User:
    """Presses keys and reads the screen."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def screen(self):
        strips = self.app.screen._compositor.render_strips()
        return "\n".join(strip.text.rstrip() for strip in strips) + "\n"

    async def press(self, *keys):
        """All at once, as from a fast typist on a slow connection."""
        for key in keys:
            named = len(key) > 1
            name = key if named else _character_to_key(key)
            self.app.post_message(events.Key(name, None if named else key))
        await self.settle()

    async def type(self, text, *then):
        await self.press(*text, *then)

    @property
    def corpus_pane(self):
        return self.app.main_screen.corpus_pane

    @property
    def entry_pane(self):
        return self.app.main_screen.entry_pane

    async def settle(self):
        """Until the keys have had their effect, and the lists have been filled and drawn."""

        def is_done():
            lists = self.app.screen.query("PagedList")
            is_filling = any(each.is_fetching and not each.is_slow for each in lists)
            return not self.app.typed_ahead and self.app.is_settled() and not is_filling

        for _ in range(2):
            await self.pilot.pause(0.002)
            await self.until(lambda: not self.app.is_running or is_done())

    async def until(self, condition, patience=PATIENCE):
        deadline = time.monotonic() + patience
        pause = 0.005
        while not condition():
            if time.monotonic() > deadline:
                pytest.fail(f"Waited in vain. The screen:\n{self.screen}")
            await asyncio.sleep(pause)
            pause = min(pause * 1.5, 0.2)  # Reading the screen takes time from what is awaited.

    async def sees(self, text, patience=PATIENCE):
        await self.until(lambda: text in self.screen, patience)

    async def sees_no(self, text):
        await self.until(lambda: text not in self.screen)

    async def look_up(self, word):
        await self.press("/", *word, "enter")
        await self.until(lambda: self.corpus_pane.concordance.word == word)
        await self.sees_no("Searching…")

    async def command(self, title):
        await self.press(":", *title, "enter")

    def place_of(self, text, below=""):
        lines = self.screen.splitlines()
        first = next(y for y, line in enumerate(lines) if below in line) + bool(below)
        y = next(y for y in range(first, len(lines)) if text in lines[y])
        return lines[y].index(text), y


@pytest.fixture(autouse=True)
def quick_collections():
    """Searching spaCy's and torch's objects for garbage would take a third of each test."""
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.fixture(autouse=True)
def no_wiktionary_site(private_user_folders, monkeypatch):
    """This is no web address, so a test that has no server of its own can reach none."""
    monkeypatch.setenv("LEXIPLUG_WIKTIONARY_URL", "nowhere")


@pytest.fixture
def fakes(monkeypatch):
    monkeypatch.syspath_prepend(HERE)
    monkeypatch.setenv("PYTHONPATH", str(HERE), prepend=os.pathsep)
    monkeypatch.setenv("LEXIPLUG_AUTHOR", "ann")
    return importlib.import_module("fake_drafter")


@pytest.fixture(scope="session")
def english_demo(tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "demo.db"
    build_demo(path, "en")
    return path


@pytest.fixture
def db(english_demo, tmp_path):
    return Path(shutil.copy(english_demo, tmp_path / "demo.db"))


@pytest.fixture
def stored(db):
    """The same file through a second editor's connection."""
    with Dictionary.open(db, author="bob") as dictionary:
        yield dictionary


@pytest.fixture
def launch(fakes, monkeypatch):
    # However busy the machine, work is over before the next key is read, and messages stay.
    monkeypatch.setattr("lexiplug.tui.widgets.paged_list.SLOW_SECONDS", NEVER)
    monkeypatch.setattr("lexiplug.tui.widgets.jobs.UNSEEN_SECONDS", NEVER)
    monkeypatch.setattr("lexiplug.tui.panes.top_bar.MESSAGE_SECONDS", NEVER)
    Preferences(has_offered_wiktionary=True).save()

    @asynccontextmanager
    async def launch(start=None, *, drafter=fakes.FakeDrafter, size=(120, 40), **options):
        """`start` is a dictionary's path, a flow, or None for the welcome screen."""
        if isinstance(start, Path):
            start = DictionaryOpened(Dictionary.open(start), options.pop("entry_id", ""))
        opener = partial(fakes.FakeProject, drafter)
        options = {"opener": opener, "matches": False} | options
        async with LexiplugApp(start=start, **options).run_test(size=size) as pilot:
            user = User(pilot)
            await user.settle()
            yield user

    return launch
