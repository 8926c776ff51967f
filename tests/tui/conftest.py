import asyncio
import gc
import importlib
import os
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from lexiplug.tui.app import LexiplugApp
from lexiplug.tui.demo import build_demo
from textual import events
from textual.keys import _character_to_key

from lexiplug.dictionary import Dictionary

HERE = Path(__file__).parent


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

    async def settle(self):
        for _ in range(3):
            await self.pilot.pause(0.005)

    async def until(self, condition, patience=15):
        for _ in range(patience * 20):
            if condition():
                return
            await asyncio.sleep(0.05)
        pytest.fail(f"Waited in vain. The screen:\n{self.screen}")

    async def sees(self, text, patience=15):
        await self.until(lambda: text in self.screen, patience)

    async def sees_no(self, text):
        await self.until(lambda: text not in self.screen)

    async def look_up(self, word):
        await self.press("/", *word, "enter")
        await self.until(lambda: self.app.bench.desk.concordance.word == word)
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
    # On a busy machine too, a list is filled before the next key is read.
    monkeypatch.setattr("lexiplug.tui.widgets.lists._PATIENCE", 30)

    @asynccontextmanager
    async def launch(start=None, *, opener=fakes.FakeDrafter, size=(120, 40), **options):
        """`start` is a dictionary's path, a first step, or None for the welcome screen."""
        if isinstance(path := start, Path):
            start = lambda app: app.open(Dictionary.open(path))  # noqa: E731
        async with LexiplugApp(opener, start, **options).run_test(size=size) as pilot:
            user = User(pilot)
            await user.settle()
            yield user

    return launch
