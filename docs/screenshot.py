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
from lexiplug.tui.demo import build_demo, open_demo
from lexiplug.tui.processes.worker import Failure

from lexiplug.api import open_drafter

SIZE = (104, 31)


async def drafts_arrive(app: LexiplugApp) -> None:
    assert app.bench
    desk = app.bench.desk
    while desk.is_drafting or not desk.matcher.fits:
        await asyncio.sleep(0.2)
    if isinstance(app.assistant.state, Failure):
        raise SystemExit(app.assistant.state.text)
    if not desk.drafts.list.current:
        raise SystemExit("The model gave no draft for that line.")


async def picture(arguments: argparse.Namespace, demo: Path) -> str:
    start = partial(open_demo, lang=arguments.lang, path=demo)
    app = LexiplugApp(partial(open_drafter, arguments.model), start, sense_options={})
    async with app.run_test(size=SIZE) as pilot:
        await pilot.press("/", *arguments.word, "enter")
        await drafts_arrive(app)
        await pilot.press("a", *["down"] * (arguments.line - 1))
        await drafts_arrive(app)
        assert app.bench
        app.bench.say("")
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
        os.environ |= {"XDG_STATE_HOME": home, "LEXIPLUG_AUTHOR": "editor"}
        build_demo(demo := Path(home) / "demo.db", arguments.lang)
        svg = asyncio.run(picture(arguments, demo))
    # Rich links to a web font, which a README image may not fetch.
    arguments.output.write_text(re.sub(r"@font-face \{.*?\}", "", svg, flags=re.S), "utf-8")


if __name__ == "__main__":
    main()
