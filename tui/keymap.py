"""Every key of the app. The footer, the help, the palette and keys.toml are all made from these.

To add one, add a line to the table of the widget that should answer it, and give that widget a
method `action_NAME`, where NAME is what follows the dot in the binding's id.
"""

from textual.binding import Binding

NO_KEY = "unbound:"
"""Starts the stand-in key of a command that has none until the user gives it one."""


def bind(id: str, keys: str, title: str, footer: str = "", *, action: str = "") -> Binding:
    """A binding whose `title` is for the help and the palette, and `footer` for the footer.

    The footer shows as many as fit, in the table's order. Neighbours with one word share it.
    """
    action = action or id.partition(".")[2]
    return Binding(keys or NO_KEY + id, action, footer, tooltip=title, id=id)


def has_own_key(binding: Binding) -> bool:
    """False for a command that is only in the palette, unless the user gives it a key."""
    return not binding.key.startswith(NO_KEY)


# fmt: off

CORPUS = [  # panes/corpus.py: CorpusPane
    bind("corpus.previous_word", "left,h", "Select the word before", "word"),
    bind("corpus.next_word", "right,l", "Select the next word", "word"),
    bind("corpus.extend_left", "shift+left,H", "Extend the selection left"),
    bind("corpus.extend_right", "shift+right,L", "Extend the selection right"),
    bind("corpus.enter", "enter", "Go to the drafts; there, accept the marked one", "drafts"),
    *(
        bind(f"corpus.draft_{n}", str(n), "Mark a draft", "draft", action=f"mark_draft({n})")
        for n in range(1, 10)
    ),
    bind("corpus.accept", "a", "Accept the draft", "accept"),
    bind("corpus.edit", "e", "Edit the draft, then accept it", "edit"),
    bind("corpus.reject", "r", "Reject the draft", "reject"),
    bind("corpus.reject_all", "D", "Reject all the line’s drafts", "reject all"),
    bind("corpus.more", "m", "Ask for more drafts", "more"),
    bind("corpus.write", "w", "Write a definition, which the model completes", "write"),
    bind("corpus.references", "b", "List the word’s senses in the references", "senses"),
    bind("corpus.other_sense", "B", "Draft from the next of those senses"),
    bind("corpus.hint", "P", "Hint at the period or the subject"),
    bind("corpus.back", "escape", "Stop drafting, or go back", "back"),
    bind("corpus.attach", "x", "Attach the line to the marked sense as an example", "example"),
    bind("corpus.attach_to", "X", "Attach the line to a sense that you choose"),
    bind("corpus.previous_sense", "[", "Mark the sense before"),
    bind("corpus.next_sense", "]", "Mark the next sense"),
    bind("corpus.group", "A", "Group all the lines by sense, and draft each", "group"),
    bind("corpus.worst_fits", "N", "List the lines that fit no sense first"),
    bind("corpus.file_under", "t", "File the selection under another headword"),
    bind("corpus.open_word", "o", "Open the selected word’s own lines"),
    bind("corpus.context", "v", "View the wider context", "context"),
    bind("corpus.sort", "s", "Sort the lines", "sort"),
    bind("corpus.filter", "f", "Filter the lines", "filter"),
    bind("corpus.sample", "S", "Sample the lines at random"),
    bind("corpus.collocates", "c", "Collocates and frequency"),
    bind("corpus.synonyms", "Y", "Synonyms of the word in this line"),
    bind("corpus.copy", "y", "Copy the sentence or the draft"),
]

ENTRY = [  # panes/entry.py: EntryPane
    bind("entry.edit", "e,enter", "Edit this part of the entry, or follow it", "edit"),
    bind("entry.add_sense", "a", "Add a sense", "add"),
    bind("entry.add_subsense", "A", "Add a subsense"),
    bind("entry.delete", "d,delete", "Delete this part of the entry", "delete"),
    bind("entry.status", "t", "Set the entry’s status", "status"),
    bind("entry.move_up", "K,shift+up", "Move the sense up"),
    bind("entry.move_down", "J,shift+down", "Move the sense down"),
    bind("entry.demote", ">", "Make the sense a subsense"),
    bind("entry.promote", "<", "Make the subsense a sense"),
    bind("entry.merge", "m", "Merge another sense or entry into this one", "merge"),
    bind("entry.split", "s", "Split the sense", "split"),
    bind("entry.split_off", "S", "Split the sense off as a homograph"),
    bind("entry.add_example", "x", "Add an example by typing it", "example"),
    bind("entry.refer", "r", "Add a cross-reference", "refer"),
    bind("entry.add_subentry", "b", "Add a subentry: an idiom, a phrasal verb", "subentry"),
    bind("entry.set_parent", "B", "Make the entry a subentry, or a main entry again"),
    bind("entry.draft", "w", "Draft a definition from the sense’s example"),
    bind("entry.provenance", "i", "Provenance of the definition"),
    bind("entry.history", "H", "History of the entry"),
    bind("entry.copy", "y", "Copy this part of the entry"),
    bind("entry.back", "escape", "Go back to the lines"),
]

HEADWORDS = [  # panes/headwords.py: HeadwordsPane
    bind("headwords.up", "up", "Row before", "choose"),
    bind("headwords.down", "down", "Next row", "choose"),
    bind("headwords.page_up", "pageup", "Page up"),
    bind("headwords.page_down", "pagedown", "Page down"),
    bind("headwords.open", "enter", "Open the word", "open"),
    bind("headwords.clear", "escape", "Clear the search", "clear"),
]

MAIN = [  # screens/main.py: MainScreen, whichever pane is in use
    bind("main.search", "/", "Search the headwords", "search"),
    bind("main.next_pane", "tab", "Next pane", "pane"),
    bind("main.previous_pane", "shift+tab", "Pane before"),
    bind("main.undo", "u,ctrl+z", "Undo", "undo"),
    bind("main.redo", "U,ctrl+r,ctrl+y", "Redo"),
    bind("main.previous_headword", "comma", "Headword before"),
    bind("main.next_headword", ".", "Next headword"),
    bind("main.search_definitions", "F,ctrl+f", "Search in definitions"),
    bind("main.find_by_meaning", "M", "Find a word from its meaning"),
    bind("main.new_entry", "n", "New entry", "new"),
    bind("main.paste", "p", "Paste a sentence to draft from", "paste"),
    bind("main.review", "R", "Review the stored drafts"),
    bind("main.texts", "C", "Corpus: add, list or remove texts", "corpus"),
    bind("main.worklist", "W", "Worklist of frequent words with no entry", "worklist"),
    bind("main.import", "I", "Import a dictionary", "import"),
    bind("main.export", "E", "Export the dictionary"),
    bind("main.verify", "V", "Verify the dictionary’s house style"),
    bind("main.retrain", "T", "Retrain the model on this dictionary"),
    bind("main.wiktionary", "O", "Obtain the full Wiktionary, to guide the drafts"),
    bind("main.by_status", "", "List entries by status"),
    bind("main.history", "", "History of all changes"),
    bind("main.settings", "", "Settings: title, language, labels, references, clean room"),
    bind("main.house_rules", "", "House rules: length, vocabulary, checks"),
    bind("main.statistics", "", "Statistics"),
    bind("main.back_up", "", "Back up the dictionary"),
    bind("main.theme", "", "Theme: light or dark", action="app.switch_theme"),
    bind("main.change_keys", "", "Change the keys"),
    bind("main.stop_model", "", "Stop the model and free its memory"),
    bind("main.close", "", "Open another dictionary"),
    bind("main.english_demo", "", "Open the English demo", action="demo('en')"),
    bind("main.french_demo", "", "Open the French demo", action="demo('fr')"),
    bind("main.palette", "colon,ctrl+p", "Command palette", "commands"),
    bind("main.help", "?,f1", "Help", "help"),
    bind("main.quit", "q,ctrl+q", "Quit", "quit", action="app.quit"),
]

LIST = [  # widgets/lists.py: CursorList
    bind("list.up", "up,k", "Row before", action="step(-1)"),
    bind("list.down", "down,j", "Next row", action="step(1)"),
    bind("list.page_up", "pageup,ctrl+u", "Page up", action="page(-1)"),
    bind("list.page_down", "pagedown,ctrl+d", "Page down", action="page(1)"),
    bind("list.first", "home,g", "First row", action="end(-1)"),
    bind("list.last", "end,G", "Last row", action="end(1)"),
]

DIALOG = [  # widgets/dialogs.py: Dialog
    bind("dialog.submit", "enter", "Save, choose or confirm"),
    bind("dialog.cancel", "escape", "Cancel"),
]

FORM = [  # forms/base.py: Form
    bind("form.submit", "ctrl+s", "Save"),
    bind("form.next_field", "tab,down", "Next field", "next field", action="app.focus_next"),
    bind("form.previous_field", "shift+tab,up", "Field before", action="app.focus_previous"),
    bind("form.external_editor", "ctrl+g", "Open the field in your own editor", "$EDITOR"),
]

FIELD = [  # widgets/editors.py: Line, Prose
    bind("field.clear", "ctrl+u", "Clear the field", action="clear_all"),
    bind("field.new_line", "ctrl+j,shift+enter", "Start a new line"),
]

WORDING = [  # forms/wording.py: WordingForm
    bind("wording.rewrite", "ctrl+r", "Have the model rewrite a rough definition", "rewrite"),
]

GROUPS = [  # forms/sense_groups.py: SenseGroupsScreen
    bind("groups.edit", "e", "Edit the group’s draft", "edit"),
    bind("groups.next_draft", "n", "Show the group’s next draft", "next"),
    bind("groups.merge", "m", "Merge the group with another", "merge"),
    bind("groups.split", "s", "Split the group in two", "split"),
    bind("groups.move_line", "t", "Move the line to another group", "move"),
    bind("groups.skip", "d", "Skip the group, or take it back", "skip"),
    bind("groups.unfold", "space", "Show all the group’s lines"),
]

SENSES = [  # forms/reference_senses.py: ReferenceSensesScreen
    *(
        bind(f"senses.draft_{n}", str(n), "Draft from that sense", "by number",
             action=f"draft_from({n})")
        for n in range(1, 10)
    ),
    bind("senses.take", "t", "Take the marked sense word for word", "take verbatim"),
]

TRAINING = [  # screens/training.py: TrainingLog
    bind("training.stop", "s", "Stop the run", "stop the run"),
]

SECTIONS = {
    "Lines and drafts": CORPUS,
    "Entry": ENTRY,
    "Anywhere": MAIN,
    "Headword search": HEADWORDS,
    "Any list": LIST,
    "Forms": DIALOG + FORM + FIELD + WORDING,
    "Senses in the references": SENSES,
    "Grouping by sense": GROUPS,
    "Retraining": TRAINING,
}
"""The headings of the help and of keys.toml."""

ACTIVE_TOGETHER = [
    CORPUS + LIST + MAIN,
    ENTRY + LIST + MAIN,
    HEADWORDS + FIELD + MAIN,
    DIALOG + FORM + FIELD + WORDING,
    DIALOG + LIST + GROUPS,
    DIALOG + LIST + SENSES,
    DIALOG + TRAINING,
]
"""No key may have two meanings within one of these."""
