import pytest

from lexiplug.senses import synonyms


@pytest.fixture(autouse=True)
def fewer_common_words(monkeypatch):
    """Encoding all the candidates for synonyms takes most of a minute."""
    monkeypatch.setattr(synonyms, "_COMMON_WORDS", 1000)
    synonyms._common_lemmas.cache_clear()
    yield
    synonyms._common_lemmas.cache_clear()
