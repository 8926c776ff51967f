"""Import and export. `lexiplug.exchange` is imported on use: the first screen needs none of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ..flows import ask, post
from ..forms.base import Form, Values
from ..forms.fields import ENCODING, Field, typed_list, typed_path
from ..messages import DictionaryChanged
from ..processes.threads import off_thread
from ..widgets.dialogs import Notice, tell
from ..widgets.jobs import Report, in_thread
from ..widgets.text import counted
from ..workspace import Workspace

if TYPE_CHECKING:
    from lexiplug import exchange

IMPORTED_FILE = Field("path", "File", "LIFT, TEI, DMLex, Lexonomy, SFM, CSV, XLSX, JSONL…", "path")


@dataclass(frozen=True)
class ImportOptions:
    """The arguments of `exchange.import_file`, and whether to show a dry run first."""

    path: Path
    format: str | None = None
    fields: Mapping[str, str] | None = None
    encoding: str | None = None
    on_conflict: Literal["keep", "replace"] = "keep"
    replace: bool = False
    preview: bool = False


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


def _import_options(values: Values) -> ImportOptions:
    from lexiplug.exchange import parse_field_map

    return ImportOptions(
        typed_path(values["path"], must_exist=True),
        format=values["format"] or None,
        fields=parse_field_map(typed_list(values["fields"])) or None,
        encoding=values["encoding"] or None,
        on_conflict="replace" if values["conflict"] else "keep",
        replace=bool(values["replace"]),
        preview=bool(values["preview"]),
    )


async def ask_import_options() -> ImportOptions:
    """Ask what to import, and how."""
    mapping = "For a table or SFM with its own names: headword=term, definition=meaning"
    conflicts = {"": "keep the edit made here", "replace": "take the file’s version"}
    known_words = {"": "add the file’s senses to them", "yes": "make them as the file has them"}
    fields = [
        IMPORTED_FILE,
        await off_thread(_format_field, "by extension and content", writing=False),
        Field("fields", "Field map", mapping),
        Field("conflict", "If both changed", choices=conflicts),
        Field("preview", "Preview", choices={"": "no", "yes": "show the changes first"}),
        Field("replace", "Known words", "Entries that came from elsewhere.", choices=known_words),
        ENCODING,
    ]
    return await ask(Form("Import a dictionary", fields, _import_options, verb="import"))


async def run_import(workspace: Workspace, options: ImportOptions) -> None:
    """Import a file. Nothing is removed unless the user has seen what would go, and agreed."""
    from lexiplug.exchange import RemovalRefused, import_file

    name = options.path.name
    agreed: exchange.Report | None = None

    def work(report: Report, *, dry_run: bool = False) -> exchange.Report:
        return import_file(
            workspace.dictionary,
            options.path,
            format=options.format,
            lang=workspace.project.lang,
            fields=options.fields,
            encoding=options.encoding,
            dry_run=dry_run,
            on_conflict=options.on_conflict,
            replace=options.replace,
            # The file or the dictionary may have changed while the question was on screen.
            confirm=lambda now: agreed is not None and now.removals == agreed.removals,
            on_progress=_entries_done(report),
        )

    if options.preview:
        agreed = await in_thread(f"Reading {name}", partial(work, dry_run=True), writes=True)
        await ask(Notice(f"Importing {name} would do this", "\n".join(agreed.lines()), "import"))
    while True:
        try:
            outcome = await in_thread(f"Reading {name}", work, writes=True)
            break
        except RemovalRefused as refusal:
            agreed = refusal.report
            heading = f"Import {name}, and remove these?"
            await ask(Notice(heading, "\n".join(agreed.lines()), "import, and remove them"))
    post(DictionaryChanged(focus="lines"))
    await tell(f"Imported {name}", "\n".join(outcome.lines()))


async def export(workspace: Workspace) -> None:
    """Ask where to export to, and do so. The library says whether a file may be replaced."""
    from lexiplug.exchange import export_file

    drafts = {"": "leave them out", "yes": "include them, marked"}
    fields = [
        Field("path", "File", "The extension picks the format: .lift .xlsx .html .csv…", "path"),
        await off_thread(_format_field, "by extension", writing=True),
        Field("drafts", "Unreviewed drafts", choices=drafts),
    ]

    def checked(values: Values) -> tuple[Path, Values]:
        return typed_path(values["path"]), values

    path, values = await ask(Form("Export the dictionary", fields, checked, verb="export"))

    def work(report: Report, *, overwrite: bool = False) -> exchange.Report:
        return export_file(
            workspace.dictionary,
            path,
            format=values["format"] or None,
            drafts=bool(values["drafts"]),
            overwrite=overwrite,
            on_progress=_entries_done(report),
        )

    heading = f"Writing {path.name}"
    try:
        outcome = await in_thread(heading, work, writes=True)
    except FileExistsError:
        await ask(Notice("Replace the file?", f"{path} already exists.", "replace it"))
        outcome = await in_thread(heading, partial(work, overwrite=True), writes=True)
    await tell("Exported", "\n".join([str(path.resolve()), "", *outcome.lines()]))
