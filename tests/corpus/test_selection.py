import json

from lexiplug.corpus.selection import choose_usages

ENGLISH = """The carpenter left a saw on the bench beside the kitchen door.
I saw him.
I saw him.
Nobody runs here.
"""
FRENCH = "Le vent a fermé la porte de la grande maison ce matin.\nIl porte un sac.\n"


def test_lines_of_the_lemma_lead_and_repeats_are_dropped(write):
    chosen = choose_usages([write("a.txt", ENGLISH)], words=["see", "fly", "SEE", "run"])
    assert [(usage.headword, usage.context[:9]) for usage in chosen.usages] == [
        ("see", "I saw him"),
        ("see", "The carpe"),
        ("run", "Nobody ru"),
    ]
    assert (chosen.lang, chosen.missing) == ("en", ["fly"])


def test_each_file_is_read_in_its_own_language(write, tmp_path):
    write("texts/a.txt", ENGLISH)
    write("texts/b.txt", FRENCH)
    write("texts/cover.png", b"\x89PNG\0")
    chosen = choose_usages([tmp_path / "texts"], words=["porter", "run"], limit=1)
    assert [(usage.lang, usage.context) for usage in chosen.usages] == [
        ("en", "Nobody runs here."),
        ("fr", "Il porte un sac."),
    ]


def test_ready_usages_come_whole_and_in_order(write):
    rows = [{"headword": "run", "context": f"She ran {n} miles in the rain."} for n in range(5)]
    rows.insert(2, {"headword": "aller", "context": "Je vais au marché."})
    path = write("u.jsonl", "\n".join(map(json.dumps, rows)))
    usages = choose_usages([path], limit=1, has_entry=lambda word: True).usages
    assert [usage.context for usage in usages] == [row["context"] for row in rows]
    assert (usages[2].lang, usages[2].form, usages[3].lang) == ("fr", "vais", "en")
    filtered = choose_usages([path], words=["Aller", "fly"])
    assert ([usage.form for usage in filtered.usages], filtered.missing) == (["vais"], ["fly"])


def test_keywords_are_lemmas_without_names_boilerplate_or_entries(write):
    text = "".join(
        f"Then Mr. Quill {verb} the {place} sextants, sooo etc. The {place} brig {verb} people.\n"
        "Click to unsubscribe from this.\n"
        for verb in ("took", "made", "found")
        for place in ("old", "new", "big")
    )
    chosen = choose_usages([write("a.txt", text)], limit=1, has_entry=lambda word: word == "brig")
    words = [usage.headword for usage in chosen.usages]
    assert words[0] == "sextant"
    assert not {"brig", "quill", "mr", "etc", "sooo", "the", "unsubscribe"} & set(words)


def test_keywords_of_a_novel(shared):
    chosen = choose_usages([shared / "corpora/fr-flaubert.txt"])
    words = {usage.headword for usage in chosen.usages}
    assert (chosen.lang, len(words), len(chosen.usages)) == ("fr", 20, 60)
    assert {"apothicaire", "s'écrier"} <= words
    assert not {"emma", "charles", "bovary"} & words
