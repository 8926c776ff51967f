import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from lexiplug.dictionary import ConflictError, Dictionary, Entry, Example, Sense, StoredDraft


def everything(d):
    hits = d.search_definitions("text")
    return list(d.entries()), d.search("w"), hits, d.review_queue(), d.settings, d.sources()


@pytest.mark.parametrize("seed", range(3))
def test_undo_and_redo_retrace_random_changes_after_a_restart(d, seed):
    rng, states = random.Random(seed), [everything(d)]
    for step in range(25):
        entries, revision = list(d.entries()), d.revision()
        entry = rng.choice(entries) if entries else None
        draft = StoredDraft(f"w{rng.randrange(4)}", f"text {step}", Example("line"), "m")
        match rng.randrange(7) if entry else 0:
            case 0:
                d.save(Entry(f"w{step}", senses=(Sense("text", labels=(f"l{step}",)),)))
            case 1:
                d.delete(entry)
            case 2 if entry != entries[0]:
                d.merge_entries(entries[0], entry)
            case 3:
                d.save_drafts([draft])
            case 4:
                d.accept_draft(draft)
            case 5:
                d.split_entry(
                    entry, [sense.id for sense in entry.senses[:1]]
                ) if entry.senses else 0
            case _:
                with d.importing("file", "test") as run:
                    run.add(Entry(draft.headword, senses=(Sense(draft.text),)))
        if d.revision() != revision:
            states.append(everything(d))
    with Dictionary.open(d.path, author="ann") as reopened:
        for state in reversed(states[:-1]):
            assert reopened.undo().undone
            assert everything(reopened) == state
        assert reopened.undo() is None
    with Dictionary.open(d.path, author="ann") as reopened:
        for state in states[1:]:
            assert not reopened.redo().undone
            assert everything(reopened) == state
        assert reopened.redo() is None


def test_a_new_change_ends_redo_and_no_change_leaves_no_history(d):
    d.save(Entry("one"))
    d.undo()
    two = d.save(Entry("two"))
    assert d.save(two).version == two.version
    assert d.redo() is None
    assert [(c.label, c.undone) for c in d.history()] == [("Add “two”", False), ("Add “one”", True)]
    assert [change.entry_id for change in d.history(two.id)] == [two.id]


def test_undo_stops_at_a_new_dictionary(tmp_path):
    with Dictionary.open(tmp_path / "new.db", create=True, lang="fr") as d:
        assert (d.undo(), d.settings.lang) == (None, "fr")


def test_a_stale_editor_cannot_overwrite_or_delete(d, other):
    entry = d.save(Entry("word"))
    other.save(replace(entry, pos="noun"))
    for action in (lambda: d.save(replace(entry, pos="verb")), lambda: d.delete(entry)):
        with pytest.raises(ConflictError, match="changed by bob"):
            action()
    with pytest.raises(ConflictError, match="cannot be undone"):
        d.undo()
    assert d.get(entry.id).pos == "noun"


def test_each_editor_undoes_only_their_own_work(d):
    with Dictionary.open(d.path, author="ann") as second_window:
        d.save(Entry("mine"))
        second_window.save(Entry("theirs"))
    d.undo()
    assert (d.headwords(), d.undo()) == ({"theirs"}, None)


def test_redo_does_not_overwrite_later_work(d, other):
    entry = d.save(Entry("word"))
    d.save(replace(entry, pos="verb"))
    d.undo()
    other.save(replace(entry, pos="noun"))
    with pytest.raises(ConflictError, match="cannot be redone"):
        d.redo()


def test_racing_editors_lose_no_edit(d, other):
    entry = d.save(Entry("word"))

    def edit(number):
        editor = (d, other)[number % 2]
        while True:
            try:
                seen = editor.get(entry.id)
                return editor.save(replace(seen, notes=(*seen.notes, str(number))))
            except ConflictError:
                continue

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(edit, range(16)))
    assert sorted(map(int, d.get(entry.id).notes)) == list(range(16))


def test_typing_is_kept_without_a_clean_exit_or_a_free_lock(d, other):
    with d.writing():
        d.unsaved.put("sense/../1", "half a defin")
    assert other.unsaved.all() == {}
    with (
        Dictionary.open(d.path, author="ann") as reopened,
        Dictionary.open(d.backup(), author="ann") as copy,
    ):
        assert reopened.unsaved.all() == {"sense/../1": "half a defin"}
        assert copy.unsaved.all() == {}
        reopened.unsaved.drop("sense/../1")
    assert d.unsaved.get("sense/../1") is None


def test_stale_settings_are_refused(d, other):
    d.save_settings(replace(d.settings, lang="en"))
    seen = d.settings
    other.save_settings(replace(seen, title="Theirs"))
    with pytest.raises(ConflictError, match="settings"):
        d.save_settings(replace(seen, labels=("rare",)))
    assert d.settings.title == "Theirs"
