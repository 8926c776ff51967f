"""Set UPDATE_SNAPSHOTS=1 to rewrite the snapshots, then read their diff."""

import os
import random
from functools import partial
from pathlib import Path

import pytest
from lexiplug.tui import keymap
from lexiplug.tui.themes import DARK, LIGHT
from lexiplug.tui.typesetting.sense_marks import margin
from lexiplug.tui.user_keys import keys_of
from rich.cells import cell_len
from textual.color import Color

from lexiplug.corpus.store import Corpus
from lexiplug.dictionary import Entry, Example, Sense
from lexiplug.language.pos import PARTS_OF_SPEECH
from lexiplug.senses.types import MatchedSense, SenseMatch

HOSTILE = "[b]old[/] [/x] \x1b[31m 👩‍🔬 漢字 שלום \u202e $x \\"


@pytest.mark.parametrize(
    ("name", "size", "keys"),
    [
        ("narrow", (80, 24), []),
        ("wide", (150, 24), ["2"]),
        ("entry-form", (80, 24), ["shift+tab", "e"]),
    ],
)
async def test_snapshot(launch, db, name, size, keys):
    async with launch(db, size=size) as user:
        await user.press("s", "j", "j", "j", "enter")
        await user.sees("third meaning of bank")
        await user.press(*keys)
        snapshot = Path(__file__).parent / "snapshots" / f"{name}.txt"
        if os.environ.get("UPDATE_SNAPSHOTS"):
            snapshot.write_text(user.screen, encoding="utf-8")
        assert user.screen == snapshot.read_text(encoding="utf-8")


async def test_markup_and_escape_codes_are_shown_as_text(launch, db, stored, tmp_path):
    sense = Sense(HOSTILE, HOSTILE, examples=(Example(HOSTILE, author=HOSTILE),), labels=(HOSTILE,))
    stored.save(Entry("[/a]", HOSTILE, (sense,)), HOSTILE)
    text = tmp_path / "[red].txt"
    text.write_text("漢字 👩‍🔬 the [old] [/mill] \x1b[2J bank שלום.", encoding="utf-8")
    Corpus(stored).add([text], lang="en", author=HOSTILE)

    def check(expected):
        assert expected in user.screen
        assert not {"\x1b", "\u202e"} & set(user.screen)
        assert max(map(cell_len, user.screen.splitlines())) <= 120

    async with launch(db) as user:
        await user.look_up("bank")
        check("the [old] [/mill]")
        await user.look_up("[/a]")
        await user.press("F", *"old")
        check("[b]old[/] [/x] ␛[31m")
        await user.press("enter")
        for key in "eHsxt":
            await user.press(key)
            check("[b]old[/]" if key in "eHs" else "[/a]")
            await user.press("escape")


def test_the_margin_tells_apart_homographs_of_every_part_of_speech():
    def mark(pos):
        fit = SenseMatch(MatchedSense("", 0.9, pos, "12", "", ""), 0)
        return margin(fit, with_pos=True).plain.strip()

    assert len(set(map(mark, PARTS_OF_SPEECH))) == len(PARTS_OF_SPEECH)
    assert [mark("préposition"), mark("adjectif"), mark("")] == ["prep 12", "adj 12", "12"]


async def test_the_theme_switches_and_is_remembered(launch, db):
    async with launch(db) as user:
        await user.command("theme")
    async with launch() as user:
        assert user.app.screen.styles.background == Color.parse(LIGHT.background)


@pytest.mark.parametrize("theme", [DARK, LIGHT], ids=lambda theme: theme.name)
def test_text_is_legible_on_every_background(theme):
    def luminance(colour):
        linear = [((part + 0.055) / 1.055) ** 2.4 for part in Color.parse(colour).normalized]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    inks = [theme.foreground, theme.primary, theme.secondary, theme.accent, theme.success]
    for ink in (*inks, theme.error, theme.variables["text-muted"]):
        for paper in (theme.background, theme.surface, theme.variables["cursor-row"]):
            dark, light = sorted(map(luminance, (ink, paper)))
            assert light / dark >= 4.5, (ink, paper)


@pytest.mark.parametrize(("seed", "size"), [(1, (80, 24)), (2, (30, 8))])
async def test_random_keys_never_crash_the_app(launch, db, tmp_path, monkeypatch, seed, size):
    monkeypatch.chdir(tmp_path)
    # Not the keys that quit, nor those that lead to a file name, the network or a long run.
    avoided = ("quit", "export", "import", "texts", "palette", "wiktionary", "retrain", "verify")
    bindings = keymap.CORPUS + keymap.ENTRY + keymap.MAIN
    keys = sorted({k for each in bindings if not each.id.endswith(avoided) for k in keys_of(each)})
    keys += ["enter", "escape", "tab", "down"] * 8
    choose = partial(random.Random(seed).choices, keys)
    async with launch(db, size=size) as user:
        for _ in range(12):
            await user.press(*choose(k=10))
        assert user.app.is_running
