from dataclasses import replace

import pytest

from lexiplug.dictionary import Dictionary, Entry, Example, Form, Sense, StorageError, editing


def entry(stored, word):
    (found,) = stored.lookup(word, exact=True)
    return found


def outline(stored, word):
    return {number: sense.definition for number, sense in entry(stored, word).numbered_senses()}


@pytest.fixture
def in_entry(launch, db, stored, fakes):
    """The app with the cursor on the head of “zed”, whose senses are one, two and three."""
    examples = (Example("a zed", (2, 5)), Example("another zed"))
    zed = stored.save(
        Entry("zed", "noun", (Sense("one", examples=examples), Sense("two"), Sense("three")))
    )
    return lambda: launch(db, entry_id=zed.id, drafter=fakes.missing)


async def test_every_field_of_a_new_entry_is_stored(in_entry, stored):
    fields = ["e\u0301lan", "nom", "m.", "x", "elɑ̃", "élans (pl.)", "eslan; élant", "formal, new"]
    async with in_entry() as user:
        await user.press(
            "n", *(key for text in [*fields, "Latin", "check"] for key in (*text, "tab"))
        )
        await user.press("right", "right", "enter")
        await user.sees("The homograph must be a whole number")
        await user.press(*["shift+tab"] * 7, "backspace")
        await user.press("2", "enter")
        await user.sees("élan² /elɑ̃/ nom m. (pl. élans) (also eslan, élant) (formal, new)")
    new = entry(stored, "élan")
    assert (new.etymology, new.notes, new.status) == ("Latin", ("check",), "reviewed")
    assert new.inflections == (Form("élans", "pl."),) and "new" in stored.settings.labels


async def test_untouched_fields_keep_what_a_form_cannot_show(in_entry, stored):
    odd = {"labels": ("a, b",), "notes": ("two\nlines",), "etymology": " \x1b[1m e\u0301 "}
    before = stored.save(replace(entry(stored, "zed"), **odd))
    async with in_entry() as user:
        await user.press("e", "tab", "tab", "m", "enter")
    assert entry(stored, "zed") == replace(before, gender="m")


async def test_senses_are_added_moved_nested_merged_split_and_deleted(in_entry, stored):
    async with in_entry() as user:
        await user.press("G", "K", "K", "a", *"four", "enter")
        assert outline(stored, "zed") == {"1": "three", "2": "four", "3": "one", "4": "two"}
        await user.press(">", "A", *"five", "enter", "<")
        assert list(outline(stored, "zed")) == ["1", "1.1", "1.2", "2", "3"]
        await user.press("d", "G", "m", "G", "enter")
        assert outline(stored, "zed") == {"1": "three", "1.1": "four", "2": "two; one"}
        await user.press("s", "tab", "tab", "right", "enter")
        assert [
            (sense.definition, [each.text for each in sense.examples])
            for sense in entry(stored, "zed").senses[1:]
        ] == [("two", ["a zed"]), ("one", ["another zed"])]
        await user.press("S")
        assert len(stored.lookup("zed")) == 2
        await user.press(*"u" * 10)
        assert outline(stored, "zed") == {"1": "one", "2": "two", "3": "three"}


async def test_examples_are_typed_edited_and_deleted(in_entry, stored):
    async with in_entry() as user:
        await user.press("j", "j", "e", "home")
        await user.press(*"Not ", "tab", *"Ann", "enter", "j", "d", "k", "x", *"Zeds.", "enter")
    examples = entry(stored, "zed").senses[0].examples
    assert examples == (Example("Not a zed", (6, 9), author="Ann"), Example("Zeds."))


async def test_a_cross_reference_survives_renumbering_and_can_be_followed(in_entry, stored):
    async with in_entry() as user:
        await user.press("G", "r", *"frug", "enter", "G", "enter", "down", "enter")
        await user.sees("→ synonym frugal 2")
        await user.press("G", "enter", "K")
        assert outline(stored, "frugal")["1"].startswith("(of a meal)")
        await user.look_up("zed")
        await user.sees("→ synonym frugal 1")
        await user.press("G", "d")
        assert not entry(stored, "zed").senses[2].references


async def test_subentries_status_history_and_deleting_an_entry(in_entry, stored):
    async with in_entry() as user:
        await user.press("b", *"from a to zed", "tab", *"idiom", "enter")
        await user.sees("▪ from a to zed idiom")
        await user.press("a", *"wholly", "enter")
        await user.sees("3 three")
        sub = entry(stored, "from a to zed")
        assert (sub.parent_id, sub.senses[0].definition) == (entry(stored, "zed").id, "wholly")
        await user.press("g", "t", "G", "enter", "H")
        await user.sees("Mark zed as final")
        await user.press("escape", "d", "escape")
        assert entry(stored, "zed").status == "final"
        await user.press("d", "enter")
        assert not stored.lookup("zed")
        await user.press("u")
        await user.sees("3 three")


async def test_entries_merge(in_entry, stored):
    async with in_entry() as user:
        await user.press("m", *"frugal", "enter")
        await user.sees("5 adj (of a meal)")
    assert not stored.lookup("frugal", exact=True)


async def test_searching_headwords_definitions_and_statuses(in_entry, stored):
    stored.save_all([Entry(f"word{n:03}") for n in range(250)], "Fill")
    async with in_entry() as user:
        await user.press("/", *"HÁRB")
        await user.sees("to hide and protect")
        await user.press("enter", "/", *"word", *["pagedown"] * 9)
        await user.sees("word249")
        assert user.entry_pane.word == "word249"
        await user.press("escape", "F", *"easily bro", "enter")
        await user.sees("brittle /")
        await user.command("by status")
        await user.press("G", "enter")
        await user.sees("Headwords · final")
        assert user.app.main_screen.headwords.rows.total == 2


async def test_working_through_the_new_entries_skips_none(in_entry, stored):
    async with in_entry() as user:
        await user.command("by status")
        await user.press(
            "down", "enter", "enter", "shift+tab", "t", "enter", "a", *"sour", "enter", "."
        )
        assert entry(stored, "bitter").status == "drafted"
        assert user.entry_pane.word == "charge" and "Headwords · new" in user.screen


async def test_a_file_that_fails_under_the_app_ends_it_with_a_message(
    in_entry, monkeypatch, capsys
):
    def damaged(*arguments):
        raise StorageError("The file is [damaged].")

    with pytest.raises(StorageError):
        async with in_entry() as user:
            monkeypatch.setattr(Dictionary, "get", damaged)
            user.app.simulate_key("comma")
            await user.until(lambda: user.app.return_code == 1)
    said = capsys.readouterr().err
    assert "The file is [damaged]." in said and "Traceback" not in said


async def test_another_editors_change_is_never_overwritten_silently(in_entry, stored):
    def bob_sets(**fields):
        zed = entry(stored, "zed")
        stored.save(editing.update_sense(zed, zed.senses[0].id, **fields))

    async with in_entry() as user:
        await user.press("j", "e", "!")
        bob_sets(gloss="his gloss")
        await user.press("enter")
        first = entry(stored, "zed").senses[0]
        assert (first.definition, first.gloss) == ("one!", "his gloss")
        await user.press("e", "?")
        bob_sets(definition="uno")
        await user.press("enter")
        await user.sees("Another editor has changed the definition to “uno”.")
        assert outline(stored, "zed")["1"] == "uno"
        await user.press("enter")
        assert outline(stored, "zed")["1"] == "one!?"
        bob_sets(definition="eins")
        await user.sees("1 eins")


async def test_deleting_what_another_editor_just_changed_is_refused(in_entry, stored):
    async with in_entry() as user:
        await user.press("d")
        stored.save(replace(entry(stored, "zed"), etymology="Greek"))
        await user.press("enter")
        await user.sees("Changed elsewhere")
    assert entry(stored, "zed").etymology == "Greek"


async def test_typed_text_outlives_the_app_and_takes_two_escapes_to_discard(in_entry, stored):
    async with in_entry() as user:
        await user.press("G", "a", *"half a thought")
    async with in_entry() as user:
        await user.sees("half a thought")
        await user.press("enter", "a", *"junk", "escape")
        await user.sees("Press Esc again")
        await user.press("escape")
    assert outline(stored, "zed")["4"] == "half a thought"
    assert stored.unsaved.all() == {}


async def test_typed_text_is_offered_only_to_its_author(in_entry, monkeypatch):
    async with in_entry() as user:
        await user.press("a", *"mine")
    monkeypatch.setenv("LEXIPLUG_AUTHOR", "cy")
    async with in_entry() as user:
        await user.press("a")
        assert "New sense of zed" in user.screen and "mine" not in user.screen


async def test_typed_text_is_shown_even_if_its_entry_has_gone(in_entry, stored):
    async with in_entry() as user:
        await user.press("a", *"orphan")
    stored.delete(entry(stored, "zed"))
    async with in_entry() as user:
        await user.sees("orphan")
        await user.press("enter")
        assert user.app.clipboard == "orphan"


async def test_a_failed_save_keeps_the_form_and_its_text(in_entry, stored, monkeypatch):
    def full(*arguments):
        raise StorageError("The disk is full.")

    async with in_entry() as user:
        with monkeypatch.context() as patch:
            patch.setattr(Dictionary, "save", full)
            await user.press("a", *"precious", "enter")
            await user.sees("The disk is full.")
        await user.press("enter")
    assert outline(stored, "zed")["4"] == "precious"


async def test_settings_statistics_and_backup(in_entry, stored, db):
    async with in_entry() as user:
        await user.command("settings")
        await user.press("!", "tab", *"_GB", "enter")
        assert (stored.settings.title, stored.settings.lang) == ("English demo!", "en-GB")
        await user.command("statistics")
        await user.sees("16  entries")
        await user.press("escape")
        await user.command("back up")
        await user.sees("The copy is")
    assert len(list(db.parent.rglob("*.db"))) == 2
