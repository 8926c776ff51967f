"""`lexiplug reference`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..files.terminal import printable
from . import options
from .dictionary import open_dictionary
from .output import say

if TYPE_CHECKING:
    from ..references.wiktionary import Wiktionary

_ARGUMENTS = {
    "list": "nothing more",
    "get": "a NAME, such as en-wiktionary",
    "delete": "a NAME, such as en-wiktionary",
    "add": "a FILE",
    "remove": "a FILE",
    "clean-room": "on or off",
}


@click.command()
@click.argument("action", type=click.Choice(list(_ARGUMENTS)), default="list")
@click.argument("argument", required=False, metavar="[NAME|FILE|on|off]")
@options.db
@click.option("-y", "--yes", is_flag=True, help="Download without asking.")
def reference(action: str, argument: str | None, db: Path | None, yes: bool) -> None:
    """List, download or attach the dictionaries that senses are looked up in.

    \b
    lexiplug reference list --db mine.db            those in use, with their licences
    lexiplug reference get en-wiktionary            also fr-, de-, ...; `delete` undoes it
    lexiplug reference add wordnet.db --db mine.db  attach a dictionary; `remove` undoes it
    lexiplug reference clean-room on --db mine.db   consult none, unless a command names one
    """
    if (action == "list") == bool(argument):
        raise click.UsageError(f"{action} takes {_ARGUMENTS[action]}.")
    if not argument:
        _list(db)
    elif action == "get":
        _get(_wiktionary(argument), ask=not yes)
    elif action == "delete":
        _delete(_wiktionary(argument))
    elif action == "clean-room":
        _set_clean_room(db, click.BOOL.convert(argument, None, None))
    else:
        _change_attached(db, Path(argument), attach=action == "add")


def _list(db: Path | None) -> None:
    from ..references.listing import list_references

    listing = list_references(db)
    rows = [
        (
            printable(each.name),
            printable(each.title) if each.title else "(missing)",
            printable(each.lang),
            "your own" if each.house else each.licence or "licence not known",
        )
        for each in listing.references
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(map(str.ljust, row, widths, strict=False)).rstrip())
    if listing.is_clean_room:
        say(f"{db} is a clean room: no reference is consulted unless a command names one.")
    elif any(each.name == "wordnet" for each in listing.references):
        say("`lexiplug reference get en-wiktionary` replaces WordNet with a much fuller reference.")


def _wiktionary(name: str) -> Wiktionary:
    from ..references.wiktionary import Wiktionary

    wiktionary = Wiktionary.named(name)
    if wiktionary is None:
        raise click.UsageError(
            printable(
                f"{name} is not a reference that can be downloaded. Give a language's code and "
                "-wiktionary, as in en-wiktionary. WordNet comes with lexiplug."
            )
        )
    return wiktionary


def _get(wiktionary: Wiktionary, *, ask: bool) -> None:
    from rich.filesize import decimal

    from ..language.tags import language_name
    from ..references.download import download, download_size
    from .progress import StatusLine

    size = download_size(wiktionary)
    amount = decimal(size.total) if size.total else "unknown size"
    say(f"{wiktionary.title} ({wiktionary.licence}) is a download of {amount}.")
    if size.remaining < size.total:
        say(f"An earlier download was stopped; {decimal(size.remaining)} remain.")
    if wiktionary.edition != wiktionary.lang:
        say(f"It defines {language_name(wiktionary.lang)} words in English.")
    if wiktionary.is_downloaded:
        say("It will replace the copy that you have.")
    if ask:
        click.confirm("Download it (--yes skips this question)?", abort=True, err=True)
    with StatusLine() as status:
        report = download(
            wiktionary, lambda stage, done, total: status(stage, done / total if total else None)
        )
    say(f"{wiktionary.name} is ready: {report.senses:,} senses, in {wiktionary.path}.")
    if report.unreadable_lines:
        say(f"Lines passed over as unreadable: {report.unreadable_lines:,}.")


def _delete(wiktionary: Wiktionary) -> None:
    from ..references.download import delete

    delete(wiktionary)
    say(f"Deleted {wiktionary.name}.")


def _set_clean_room(db: Path | None, is_on: bool) -> None:
    from ..dictionary.references import set_clean_room

    with open_dictionary(db) as dictionary:
        set_clean_room(dictionary, is_on)
    _list(db)


def _change_attached(db: Path | None, file: Path, *, attach: bool) -> None:
    from ..dictionary import references
    from ..dictionary.languages import language_warning

    with open_dictionary(db) as dictionary:
        if attach:
            references.attach(dictionary, file)
            if warning := language_warning(dictionary, file):
                say(f"Warning: {warning}")
            if dictionary.settings.clean_room:
                say(f"Warning: {db} is a clean room, so its references are not consulted.")
        else:
            references.detach(dictionary, file)
        paths = references.reference_paths(dictionary)
    say(f"{'Attached' if attach else 'Detached'} {file}. The references are now:")
    for path in paths:
        click.echo(printable(f"{path}{'' if path.is_file() else '  (missing)'}"))
    if not paths:
        say("No reference dictionary is attached.")
