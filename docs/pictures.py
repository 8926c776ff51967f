"""Follow the tutorial with real key presses and a real model, and save its pictures.

Usage: python docs/pictures.py [--model standard] [--lang en] [--output FOLDER]
"""

import argparse
import asyncio
import os
import re
import tempfile
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from pathlib import Path

from lexiplug.tui.app import LexiplugApp
from lexiplug.tui.forms.sense_groups import SenseGroupsScreen
from lexiplug.tui.messages import DictionaryOpened
from lexiplug.tui.panes.corpus import CorpusPane
from lexiplug.tui.preferences import Preferences
from lexiplug.tui.processes.drafter import Unavailable
from textual.pilot import Pilot

from lexiplug.cli.main import main as lexiplug
from lexiplug.dictionary import Dictionary
from lexiplug.project import Project

DOCS = Path(__file__).resolve().parent
_SIZE = (104, 31)
_PATIENCE_SECONDS = 1800
"""The first drafts may have to wait for the model's download."""


class Reader:
    """Does in the app what the tutorial's reader does, and saves pictures in `folder`."""

    def __init__(self, app: LexiplugApp, pilot: Pilot[None], folder: Path) -> None:
        self.app = app
        self._pilot = pilot
        self._folder = folder

    @property
    def pane(self) -> CorpusPane:
        """The lines and their drafts."""
        assert self.app.main_screen
        return self.app.main_screen.corpus_pane

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait for the keys so far to take effect, and then for `condition`."""
        async with asyncio.timeout(_PATIENCE_SECONDS):
            await self._pilot.pause(0.05)
            while self.app.typed_ahead or not self.app.is_settled() or not condition():
                if isinstance(state := self.app.drafter.state, Unavailable):
                    raise RuntimeError(state.text)
                await asyncio.sleep(0.05)

    async def press(self, *keys: str) -> None:
        """Press keys, by Textual's names for them."""
        await self._pilot.press(*keys)
        await self.until(lambda: True)

    async def look_up(self, word: str) -> None:
        """Open a word's lines."""
        await self.press("/", *word, "enter")
        await self.until(lambda: self.pane.selection and self.pane.selection.headword == word)

    async def go_to(self, words: str) -> None:
        """Move to the line that has these words, and wait for its drafts and its sense."""
        pane = self.pane
        await self.press("home")
        for _ in range(pane.lines.total):
            if (line := pane.selection) and words in line.line.text:
                break
            await self.press("down")
        else:
            raise RuntimeError(f"No line has “{words}”.")
        await self.until(lambda: not pane.is_drafting)
        if pane.lines.margin_of:
            await self.until(lambda: line.usage in pane.matcher.fits or pane.matcher.failure)

    async def picture(self, name: str) -> None:
        """Save the screen as SVG."""
        await self._pilot.pause(0.2)
        svg = self.app.export_screenshot(title="lexiplug", simplify=True)
        # Rich links to a web font, which a picture in a page may not fetch.
        svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)
        (self._folder / f"{name}.svg").write_text(svg, encoding="utf-8")


async def english(reader: Reader) -> None:
    """Two senses of "spring", line by line."""
    await reader.look_up("spring")
    await reader.go_to("The swallows")
    await reader.press("a")
    await reader.go_to("Clear water")
    await reader.picture("drafts")
    await reader.press("b")
    await reader.picture("references")
    await reader.press("escape", "e", "enter")
    await reader.go_to("In late spring")
    await reader.press("X", "home", "enter")
    await reader.picture("entry")
    await reader.press("E", *"english.html", "enter")
    await reader.press("enter")


async def french(reader: Reader) -> None:
    """All the senses of "avocat" at once."""
    await reader.look_up("avocat")
    await reader.press("A")
    await reader.until(lambda: isinstance(reader.app.screen, SenseGroupsScreen))
    groups = reader.app.screen
    assert isinstance(groups, SenseGroupsScreen)
    drafts = groups.workspace.drafts
    wanted = [
        groups.grouping.request(group, drafts.count, drafts.hint)
        for group in groups.grouping.groups
        if group.wanted
    ]
    await reader.until(lambda: all(request in reader.app.drafter.results for request in wanted))
    await reader.picture("groups")
    await reader.press("enter")
    if reader.app.screen is groups:
        raise RuntimeError("The groups could not be saved.")
    await reader.press("E", *"french.html", "enter")
    await reader.press("enter")


STEPS = {"en": english, "fr": french}


async def follow(lang: str, opener: Callable[..., Project], folder: Path) -> None:
    """One language's half of the tutorial. Its files go in the current directory."""
    steps = STEPS[lang]
    db = f"{steps.__name__}.db"
    text = DOCS.parent / f"tui/sample/{lang}.txt"
    lexiplug(["corpus", "add", str(text), "--lang", lang, "--db", db], standalone_mode=False)
    Preferences(has_offered_wiktionary=True).save()
    app = LexiplugApp(opener, DictionaryOpened(Dictionary.open(Path(db).resolve())))
    async with app.run_test(size=_SIZE) as pilot:
        await steps(Reader(app, pilot, folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="standard")
    parser.add_argument("--lang", choices=STEPS, help="by default, both")
    parser.add_argument("--output", type=Path, default=DOCS / "pictures")
    arguments = parser.parse_args()
    folder = arguments.output.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home, chdir(home):
        # The pictures are to show a new user's screen, with no settings and no downloads.
        os.environ |= {f"XDG_{name}_HOME": home for name in ("CONFIG", "DATA", "STATE")}
        os.environ["LEXIPLUG_AUTHOR"] = "editor"
        for lang in [arguments.lang] if arguments.lang else STEPS:
            asyncio.run(follow(lang, partial(Project, model=arguments.model), folder))


if __name__ == "__main__":
    main()
