"""Choosing a reference's sense and rewording it, with the real `compact` model."""

from dataclasses import replace

import pytest

from lexiplug.corpus.locate import usage_of
from lexiplug.drafting import Request, open_drafter
from lexiplug.drafting.choosing import CORPUS
from lexiplug.language import wording
from lexiplug.language.lemmas import candidates
from lexiplug.references import ReferenceSense

pytestmark = pytest.mark.slow


def sense(definition, pos="noun", *labels):
    return ReferenceSense(definition, "Our Reference", "CC0", pos, labels)


MONEY = sense("A business that keeps and lends money for its customers.")
SHORE = sense("The sloping ground along the edge of a river or a lake.")
TILT = sense("To tilt an aircraft sideways while it turns.", "verb", "aviation")
BANK = (MONEY, SHORE, TILT)
RIVER = "We sat on the muddy bank and watched the ducks swim by."


@pytest.fixture(scope="module")
def drafter():
    return open_drafter("compact")


def one(drafter, word, sentence, **options):
    (result,) = drafter.draft([Request(usage_of(word, sentence, "en"), **options)])
    return result


def longest_shared_run(first, second):
    one, other = wording.words(first), " " + " ".join(wording.words(second)) + " "
    runs = (one[start:end] for start in range(len(one)) for end in range(start, len(one) + 1))
    return max(len(run) for run in runs if not run or f" {' '.join(run)} " in other)


@pytest.mark.parametrize(
    ("sentence", "right"),
    [
        (RIVER, SHORE),
        ("The bank refused her a loan.", MONEY),
        ("The pilot banked steeply to the left.", TILT),
    ],
)
def test_the_sense_that_fits_guides_the_drafts_and_is_not_copied(drafter, sentence, right):
    result = one(drafter, "bank", sentence, senses=BANK)
    assert result.reference.sense == right
    assert result.senses[0] == result.reference
    assert {each.sense for each in result.senses} == set(BANK)
    first = result.drafts[0]
    assert (first.guided_by, first.licence, first.pos) == ("Our Reference", "CC0", right.pos)
    for draft in result.drafts:
        assert longest_shared_run(draft.text, right.definition) <= 5


def test_where_no_sense_fits_the_drafts_are_those_from_the_line_alone(drafter):
    sentence = "She poured the hot bank into a cup, added milk and sugar, and drank it."
    result = one(drafter, "bank", sentence, senses=(MONEY, TILT))
    assert result.reference is None
    assert len(result.senses) == 2
    assert result.drafts == one(drafter, "bank", sentence).drafts
    assert {draft.guided_by for draft in result.drafts} == {None}


def test_the_editors_choice_of_sense_outranks_the_models(drafter):
    result = one(drafter, "bank", RIVER, senses=BANK, chosen=MONEY)
    assert result.reference.sense == MONEY
    assert result.senses[0].sense == SHORE
    assert {draft.guided_by for draft in result.drafts} == {"Our Reference"}


def test_a_subject_or_a_period_steers_the_choice(drafter):
    bed = sense("A piece of cloth for covering a bed.")
    rope = sense("A rope that controls the angle of a sail.", "noun", "nautical")
    old = sense("A cloth in which a corpse is wrapped.", "noun", "archaic")

    def score(wanted, date="", hint=""):
        usage = replace(usage_of("sheet", "He took hold of the sheet.", "en"), date=date)
        (result,) = drafter.draft([Request(usage, 1, senses=(bed, rope, old), hint=hint)])
        return next(each.score for each in result.senses if each.sense == wanted)

    assert score(rope, hint="nautical") > 0.5 > score(rope)
    assert score(old, date="1813") > score(old) > score(old, date="2019")
    assert score(old, date="2019", hint="18th century") == score(old, date="1813")


def test_a_sentence_that_defines_its_term_is_the_evidence(drafter):
    sentence = "A buffer tank is a vessel that stores hot water between a boiler and its radiators."
    result = one(drafter, "buffer tank", sentence)
    assert result.reference.sense.source == result.drafts[0].guided_by == CORPUS
    assert all(longest_shared_run(draft.text, sentence) <= 5 for draft in result.drafts)
    assert not any("uses a related word" in draft.warnings for draft in result.drafts)


@pytest.mark.parametrize(
    ("word", "sentence", "pos"),
    [
        ("but", "He was poor but he was honest.", "conjunction"),
        ("alas", "Alas, the letter never came.", "interjection"),
        ("beneath", "The key lay beneath the mat.", "preposition"),
    ],
)
def test_function_words_have_their_own_part_of_speech(drafter, word, sentence, pos):
    assert {draft.pos for draft in one(drafter, word, sentence).drafts} == {pos}


def test_drafts_keep_to_a_defining_vocabulary_or_say_that_they_could_not(drafter):
    allowed = "land ground side edge river water lake along next near area piece place slope body"
    vocabulary = frozenset(allowed.split())
    result = one(drafter, "bank", RIVER, senses=BANK, vocabulary=vocabulary)
    assert result.drafts
    for draft in result.drafts:
        for word in wording.content_words(draft.text, "en"):
            assert vocabulary & candidates(word, "en")

    result = one(drafter, "bank", RIVER, senses=BANK, vocabulary=frozenset({"zymurgy"}))
    assert result.drafts
    assert "defining vocabulary" in result.note
