"""Files that people take for dictionaries, that lexiplug cannot read, and what to do instead."""

from pathlib import Path

from lexiplug.errors import InputError
from lexiplug.files.binary import extension

from ..xml_format import root_of

_AS_TABLE = "export its terms and definitions as a table (XLSX or CSV), and import that"
_RESAVE = "save it as .xlsx or .csv"
_RETYPE = "put its words and definitions in a table (XLSX or CSV), and import that"

_BY_ROOT = {
    "tbx": ("TBX", _AS_TABLE),
    "martif": ("TBX", _AS_TABLE),
    "mtf": ("MultiTerm XML", _AS_TABLE),
    "tmx": ("TMX", _AS_TABLE),
    "xliff": ("XLIFF", _AS_TABLE),
    "xdxf": ("XDXF", _AS_TABLE),
    "languageproject": ("a FLEx project", "export the lexicon from FLEx as LIFT"),
    "lift-ranges": ("a list of LIFT ranges", "import the .lift file beside it"),
    "html": ("a web page", _RETYPE),
}
_BY_EXTENSION = {
    ".tbx": _BY_ROOT["tbx"],
    ".fwbackup": _BY_ROOT["languageproject"],
    ".ifo": ("StarDict", _AS_TABLE),
    ".xls": ("an old Excel workbook", _RESAVE),
    ".ods": ("an OpenDocument spreadsheet", _RESAVE),
    ".numbers": ("a Numbers spreadsheet", _RESAVE),
    ".pdf": ("a PDF", _RETYPE),
    **dict.fromkeys((".doc", ".docx", ".odt", ".rtf"), ("a word processor's file", _RETYPE)),
}


def refuse(path: Path, start: str) -> None:
    """Raise `InputError` with advice, if the file that begins with `start` is of a known kind."""
    if known := _BY_ROOT.get(root_of(start)[0]) or _BY_EXTENSION.get(extension(path)):
        kind, advice = known
        raise InputError(path, f"this is {kind}, which lexiplug cannot import; {advice}")
