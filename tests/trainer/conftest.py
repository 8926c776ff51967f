import pytest
from click.testing import CliRunner
from tiny import write_selector, write_toy_project

from lexiplug.cli.main import main

WEIGHT_STORE = "lexiplug.model.decoders.llama.weight_store.user_cache_path"


@pytest.fixture(autouse=True)
def no_full_collections(monkeypatch):
    """Freeing a toy model gains nothing, and means a walk over all that the tests have loaded."""
    monkeypatch.setattr("gc.collect", lambda: 0)


@pytest.fixture
def toy_decoders(tmp_path_factory, monkeypatch):
    """Their converted weights stay out of the user's cache, and their babbling is cut short."""
    monkeypatch.setattr(WEIGHT_STORE, lambda name: tmp_path_factory.getbasetemp() / "weights")
    monkeypatch.setattr("lexiplug.model.vcdm.MAX_TOKENS", 22)


@pytest.fixture(scope="session")
def toy_model(tmp_path_factory):
    """A tiny model that knows the toy dictionary by heart. Its recipe and rows lie beside it."""
    folder = tmp_path_factory.mktemp("toy")
    recipe, out = write_toy_project(folder, epochs=120), folder / "toy"
    train = ["train", f"--recipe={recipe}", f"--data={folder}", f"--out={out}"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(WEIGHT_STORE, lambda name: tmp_path_factory.getbasetemp() / "weights")
        assert CliRunner().invoke(main, train, catch_exceptions=False).exit_code == 0
    return out


@pytest.fixture
def toy_selectors(tmp_path, monkeypatch):
    """Tiny random selectors take the place of the two that come with lexiplug."""
    folder = tmp_path / "selectors"
    for lang in ("en", "fr"):
        write_selector(folder / lang, lang)
    monkeypatch.setattr("lexiplug.selector.config.STARTERS", folder)
    monkeypatch.setattr("lexiplug.senses.cache.user_cache_path", lambda name: tmp_path / "cache")
    return folder
