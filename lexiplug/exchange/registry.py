"""Finds the installed formats, and the one that fits a file."""

import codecs
from collections.abc import Iterable
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from ..errors import InputError, LexiplugError
from ..files.binary import extension, open_binary
from .types import Format

_GROUP = "lexiplug.formats"
_SNIFFED_BYTES = 1 << 16


@cache
def installed_formats() -> dict[str, Format]:
    """Every installed format, by name."""
    found = {}
    for point in entry_points(group=_GROUP):
        try:
            found[point.name] = point.load()
        except Exception as error:
            raise LexiplugError(
                f"The format {point.name} ({point.value}) cannot be loaded: {error}. "
                "Repair or uninstall the package that provides it."
            ) from error
    return found


def _named(name: str) -> Format:
    known = installed_formats()
    if name.lower() not in known:
        raise LexiplugError(f"There is no format {name!r}. Choose from {_names(known.values())}.")
    return known[name.lower()]


def _names(choices: Iterable[Format]) -> str:
    return ", ".join(sorted(choice.name for choice in choices))


def format_to_read(path: Path, name: str | None) -> Format:
    """By name, else by content, else by extension."""
    with open_binary(path) as stream:
        data = stream.read(_SNIFFED_BYTES)
    if name:
        if not (chosen := _named(name)).can_read:
            raise InputError(path, f"{chosen.title} can only be exported")
        return chosen
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    start = data.decode("utf-16" if is_wide else "utf-8-sig", "replace")
    readers = [each for each in installed_formats().values() if each.can_read]
    by_content = [each for each in readers if each.recognises(start)]
    by_name = [each for each in readers if extension(path) in each.extensions + each.also_reads]
    by_both = [each for each in by_content if each in by_name]
    by_name_alone = [each for each in by_name if type(each).recognises is Format.recognises]
    for fitting in (by_both, by_content, by_name, by_name_alone):
        if len(fitting) == 1:
            return fitting[0]
    from .formats import unsupported

    unsupported.refuse(path, start)
    if start.lstrip().startswith("<"):
        from .syntax.xml import XmlFile

        for _ in XmlFile(path).split(()):  # broken XML is better explained by its line
            pass
    choices = _names(by_content or by_name or readers)
    raise InputError(path, f"cannot tell the dictionary format; choose from {choices}").see("as")


def format_to_write(path: Path, name: str | None, imported: Iterable[str]) -> Format:
    """By name, else by extension; where formats share one, the last of them that was imported."""
    if name:
        if not (chosen := _named(name)).can_write:
            raise InputError(path, f"{chosen.title} can only be imported")
        return chosen
    writers = {name: each for name, each in installed_formats().items() if each.can_write}
    fitting = {name: each for name, each in writers.items() if extension(path) in each.extensions}
    if familiar := [name for name in imported if name in fitting]:
        return fitting[familiar[-1]]
    usual = [each for each in fitting.values() if each.extensions[0] == extension(path)]
    if len(usual := usual or list(fitting.values())) == 1:
        return usual[0]
    choices = _names((fitting or writers).values())
    raise InputError(path, f"the name does not tell the format; choose from {choices}").see("as")
