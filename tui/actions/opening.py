"""Flows that end with a dictionary open: a stored one, a new one, or one to import into."""

from pathlib import Path

from lexiplug.dictionary import Dictionary, EditError

from ..flows import ask, post
from ..forms.base import Form, Values
from ..forms.fields import Field, typed_path
from ..messages import DictionaryOpened
from ..widgets.jobs import in_thread
from ..widgets.text import literal
from .exchange import IMPORTED_FILE
from .settings import LANGUAGE, typed_language


def _create(path: Path, lang: str, title: str = "") -> Dictionary:
    if path.exists():
        raise EditError(f"{path} already exists. Choose another name, or open that file.")
    return Dictionary.open(path, create=True, lang=typed_language(lang), title=title)


def _dictionary_path(text: str) -> Path:
    path = typed_path(text)
    return path if path.suffix else path.with_suffix(".db")


async def open_path(path: Path) -> None:
    """Open a stored dictionary. One from an earlier version takes a while to upgrade."""
    heading = f"Opening {path.name}"
    dictionary = await in_thread(heading, lambda _: Dictionary.open(path), writes=True)
    post(DictionaryOpened(dictionary))


async def open_file() -> None:
    """Ask for a stored dictionary, and open it."""

    def opened(values: Values) -> DictionaryOpened:
        return DictionaryOpened(Dictionary.open(typed_path(values["path"], must_exist=True)))

    field = Field("path", "File", "→ completes the name.", "path")
    post(await ask(Form("Open a dictionary", [field], opened, verb="open")))


async def new_dictionary(lang: str, path: Path | None = None) -> None:
    """Ask for a name and a language. `path` is one that the user named, and that does not exist."""
    start = {"path": str(path or ""), "lang": lang}

    def create(values: Values) -> DictionaryOpened:
        name = values["path"] or "dictionary.db"
        chosen = path if path and name == str(path) else _dictionary_path(name)
        return DictionaryOpened(_create(chosen, values["lang"], values["title"]))

    where = Field("path", "File", f"dictionary.db if empty. Relative to {Path.cwd()}", "path")
    form = Form(
        "New dictionary",
        [where, LANGUAGE, Field("title", "Title")],
        create,
        read=lambda: start,
        verb="create",
        preface=literal(f"{path} does not exist yet.") if path else None,
    )
    post(await ask(form))


async def import_new(lang: str) -> None:
    """Ask for a file in another format, and make a dictionary for it to go into."""

    def create(values: Values) -> DictionaryOpened:
        source = typed_path(values["path"], must_exist=True)
        target = _dictionary_path(values["target"] or f"{source.stem}.db")
        return DictionaryOpened(_create(target, lang), first_import=source)

    target = Field("target", "Save as", "The new dictionary; by default, named after the file.")
    post(await ask(Form("Import a dictionary", [IMPORTED_FILE, target], create, verb="import")))
