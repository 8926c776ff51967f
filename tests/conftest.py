import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from lexiplug.cli.main import main

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # The longest file starts first, so that the other process does the rest meanwhile.
    items.sort(key=lambda item: item.path.name != "test_standard.py")
    for item in items:
        if "paper_model" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def private_user_folders(tmp_path_factory, monkeypatch):
    """Keep tests out of the user's settings. The cache stays, so backbones download once."""
    home = tmp_path_factory.mktemp("user")
    for name in ("CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(home / name.lower()))
    for name in [name for name in os.environ if name.startswith("LEXIPLUG_")]:
        monkeypatch.delenv(name)
    # Choosing among a reference's senses would load the real selector, even for a toy model.
    monkeypatch.setenv("LEXIPLUG_REFERENCE", "none")


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the data folder beside the checkout")
    return SHARED


@pytest.fixture
def cli():
    """Run `lexiplug` with these arguments; an unexpected exception fails the test."""
    return lambda *args, **kwargs: CliRunner().invoke(
        main, [str(arg) for arg in args], catch_exceptions=False, **kwargs
    )


@pytest.fixture(scope="session")
def paper_model(tmp_path_factory):
    """The published model at a tiny size, trained on the toy dictionary."""
    from tiny import write_paper_project

    folder = tmp_path_factory.mktemp("paper")
    recipe, out = write_paper_project(folder, epochs=150), folder / "toy-paper"
    train = ["train", f"--recipe={recipe}", f"--data={folder}", f"--out={out}"]
    assert CliRunner().invoke(main, train, catch_exceptions=False).exit_code == 0
    return out
