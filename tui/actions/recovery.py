"""Reopens the form or the grouping that was under way when the app last ended."""

import json
from typing import Any

from textual.app import App

from lexiplug.dictionary import EditError, StoredDraft
from lexiplug.dictionary.storage.documents import load
from lexiplug.senses.citations import Citation
from lexiplug.senses.groups import Grouping

from ..flows import ask, post
from ..forms.base import Form
from ..forms.definition import DefinitionForm
from ..forms.entry import entry_form, example_form, sense_form, split_form
from ..forms.sense_groups import SenseGroupsScreen, memory_key
from ..messages import DictionaryChanged
from ..widgets.dialogs import Notice
from ..workspace import Workspace


def _definition_form(
    workspace: Workspace, citation: dict[str, Any], draft: dict[str, Any] | None
) -> DefinitionForm:
    stored = load(StoredDraft, json.dumps(draft)) if draft else None
    return DefinitionForm(workspace, load(Citation, json.dumps(citation)), stored)


def _groups_screen(workspace: Workspace, word: str) -> SenseGroupsScreen:
    kept = workspace.dictionary.unsaved.get(memory_key(word)) or ""
    return SenseGroupsScreen(workspace, load(Grouping, kept), recovered=True)


_KINDS: dict[str, Any] = {
    "definition": _definition_form,
    "entry": entry_form,
    "sense": sense_form,
    "split": split_form,
    "example": example_form,
    "sorting": _groups_screen,
}


async def recover(app: App[Any], workspace: Workspace) -> None:
    """Offer one piece of unsaved work. Its key in `unsaved` is its kind and its arguments."""
    unsaved = workspace.dictionary.unsaved
    if not (found := unsaved.all()):
        return
    key, kept = next(iter(found.items()))
    kind, *arguments = json.loads(key)
    try:
        dialog = _KINDS[kind](workspace, *arguments)
    except EditError as error:
        text = "\n".join(json.loads(kept)["typed"].values())
        story = f"{error} When the app last closed, you were typing:\n\n{text}"
        await ask(Notice("Unsaved text", story, "copy it and let it go"))
        app.copy_to_clipboard(text)
        unsaved.drop(key)
        return
    if isinstance(dialog, Form) and dialog.memory and dialog.memory.key != key:
        # An earlier version wrote the key, and its drafts had fewer fields.
        unsaved.put(dialog.memory.key, kept)
        unsaved.drop(key)
    changed: DictionaryChanged = await ask(dialog)
    post(changed)
