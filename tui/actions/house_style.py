"""Flows that check the whole dictionary's house style, and change its rules."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lexiplug.dictionary import EditError, Rules

from ..flows import ask, post
from ..forms.base import Form, Values
from ..forms.fields import ENCODING, Field, typed_path, whole_number
from ..messages import DictionaryChanged, WordChosen
from ..processes import tasks
from ..widgets.dialogs import Picker, tell
from ..widgets.jobs import in_child
from ..widgets.lists import Block
from ..widgets.text import MUTED, counted, joined, literal
from ..workspace import Workspace
from .dictionary import open_entry, word_column

if TYPE_CHECKING:
    from lexiplug.rules.findings import Finding

_MOST_LISTED = 500
_NO_VOCABULARY = "none"


def _row(finding: Finding) -> Block[Finding]:
    body = joined(literal(finding.message), literal(finding.text, f"italic {MUTED}"), by="\n")
    return Block(finding, body, word_column(literal(f"{finding.headword} {finding.sense}")))


async def verify(workspace: Workspace) -> None:
    """List where the dictionary breaks its house rules, and open the place that is chosen."""
    task = partial(tasks.check, limit=_MOST_LISTED, by_meaning=workspace.matches)
    found = await in_child("Checking", workspace.finder, task)
    if not found:
        return await tell("House style", "Nothing found.")
    note = "These are the first; “lexiplug check” lists all." if len(found) == _MOST_LISTED else ""
    heading = f"House style · {counted(len(found), 'finding')}"
    finding = await ask(Picker(heading, [_row(each) for each in found], verb="open", note=note))
    if finding.entry_id:
        open_entry(workspace, finding.entry_id, finding.sense_id)
    else:
        post(WordChosen(finding.headword))


def _vocabulary(text: str) -> Path | tuple[()] | None:
    if text == _NO_VOCABULARY:
        return ()
    return typed_path(text, must_exist=True) if text else None


async def edit_rules(workspace: Workspace) -> None:
    """Ask for the house rules, and store them."""
    from lexiplug.rules.editing import codes_in
    from lexiplug.rules.findings import CODES

    def read() -> Values:
        rules = workspace.dictionary.settings.rules
        return {
            "fewest_words": str(rules.fewest_words),
            "most_words": str(rules.most_words),
            "ignored": ", ".join(rules.ignored),
        }

    def save(values: Values) -> Rules:
        if not values["most_words"]:
            raise EditError("Give the most words that a definition may have.")
        return workspace.project.edit_rules(
            ignored=codes_in(values["ignored"]),
            fewest_words=whole_number(values["fewest_words"], "fewest words"),
            most_words=whole_number(values["most_words"], "most words"),
            vocabulary=_vocabulary(values["vocabulary"]),
            encoding=values["encoding"] or None,
            save=True,
        )

    size = counted(len(workspace.dictionary.settings.rules.vocabulary), "word")
    advice = f"It has {size}. Name a file with one a line, or type {_NO_VOCABULARY}."
    fields = [
        Field("fewest_words", "Fewest words"),
        Field("most_words", "Most words"),
        Field("ignored", "Checks off", ", ".join(CODES), known=CODES),
        Field("vocabulary", "Defining vocabulary", advice, "path"),
        ENCODING,
    ]
    await ask(Form("House rules", fields, save, read=read))
    post(DictionaryChanged("Saved the house rules"))
    if notices := workspace.take_notices():
        await tell("House rules", "\n".join(notices))
