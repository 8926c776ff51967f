"""An in-house XML glossary as a lexiplug format.

It only says where each field is. Reading, patching and writing from scratch come with `XmlFormat`.

    <glossary>
      <term id="t1" class="noun">
        <name>bank</name>
        <meaning><text>the side of a river</text><use>We sat on the bank.</use></meaning>
      </term>
    </glossary>
"""

from lexiplug.exchange import Writing
from lexiplug.exchange.frame import ROOM, Frame
from lexiplug.exchange.layout import Layout
from lexiplug.exchange.slots import Items, Text
from lexiplug.exchange.xml_format import XmlFormat


class Glossary(XmlFormat):
    name = "glossary"
    title = "House glossary"
    extensions = (".glossary",)
    roots = ("glossary",)

    def layout(self, frame: Frame) -> Layout:
        return Layout(
            entry_name="term",
            entry={"headword": Text("name"), "pos": Text("@class")},
            senses=Items("meaning"),
            sense={"definition": Text("text")},
            examples=Items("use"),
            example={"text": Text(".")},
            entry_id=Text("@id"),
            attributes=lambda item: {"id": f"t-{item.id}"},
            order={"term": ("name", "meaning"), "meaning": ("text", "use")},
            single=("name", "text"),
        )

    def blank(self, job: Writing, frame: Frame) -> str:
        return f"<glossary>\n{ROOM}\n</glossary>\n"


FORMAT = Glossary()
