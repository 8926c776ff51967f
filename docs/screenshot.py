"""Drive the app on the demo with a real model, and save its screen for the README.

Usage: python docs/screenshot.py [--model standard] [--word bank] [--line 2] [--output FILE]

It accepts the best draft for the word's first line, and shows the drafts for another.
"""

import argparse
import asyncio
import os
import re
import tempfile
from functools import partial
from pathlib import Path

from lexiplug.tui.app import LexiplugApp
from lexiplug.tui.demo import build_demo
from lexiplug.tui.messages import DictionaryOpened
from lexiplug.tui.preferences import Preferences
from lexiplug.tui.processes.drafter import Unavailable

from lexiplug.dictionary import Dictionary
from lexiplug.project import Project

SIZE = (104, 31)


async def drafts_arrive(app: LexiplugApp) -> None:
    """Wait for the selected line's drafts, and for the senses in the margin."""
    assert app.main_screen
    pane = app.main_screen.corpus_pane

    def is_busy() -> bool:
        if app.typed_ahead or not app.is_settled() or pane.lines.is_fetching or pane.is_drafting:
            return True
        line, matcher = pane.selection, pane.matcher
        has_margin = pane.lines.margin_of and not matcher.failure
        return bool(line and has_margin and line.usage not in matcher.fits)

    await asyncio.sleep(0.2)  # The last key may not have left the queue yet.
    while is_busy():
        await asyncio.sleep(0.2)
    if isinstance(app.drafter.state, Unavailable):
        raise SystemExit(app.drafter.state.text)
    if not pane.drafts.list.current:
        raise SystemExit("The model gave no draft for that line.")


async def picture(arguments: argparse.Namespace, demo: Path) -> str:
    """The app's screen as SVG."""
    Preferences(has_offered_wiktionary=True).save()
    start = DictionaryOpened(Dictionary.open(demo))
    app = LexiplugApp(partial(Project, model=arguments.model), start)
    async with app.run_test(size=SIZE) as pilot:
        await pilot.press("/", *arguments.word, "enter")
        await drafts_arrive(app)
        await pilot.press("a", *["down"] * (arguments.line - 1))
        await drafts_arrive(app)
        assert app.main_screen
        app.main_screen.top_bar.say("")
        await pilot.pause()
        return app.export_screenshot(title="lexiplug demo", simplify=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="standard")
    parser.add_argument("--lang", default="en", choices=("en", "fr"))
    parser.add_argument("--word", default="bank")
    parser.add_argument("--line", type=int, default=2, help="the line whose drafts are shown")
    parser.add_argument("--output", type=Path, default=Path(__file__).with_suffix(".svg"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        # A new user's screen: no settings, and no Wiktionary, nor an address to fetch one from.
        os.environ |= {f"XDG_{name}_HOME": home for name in ("CONFIG", "DATA", "STATE")}
        os.environ |= {"LEXIPLUG_AUTHOR": "editor", "LEXIPLUG_WIKTIONARY_URL": "nowhere"}
        build_demo(demo := Path(home) / "demo.db", arguments.lang)
        svg = asyncio.run(picture(arguments, demo))
    # Rich links to a web font, which a README image may not fetch.
    arguments.output.write_text(re.sub(r"@font-face \{.*?\}", "", svg, flags=re.S), "utf-8")


if __name__ == "__main__":
    main()
