"""Flows on the dictionary as a whole."""

from collections.abc import Callable
from dataclasses import asdict
from datetime import datetime

from textual.content import Content

from lexiplug.dictionary import STATUSES, Change, EditError, Entry, Status

from ..flows import ask, post
from ..messages import DictionaryChanged, WordChosen
from ..processes.threads import off_thread
from ..typesetting.entries import caption, wording
from ..widgets.dialogs import Picker, tell
from ..widgets.jobs import in_thread
from ..widgets.lists import Block
from ..widgets.text import MUTED, joined, literal
from ..workspace import Workspace

_QUIET_SECONDS = 2.0
"""After so long, undoing, say, a large import shows that it is still at work."""


async def save_entry(workspace: Workspace, entry: Entry, label: str, sense_id: str = "") -> None:
    """Store an edited entry, and have it shown with the cursor on `sense_id`."""
    stored = await off_thread(workspace.dictionary.save, entry, label)
    post(DictionaryChanged(label, stored, sense_id))


def open_entry(workspace: Workspace, entry_id: str, sense_id: str = "") -> None:
    """Have an entry shown, with the focus in it."""
    if not (entry := workspace.dictionary.get(entry_id)):
        raise EditError("There is no entry to show for that.")
    post(WordChosen(entry.headword, entry, sense_id, focus="entry"))


async def step_history(workspace: Workspace, verb: str, step: Callable[[], Change | None]) -> None:
    """Undo or redo: `step` does it, and `verb` names it."""
    change = await in_thread(verb, lambda _: step(), writes=True, unseen_for=_QUIET_SECONDS)
    if change is None:
        raise EditError(f"There is nothing to {verb.lower()}.")
    post(DictionaryChanged(f"{verb}: {change.label}", workspace.dictionary.get(change.entry_id)))


def _change_row(change: Change) -> Block[str]:
    label = literal(change.label, "strike" if change.undone else "")
    who = f"{change.author}, undone" if change.undone else change.author
    when = f"{datetime.fromisoformat(change.at).astimezone():%Y-%m-%d %H:%M}  "
    return Block(change.entry_id, joined(label, literal(who, MUTED), by="  "), literal(when, MUTED))


async def history(workspace: Workspace, entry: Entry | None = None) -> None:
    """List the latest changes, to one entry or to any."""
    changes = await off_thread(workspace.dictionary.history, entry.id if entry else None, limit=200)
    heading = f"History of {entry.headword}" if entry else "History"
    rows = [_change_row(change) for change in changes]
    open_entry(workspace, await ask(Picker(heading, rows, verb="show the entry")))


def word_column(word: Content) -> Content:
    """A headword as the first column of a picker."""
    return word.truncate(20, ellipsis=True, pad=True).stylize_before("$primary") + " "


async def search_definitions(workspace: Workspace) -> None:
    """Find a sense by words of its definition."""

    def find(query: str) -> list[Block[tuple[str, str]]]:
        return [
            Block((heading.id, sense.id), wording(sense), word_column(caption(heading)))
            for heading, sense in workspace.dictionary.search_definitions(query, limit=50)
        ]

    entry_id, sense_id = await ask(Picker("Search in definitions", find, verb="open"))
    open_entry(workspace, entry_id, sense_id)


async def choose_status(workspace: Workspace) -> Status | None:
    """Ask which entries to list; None stands for all."""
    statuses: dict[str, Status | None] = {"all": None, **{each: each for each in STATUSES}}

    def rows() -> list[Block[str]]:
        counts = {name: workspace.dictionary.count(status=each) for name, each in statuses.items()}
        return [Block(name, literal(name), literal(f"{n:>8,}  ")) for name, n in counts.items()]

    return statuses[await ask(Picker("List the entries that are", await off_thread(rows)))]


async def statistics(workspace: Workspace) -> None:
    """Show how much the dictionary holds."""
    counts = asdict(await in_thread("Counting", lambda _: workspace.dictionary.stats()))
    counts["drafts to review"] = counts.pop("drafts")
    rows = "\n".join(f"{number:>11,}  {name}" for name, number in counts.items())
    await tell("Statistics", f"{workspace.dictionary.path}\n\n{rows}")


async def back_up(workspace: Workspace) -> None:
    """Copy the dictionary, and say where to."""
    path = await in_thread("Backing up", lambda _: workspace.dictionary.backup(), writes=True)
    await tell("Backed up", f"The copy is {path}")
