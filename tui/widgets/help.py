"""The help and the command palette, both made from the tables in `keymap`."""

from collections.abc import Sequence
from itertools import groupby

from textual.binding import Binding
from textual.content import Content
from textual.fuzzy import Matcher

from ..keymap import SECTIONS
from ..user_keys import key_name, keys_of, shown
from .dialogs import Notice, Picker
from .lists import Block
from .text import KEY, MUTED, joined, literal


def _keys(bindings: Sequence[Binding]) -> Content:
    names = [shown(key) for binding in bindings for key in keys_of(binding)]
    is_range = len(bindings) > 2 and names
    return literal(f"{names[0]}-{names[-1]}" if is_range else " ".join(names[:2]), KEY)


def help_notice() -> Notice:
    """Every command that has a key."""
    introduction = Content.assemble(
        "Pick a line with the arrows, and a word in it, or click. Drafts arrive below: ",
        (key_name("corpus.accept"), KEY),
        " accepts the marked one, and ",
        (key_name("corpus.edit"), KEY),
        " edits it first. Every change is saved at once, and ",
        (key_name("main.undo"), KEY),
        " undoes it.",
    )
    lines = [introduction]
    for heading, table in SECTIONS.items():
        lines.append(Content.assemble("\n", (heading, "bold $primary")))
        for title, alike in groupby(table, lambda binding: binding.tooltip):
            if keys := _keys(list(alike)):
                lines.append(keys.truncate(20, ellipsis=True, pad=True) + title)
    ending = "The command palette has more, and “Change the keys”."
    lines.append(Content.assemble("\n", (ending, MUTED)))
    return Notice("Help", joined(*lines, by="\n"))


def palette(bindings: Sequence[Binding]) -> Picker[Binding]:
    """Finds a command by words of its title, or failing that by letters of it.

    Textual's own palette searches after a pause, so it would miss an Enter that is typed ahead.
    """

    def search(query: str) -> list[Block[Binding]]:
        query = query.casefold()
        titles = {binding: binding.tooltip.casefold() for binding in bindings}
        found = [each for each in titles if all(word in titles[each] for word in query.split())]
        found.sort(key=lambda each: not titles[each].startswith(query))
        if not found:
            scores = {each: Matcher(query).match(title) for each, title in titles.items()}
            found = sorted(filter(scores.get, scores), key=lambda each: -scores[each])
        return [Block(each, literal(each.tooltip.ljust(56)) + _keys([each])) for each in found]

    return Picker("Commands", search, verb="run")
