"""The node names of Lexonomy's templates, which are the same in NVH and in XML."""

import re
from collections.abc import Collection, Mapping

from lexiplug.dictionary import Form, Reference, Translation
from lexiplug.errors import InputError

from ..credit import Credit
from ..frame import earlier_frame
from ..layout import Layout
from ..slots import Each, Items, Marker, Number, Slot, Text
from ..tree import Node, Order, Span, relocate
from ..types import Reading

NAMES = {
    "entry": ("entry",),
    "headword": ("headword", "lemma"),
    "homograph": ("homograph", "homographNumber"),
    "pos": ("pos", "partOfSpeech"),
    "pronunciation": ("transcription", "pronunciation"),
    "sense": ("sense",),
    "definition": ("definition", "def"),
    "translation": ("translation",),
    "example": ("example",),
    "label": ("label", "domain"),
    "note": ("note",),
}
"""For each name that a map may give, the usual ones."""

_FORM = Text("headword")


def settings_for(job: Reading, used: Collection[str]) -> dict[str, dict[str, str]]:
    """Lexonomy lets each dictionary name its nodes, so new ones follow the file's choice."""
    for field, name in job.fields.items():
        if name not in used and field not in job.remembered:
            raise InputError(job.path, f"it has no {name!r} to take the {field} from").see("map")
    names = {
        field: next((name for name in usual if name in used), usual[0])
        for field, usual in NAMES.items()
    }
    if earlier := earlier_frame(job):
        names |= {field: name for field, name in earlier.settings["names"].items() if name in used}
    if "headword" not in job.fields and names["headword"] not in used:
        names["headword"] = "."
    if names["translation"] not in used:
        prefixed = sorted(name for name in used if re.fullmatch(r"[a-z-]+_translation", name))
        names["translation"] = next(iter(prefixed), "translation")
    names["quote"] = "source" if "target" in used else "."
    names["flat"] = "yes" if names["definition"] in used and names["sense"] not in used else ""
    return {"names": names | dict(job.fields)}


class _NamedForm:
    """An example's span, as a `headword` child that spells the word as the sentence does."""

    starts = frozenset(["headword"])

    def read(self, node: Node) -> Span | None:
        form = _FORM.read(node)
        return relocate(form, node.value(), (0, len(form)))

    def write(self, node: Node, value: Span | None, order: Order) -> None:
        if node.named("headword"):  # most structures have no such child, and would refuse one
            _FORM.write(node, node.value()[slice(*value)] if value else "", order)


def layout(chosen: Mapping[str, str], *, marks_words: bool = False) -> Layout:
    """The layout with the `chosen` node names. With `marks_words`, <h> marks an example's word."""
    names = {field: usual[0] for field, usual in NAMES.items()}
    names |= {"headword": ".", "quote": ".", "flat": "", **chosen}
    quote, is_split = Text(names["quote"], "."), names["quote"] != "."
    shared: dict[str, Slot] = {
        "pos": Text(names["pos"]),
        "labels": Each(*dict.fromkeys((names["label"], *NAMES["label"]))),
        "notes": Each(names["note"]),
        "references": Each("see", make=Reference, text="."),
    }
    sense_order = (
        *(names["pos"], names["label"], names["definition"], names["translation"]),
        *(names["example"], names["note"], "see", "credit", "subsense"),
    )
    entry_order = (
        *(names["headword"], names["homograph"], names["pos"], "gender", names["pronunciation"]),
        *("form", "variant", names["label"], names["definition"], names["sense"], names["example"]),
        *("etymology", names["note"], "see"),
    )
    return Layout(
        entry_name=names["entry"],
        entry={
            "headword": Text(names["headword"], "."),
            "homograph": Number(names["homograph"]),
            "gender": Text("gender"),
            "pronunciations": Each(names["pronunciation"]),
            "inflections": Each("form", make=Form, text=".", tag="tag"),
            "variants": Each("variant", make=Form, text=".", tag="tag"),
            "etymology": Text("etymology"),
            **shared,
        },
        senses=Items(names["sense"]),
        subsenses=Items("subsense", names["sense"]),
        sense={
            "gloss": Text("."),
            "definition": Text(names["definition"]),
            "construction": Text("construction"),
            "translations": Each(names["translation"], make=Translation, text="."),
            **shared,
        },
        examples=Items(names["example"]),
        example={
            "text": quote,
            "span": Marker(quote, "h") if marks_words else _NamedForm(),
            "source": Text("sourceElaboration"),
            "translations": Each(
                "target" if is_split else "exampleTranslation", make=Translation, text="."
            ),
        },
        entry_id=Text("@lxnm:entryID", "id"),
        sense_id=Text("id"),
        credit=Credit("credit"),
        order={names["entry"]: entry_order, names["sense"]: sense_order, "subsense": sense_order},
        single=(names["headword"], names["homograph"], names["definition"]),
        entry_is_sense=bool(names["flat"]),
    )
