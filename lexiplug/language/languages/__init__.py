"""What lexiplug knows of each language. To add a language, start here.

Any language works without an entry: it gets the defaults of `base.LanguageFacts`. For a few facts,
such as its elisions or optional marks, add a line to `others.py`. For function words, endings and
phrases, write a module like `french.py` and name it below; its names for the parts of speech go in
`pos.py`. Stored corpora were indexed by these facts, so a change to one needs a migration that
calls `corpus.reindexing.reindex`.
"""

from functools import cache

from .base import LanguageFacts
from .english import English
from .french import French
from .others import other_language

DESCRIBED = {"en": English("en"), "fr": French("fr")}
"""The languages that have a module of their own."""


@cache
def language(code: str) -> LanguageFacts:
    """The facts and rules of the language with this bare code; general ones for an empty code."""
    return DESCRIBED.get(code) or other_language(code)
