"""Lexonomy's XML downloads: classic (a `headword` child) and current (the entry's own text)."""

import re

from ..frame import ROOM, Frame
from ..layout import Layout
from ..syntax.xml import XmlFile
from ..types import Reading, Writing
from ..xml_format import DECLARATION, XmlFormat, root_of
from . import lexonomy

_OTHER_ROOTS = ("", "lift", "TEI", "teiCorpus", "TEI.2", "lexicographicResource", "LexicalResource")


class LexonomyXml(XmlFormat):
    """A dictionary downloaded from Lexonomy as XML, with whatever node names it chose."""

    name = "lexonomy-xml"
    title = "Lexonomy XML"
    extensions = (".lexonomy", ".xml")
    mappable = tuple(lexonomy.NAMES)
    inline = ("h", "b", "i", "em")

    def recognises(self, start: str) -> bool:
        is_other = root_of(start)[0] in _OTHER_ROOTS or "lexidma/ns/dmlex" in start
        return not is_other and bool(re.search(r"<entry[\s>]|lexonomy\.eu", start))

    def inspect(self, job: Reading, file: XmlFile, frame: Frame) -> None:
        used = {name.decode() for name in set(re.findall(rb"<([^\s/>!?]+)", file.data))}
        own_text = re.search(rb"<entry\b[^>]*>\s*[^<\s]", file.data)
        frame.settings |= lexonomy.settings_for(job, used)
        if own_text and "headword" not in job.fields:
            frame.settings["names"]["headword"] = "."

    def layout(self, frame: Frame) -> Layout:
        names = frame.settings["names"]
        return lexonomy.layout(names, marks_words=names["headword"] != ".")

    def blank(self, job: Writing, frame: Frame) -> str:
        frame.settings.setdefault("names", {"headword": "headword", "pos": "partOfSpeech"})
        return f"{DECLARATION}<dictionary>\n{ROOM}\n</dictionary>\n"


FORMAT = LexonomyXml()
