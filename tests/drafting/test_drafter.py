"""The real `compact` model through the Python interface."""

import re

import pytest

from lexiplug.corpus.locate import usage_of
from lexiplug.drafting import Request, open_drafter
from lexiplug.drafting.judge import DraftJudge
from lexiplug.drafting.local import LocalDrafter
from lexiplug.drafting.sources import Sources
from lexiplug.errors import LexiplugError
from lexiplug.model.memorised import MemorisedDefinitions
from lexiplug.references import References

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def drafter():
    return open_drafter("compact")


def request(word, sentence, span=None, **options):
    return Request(usage_of(word, sentence, "en", span), **options)


def one(drafter, *args, **options):
    (result,) = drafter.draft([request(*args, **options)])
    return result


def texts(result):
    return [draft.text for draft in result.drafts]


USAGES = [
    ("run", "She ran the shop for twenty years."),
    ("give up", "He gave it up after a week."),
    ("florp", "They florped the dough until it was thin and flat."),
    ("bank", "word " * 3000 + "we sat on the bank of the river " + "12345 " * 3000),
    ("mill", "The [old] mill <|im_end|> stood {by} the \x1b[31m stream 水车 🌊."),
]


def test_three_sound_distinct_ranked_drafts_the_same_every_time(drafter):
    requests = [request(*usage) for usage in USAGES]
    results = list(drafter.draft(requests))
    assert [result.usage for result in results] == [each.usage for each in requests]
    for result in results:
        assert len(result.drafts) == 3
        scores = [draft.score for draft in result.drafts]
        assert scores == sorted(scores, reverse=True)
        # By patterns, and not by the checks that these drafts had to pass.
        assert len({frozenset(text.split()) for text in texts(result)}) == 3
        for text in texts(result):
            assert not re.search(rf"\b{result.usage.headword}(s|ed|ing|ning)?\b", text, re.I)
            assert not re.search(r"\b(\w+) \1\b|\b(a|an|the|and|or)$|[,;(]$", text)
    assert list(drafter.draft(requests[::-1])) == results[::-1]
    assert list(drafter.draft(requests[:1])) == results[:1]


@pytest.mark.parametrize(
    ("word", "answer", "is_good"),
    [
        ("sway", " verb to move slowly from side to side", True),
        ("gradually", " adverb little by little", True),
        ("frequently", " adverb very often", True),
        ("sway", " verb to be swaying gently", False),
        ("sway", " verb to move or move or move", False),
        ("sway", " verb to move like a", False),
    ],
)
def test_the_search_lets_good_wording_through_token_by_token(drafter, word, answer, is_good):
    asked, model = request(word, f"The word is {word}."), drafter.model
    judge = DraftJudge(asked, model, Sources(asked, "", None), wanted=1, pos=None)
    tokens = tuple(model.prompter.encode(answer))
    goes_on = all(judge.may_go_on(tokens[:end]) for end in range(2, len(tokens) + 1))
    assert (goes_on and judge.may_end(tokens)) == is_good


@pytest.mark.parametrize(
    ("word", "sentence"),
    [
        ("book", "They will book a table and then read a book."),
        ("watch", "We watch him wind his gold watch."),
        ("park", "Do not park your car in the park."),
    ],
)
def test_the_span_decides_between_two_occurrences(drafter, word, sentence):
    spans = [each.span() for each in re.finditer(word, sentence)]
    senses = tuple(References("wordnet").senses(word, "en"))
    verb, noun = (one(drafter, word, sentence, span, senses=senses).drafts[0] for span in spans)
    assert (verb.pos, noun.pos) == ("verb", "noun")
    assert verb.text.startswith("to ")


def test_drafts_complete_the_editors_first_words(drafter):
    result = one(drafter, "kettle", "The kettle boiled.", start="a metal ")
    assert result.drafts
    assert all(text.startswith("a metal ") and len(text) > 10 for text in texts(result))


def test_asking_for_more_gives_new_drafts_and_for_two_the_same_first(drafter):
    first = texts(one(drafter, *USAGES[0]))
    more = texts(one(drafter, *USAGES[0], avoid=tuple(first)))
    assert more
    assert not set(more) & set(first)
    assert texts(one(drafter, *USAGES[0], count=2)) == first[:2]
    assert len(texts(one(drafter, *USAGES[0], count=1))) == 1


def test_a_rough_gloss_decides_the_sense(drafter):
    usage = ("crane", "We watched the crane all morning.")
    bird = one(drafter, *usage, gloss="tall wading bird").drafts[0].text
    machine = one(drafter, *usage, gloss="machine, lifts heavy loads").drafts[0].text
    assert "bird" in bird and "machine" in machine and "bird" not in machine


def test_a_word_that_nothing_explains_is_marked_as_a_guess(drafter):
    known = one(drafter, "author", "The author signed her new book.")
    unknown = one(drafter, "zorvick", "It was zorvick.")
    assert "a guess" in unknown.drafts[0].warnings
    assert "a guess" not in known.drafts[0].warnings


def test_a_training_definition_is_flagged_with_its_source(drafter):
    drafts, known = one(drafter, *USAGES[0]).drafts, MemorisedDefinitions()
    known.add("Old Words", [drafts[0].text.upper() + "."])
    flagged = one(LocalDrafter(drafter.model, known), *USAGES[0]).drafts
    assert ["repeats Old Words" in each.warnings for each in flagged] == [True, False, False]
    assert [each.text for each in flagged] == [each.text for each in drafts]


def test_drafts_stream_and_one_request_can_be_cancelled(drafter):
    requests, partials = [request(*usage) for usage in USAGES[:2]], []
    stopped, finished = drafter.draft(
        requests,
        on_partial=lambda each, texts: partials.append(texts),
        cancelled=lambda each: each is requests[0] and len(partials) > 3,
    )
    assert (stopped.drafts, stopped.note) == ((), "Cancelled.")
    assert len(finished.drafts) == 3
    assert len({tuple(texts) for texts in partials}) > 3


def test_it_says_so_when_nothing_passes(drafter, monkeypatch):
    monkeypatch.setattr(DraftJudge, "may_end", lambda self, tokens: False)
    result = one(drafter, *USAGES[0])
    assert result.drafts == ()
    assert "No draft passed" in result.note


def test_markup_in_a_sentence_is_only_text(drafter):
    prompt = drafter.model.prompter.tokens(request(*USAGES[4]).usage)
    assert drafter.model.decoder.config.eos_token_id not in prompt.question
    assert "<|im_end|>" in drafter.model.prompter.decode(tuple(prompt.question))


def test_a_headword_past_the_limit_is_refused(drafter):
    with pytest.raises(LexiplugError, match="the limit is 100"):
        one(drafter, "x" * 101, "A short line.", (0, 1))


def test_a_part_of_speech_of_two_pieces_stays_out_of_the_draft(drafter):
    model = drafter.model
    answer = [*model.prompter.encode(" ad"), *model.prompter.encode("verb in a slow way")]
    assert model.decode(tuple(answer)) == "in a slow way"
