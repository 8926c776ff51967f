"""Reopens the form or the sorting that was under way when the app last ended."""

import json
from typing import TYPE_CHECKING, Any

from lexiplug.dictionary import EditError, StoredDraft
from lexiplug.dictionary.storage.documents import load

from ..grouping import Grouping, memory_key
from ..panes.proposals import Citation
from ..screens.sense_groups import Sorting
from ..widgets.dialogs import Dialog, Notice
from .base import Form
from .definition import DefinitionForm
from .entry import entry_form, example_form, sense_form, split_form

if TYPE_CHECKING:
    from ..screens.main import Workbench


def _definition_form(
    bench: "Workbench", citation: dict[str, Any], draft: dict[str, Any] | None
) -> Form:
    stored = load(StoredDraft, json.dumps(draft)) if draft else None
    return DefinitionForm(bench, load(Citation, json.dumps(citation)), stored)


def _sorting(bench: "Workbench", word: str) -> Sorting:
    kept = bench.dictionary.unsaved.get(memory_key(word)) or ""
    return Sorting(bench, load(Grouping, kept), recovered=True)


_FORMS: dict[str, Any] = {
    "definition": _definition_form,
    "entry": entry_form,
    "sense": sense_form,
    "split": split_form,
    "example": example_form,
    "sorting": _sorting,
}


def recover(bench: "Workbench") -> Dialog | None:
    """A form's key in `unsaved` is its kind and its arguments."""
    unsaved = bench.dictionary.unsaved
    for key, kept in unsaved.all().items():
        kind, *arguments = json.loads(key)
        try:
            form: Dialog = _FORMS[kind](bench, *arguments)
        except EditError as error:
            text = "\n".join(json.loads(kept)["typed"].values())

            def copy_and_drop(key: str = key, text: str = text) -> None:
                bench.app.copy_to_clipboard(text)
                unsaved.drop(key)

            story = f"{error} When the app last closed, you were typing:\n\n{text}"
            return Notice("Unsaved text", story, "copy it and let it go", copy_and_drop)
        return form
    return None
