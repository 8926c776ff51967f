from functools import partial

import pytest
from lexiplug.tui.demo import open_demo

from lexiplug.project import Project


@pytest.mark.slow
async def test_a_real_draft_is_edited_accepted_and_there_after_reopening(launch, db, stored):
    async with launch(db, opener=partial(Project, model="compact")) as user:
        await user.look_up("spring")
        drafts = user.corpus_pane.drafts.list
        await user.until(lambda: drafts.current, patience=600)
        draft = drafts.current.text
        await user.press("e", *" (checked)", "enter")
        await user.sees("Saved sense 1 of spring")
    (sense,) = [sense for entry in stored.lookup("spring") for sense in entry.senses]
    assert len(draft.split()) > 1 and sense.definition == f"{draft} (checked)"
    assert (sense.provenance.model, sense.provenance.original) == ("compact", draft)
    async with launch(db, size=(400, 40)) as user:
        await user.sees(f"1 {draft} (checked)")


async def test_work_in_the_demo_is_there_when_it_is_reopened(launch):
    async with launch(open_demo, size=(80, 24)) as user:
        await user.sees("third meaning of bank")
        await user.press("enter", "down", "enter")
        await user.sees("2 second meaning of bank")
    async with launch(open_demo, size=(80, 30)) as user:
        await user.sees("2 second meaning of bank")
        await user.sees("✓ second meaning of bank")


async def test_the_french_demo_drafts_for_an_irregular_form(launch):
    async with launch(partial(open_demo, lang="fr")) as user:
        await user.sees("Son avocat a plaidé")
        await user.look_up("aller")
        await user.sees("je vais au marché")
        await user.sees("third meaning of")
        assert {request.usage.lang for request in user.app.drafter.results} == {"fr"}
        await user.press("a")
        await user.sees("Saved sense 1 of aller (nom)")
