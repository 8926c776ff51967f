"""What an editor does with the dictionary as a whole."""

from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import asdict, replace
from datetime import datetime
from typing import TYPE_CHECKING

from textual.content import Content

from lexiplug.dictionary import STATUSES, Change, EditError, Status
from lexiplug.dictionary.languages import language_warning
from lexiplug.dictionary.references import reference_paths, stored_name

from ..forms.base import Form, Values
from ..forms.entry import split
from ..forms.fields import Field, typed_path
from ..panes.headwords import caption
from ..panes.typesetting import wording
from ..processes.threads import in_background
from ..screens.welcome import LANGUAGE, language_tag
from ..widgets.dialogs import Dialog, Job, Notice, Picker
from ..widgets.lists import Block
from ..widgets.text import MUTED, joined, literal

if TYPE_CHECKING:
    from ..screens.main import Workbench

_PATIENCE = 2.0
"""Seconds after which undoing, say, a large import shows that it is still at work."""


def search(bench: "Workbench") -> None:
    bench.focus_on(bench.words.search)
    bench.words.search.select_all()


def leave_search(bench: "Workbench") -> None:
    bench.words.on_input_changed()
    if bench.entry.entry and not bench.words.status:
        bench.words.clear(bench.entry.entry.id)  # Show the entry among its neighbours.
    bench.focus_lines()


def clear_search(bench: "Workbench") -> None:
    entry = bench.entry.entry
    bench.words.clear(entry.id if entry else "")
    bench.focus_lines()


def _travel(bench: "Workbench", verb: str, step: Callable[[], Change | None]) -> Dialog | None:
    def show(change: Change | None) -> None:
        if change is None:
            raise EditError(f"There is nothing to {verb.lower()}.")
        bench.changed(f"{verb}: {change.label}", bench.dictionary.get(change.entry_id))

    future = in_background(step)
    if not wait([future], _PATIENCE).done:
        return Job(verb, lambda _: future.result(), show)
    show(future.result())
    return None


def undo(bench: "Workbench") -> Dialog | None:
    return _travel(bench, "Undo", bench.dictionary.undo)


def redo(bench: "Workbench") -> Dialog | None:
    return _travel(bench, "Redo", bench.dictionary.redo)


def history(bench: "Workbench", *, of_entry: bool = False) -> Picker[str]:
    shown = bench.entry.entry if of_entry else None
    choices = [
        Block(
            change.entry_id,
            joined(
                literal(change.label, "strike" if change.undone else ""),
                literal(change.author + ", undone" * change.undone, MUTED),
                by="  ",
            ),
            literal(f"{datetime.fromisoformat(change.at).astimezone():%Y-%m-%d %H:%M}  ", MUTED),
        )
        for change in bench.dictionary.history(shown.id if shown else None, limit=200)
    ]
    heading = f"History of {shown.headword}" if shown else "History"
    return Picker(
        heading, choices, lambda entry_id: open_entry(bench, entry_id), verb="show the entry"
    )


def open_entry(bench: "Workbench", entry_id: str, sense_id: str = "") -> None:
    if not (entry := bench.dictionary.get(entry_id)):
        raise EditError("There is no entry to show for that.")
    bench.open(entry.headword, entry, sense_id)
    bench.focus_on(bench.entry)


def search_definitions(bench: "Workbench") -> Picker[tuple[str, str]]:
    def find(query: str) -> list[Block[tuple[str, str]]]:
        return [
            Block((heading.id, sense.id), wording(sense), _column(caption(heading)))
            for heading, sense in bench.dictionary.search_definitions(query, limit=50)
        ]

    return Picker("Search in definitions", find, lambda ids: open_entry(bench, *ids), verb="open")


def _column(word: Content) -> Content:
    return word.truncate(20, ellipsis=True, pad=True).stylize_before("$primary") + " "


def filter_by_status(bench: "Workbench") -> Picker[Status | None]:
    statuses: tuple[Status | None, ...] = (None, *STATUSES)
    choices = [
        Block(each, literal(each or "all"), literal(f"{bench.dictionary.count(status=each):>8,}  "))
        for each in statuses
    ]

    def show(status: Status | None) -> None:
        bench.words.filter(status)
        bench.focus_on(bench.words.search)

    return Picker("List the entries that are", choices, show)


def settings(bench: "Workbench") -> Form:
    dictionary = bench.dictionary

    def read() -> Values:
        now = dictionary.settings
        lists = {"labels": "\n".join(now.labels), "references": "\n".join(now.references)}
        return {"title": now.title, "lang": now.lang} | lists

    def save(values: Values) -> Notice | None:
        lang, labels = language_tag(values["lang"]), split(values["labels"], "\n")
        now = dictionary.settings
        attached = tuple(
            name if name in now.references else stored_name(dictionary, typed_path(name))
            for name in split(values["references"], "\n")
        )
        dictionary.save_settings(
            replace(now, title=values["title"], lang=lang, labels=labels, references=attached)
        )
        bench.changed("Saved the settings")
        paths = zip(attached, reference_paths(dictionary), strict=True)
        new = (path for name, path in paths if name not in now.references)
        warnings = "\n\n".join(filter(None, (language_warning(dictionary, path) for path in new)))
        return Notice("Another language", warnings) if warnings else None

    labels = Field("labels", "Labels", "One label a line; Ctrl+J starts another.", "prose")
    advice = "Other lexiplug dictionaries to look up in, one file a line."
    fields = [
        Field("title", "Title"),
        LANGUAGE,
        labels,
        Field("references", "References", advice, "prose"),
    ]
    return Form("Dictionary settings", fields, save, read=read)


def statistics(bench: "Workbench") -> Job[dict[str, int]]:
    def show(counts: dict[str, int]) -> Notice:
        counts["drafts to review"] = counts.pop("drafts")
        rows = "\n".join(f"{number:>11,}  {name}" for name, number in counts.items())
        return Notice("Statistics", f"{bench.dictionary.path}\n\n{rows}")

    return Job("Counting", lambda _: asdict(bench.dictionary.stats()), show, writes=False)


def back_up(bench: "Workbench") -> Job[str]:
    return Job(
        "Backing up",
        lambda _: str(bench.dictionary.backup()),
        lambda path: Notice("Backed up", f"The copy is {path}"),
    )
