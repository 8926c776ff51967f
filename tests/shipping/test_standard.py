"""The default model as it ships: at 4 bits on a CPU, with its usual references."""

from pathlib import Path
from statistics import fmean

import pytest
from lexiplug.trainer.data.rows import read_rows
from lexiplug.trainer.evaluation.measures import Scorer
from lexiplug.trainer.evaluation.requests import requests_for

import lexiplug
from lexiplug.drafting import Request
from lexiplug.language.wording import words
from lexiplug.references import References

pytestmark = pytest.mark.slow
PROBES = Path(__file__).parents[2] / "benchmarks" / "probes"


@pytest.fixture(scope="module")
def drafter():
    opened = lexiplug.open_drafter(device="cpu", server="none")
    assert opened.name == "standard"
    return opened


def runs_of_seven(text):
    found = words(text)
    return {tuple(found[at : at + 7]) for at in range(len(found) - 6)}


def test_a_french_period_sense_is_chosen_and_reworded(drafter):
    sentence = "Le bâtiment leva l’ancre et sortit du port, toutes voiles dehors."
    result = lexiplug.define("bâtiment", sentence, drafter=drafter, reference="wiktionnaire")
    chosen, first = result.reference.sense, result.drafts[0]
    assert {"navire", "bateau", "vaisseau"} & set(words(chosen.definition))
    assert {"navire", "bateau", "vaisseau", "embarcation"} & set(words(first.text))
    assert (first.pos, first.guided_by) == ("noun", "Wiktionnaire")
    assert not runs_of_seven(first.text) & runs_of_seven(chosen.definition)


def test_a_made_up_sense_is_drafted_from_its_sentence(drafter):
    sentence = "She poured the hot lantern into a cup, added milk and sugar, and drank it."
    result = lexiplug.define("lantern", sentence, drafter=drafter, reference="wordnet")
    assert result.senses
    assert result.reference is None
    # The wording varies with the processor, but it must be of a drink and not of a lamp.
    found = set(words(result.drafts[0].text))
    assert found & {"drink", "beverage", "tea", "coffee", "liquid", "milk"}
    assert not found & {"lamp", "light", "candle"}


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_most_probes_get_their_sense(drafter, lang):
    rows = read_rows(PROBES / f"{lang}.jsonl", lang, 5)  # one of each kind
    senses = (each.senses for each in requests_for(rows, References(), hide_sense=False))
    requests = [Request(row.usage, 1, senses=own) for row, own in zip(rows, senses, strict=True)]
    drafts = [result.drafts[0].text for result in drafter.draft(requests)]
    assert fmean(Scorer(rows).values(drafts)["sense"]) >= 60, drafts
