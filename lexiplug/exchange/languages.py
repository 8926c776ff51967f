"""Which language to read where a field comes in several, and which to tag definitions with."""

from collections import Counter
from itertools import islice

from ..language.tags import language_code, same_language
from .frame import frame_of
from .types import Reading, Writing

_SAMPLE_SENSES = 300
_WORDS_TO_TELL = 12


def wanted_language(job: Reading) -> str:
    """The bare code of the language that the user named, else the dictionary's; may be empty."""
    return language_code(job.lang or job.dictionary_lang)


def tag_among(tags: Counter[str], lang: str) -> str:
    """The commonest of a file's own tags that means `lang`, such as "fra" for fr; or empty."""
    fitting = (tag for tag, _ in tags.most_common() if same_language(tag, lang))
    return next(fitting, "") if language_code(lang) else ""


def definitions_language(job: Writing) -> str:
    """The language of definitions and glosses. In a bilingual dictionary it is not the headwords'.

    The file that most entries came from says which it is, or failing that their wording.
    """
    sizes = Counter(entry.source_id for entry in job.entries)
    source = max(job.other_sources, key=lambda each: sizes[each.id], default=None)
    if source is None or 2 * sizes[source.id] < len(job.entries):
        return job.lang
    frame = frame_of(source)
    settings = frame.settings if frame else {}
    if language_code(stated := settings.get("analysis", "")):
        return job.lang if same_language(stated, job.lang) else stated
    # MDF reserves its usual markers for English, but monolingual dictionaries use them too.
    is_mdf = "analysis" not in settings and settings.get("markers", {}).get("definition") == "de"
    implied = "en" if is_mdf else ""
    if language_code(job.lang) in ("", "en"):
        return job.lang

    from ..language.detection import detect_language

    senses = (sense for entry in job.entries for sense in entry.all_senses())
    wordings = filter(None, (sense.definition or sense.gloss for sense in senses))
    sample = ". ".join(islice(wordings, _SAMPLE_SENSES))
    found = detect_language(sample)
    if same_language(found, job.lang):
        return job.lang
    is_clear = found in ("en", "fr") and len(sample.split()) >= _WORDS_TO_TELL
    return found if is_clear else implied or job.lang
