import threading
from functools import partial

import pytest
from lexiplug.tui.widgets.jobs import in_thread

from lexiplug.corpus.store import Corpus
from lexiplug.dictionary import Dictionary, Entry

TABLE = "headword,pos,definition\nash,noun,a grey tree\nelm,noun,a tall tree\n"


@pytest.fixture
def launch(launch, fakes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return partial(launch, drafter=fakes.missing)


def listed(user):
    lines = user.corpus_pane.lines
    return [lines.item(at) for at in range(lines.total)]


async def test_lines_are_aligned_sorted_filtered_and_sampled(launch, db):
    async with launch(db) as user:
        await user.sees("7 lines")
        rows = user.screen.split("Corpus ·")[1].splitlines()[1:8]
        assert len({row.rindex(" bank") for row in rows}) == 1
        await user.press("s", "j", "j", "enter")
        await user.sees("by right context")
        await user.sees("7 lines")
        following = [line.line.text[line.span[1] :].split()[0] for line in listed(user)]
        assert following == sorted(following)
        await user.press("f", "tab", "tab", "right", "enter")
        await user.sees("4 lines")
        assert {line.usage.form for line in listed(user)} == {"bank"}
        await user.press("f", *["tab"] * 4, "2", "enter")
        await user.sees("2 lines")
        await user.press("f", *"zebra", "enter")
        await user.sees("No line passes the filter")
        await user.press("escape")
        await user.sees("7 lines")


async def test_a_slow_query_leaves_the_keys_free(launch, db, monkeypatch):
    gate, search = threading.Event(), Corpus.search

    def slow(self, word, **options):
        assert word != "bitter" or gate.wait()
        return search(self, word, **options)

    async with launch(db) as user:
        await user.sees("7 lines")
        monkeypatch.setattr(Corpus, "search", slow)
        monkeypatch.setattr("lexiplug.tui.widgets.paged_list.SLOW_SECONDS", 0.5)
        await user.press(".")
        await user.sees("Searching…")
        await user.press(".")
        await user.sees("hard but easily broken")
        gate.set()
        await user.sees("Corpus · brittle · 2 lines")


async def test_wider_context_collocates_and_worklist(launch, db, tmp_path):
    (tmp_path / "t.txt").write_text(
        "".join(f"The {n} otters swam to the muddy bank. " for n in range(9))
    )
    async with launch(db) as user:
        await user.press("C", "enter", *"t.txt", "tab", *"Ann", "enter")
        await user.sees("16 lines")
        await user.press("c")
        await user.sees("16 hits")
        await user.sees("muddy")
        await user.press("enter")
        await user.sees("9 lines")
        await user.press("v")
        await user.sees("In context")
        assert user.screen.split("In context")[1].split("esc close")[0].count("otters") >= 4
        await user.press("escape", "W")
        await user.sees("9  otter")
        await user.press("enter")
        await user.sees("No entry yet")
        await user.press("C", "G", "enter", "enter")
        await user.sees("Removed t.txt")


async def test_a_first_time_user_gets_from_nothing_to_a_definition(launch, fakes, tmp_path):
    (tmp_path / "t.txt").write_text("An otter swam by. The otter dived. We saw the otter again.")
    async with launch(drafter=fakes.FakeDrafter, size=(80, 24)) as user:
        await user.press("j", "j", "enter", "tab", *"en glish", "enter")
        await user.sees("en glish”")
        await user.press(*["backspace"] * 6)
        await user.press("enter")
        await user.sees("No corpus yet")
        await user.press("C", *"missing.txt", "enter")
        await user.sees("no such file")
        await user.press("ctrl+u")
        await user.press(*"t.txt", "enter")
        await user.sees("3  otter")
        await user.press("enter")
        await user.sees("third meaning of otter")
        await user.press("a")
    async with launch() as user:
        await user.sees("dictionary.db")
        await user.press("enter")
        await user.sees("1 first meaning of otter")


async def test_import_from_the_welcome_screen_and_export(launch, tmp_path):
    (tmp_path / "trees.csv").write_text(TABLE)
    (tmp_path / "out.jsonl").write_text("mine")
    async with launch() as user:
        await user.press("j", "j", "j", "enter", *"trees.csv", "enter")
        await user.sees("Imported trees.csv")
        await user.press("enter")
        await user.sees("1 a grey tree")
        await user.press("E", *"out.jsonl", "enter")
        await user.sees("already exists")
        await user.press("escape")
        assert (tmp_path / "out.jsonl").read_text() == "mine"
        await user.press("E", *"out.jsonl", "enter", "enter")
        await user.sees("Exported")
    assert "a tall tree" in (tmp_path / "out.jsonl").read_text()
    with Dictionary.open(tmp_path / "trees.db") as dictionary:
        assert dictionary.stats().entries == 2


async def test_import_previews_maps_columns_and_reports_a_broken_file(launch, db, stored, tmp_path):
    (tmp_path / "t.csv").write_text(TABLE.replace("headword", "arbre"))
    (tmp_path / "bad.lift").write_text("<lift><entry></lift>")
    async with launch(db) as user:
        await user.press("I", *"bad.lift", "enter")
        await user.sees("bad.lift, line 1")
        await user.press("escape", "I", *"t.csv", "tab", "tab", *"Headword=arbre", "tab", "tab")
        await user.press("right", "enter")
        await user.sees("would do this")
        assert not stored.lookup("elm")
        await user.press("enter")
        await user.sees("Imported t.csv")
        assert stored.lookup("elm")


async def test_an_import_asks_before_it_removes_and_names_what_it_passed_over(
    launch, db, stored, tmp_path
):
    table = "headword,pos,definition,shelf\nash,noun,a grey tree,A\n"
    (tmp_path / "t.csv").write_text(table + "ash,noun,what a fire leaves,B\n")
    async with launch(db) as user:
        await user.press("I", *"t.csv", "enter")
        await user.sees("Imported t.csv")
        assert "shelf" in user.screen
        (tmp_path / "t.csv").write_text(table)
        for answer, senses in (("escape", 2), ("enter", 1)):
            await user.press("escape", "I", *"t.csv", "enter")
            await user.sees("Would remove 1 sense and 0 examples")
            assert "what a fire leaves" in user.screen.split("remove these?")[1]
            await user.press(answer)
            assert len(stored.lookup("ash")[0].senses) == senses


async def test_the_headword_list_stays_on_its_word_when_others_come_before_it(launch, db, tmp_path):
    (tmp_path / "t.csv").write_text(TABLE)
    async with launch(db) as user:
        await user.press("I", *"t.csv", "enter", "escape", ".")
        assert user.entry_pane.word == "bitter"


async def test_an_export_does_not_replace_a_colleagues_work(launch, db, tmp_path):
    async with launch(db) as user:
        await user.press("E", *"shared.csv", "enter")
        await user.sees("Exported")
        with (tmp_path / "shared.csv").open("a", encoding="utf-8") as file:
            columns = (tmp_path / "shared.csv").read_text("utf-8-sig").splitlines()[0].split(",")
            file.write(",".join("yew" if name == "headword" else "" for name in columns) + "\n")
        await user.press("escape", "E", *"shared.csv", "enter")
        await user.sees("it has changed since its last export")
        await user.press("escape", "E", *"demo.db", "tab", "right", "enter")
        await user.sees("Cannot use the file")
    assert "yew" in (tmp_path / "shared.csv").read_text("utf-8-sig")


async def test_the_worklist_leaves_out_a_word_whose_entry_is_spelt_another_way(launch, tmp_path):
    (tmp_path / "t.txt").write_text(
        "Le cœur bat. Son cœur chante. La loutre dort. Une loutre nage."
    )
    with Dictionary.open(tmp_path / "fr.db", create=True, lang="fr") as dictionary:
        Corpus(dictionary).add([tmp_path / "t.txt"])
        dictionary.save(Entry("coeur"))
    async with launch(tmp_path / "fr.db") as user:
        await user.press("W")
        await user.sees("2  loutre")
        assert "2  cœur" not in user.screen and "2  coeur" not in user.screen


async def test_the_old_encoding_of_a_vocabulary_is_named(launch, db, stored, tmp_path):
    (tmp_path / "words.txt").write_text("café\nrivière\n", encoding="cp1252")
    async with launch(db) as user:
        await user.command("House rules")
        await user.press("tab", "tab", "tab", *"words.txt", "tab", *"cp1252", "enter")
        await user.sees("esc close")
        assert "1252" in user.screen
    assert set(stored.settings.rules.vocabulary) == {"café", "rivière"}


async def test_a_file_that_is_no_dictionary_is_refused_untouched(launch, tmp_path):
    (tmp_path / "notes.db").write_text("my notes")
    async with launch() as user:
        await user.press("G", "enter", *"notes.db", "enter")
        await user.sees("notes.db:")
        await user.press("escape", "k", "k", "enter", "ctrl+u")
        await user.press(*"notes", "enter")
        await user.sees("already exists")
    assert (tmp_path / "notes.db").read_text() == "my notes"


async def test_another_dictionary_opens_without_a_restart(launch, db, tmp_path):
    Dictionary.open(tmp_path / "other.db", create=True, title="Birds").close()
    async with launch(db) as user:
        await user.command("another dictionary")
        await user.press("G", "enter", *"other.db", "enter")
        await user.sees("lexiplug  Birds")
        await user.command("another dictionary")
        await user.press("j", "enter")
        await user.sees("Corpus · bank")


async def test_a_job_is_cancelled_at_its_next_report(launch, monkeypatch):
    monkeypatch.setattr("lexiplug.tui.widgets.jobs.UNSEEN_SECONDS", 0)
    finished = []

    def work(report):
        while not threading.Event().wait(0.01):
            report("so far, so good")

    async def start():
        finished.append(await in_thread("Endless", work, writes=True))

    async with launch(start) as user:
        await user.sees("so far, so good")
        await user.press("escape")
        await user.sees_no("Endless")
    assert not finished
