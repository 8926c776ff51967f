"""Which of a Toolbox file's markers holds which field, and in what language."""

import re
from collections import Counter
from collections.abc import Mapping

from lexiplug.language.tags import is_language, language_code

from ..frame import Frame, earlier_frame
from ..languages import wanted_language
from ..types import Reading

MARKERS = {
    "headword": ("lx", "lex", "w"),
    "citation": ("lc",),
    "subentry": ("se",),
    "homograph": ("hm", "hn"),
    "pronunciation": ("ph",),
    "variant": ("va",),
    "pos": ("ps",),
    "sense": ("sn",),
    "gloss": ("ge", "gf", "gl", "gn", "gv", "g", "gloss"),
    "definition": ("de", "df", "def", "dv", "dn", "d", "dr", "defn", "definition"),
    "translation": ("gn", "gr", "gf", "g"),
    "example": ("xv", "ex"),
    "example_translation": ("xe", "xf", "xn", "x"),
    "label": ("ue",),
    "note": ("nt",),
    "reference": ("cf",),
    "synonym": ("sy",),
    "antonym": ("an",),
    "etymology": ("et",),
}
"""For each field, MDF's marker and then others in use. FLEx adds a language, as in d_Eng."""

MEANINGS = ("gloss", "definition")
VERNACULAR = {"gloss": "gv", "definition": "dv"}
"""MDF's markers for a dictionary that explains its words in their own language."""

_LANGUAGES = {"de": "en", "ge": "en", "xe": "en", "df": "fr", "gf": "fr", "xf": "fr"}
_SUFFIX = re.compile(r"[_-]")


def stem_of(marker: str) -> str:
    """The marker without its language: "d" for "d_Eng"."""
    return _SUFFIX.split(marker, maxsplit=1)[0]


def language_of(marker: str, vernacular: str = "") -> str:
    """The language that a marker stands for; empty if it does not say."""
    stem, *suffix = _SUFFIX.split(marker, maxsplit=1)
    if suffix:
        return language_code(suffix[0]) if is_language(suffix[0]) else ""
    return vernacular if stem in VERNACULAR.values() else _LANGUAGES.get(stem, "")


def choose_markers(job: Reading, filled: Counter[str]) -> dict[str, str]:
    """By field, its marker: the user's choice, else that of an earlier import, else a usual one.

    `filled` has, for each marker in the file, how often it holds text.
    """
    markers = {field: marker.lstrip("\\") for field, marker in job.fields.items()}
    earlier = earlier_frame(job) or Frame()
    for field, marker in earlier.settings.get("markers", {}).items():
        if filled[marker] and marker not in markers.values():
            markers.setdefault(field, marker)
    lang = wanted_language(job)
    if "example" not in markers and (marker := _vernacular_example(filled)):
        markers["example"] = marker
    for field, usual in MARKERS.items():
        if field in markers:
            continue
        # What was passed over before may not replace the wording when its own marker is gone.
        candidates = {
            marker: count
            for marker, count in filled.items()
            if stem_of(marker) in usual
            and marker not in markers.values()
            and not (field in MEANINGS and f"marker \\{marker}" in earlier.unread)
        }
        if field == "definition" and lang == "fr":  # its drafts will be French, and \de is English
            usual = ("dv", *usual)
        unused = next((marker for marker in usual if marker not in markers.values()), field)
        markers[field] = _best(field, candidates, lang) or unused
    return markers


def _vernacular_example(filled: Counter[str]) -> str:
    """Where examples and their translations are all under x and a language, the examples' marker.

    It is the only one, or the one in a language that no gloss or definition is in.
    """
    if any(count and stem_of(marker) in MARKERS["example"] for marker, count in filled.items()):
        return ""
    meanings = [stem for field in MEANINGS for stem in MARKERS[field]]
    explaining = {each.removeprefix(stem_of(each)) for each in filled if stem_of(each) in meanings}
    marked = [marker for marker, count in filled.most_common() if count and stem_of(marker) == "x"]
    vernacular = [marker for marker in marked if marker.removeprefix("x") not in explaining]
    return next(iter(marked if len(marked) == 1 else vernacular), "")


def _best(field: str, candidates: Mapping[str, int], lang: str) -> str:
    """Of the markers that most records use, that in the dictionary's language, else the usual."""
    most = max(candidates.values(), default=0)
    common = [marker for marker, count in candidates.items() if 2 * count >= most]

    def rank(marker: str) -> tuple[bool, int, bool, int]:
        is_own = field in MEANINGS and bool(lang) and language_of(marker, lang) == lang
        stem = stem_of(marker)
        return not is_own, MARKERS[field].index(stem), marker != stem, -candidates[marker]

    return min(candidates if field == "headword" else common, key=rank, default="")
