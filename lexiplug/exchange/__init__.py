"""Import and export. Formats come from the `lexiplug.formats` entry-point group."""

from .exporter import export_file
from .importer import import_file
from .registry import formats
from .types import Format, Reading, Report, Writing

__all__ = ["Format", "Reading", "Report", "Writing", "export_file", "formats", "import_file"]
