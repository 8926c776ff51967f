import pytest
from house import write_house, write_start_model

from lexiplug.drafting.models import DictionaryModels

pytestmark = pytest.mark.slow


async def test_retraining_is_started_and_watched_while_editing_goes_on(launch, tmp_path):
    db, start = write_house(tmp_path / "house.db"), write_start_model(tmp_path)
    async with launch(db, training_options=[f"--from={start}"], size=(80, 24)) as user:
        await user.press("T", *"soon", "enter")
        await user.sees("minutes as a number")
        await user.press(*["backspace"] * 4)
        await user.sees_no("soon")
        await user.press("enter")
        await user.until(lambda: "Learning from" in "".join(user.app.training.lines), 600)
        await user.press("escape")
        await user.look_up("zuga")
        await user.sees("Retraining has finished", patience=600)
        await user.press("T")
        await user.sees("house-1 is now the dictionary's default")
    assert DictionaryModels(db).chosen == "house-1"
