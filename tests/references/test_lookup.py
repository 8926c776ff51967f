import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from lexiplug.dictionary import Dictionary, Entry, Provenance, Sense
from lexiplug.errors import LexiplugError
from lexiplug.references import References, ReferenceSense


@pytest.fixture
def make(cli, tmp_path):
    """A dictionary of (headword, pos, definition[, labels]) rows."""

    def make(name, *rows, lang="en"):
        keys = ("headword", "pos", "definition", "labels")
        source = tmp_path / f"{name}.jsonl"
        source.write_text("\n".join(json.dumps(dict(zip(keys, r, strict=False))) for r in rows))
        db = tmp_path / f"{name}.db"
        assert cli("import", source, "--db", db, "--lang", lang).exit_code == 0
        return db

    return make


def definitions(references, word, lang="en"):
    return [sense.definition for sense in references.senses(word, lang)]


def sources(references, word, lang="en"):
    return list(dict.fromkeys(sense.source for sense in references.senses(word, lang)))


def test_english_and_french_need_no_setting_up():
    references = References()
    bank = references.senses("bank", "en-GB")
    assert bank[0].definition.startswith("sloping land")
    assert (bank[0].source, bank[0].licence) == ("Open English WordNet", "CC BY 4.0")
    assert references.senses("explicandum", "en")[0].labels == ("logic",)
    assert references.senses("casser sa pipe", "fr") == [
        ReferenceSense("Mourir.", "Wiktionnaire", "CC BY-SA 4.0")
    ]
    assert not any("vignette" in text for text in definitions(references, "coeur", "fr"))
    assert references.senses("Haus", "de") == []


def test_threads_share_the_first_index_and_a_damaged_one_is_remade(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    references = pickle.loads(pickle.dumps(References()))
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda _: references.senses("bank", "en"), range(4)))
    assert found[0] and found == [found[0]] * 4
    (index,) = (tmp_path / "lexiplug" / "references").iterdir()
    index.write_bytes(b"not an index")
    assert references.senses("bank", "en") == found[0]


def test_a_look_up_runs_no_code_of_the_data_packages_and_loads_no_model():
    program = (
        "import sys; from lexiplug.references import References;"
        "assert References().senses('bank', 'en');"
        "print([m for m in sys.modules if m.startswith(('denckring', 'torch', 'httpx'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


def test_a_file_gives_its_order_pos_and_labels_and_is_left_as_it_was(make, tmp_path):
    db = make(
        "old",
        ("bar", "prep.", "except"),
        ("bar", "n.", "a rod", "archaic; law"),
        ("bar", "n.", "a counter"),
        ("bar", "symbol", "a unit"),
    )
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert [(s.definition, s.pos, s.labels) for s in References(db).senses("bar", "en")] == [
        ("except", "preposition", ()),
        ("a rod", "noun", ("archaic", "law")),
        ("a counter", "noun", ()),
        ("a unit", None, ()),
    ]
    assert References(db).senses("bar", "fr") == []
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_english_spellings(make):
    rows = [
        ("march", "verb", "to walk"),
        ("March", "noun", "a month"),
        ("Victorian", "adj", "of a reign"),
        ("lose one’s head", "verb", "to panic"),
        ("ice cream", "noun", "a dessert"),
    ]
    references = References(make("ref", *rows))
    assert definitions(references, "march") == ["to walk"]
    assert definitions(references, "March") == ["a month", "to walk"]
    assert definitions(references, "victorian") == ["of a reign"]
    assert definitions(references, "to lose your head") == ["to panic"]
    assert definitions(references, " ice-cream") == ["a dessert"]


def test_french_spellings(make):
    rows = [
        ("côte", "nom", "Rivage."),
        ("église", "nom", "Temple."),
        ("douter", "verbe", "Hésiter."),
        ("se douter", "verbe", "Soupçonner."),
        ("s’évanouir", "verbe", "Défaillir."),
        ("laver", "verbe", "Nettoyer."),
        ("évènement", "nom", "Fait."),
    ]
    references = References(make("ref", *rows, lang="fr"))
    expected = {
        "cote": [],
        "événement": ["Fait."],
        "co\u0302te": ["Rivage."],
        "Eglise": ["Temple."],
        "douter": ["Hésiter.", "Soupçonner."],
        "se douter": ["Soupçonner."],
        "douter (se)": ["Soupçonner."],
        "évanouir": ["Défaillir."],
        "s'évanouir": ["Défaillir."],
        "se laver": ["Nettoyer."],
    }
    assert {word: definitions(references, word, "fr") for word in expected} == expected
    assert references.senses("douter", "fr")[1].labels == ("pronominal",)


def test_pointers_are_followed_and_inflections_dropped(make):
    rows = [
        ("show", "verb", "to display"),
        ("show", "noun", "a spectacle"),
        ("shew", "verb", "Alternative spelling of show", "archaic"),
        ("shows", "noun", "plural of show"),
        ("pageant", "noun", "Synonym of show"),
        ("gala", "noun", "Synonym of fete"),
        ("ping", "noun", "Alternative form of pong"),
        ("pong", "noun", "Alternative form of ping"),
    ]
    references = References(make("ref", *rows))
    (shew,) = references.senses("shew", "en")
    assert (shew.definition, shew.labels) == ("to display", ("archaic",))
    assert definitions(references, "pageant") == ["a spectacle"]
    assert definitions(references, "gala") == ["fete"]
    assert definitions(references, "shows") == definitions(references, "ping") == []


def test_the_house_comes_first_as_it_is_now_and_without_unreviewed_drafts(make, cli):
    house = make("house", ("bank", "noun", "our own"))
    attached = make("attached", ("bank", "noun", "theirs"))
    references = References(db=house)
    cli("reference", "add", attached, "--db", house)
    unreviewed = Sense("a draft", provenance=Provenance("drafted", outcome="unreviewed"))
    with Dictionary.open(house) as dictionary:
        dictionary.save(Entry("bank", "verb", (unreviewed, Sense("just typed"))))
        found = [(sense.definition, sense.house) for sense in references.senses("bank", "en")]
    assert found[:3] == [("our own", True), ("just typed", True), ("theirs", False)]
    assert sources(references, "bank")[-1] == "Open English WordNet"
    assert definitions(References([attached], db=house), "bank") == [
        "our own",
        "just typed",
        "theirs",
    ]
    assert References(["none"], db=house).senses("bank", "en") == []


def test_a_clean_room_consults_only_what_is_named(make, cli):
    house = make("house", ("bank", "noun", "the raised edge of a river"))
    attached = make("attached", ("shore", "noun", "the raised edge of a river"))
    cli("reference", "add", attached, "--db", house)
    assert "attached.db" in cli("check", "--db", house).stdout

    run = cli("reference", "clean-room", "on", "--db", house)
    assert run.stdout == "" and "is a clean room" in run.stderr
    assert References(db=house).senses("bank", "en") == []
    assert "attached.db" not in cli("check", "--db", house).stdout
    assert "Open English WordNet" in sources(References("wordnet", db=house), "bank")

    cli("reference", "clean-room", "off", "--db", house)
    assert len(sources(References(db=house), "shore")) == 2


def test_the_list_has_licences_and_survives_a_missing_file(make, cli):
    house = make("house", ("bank", "noun", "our own"))
    attached = make("attached", ("bank", "noun", "theirs"))
    cli("reference", "add", attached, "--db", house)
    lines = cli("reference", "--db", house).stdout.splitlines()
    assert [line.split("  ")[-1].strip() for line in lines] == [
        "your own",
        "licence not known",
        "CC BY 4.0",
        "CC BY-SA 4.0",
    ]
    attached.unlink()
    assert "(missing)" in cli("reference", "list", "--db", house).stdout
    with pytest.raises(LexiplugError, match=r"attached\.db: this reference dictionary is missing"):
        References(db=house).senses("bank", "en")


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["wordnt"], "no such reference.*wordnet"),
        (["de-wiktionary"], "reference get de-wiktionary"),
        (["none", "wordnet"], "cannot be combined"),
        ([__file__], "not a lexiplug dictionary"),
    ],
)
def test_a_wrong_name_is_refused_at_once(names, message):
    with pytest.raises(LexiplugError, match=message):
        References(names)
