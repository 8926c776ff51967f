"""Regular inflection in English and French, run backwards: from a form to its possible lemmas."""

import re
from collections.abc import Iterator

from .pos import ADJECTIVE, NOUN, VERB

# One syllable ending in one consonant doubles it, so "hoping" is not a form of "hop".
_MUST_DOUBLE = re.compile(r"(?:qu|[^aeiouy])*[aeiou][^aeiouwxy]")
_FRENCH_NOMINAL = [
    pair.split(">")
    for pair in "s> aux>al aux>ail aux>au eux>eu oux>ou".split()  # noqa: SIM905
]
_FRENCH_FEMININE = [
    pair.split(">")
    for pair in (  # noqa: SIM905
        "e> ère>er ète>et ette>et elle>el eille>eil enne>en onne>on ive>if euse>eux euse>eur "
        "trice>teur"
    ).split()
]
_FRENCH_FUTURE = "rai ras ra rons rez ront rais rait rions riez raient"
_FRENCH_ER = (
    "e es ons ez ent ais ait ions iez aient ai as a âmes âtes èrent asse asses ât assions "
    f"assiez assent ant é ée és ées e{_FRENCH_FUTURE.replace(' ', ' e')}"
).split()
_FRENCH_IR = (
    "i ie is ies it ît îmes îtes irent isse isses issons issez issent issais issait issions "
    f"issiez issaient issant i{_FRENCH_FUTURE.replace(' ', ' i')}"
).split()


def regular_readings(form: str, lang: str) -> Iterator[tuple[str, str]]:
    """Each (lemma, part of speech) that would regularly inflect to `form`, real word or not."""
    rules = {"en": _english, "fr": _french}.get(lang)
    return (reading for reading in (rules(form) if rules else ()) if len(reading[0]) > 1)


def _english(form: str) -> Iterator[tuple[str, str]]:
    if not form.endswith(("s", "men", "ed", "ing", "er", "est")):
        return
    stems = []
    if form.endswith("s") and not form.endswith("ss") and len(form) > 3:
        if form.endswith("ies"):
            stems.append(form[:-3] + "y")
        if form.endswith(("sses", "xes", "zes", "ches", "shes")):
            stems.append(form[:-2])
        stems.append(form[:-1])
        if form.endswith(("ses", "oes")):
            stems.append(form[:-2])
    yield from ((stem, pos) for stem in stems for pos in (NOUN, VERB))
    if form.endswith("men") and len(form) > 5:
        yield form[:-3] + "man", NOUN
    for ending, pos in (("ed", VERB), ("ing", VERB), ("er", ADJECTIVE), ("est", ADJECTIVE)):
        if form.endswith(ending) and len(stem := form.removesuffix(ending)) > 1:
            if stem[-1] == "i" and ending != "ing":
                yield stem[:-1] + "y", pos
            if stem[-1] == stem[-2] and stem[-1] not in "aeioufsz":
                yield stem[:-1], pos
            if not _MUST_DOUBLE.fullmatch(stem):
                yield stem, pos
            yield stem + "e", pos


def _french(form: str) -> Iterator[tuple[str, str]]:
    for ending, replacement in _FRENCH_NOMINAL:
        if form.endswith(ending) and len(form) > 3:
            yield from ((form.removesuffix(ending) + replacement, pos) for pos in (NOUN, ADJECTIVE))
    singular = form.removesuffix("s")
    for ending, replacement in _FRENCH_FEMININE:
        if singular.endswith(ending) and len(singular) > 3:
            yield singular.removesuffix(ending) + replacement, ADJECTIVE
    for ending in _FRENCH_ER:
        if form.endswith(ending) and len(stem := form.removesuffix(ending)) > 1:
            yield from ((base + "er", VERB) for base in _french_stems(stem, ending))
    for ending in _FRENCH_IR:
        if form.endswith(ending) and len(stem := form.removesuffix(ending)) > 1:
            yield stem + "ir", VERB


def _french_stems(stem: str, ending: str) -> Iterator[str]:
    """Undo the spelling changes of mangeons, commença, mène, appelle and nettoie."""
    if ending[0] in "aâo":
        if stem[-1] not in "cg":
            yield re.sub("ç$", "c", re.sub("ge$", "g", stem))
        return
    yield stem
    if ending[0] == "e" and ending != "ez":
        for changed, base in (("è(?=[^aeiou]+$)", "e"), ("è(?=[^aeiou]+u?$)", "é"), ("i$", "y")):
            yield re.sub(changed, base, stem)
        if stem.endswith(("ell", "ett")):
            yield stem[:-1]
