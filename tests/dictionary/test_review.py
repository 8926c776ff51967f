from dataclasses import replace

import pytest

from lexiplug.dictionary import Entry, Example, Sense, StoredDraft, display, editing
from lexiplug.usage import Usage

LINE = Example("We sat on the bank.", (14, 18), "emma.txt:3", "Austen", "Emma", "1815")
BEST = StoredDraft("bank", "land beside a river", LINE, "compact", 0.9, "noun")
WORSE = replace(BEST, text="a slope", score=0.4)
ELSEWHERE = replace(BEST, text="a lender", line=Example("The bank failed.", (4, 8)))


def test_the_queue_groups_by_usage_and_never_repeats(d):
    assert d.save_drafts([WORSE, BEST, BEST, ELSEWHERE]) == 3
    assert d.review_queue() == [(BEST, WORSE), (ELSEWHERE,)]
    assert d.review_queue(offset=1, headword="bank") == [(ELSEWHERE,)]
    d.reject_drafts([BEST, WORSE])
    assert d.save_drafts([WORSE, BEST, ELSEWHERE]) == 0
    assert (d.review_queue(), d.review_count(), d.count()) == ([(ELSEWHERE,)], 1, 0)


def test_accepting_is_one_step_with_provenance(d):
    d.save_drafts([BEST, WORSE, ELSEWHERE])
    entry, sense = d.accept_draft(BEST, text="the land beside a river")
    assert (entry.pos, entry.status, sense.examples) == ("noun", "drafted", (LINE,))
    made = sense.provenance
    assert (made.kind, made.model, made.author) == ("drafted", "compact", "ann")
    assert (made.outcome, made.original, made.lines) == ("edited", BEST.text, (LINE,))
    states = {draft.text: draft.state for draft in d.drafts("bank")}
    assert states == {BEST.text: "edited", WORSE.text: "passed", ELSEWHERE.text: "pending"}
    d.undo()
    assert (d.count(), d.review_queue()) == (0, [(BEST, WORSE), (ELSEWHERE,)])


def test_a_later_edit_keeps_the_wording_as_drafted(d):
    entry, sense = d.accept_draft(BEST)
    assert sense.provenance.outcome == "accepted"
    for text in ("second", "third"):
        entry = d.save(editing.update_sense(entry, sense.id, definition=text))
    made = entry.senses[0].provenance
    assert (made.outcome, made.original) == ("edited", BEST.text)


@pytest.mark.parametrize("pos", ["Noun", "n.", "nom féminin", "proper noun", ""])
def test_a_draft_finds_its_entry_however_the_part_of_speech_is_spelt(d, pos):
    _, noun = d.save_all([Entry("bank", "transitive verb"), Entry("bank", pos)], "Add")
    assert d.accept_draft(BEST)[0].id == noun.id


@pytest.mark.parametrize(
    ("lang", "others", "expected"),
    [
        ("en", [], "noun"),
        ("en", ["Noun", "n.", "n.", "v."], "n."),
        ("fr", [], "nom"),
        ("fr", ["nm", "nom féminin"], "nom"),
    ],
)
def test_a_new_entry_spells_its_part_of_speech_as_the_others_do(d, lang, others, expected):
    d.save_settings(replace(d.settings, lang=lang))
    d.save_all([Entry(f"word{n}", pos) for n, pos in enumerate(others)], "Add")
    assert d.accept_draft(BEST)[0].pos == expected


def test_a_preposition_does_not_go_into_a_conjunction(d):
    conjunction = d.save(Entry("but", "conj."))
    entry, _ = d.accept_draft(
        StoredDraft("but", "except", Example("All but one."), "m", pos="preposition")
    )
    assert entry.id != conjunction.id


@pytest.mark.parametrize(("text", "span"), [("On the bank.", (7, 11)), ("A bank, a bank.", None)])
def test_an_edited_example_keeps_its_marked_word_if_that_is_certain(text, span):
    entry = Entry("bank", senses=(Sense(examples=(LINE,)),))
    edited = editing.replace_example(entry, entry.senses[0].id, 0, replace(LINE, text=text))
    assert edited.senses[0].examples == (replace(LINE, text=text, span=span),)


def test_accepting_twice_adds_one_sense(d, other):
    d.accept_draft(BEST)
    entry, sense = other.accept_draft(BEST)
    assert (entry.senses, sense.examples) == ((sense,), (LINE,))


def test_a_draft_defines_its_sense_but_never_replaces_a_definition_unasked(d):
    target = Sense(examples=(LINE, ELSEWHERE.line))
    entry = d.save(Entry("bank", senses=(target,)))
    assert list(d.undefined_senses()) == [(entry, target)]
    drafts = [replace(draft, sense_id=target.id) for draft in (BEST, ELSEWHERE)]
    d.save_drafts(drafts)
    assert [sense.definition for sense in next(d.entries(with_drafts=True)).senses] == [BEST.text]
    entry, sense = d.accept_draft(drafts[0])
    assert (sense.id, sense.examples, d.review_count()) == (target.id, target.examples, 0)
    entry, _ = d.accept_draft(drafts[1])
    assert [sense.definition for sense in entry.senses] == [BEST.text, ELSEWHERE.text]
    assert d.accept_draft(WORSE, sense_id=target.id)[0].senses[0].definition == WORSE.text


def test_unreviewed_drafts_appear_only_on_request_and_marked(d):
    d.save_drafts([WORSE, BEST, ELSEWHERE])
    assert list(d.entries()) == []
    (entry,) = d.entries(with_drafts=True)
    marked = [(sense.definition, sense.provenance.outcome) for sense in entry.senses]
    assert marked == [(BEST.text, "unreviewed"), (ELSEWHERE.text, "unreviewed")]


def test_the_preferred_homograph_takes_a_draft_that_fits_it(d):
    kinds = enumerate(["noun", "noun", "verb"], 1)
    _, second, verb = d.save_all([Entry("bank", pos, homograph=n) for n, pos in kinds], "Add")
    assert d.accept_draft(BEST, prefer_id=second.id)[0].homograph == 2
    assert d.accept_draft(WORSE, prefer_id=verb.id)[0].homograph == 1


def test_a_citation_and_a_guiding_reference_survive_acceptance(d):
    usage = Usage("ash", "The ash fell.", (4, 7), "en", "a.csv:2", "A. Writer", "Woods", "1901")
    d.save_drafts([StoredDraft("ash", "a tree", Example.from_usage(usage), "m", guided_by="Book")])
    ((waiting,),) = d.review_queue()
    entry, _ = d.accept_draft(waiting)
    (shown,) = display.ShownEntry(d, entry).record()["senses"]
    assert shown["citations"] == ["A. Writer, Woods, 1901"]
    assert shown["provenance"]["guided_by"] == "Book"


def test_a_looked_up_definition_names_its_source_and_is_no_draft(d):
    waiting = StoredDraft("ash", "a bush", Example("The ash fell."), "m")
    d.save_drafts([waiting])
    entry, sense = d.take_definition(
        Entry("ash"), "a tree", source="Book", licence="CC0", instead_of=[waiting]
    )
    assert (sense.provenance.kind, sense.provenance.model, d.review_count()) == ("looked-up", "", 0)
    assert sense.provenance.credit == "taken from Book (CC0)"
    _, sense = d.write_definition(entry, "a tall tree", sense_id=sense.id)
    assert sense.provenance.credit == "adapted from Book (CC0)"


@pytest.mark.parametrize(
    ("text", "author"),
    [
        ("The old ash fell in the storm.", "A. Writer"),
        ("The […] ash fell…", "A. Writer"),
        ("The ash fell in the storm.", "adapted from A. Writer"),
        ("Ash burns well.", "adapted from A. Writer"),
    ],
)
def test_a_reworded_quotation_says_so(d, text, author):
    line = Example("Then the old ash fell in the storm.", author="A. Writer")
    entry, sense = d.write_definition(Entry("ash"), "a tree", line=line)
    examples = (Example(text, author="A. Writer"),)
    entry = d.save(editing.update_sense(entry, sense.id, examples=examples))
    assert entry.senses[0].examples[0].author == author
