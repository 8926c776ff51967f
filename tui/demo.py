"""The user's own copy of the sample."""

import tomllib
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from platformdirs import user_data_path

from lexiplug.corpus.locate import usage_of
from lexiplug.corpus.store import Corpus
from lexiplug.dictionary import Dictionary, Entry, Example, Form, Sense

from .flows import post
from .messages import DictionaryOpened
from .widgets.jobs import in_thread

LANGUAGES = {"en": "English", "fr": "French"}
_SAMPLE = Path(__file__).parent / "sample"
_TITLE = "{} demo"
_FIRST_WORD = {"en": "bank", "fr": "avocat"}


def is_demo(path: Path) -> bool:
    """Whether this dictionary began as a copy of the sample."""
    with Dictionary.open(path) as dictionary:
        return dictionary.settings.title in map(_TITLE.format, LANGUAGES.values())


async def open_demo(lang: str = "en", path: Path | None = None) -> None:
    """Open the user's copy, at `path` or in their data folder, making it first if need be."""
    copy = path or user_data_path("lexiplug") / f"demo-{lang}.db"
    if not copy.exists():
        await in_thread("Making your copy of the sample", lambda _: build_demo(copy, lang))
    dictionary = await in_thread("Opening the demo", lambda _: Dictionary.open(copy), writes=True)
    first = dictionary.lookup(_FIRST_WORD[lang], exact=True)
    post(DictionaryOpened(dictionary, first[0].id if first else ""))


def build_demo(path: Path, lang: str) -> None:
    """Built aside and then moved, so that an interruption leaves no half demo."""
    path.parent.mkdir(parents=True, exist_ok=True)
    title = _TITLE.format(LANGUAGES[lang])
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / path.name
        with Dictionary.open(draft, create=True, lang=lang, title=title, author="lexiplug") as new:
            Corpus(new).add([_SAMPLE / f"{lang}.txt"], lang=lang, title="lexiplug sample")
            sample = tomllib.loads((_SAMPLE / f"{lang}.toml").read_text(encoding="utf-8"))
            new.save_settings(replace(new.settings, labels=tuple(sample["labels"])))
            entries = [_entry(record, lang) for record in sample["entry"]]
            new.save_all(entries, "Add the sample entries")
        if not path.exists():
            draft.rename(path)


def _entry(record: dict[str, Any], lang: str) -> Entry:
    word = record["headword"]
    senses = tuple(
        Sense(
            sense["definition"],
            labels=tuple(sense.get("labels", ())),
            examples=(Example.from_usage(usage_of(word, sense["example"], lang)),),
        )
        for sense in record.get("senses", ())
    )
    return Entry(
        word,
        record["pos"],
        senses,
        gender=record.get("gender", ""),
        pronunciations=(record["pronunciation"],) if "pronunciation" in record else (),
        inflections=tuple(Form(*form) for form in record.get("inflections", ())),
        status=record.get("status", "new"),
    )
