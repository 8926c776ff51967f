from functools import partial

import psutil
from textual import events

from lexiplug.dictionary import Entry, Example, Sense, StoredDraft

CLOUD = "A bank of grey cloud was building over the hills to the west."


def senses(stored, word):
    return [sense for entry in stored.lookup(word, exact=True) for sense in entry.all_senses()]


async def on_the_cloud_line(user):
    await user.press("f", *"cloud", "enter")
    await user.sees("third meaning of bank")


async def test_keys_respond_while_drafts_stream_and_esc_cancels(launch, db, fakes, tmp_path):
    gate = tmp_path / "gate"
    async with launch(db, drafter=partial(fakes.FakeDrafter, gate=gate)) as user:
        await user.sees("half written")
        await user.press("a")
        await user.sees("There is no draft yet")
        await user.press("escape")
        await user.sees("Stopped.")
        await user.until(lambda: user.app.drafter.running is None)
        assert not user.app.drafter.results
        gate.touch()
        await user.press("m")
        await user.sees("third meaning of bank")


async def test_the_next_line_is_drafted_ahead_and_n_is_obeyed(launch, db):
    async with launch(db, count=2) as user:
        await user.until(lambda: len(user.app.drafter.results) == 2)
        await user.press("j")
        assert "2 second meaning" in user.screen and "third" not in user.screen


async def test_reject_more_accept_and_undo(launch, db, stored):
    async with launch(db) as user:
        await on_the_cloud_line(user)
        await user.press("r", "m")
        await user.sees("5 sixth meaning of bank")
        assert "first meaning" not in user.screen
        await user.press("4", "a", "a")
        await user.sees("already in the entry")
        new = senses(stored, "bank")[1]
        assert (new.definition, new.provenance.outcome) == ("fifth meaning of bank", "accepted")
        assert [(each.text, each.title) for each in new.examples] == [(CLOUD, "lexiplug sample")]
        await user.press("u")
        assert len(senses(stored, "bank")) == 1 and "✓ fifth" not in user.screen
    async with launch(db) as user:
        await on_the_cloud_line(user)
        assert "first meaning" not in user.screen
        await user.press("U")
        assert len(senses(stored, "bank")) == 2


async def test_a_draft_goes_to_the_homograph_on_screen(launch, db, stored):
    second = stored.save(Entry("bank", "noun", homograph=2))
    async with launch(db) as user:
        await user.press("g", ".")
        await user.sees("third meaning")
        assert user.entry_pane.entry.id == second.id
        await user.press("a")
    assert len(stored.get(second.id).senses) == 1


async def test_any_word_or_phrase_is_selected_by_keys(launch, db, stored):
    async with launch(db) as user:
        await on_the_cloud_line(user)
        await user.press("l", "right", "L")
        await user.sees("third meaning of grey cloud")
        await user.press("H", *"llllll")
        await user.sees("Drafts · hill")
        await user.sees("third meaning of hills")
        await user.press("t", *"hillock", "enter")
        await user.sees("Drafts · hillock")
        await user.sees("third meaning of hills")
        await user.press("a")
    (sense,) = senses(stored, "hillock")
    assert CLOUD[slice(*sense.examples[0].span)] == "hills"


async def test_the_mouse_selects_in_the_line_and_in_the_sentence(launch, db):
    async with launch(db) as user:
        await on_the_cloud_line(user)
        await user.pilot.click(offset=user.place_of("cloud", below="Corpus ·"))
        await user.sees("Drafts · cloud")
        await user.pilot.mouse_down(offset=user.place_of("grey", below="Drafts ·"))
        x, y = user.place_of("cloud", below="Drafts ·")
        user.app.post_message(events.MouseMove(None, x, y, 1, 0, 1, False, False, False))
        await user.sees("Drafts · grey cloud")
        await user.sees("third meaning of grey cloud")
        await user.pilot.click(offset=user.place_of("accept", below="Drafts ·"))
        await user.sees("Saved sense 1 of grey cloud")
        await user.pilot.click(offset=user.place_of("help", below="Drafts ·"))
        await user.sees("esc close")
        await user.pilot.click(offset=user.place_of("esc close"))
        await user.sees_no("esc close")


async def test_the_model_completes_first_words_and_provenance_says_who_wrote(launch, db, stored):
    async with launch(db) as user:
        await on_the_cloud_line(user)
        await user.press("w", *"a long ")
        await user.sees("a long first meaning of bank")
        await user.press("right")
        await user.press("enter")
        await user.press("w", *"a heap ")
        await user.sees("a heap first meaning of bank")
        await user.press("enter")
    assert [(s.definition, s.provenance.kind) for s in senses(stored, "bank")[1:]] == [
        ("a long first meaning of bank", "drafted"),
        ("a heap", "typed"),
    ]


async def test_a_completion_that_passes_the_edge_of_its_field_is_shown_whole(launch, db):
    async with launch(db) as user:
        await user.press("w", *"a long and rather steep slope beside a ")
        await user.sees("→ a long and rather steep slope beside a first meaning of bank")


async def test_a_rough_gloss_is_rewritten_and_undo_brings_it_back(launch, db, stored, fakes):
    async with launch(db, drafter=fakes.Unsure) as user:
        await on_the_cloud_line(user)
        assert "noun  ! a guess  ! repeats Open" in user.screen
        await user.press("w", "ctrl+r")
        await user.sees("Type a rough definition first")
        for gloss, keys in (("heap", ()), ("pile", ("ctrl+z",))):
            await user.press(*gloss, "ctrl+r")
            await user.sees(f"{gloss} as third meaning of bank")
            assert user.screen.split("Rewrite “")[1].split("use it")[0].count("! a guess") == 3
            await user.press("escape", "ctrl+r", "down", "enter")
            await user.sees("Ctrl+Z brings back")
            await user.press(*keys, "enter")
            await user.press("w")
    assert [(s.definition, s.provenance.kind) for s in senses(stored, "bank")[1:]] == [
        ("heap as second meaning of bank", "drafted"),
        ("pile", "typed"),
    ]


async def test_a_stored_sense_is_rewritten_from_its_example(launch, db, stored):
    tie = Sense("tie up", examples=(Example("We moored the boat."),))
    stored.save(Entry("moor", "verb", (Sense("stay put"), tie)))
    async with launch(db) as user:
        await user.look_up("moor")
        await user.press("j", "e", "ctrl+r")
        await user.sees("Rewriting needs a sentence")
        await user.press("escape", "j", "e", "ctrl+r")
        await user.sees("third meaning of moored")
        await user.press("enter", "!", "enter")
    _, new = senses(stored, "moor")
    assert (new.id, new.definition) == (tie.id, "tie up as first meaning of moored!")
    assert (new.provenance.model, new.provenance.outcome, len(new.examples)) == (
        "fake",
        "edited",
        1,
    )


async def test_an_edited_draft_can_replace_a_definition(launch, db, stored):
    async with launch(db) as user:
        await on_the_cloud_line(user)
        await user.press("e", "!", "tab", "right", "right")
        await user.sees("sense 1 of bank (noun), in place of")
        await user.press("enter")
    assert [sense.definition for sense in senses(stored, "bank")] == ["first meaning of bank!"]


async def test_a_line_is_attached_to_the_marked_or_the_chosen_sense(launch, db, stored):
    async with launch(db) as user:
        await user.look_up("harbour")
        await user.press("f", *"boats", "enter")
        await user.sees("1 line")
        await user.press("x")
        await user.sees("which sense?")
        await user.press("down", "enter", "x")
        await user.sees("already an example of sense 2")
        await user.press("[", "x")
    assert [len(sense.examples) for sense in senses(stored, "harbour")] == [2, 2]


async def test_a_line_is_attached_to_the_sense_of_a_subentry(launch, db, stored, fakes):
    (bank,) = stored.lookup("bank", exact=True)
    stored.save(Entry("cloud bank", "noun", (Sense("a mass of cloud"),), parent_id=bank.id))
    async with launch(db, drafter=fakes.missing) as user:
        await user.press("f", *"cloud", "enter", "x", "G", "enter")
        await user.sees("Add an example to sense 1 of cloud bank")
        assert user.entry_pane.word == "bank" and "Corpus · bank" in user.screen
    assert [each.text for each in senses(stored, "cloud bank")[0].examples] == [CLOUD]


async def test_a_dictionary_set_to_a_regional_tag_finds_forms_and_drafts(launch, db, stored):
    async with launch(db) as user:
        await user.command("settings")
        await user.press("tab", *"-GB", "enter")
        await user.look_up("run")
        await user.press("p", *"She ran the shop.", "enter")
        await user.sees("third meaning of ran")
        assert {request.usage.lang for request in user.app.drafter.results} == {"en"}
        await user.press("a")
    assert stored.settings.lang == "en-GB"
    assert "first meaning of ran" in [sense.definition for sense in senses(stored, "run")]


async def test_a_library_that_reads_standard_input_does_not_hang_the_model(launch, db, fakes):
    async with launch(db, drafter=fakes.reading_standard_input) as user:
        await user.sees("third meaning of bank")


async def test_a_pasted_sentence_is_drafted_from(launch, db, stored):
    async with launch(db) as user:
        user.app.post_message(events.Paste("They banked\non good weather."))
        await user.sees("third meaning of banked")
        await user.press("escape", "p", *"The cafe\u0301 is shut.", "enter")
        await user.sees("Drafts · café")
        await user.sees("third meaning of café")
        await user.press("a", "y")
        assert user.app.clipboard == "The café is shut."
    assert senses(stored, "café")[0].definition == "first meaning of café"


async def test_an_undefined_sense_is_drafted_from_its_example(launch, db, stored):
    stored.save(Entry("moor", "verb", (Sense(examples=(Example("We moored the boat."),)),)))
    async with launch(db) as user:
        await user.look_up("moor")
        await user.press("j", "w")
        await user.sees("third meaning of moored")
        await user.press("a")
    assert [sense.definition for sense in senses(stored, "moor")] == ["first meaning of moored"]


async def test_the_review_queue_needs_no_model(launch, db, stored, fakes):
    stored.save_drafts(
        StoredDraft(word, f"{word} draft {n}", Example(f"A {word} here.", (2, 5)), "m", 1 / n)
        for word in ("ash", "elm", "oak")
        for n in (1, 2)
    )
    async with launch(db, drafter=fakes.missing) as user:
        await user.sees("3 to review")
        await user.press("R", "2", "enter", "D", "r", "e", "!", "enter")
        await user.sees("Nothing to review")
    assert [[s.definition for s in senses(stored, word)] for word in ("ash", "elm", "oak")] == [
        ["ash draft 2"],
        [],
        ["oak draft 2!"],
    ]


async def test_in_review_own_words_settle_a_line_and_its_part_of_speech_can_be_put_right(
    launch, db, stored, fakes
):
    stored.save_drafts(
        StoredDraft(word, "a tall tree", Example(f"A {word} here.", (2, 5)), "m", 0.5, pos=pos)
        for word, pos in (("ash", "noun"), ("elm", "adj"))
    )
    async with launch(db, drafter=fakes.missing) as user:
        await user.sees("2 to review")
        await user.press("R", "w", *"a grey tree", "enter")
        await user.sees("1 to review")
        await user.press("u")
        await user.sees("2 to review")
        await user.press("U")
        await user.sees("1 to review")
        await user.press("e", "tab", "tab", *["backspace"] * 3, *"noun", "enter")
        await user.sees("Nothing to review")
    found = [entry for word in ("ash", "elm") for entry in stored.lookup(word, exact=True)]
    assert [(each.pos, each.senses[0].definition) for each in found] == [
        ("noun", "a grey tree"),
        ("noun", "a tall tree"),
    ]


async def test_a_missing_model_is_reported_and_blocks_nothing(launch, db, stored, fakes):
    async with launch(db, drafter=fakes.missing) as user:
        await user.sees("There is no model called [nonesuch].")
        await user.press("w", *"a heap", "enter")
    assert senses(stored, "bank")[1].definition == "a heap"


async def test_a_killed_model_is_reported_and_restarts_on_request(launch, db, fakes, tmp_path):
    async with launch(db, drafter=partial(fakes.DiesOnce, gate=tmp_path / "died")) as user:
        await user.sees("perhaps for lack of memory")
        await user.press("m")
        await user.sees("third meaning of bank")


async def test_a_download_shows_its_size_and_ends_with_esc_or_quitting(launch, db, fakes):
    before = set(psutil.Process().children())
    async with launch(db, drafter=fakes.downloading) as user:
        await user.sees("Downloading the decoder (6.2 GB)")
        assert "━ 25%" in user.screen
        await user.press("escape", "j")
        await user.sees("model off")
        await user.until(lambda: set(psutil.Process().children()) == before)
        await user.press("m")
        await user.sees("25%")
        (child,) = set(psutil.Process().children()) - before
        await user.press("q")
    assert not psutil.wait_procs([child], timeout=10)[1]


async def test_undoing_a_rejection_asks_the_model_for_nothing(launch, db, stored):
    stored.save_drafts([StoredDraft("ash", "a tree", Example("An ash here.", (3, 6)), "m")])
    async with launch(db) as user:
        await user.press("R")
        await user.sees("a tree")
        await user.press("D")
        await user.sees("Nothing to review")
        await user.press("u")
        await user.sees("a tree")
        assert not user.corpus_pane.is_drafting
