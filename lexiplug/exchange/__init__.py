"""Import and export. Formats come from the `lexiplug.formats` entry-point group."""

from .exporter import export_file
from .importer import import_file
from .registry import installed_formats
from .types import Format, Reading, RemovalRefused, Report, Writing, parse_field_map

__all__ = [
    "Format",
    "Reading",
    "RemovalRefused",
    "Report",
    "Writing",
    "export_file",
    "import_file",
    "installed_formats",
    "parse_field_map",
]
