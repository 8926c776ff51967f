"""Wiktextract's JSON Lines, as published on kaikki.org. Import only."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from lexiplug.dictionary import Entry, Example, Form, Origin, Reference, Sense, Translation
from lexiplug.errors import InputError
from lexiplug.files.text import encoding_of, open_text

from ..slots import whole_number
from ..syntax.json import object_on_line
from ..tables.columns import text_of
from ..types import Format, Reading, is_wanted, note_languages

_NOT_FORMS = {"table-tags", "inflection-template", "class", "romanization", "auxiliary"}
_GENDERS = ("masculine", "feminine", "neuter")
_LINKS = {"synonyms": "synonym", "antonyms": "antonym", "form_of": "form of"}
_OWN_KEYS = re.compile(r'"(?:lang_code|glosses|head_templates|pos_title)"\s*:')
_SENSE_KEYS = {"glosses", "examples", "tags", "raw_tags", *_LINKS}
_WORD_KEYS = {"word", "lang", "lang_code", "pos", "senses", "forms", "tags", "sounds", *_LINKS}
_WORD_KEYS |= {"etymology_number", "etymology_text", "etymology_texts"}

Json = dict[str, Any]


def _texts(items: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(text_of, items or ()))))


def _example(example: Json) -> Example:
    text = str(example["text"])
    spans = [(int(start), int(end)) for start, end in example.get("bold_text_offsets", ())]
    translations = _texts([example.get("translation") or example.get("english")])
    return Example(
        text,
        next((span for span in spans if 0 <= span[0] < span[1] <= len(text)), None),
        text_of(example.get("ref")),
        translations=tuple(map(Translation, translations)),
    )


def _links(item: Json) -> tuple[Reference, ...]:
    return tuple(
        Reference(kind=kind, text=word)
        for key, kind in _LINKS.items()
        for word in _texts(link.get("word") for link in item.get(key, ()))
    )


def _sense(job: Reading, sense: Json) -> Sense:
    *parents, definition = _texts(sense.get("glosses")) or [""]  # a subsense repeats its parents'
    examples = [each for each in sense.get("examples", ()) if text_of(each.get("text"))]
    job.report.skipped["examples without text"] += len(sense.get("examples", ())) - len(examples)
    return Sense(
        definition,
        gloss=" ".join(parents),
        labels=_texts([*sense.get("tags", ()), *sense.get("raw_tags", ())]),
        examples=tuple(map(_example, examples)),
        references=_links(sense),
    )


def _entry(job: Reading, word: Json) -> Entry:
    forms = (
        Form(text_of(form.get("form")), " ".join(form.get("tags", ())))
        for form in word.get("forms", ())
        if text_of(form.get("form")).strip("-") and _NOT_FORMS.isdisjoint(form.get("tags", ()))
    )
    return Entry(
        text_of(word["word"]),
        text_of(word.get("pos")),
        tuple(_sense(job, sense) for sense in word["senses"]),
        homograph=whole_number(text_of(word.get("etymology_number"))),
        gender=next((tag for tag in word.get("tags", ()) if tag in _GENDERS), ""),
        pronunciations=_texts(sound.get("ipa") for sound in word.get("sounds", ())),
        inflections=tuple(dict.fromkeys(forms)),
        etymology=" ".join(_texts([word.get("etymology_text"), *word.get("etymology_texts", ())])),
        references=_links(word),
        origin=Origin(Wiktextract.name),
    )


class Wiktextract(Format):
    """One word of a Wiktionary to a line. Its records are not kept."""

    name = "wiktextract"
    title = "Wiktextract"
    extensions = ()  # .jsonl alone means plain rows

    def recognises(self, start: str) -> bool:
        return (
            start.lstrip().startswith("{") and '"word"' in start and bool(_OWN_KEYS.search(start))
        )

    def read(self, job: Reading) -> Iterator[Entry]:
        languages: Counter[str] = Counter()
        job.note_encoding(encoding_of(job.path, job.encoding))
        unread: Counter[str] = Counter()
        with open_text(job.path, encoding=job.encoding) as stream:
            for line, text in enumerate(stream, 1):
                if not text.strip():
                    continue
                word = object_on_line(job.path, text, line)
                try:
                    if not text_of(word.get("word")) or "senses" not in word:
                        job.report.skipped["lines without a word and senses"] += 1
                    elif is_wanted(job, lang := text_of(word.get("lang_code"))):
                        languages[lang] += 1
                        yield _entry(job, word)
                        unread.update(word.keys() - _WORD_KEYS)
                        for sense in word["senses"]:
                            unread.update(sense.keys() - _SENSE_KEYS)
                except (AttributeError, OverflowError, TypeError, ValueError) as error:
                    cause = f"this is not shaped like a Wiktextract word ({error})"
                    raise InputError(job.path, cause, line) from error
        for key in sorted(unread):
            job.pass_over("key", key, unread[key])
        note_languages(job, languages)


FORMAT = Wiktextract()
