"""Every command in one table, from which come the keys, the footer, the palette and the help."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from textual.binding import Binding, BindingType
from textual.content import Content

from lexiplug.dictionary import Entry, editing

from .actions import corpus as corpus
from .actions import dictionary as dictionary
from .actions import entry as entry
from .actions import exchange
from .actions import lines as line
from .actions import senses as senses
from .demo import open_demo
from .forms import house_style
from .panes.listings import ReviewQueue
from .screens import training
from .widgets.dialogs import Notice, Picker
from .widgets.lists import Block
from .widgets.text import KEY, MUTED, joined, key_hints, literal, spread

if TYPE_CHECKING:
    from .screens.main import Workbench

SEARCH, LINES, DRAFTS = "Headwords", "Lines", "Drafts"
DESK, ENTRY, ANYWHERE = "Lines and drafts", "Entry", "Anywhere"
_KEY_NAMES = {
    "escape": "esc",
    "comma": ",",
    "left": "←",
    "right": "→",
    "shift+left": "shift+←",
    "shift+right": "shift+→",
}
_HINTS = {
    SEARCH: "↑↓ choose,enter open,esc clear",
    LINES: "←→ word,enter drafts,a accept,e edit,/ search,tab pane,x example,w write,"
    "A all senses,v context,s sort,f filter,u undo,: commands",
    DRAFTS: "a accept,e edit,r reject,m more,w write,x example,esc back,u undo,: commands",
    ENTRY: "e edit,a add,d delete,t status,/ search,tab pane,u undo,m merge,s split,x example,"
    "r refer,b subentry,: commands",
    ANYWHERE: "/ search,n new,p paste,C corpus,I import,: commands,W worklist,tab pane",
}
"""The footer of each pane, most useful first."""
_REVIEW_HINTS = "1-9 draft,a accept,e edit,r reject,D reject all,u undo,m more,esc back"
_INTRODUCTION = (
    "Pick a line with ↑ ↓ and a word in it with ← →, or click. Drafts arrive below: Enter goes to "
    "them, a accepts one, e edits it first. Every change is saved at once, and u undoes it. "
    "Tab moves between panes; j k g G move in any list."
)


@dataclass(frozen=True)
class Command:
    scope: str
    keys: str
    title: str
    run: Callable[["Workbench"], object]

    @property
    def key_names(self) -> list[str]:
        return [_KEY_NAMES.get(key, key) for key in self.keys.split()]


def _scopes(bench: "Workbench") -> tuple[str, ...]:
    if bench.focused is bench.desk.lines:
        return LINES, DESK, ANYWHERE
    if bench.focused is bench.desk.drafts.list:
        return DRAFTS, DESK, ANYWHERE
    return (ENTRY if bench.focused is bench.entry else SEARCH), ANYWHERE


def applies(bench: "Workbench", index: int, is_character: bool) -> bool:
    scopes = _scopes(bench)
    return COMMANDS[index].scope in scopes and not (is_character and SEARCH in scopes)


def bindings() -> list[BindingType]:
    # With priority, a key takes effect before the next is read, however fast they come.
    return [
        Binding(key, f"key({index}, {len(key) == 1 or key == 'comma'})", priority=True)
        for index, command in enumerate(COMMANDS)
        for key in command.keys.split()
    ]


def footer(bench: "Workbench", width: int) -> Content:
    """As many of the pane's hints as fit beside those for quitting and help."""
    scopes = _scopes(bench)
    idle = DESK in scopes and not bench.desk.selection
    hints = _HINTS[ANYWHERE if idle else scopes[0]].split(",")
    if DESK in scopes and not idle and isinstance(bench.desk.listing, ReviewQueue):
        hints = _REVIEW_HINTS.split(",")
    if DESK in scopes and bench.desk.is_drafting:
        hints = ["esc stop", *(hint for hint in hints if not hint.startswith("esc"))]
    always = ["ctrl+q quit", "f1 help"] if SEARCH in scopes else ["q quit", "? help"]
    while hints and len("  ".join(hints + always)) > width:
        hints.pop()
    actions = {
        name: f"screen.key({index}, False)"
        for index, command in enumerate(COMMANDS)
        for name in command.key_names
        if command.scope in scopes
    }

    def clickable(hints: list[str]) -> Content:
        pairs = (hint.split(" ", 1) for hint in hints)
        return key_hints((key, word, actions.get(key, "")) for key, word in pairs)

    return spread(clickable(hints), clickable(always), width)


def palette(bench: "Workbench") -> Picker[Command]:
    scopes = _scopes(bench)
    offered = sorted(
        (command for command in COMMANDS if command.title and command.run is not palette),
        key=lambda command: (command.scope not in scopes, bool(command.keys)),
    )

    def search(query: str) -> list[Block[Command]]:
        words = query.casefold().split()
        found = [each for each in offered if all(word in each.title.casefold() for word in words)]
        found.sort(key=lambda each: not each.title.casefold().startswith(query.casefold()))
        return [Block(each, literal(each.title.ljust(56)) + _keys(each)) for each in found]

    return Picker("Commands", search, lambda command: command.run(bench), verb="run")


def _keys(command: Command) -> Content:
    return literal(" ".join(command.key_names[:2]), KEY)


def show_help(bench: "Workbench") -> Notice:
    lines = [Content(_INTRODUCTION)]
    for scopes in ((DESK, LINES), (ENTRY,), (ANYWHERE,)):
        lines.append(Content.assemble("\n", (scopes[0], "bold $primary")))
        listed = (each for each in COMMANDS if each.scope in scopes and each.keys and each.title)
        lines += [_keys(each).truncate(13, pad=True) + each.title for each in listed]
    lines.append(Content.assemble("\n", ("The command palette has more.", MUTED)))
    return Notice("Help", joined(*lines, by="\n"))


def _word(step: int, *, extend: bool = False) -> Callable[["Workbench"], object]:
    return lambda bench: bench.desk.lines.step_word(step, extend=extend)


def _sense(label: str, change: Callable[..., Entry], **options: int) -> Callable[..., object]:
    return partial(entry.rearrange, label=label, change=partial(change, **options))


# fmt: off
# ruff: noqa: E501 (one command a line)
COMMANDS = (
    Command(SEARCH, "enter", "", dictionary.leave_search),
    Command(SEARCH, "escape", "", dictionary.clear_search),

    Command(LINES, "enter", "Go to the drafts", line.go_to_drafts),
    Command(DRAFTS, "enter", "", line.accept),
    Command(DESK, "a", "Accept the draft", line.accept),
    Command(DESK, "e", "Edit the draft, then accept it", line.edit),
    Command(DESK, "r", "Reject the draft", line.reject),
    Command(DESK, "D", "Reject all the line’s drafts", line.reject_all),
    Command(DESK, "m", "Ask for more drafts", line.more),
    Command(DESK, "w", "Write a definition, which the model completes", line.write),
    Command(DESK, "x", "Attach the line to the marked sense as an example", line.attach),
    Command(DESK, "X", "Attach the line to a sense that you choose", partial(line.attach, ask=True)),
    Command(DESK, "]", "Mark the next sense", lambda bench: bench.entry.step_sense(1)),
    Command(DESK, "[", "Mark the sense before", lambda bench: bench.entry.step_sense(-1)),
    Command(DESK, "right l", "Select the next word", _word(1)),
    Command(DESK, "left h", "Select the word before", _word(-1)),
    Command(DESK, "shift+right L", "Extend the selection right", _word(1, extend=True)),
    Command(DESK, "shift+left H", "Extend the selection left", _word(-1, extend=True)),
    Command(DESK, "t", "File the selection under another headword", line.choose_headword),
    Command(DESK, "o", "Open the selected word’s own lines", line.open_word),
    Command(DESK, "v", "View the wider context", corpus.wider_context),
    Command(DESK, "s", "Sort the lines", corpus.sort),
    Command(DESK, "f", "Filter the lines", corpus.filter_lines),
    Command(DESK, "S", "Sample the lines at random", corpus.sample),
    Command(DESK, "c", "Collocates and frequency", corpus.collocates),
    Command(DESK, "A", "Sort all the lines into senses, and draft each", senses.whole_entry),
    Command(DESK, "N", "List the lines that fit no sense first", senses.new_senses),
    Command(DESK, "Y", "Synonyms of the word in this line", senses.synonyms),
    Command(DESK, "y", "Copy the sentence or the draft", line.copy),
    Command(DESK, "escape", "Stop drafting, or go back", line.back),
    *(Command(DESK, str(n), "", partial(line.pick_draft, number=n)) for n in range(1, 10)),

    Command(ENTRY, "enter e", "Edit this part of the entry, or follow it", entry.edit),
    Command(ENTRY, "a", "Add a sense", entry.new_sense),
    Command(ENTRY, "A", "Add a subsense", entry.new_subsense),
    Command(ENTRY, "d delete", "Delete this part of the entry", entry.delete),
    Command(ENTRY, "t", "Set the entry’s status", entry.set_status),
    Command(ENTRY, "K shift+up", "Move the sense up", _sense("Move {} up", editing.move_sense, step=-1)),
    Command(ENTRY, "J shift+down", "Move the sense down", _sense("Move {} down", editing.move_sense, step=1)),
    Command(ENTRY, ">", "Make the sense a subsense", _sense("Demote {}", editing.demote_sense)),
    Command(ENTRY, "<", "Make the subsense a sense", _sense("Promote {}", editing.promote_sense)),
    Command(ENTRY, "m", "Merge another sense or entry into this one", entry.merge),
    Command(ENTRY, "s", "Split the sense", entry.split),
    Command(ENTRY, "S", "Split the sense off as a homograph", entry.split_off),
    Command(ENTRY, "x", "Add an example by typing it", entry.new_example),
    Command(ENTRY, "r", "Add a cross-reference", entry.refer),
    Command(ENTRY, "b", "Add a subentry: an idiom, a phrasal verb", entry.new_subentry),
    Command(ENTRY, "B", "Make the entry a subentry, or a main entry again", entry.set_parent),
    Command(ENTRY, "w", "Draft a definition from the sense’s example", entry.draft),
    Command(ENTRY, "i", "Provenance of the definition", entry.provenance),
    Command(ENTRY, "H", "History of the entry", partial(dictionary.history, of_entry=True)),
    Command(ENTRY, "y", "Copy this part of the entry", entry.copy),
    Command(ENTRY, "escape", "", lambda bench: bench.focus_on(bench.desk.lines)),

    Command(ANYWHERE, "/", "Search the headwords", dictionary.search),
    Command(ANYWHERE, "F ctrl+f", "Search in definitions", dictionary.search_definitions),
    Command(ANYWHERE, "M", "Find a word from its meaning", senses.by_meaning),
    Command(ANYWHERE, "V", "Verify the dictionary’s house style", house_style.check_all),
    Command(ANYWHERE, "u ctrl+z", "Undo", dictionary.undo),
    Command(ANYWHERE, "U ctrl+r ctrl+y", "Redo", dictionary.redo),
    Command(ANYWHERE, "n", "New entry", entry.new_entry),
    Command(ANYWHERE, "p", "Paste a sentence to draft from", line.paste),
    Command(ANYWHERE, ".", "Next headword", lambda bench: bench.words.action_step(1)),
    Command(ANYWHERE, "comma", "Headword before", lambda bench: bench.words.action_step(-1)),
    Command(ANYWHERE, "R", "Review the stored drafts", line.review),
    Command(ANYWHERE, "W", "Worklist of frequent words with no entry", corpus.worklist),
    Command(ANYWHERE, "C", "Corpus: add, list or remove texts", corpus.texts),
    Command(ANYWHERE, "I", "Import a dictionary", exchange.import_form),
    Command(ANYWHERE, "E", "Export the dictionary", exchange.export_form),
    Command(ANYWHERE, "T", "Retrain the model on this dictionary", training.retrain),
    Command(ANYWHERE, "", "List entries by status", dictionary.filter_by_status),
    Command(ANYWHERE, "", "History of all changes", dictionary.history),
    Command(ANYWHERE, "", "Settings: title, language, labels, references", dictionary.settings),
    Command(ANYWHERE, "", "House rules: length, vocabulary, checks", house_style.rules_form),
    Command(ANYWHERE, "", "Statistics", dictionary.statistics),
    Command(ANYWHERE, "", "Back up the dictionary", dictionary.back_up),
    Command(ANYWHERE, "", "Theme: light or dark", lambda bench: bench.app.switch_theme()),
    Command(ANYWHERE, "", "Stop the model and free its memory", lambda bench: bench.desk.stop_model()),
    Command(ANYWHERE, "", "Open another dictionary", lambda bench: bench.app.close()),
    Command(ANYWHERE, "", "Open the English demo", lambda bench: open_demo(bench.app, "en")),
    Command(ANYWHERE, "", "Open the French demo", lambda bench: open_demo(bench.app, "fr")),
    Command(ANYWHERE, "tab", "", lambda bench: bench.step_focus(1)),
    Command(ANYWHERE, "shift+tab", "", lambda bench: bench.step_focus(-1)),
    Command(ANYWHERE, "q ctrl+q", "Quit", lambda bench: bench.app.exit()),
    Command(ANYWHERE, ": ctrl+p", "Command palette", palette),
    Command(ANYWHERE, "? f1", "Help", show_help),
)
# fmt: on
