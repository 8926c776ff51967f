"""Flows that change the dictionary's settings, and the user's keys."""

from dataclasses import replace

from lexiplug.dictionary.languages import language_warning
from lexiplug.dictionary.references import reference_paths, stored_name
from lexiplug.files.atomic import write_text
from lexiplug.language.tags import standard_tag

from ..flows import ask, post
from ..forms.base import Form, Values
from ..forms.fields import Field, typed_list, typed_path
from ..messages import DictionaryChanged
from ..user_keys import keys_file, template
from ..widgets.dialogs import tell
from ..workspace import Workspace

LANGUAGE = Field("lang", "Language", "A code such as en or fr. It sets the sorting and the drafts.")


def typed_language(text: str) -> str:
    """The tag for what was typed in a `LANGUAGE` field, which may be left empty."""
    return standard_tag(text) if text else ""


async def edit_settings(workspace: Workspace) -> None:
    """Ask for the title, language, labels and references, and store them."""
    dictionary = workspace.dictionary

    def read() -> Values:
        now = dictionary.settings
        return {
            "title": now.title,
            "lang": now.lang,
            "labels": "\n".join(now.labels),
            "references": "\n".join(now.references),
            "clean_room": "yes" if now.clean_room else "",
        }

    def save(values: Values) -> list[str]:
        """Returns warnings about the references that are new."""
        now = dictionary.settings
        attached = tuple(
            name if name in now.references else stored_name(dictionary, typed_path(name))
            for name in typed_list(values["references"], "\n")
        )
        changed = replace(
            now,
            title=values["title"],
            lang=now.lang if values["lang"] == now.lang else typed_language(values["lang"]),
            labels=typed_list(values["labels"], "\n"),
            references=attached,
            clean_room=bool(values["clean_room"]),
        )
        dictionary.save_settings(changed)
        paths = zip(attached, reference_paths(dictionary), strict=True)
        new = (path for name, path in paths if name not in now.references)
        return list(filter(None, (language_warning(dictionary, path) for path in new)))

    others = "Other lexiplug dictionaries to look up in, one file a line."
    clean_room = "In a clean room, no dictionary guides the drafts or is looked up in."
    fields = [
        Field("title", "Title"),
        LANGUAGE,
        Field("labels", "Labels", "One label a line; Ctrl+J starts another.", "prose"),
        Field("references", "References", others, "prose"),
        Field("clean_room", "Clean room", clean_room, choices={"": "no", "yes": "yes"}),
    ]
    warnings = await ask(Form("Dictionary settings", fields, save, read=read))
    post(DictionaryChanged("Saved the settings"))
    if warnings:
        await tell("Another language", "\n\n".join(warnings))


async def change_keys() -> None:
    """Say where keys.toml is, having written one that lists every command if there was none."""
    file = keys_file()
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        write_text(file, template())
    advice = "Edit this file, which lists every command, and then start the app again:"
    await tell("Change the keys", f"{advice}\n\n{file}")
