"""Import and export. `lexiplug.exchange` is imported on use: the first screen needs none of it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lexiplug.dictionary import EditError

from ..forms.base import Form, Values
from ..forms.entry import split
from ..forms.fields import Field, typed_path
from ..widgets.dialogs import Dialog, Job, Notice, Report
from ..widgets.text import counted

if TYPE_CHECKING:
    from ..screens.main import Workbench


def _format_field(automatic: str, *, writing: bool) -> Field:
    from lexiplug.exchange import installed_formats

    usable = {
        name: each.title
        for name, each in installed_formats().items()
        if (each.can_write if writing else each.can_read)
    }
    return Field("format", "Format", choices={"": automatic} | usable)


def _entries_done(report: Report) -> Callable[[int, int | None], None]:
    return lambda done, total: report(
        counted(done, "entry", "entries") + (f" of {total:,}" if total else "")
    )


def _field_map(text: str) -> dict[str, str] | None:
    pairs = [pair.partition("=") for pair in split(text)]
    if not all(name and column for name, _, column in pairs):
        raise EditError("Write the field map like this: headword=term, definition=meaning")
    return {name.strip(): column.strip() for name, _, column in pairs} or None


def import_form(bench: "Workbench") -> Form:
    mapping = "For a table or SFM with its own names: headword=term, definition=meaning"
    conflicts = {"keep": "keep the edit made here", "replace": "take the file’s version"}
    fields = [
        Field("path", "File", "LIFT, TEI, DMLex, Lexonomy, SFM, CSV, XLSX, JSONL…", "path"),
        _format_field("by extension and content", writing=False),
        Field("fields", "Field map", mapping),
        Field("conflict", "If both changed", choices=conflicts),
        Field("preview", "Preview", choices={"": "no", "yes": "show the changes first"}),
    ]
    return Form("Import a dictionary", fields, partial(start_import, bench), verb="import")


def start_import(bench: "Workbench", values: Values) -> Dialog:
    path, fields = typed_path(values["path"], must_exist=True), _field_map(values.get("fields", ""))
    preview = bool(values.get("preview"))

    def work(report: Report) -> str:
        from lexiplug.exchange import import_file

        outcome = import_file(
            bench.dictionary,
            path,
            format=values.get("format") or None,
            lang=bench.app.lang or None,
            fields=fields,
            dry_run=preview,
            on_conflict="replace" if values.get("conflict") == "replace" else "keep",
            on_progress=_entries_done(report),
        )
        return "\n".join(outcome.lines())

    def done(summary: str) -> Notice:
        if preview:
            for_real = partial(start_import, bench, values | {"preview": ""})
            return Notice(f"Importing {path.name} would do this", summary, "import", for_real)
        bench.changed()
        if not bench.entry.word:
            bench.browse()
            bench.focus_lines()
        return Notice(f"Imported {path.name}", summary)

    return Job(f"Reading {path.name}", work, done)


def export_form(bench: "Workbench") -> Form:
    drafts = {"": "leave them out", "yes": "include them, marked"}
    fields = [
        Field("path", "File", "The extension picks the format: .lift .xlsx .html .csv…", "path"),
        _format_field("by extension", writing=True),
        Field("drafts", "Unreviewed drafts", choices=drafts),
    ]

    def start(values: Values) -> Dialog:
        path = typed_path(values["path"])
        if not path.exists():
            return _export(bench, path, values, overwrite=False)
        replace = partial(_export, bench, path, values, overwrite=True)
        return Notice("Replace the file?", f"{path} already exists.", "replace it", replace)

    return Form("Export the dictionary", fields, start, verb="export")


def _export(bench: "Workbench", path: Path, values: Values, *, overwrite: bool) -> Dialog:
    def work(report: Report) -> str:
        from lexiplug.exchange import export_file

        outcome = export_file(
            bench.dictionary,
            path,
            format=values["format"] or None,
            drafts=bool(values["drafts"]),
            overwrite=overwrite,
            on_progress=_entries_done(report),
        )
        return "\n".join([str(path.resolve()), "", *outcome.lines()])

    return Job(f"Writing {path.name}", work, lambda summary: Notice("Exported", summary))
