"""Senses and house style in the app, with the shipped selector in its own process."""

import pytest
from textual import events
from words import MONEY, MONEY_LINES, RIVER_LINES, write_words

from lexiplug.dictionary import Dictionary

pytestmark = pytest.mark.slow

LOADING = 600


def margin_of(user, text):
    x, y = user.place_of(text, below="Corpus ·" if "Corpus ·" in user.screen else "Worst fit")
    return user.screen.splitlines()[y][:x].rpartition("│")[2][:5].strip()


async def test_lines_show_their_sense_and_follow_the_editor(launch, tmp_path):
    db = write_words(tmp_path / "house.db", bank=(MONEY,))
    async with launch(db, matches=True) as user:
        await user.look_up("bank")
        await user.until(lambda: margin_of(user, "charges high") == "1", LOADING)
        await user.press("N")
        await user.sees("Worst fit first", LOADING)
        worst = user.corpus_pane.selection.line.text
        assert worst in RIVER_LINES and "fits no sense" in user.screen
        await user.press("w", *"land by a river", "enter")
        await user.sees("fits noun sense 2")
        await user.until(lambda: [margin_of(user, t) for t in ("grassy", "muddy")] == ["2", "2"])

        await user.press("Y")
        await user.sees("In place of “bank”")
        assert "shore" in user.screen
        await user.press("escape", "M", *"talk quietly", "enter")
        await user.sees("Looked up by meaning", LOADING)
        await user.press("enter")
        assert user.entry_pane.word == "whisper"


async def test_a_whole_entry_is_sorted_corrected_and_saved_as_one_change(launch, tmp_path, fakes):
    db = write_words(tmp_path / "house.db", bank=())
    async with launch(db, drafter=fakes.Unsure, matches=True) as user:
        await user.look_up("bank")
        await user.sees("Nearest definitions, looked up", LOADING)
        await user.press("A")
        await user.sees("Senses of “bank” · 7 lines", LOADING)
        sorting = user.app.screen

        def sizes():
            return [len(group.lines) for group in sorting.grouping.groups]

        assert sizes() == [4, 3]
        await user.press("m", "enter")
        await user.until(lambda: sizes() == [7])
        await user.press("s")
        await user.until(lambda: sizes() == [4, 3] and user.app.screen is sorting)
        await user.press("down")
        moved = sorting.list.current[1]
        await user.press("t", "enter")
        await user.until(lambda: sorting.grouping.groups[0].lines[-1] == moved)
        await user.sees_no("Drafting…")
        assert user.screen.count("noun  ! a guess  ! repeats Open English WordNet") == 2
        await user.press("home", "space", "d")
        assert "2 skipped" in user.screen and sorting.grouping.groups[1].unfolded
        await user.press("d", "n")
        await user.sees("1 second meaning")
        await user.press("n", "n", "home", "e", *" by the bank")
        await user.sees("It uses “bank” itself")
    async with launch(db) as user:  # The first run ended in the middle of that edit.
        await user.sees("what you were grouping")
        await user.sees("of bank by the bank  noun  4 lines")
        assert user.app.screen.grouping.groups[0].lines[-1] == moved
        await user.until(lambda: user.app.drafter.results)
        await user.press("home", "e", "ctrl+r")
        await user.sees("by the bank as third meaning")
        await user.press("enter", "!", "enter")
        await user.sees("as first meaning of bank!  noun  4 lines")
        await user.press("escape")
        await user.sees("Press Esc again")
        await user.press("enter")
        await user.sees("Saved 2 senses")
        with Dictionary.open(db) as stored:
            (entry,) = stored.lookup("bank")
            assert [sense.provenance.outcome for sense in entry.senses] == ["edited", "accepted"]
            assert len(entry.senses[0].provenance.lines) == 4
            examples = [each.text for sense in entry.senses for each in sense.examples]
            assert len(examples) == 6 and set(examples) <= {*MONEY_LINES, *RIVER_LINES}
            assert not stored.unsaved.all()
            await user.press("u")
            await user.until(lambda: not stored.lookup("bank"))


async def test_a_reference_in_another_language_is_pointed_out(launch, db, tmp_path):
    Dictionary.open(french := tmp_path / "fr.db", create=True, lang="fr").close()
    async with launch(db) as user:
        await user.command("Settings")
        await user.press("shift+tab", "shift+tab")
        user.app.post_message(events.Paste(str(french)))
        await user.until(lambda: user.app.focused.read())
        await user.press("enter")
        await user.sees("fr.db is in 'fr'")


async def test_house_rules_apply_while_typing_and_to_the_whole_dictionary(launch, tmp_path):
    db = write_words(tmp_path / "house.db")
    async with launch(db) as user:
        await user.look_up("bank")
        await user.press("w", *"to bank")
        await user.sees("reads like a verb’s definition")
        await user.press("escape", "escape", "V")
        await user.sees("Nothing found")
        await user.press("escape")
        await user.command("House rules")
        await user.press("tab", "backspace", "backspace")
        await user.press(*"10", "enter", "V")
        await user.sees("the limit is 10")
        await user.press("enter", "escape", "A")
        await user.sees("Sense matching is off")
