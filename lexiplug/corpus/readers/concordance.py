"""Sketch Engine's concordance exports: a table with Left, KWIC and Right, or either XML layout."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from lexiplug.errors import InputError
from lexiplug.files.binary import open_binary

from .base import Document, ReadJob, Sentence, hugs

_STRUCTURE = re.compile(r"</?(?:[a-z]+)(?: [^<>]*)?/?>")
_XML_PARTS = (("left", "left_context"), ("kwic",), ("right", "right_context"))
_BOUNDARY = re.compile(r"</?(?:s|p|doc)(?: [^<>]*)?>")


def is_header(names: Collection[str]) -> bool:
    """Whether these are the column names of a concordance."""
    return "left" in names and "right" in names


def from_record(path: Path, line: int, record: dict[str, Any]) -> Sentence:
    """One row of a concordance, with the span of its keyword."""
    lemma = str(record.get("lemma", "")).strip()
    keyword = next((record[name] for name in ("kwic", "node", "keyword") if name in record), None)
    if keyword is None:  # renamed in a spreadsheet: the only other column, or the one by the lemma
        others = [name for name in record if name not in ("reference", "left", "right", "lemma")]
        if lemma:
            others.sort(key=lambda name: -_shared_start(str(record[name]), lemma))
        if not others or (len(others) > 1 and not lemma):
            raise InputError(path, "name the column that holds the keyword KWIC", line)
        keyword = record[others[0]]
    parts = (str(part) for part in (record["left"], keyword, record["right"]))
    return _sentence(line, str(record.get("reference", "")), *parts)


def _shared_start(one: str, other: str) -> int:
    pairs = enumerate(zip(one.lower(), other.lower(), strict=False))
    return next((n for n, (a, b) in pairs if a != b), min(len(one), len(other)))


def read_xml(job: ReadJob) -> Iterator[Sentence]:
    """The lines of an XML export, which declares its own encoding."""
    from lxml import etree

    path = job.path

    def text(line: Any, *names: str) -> str:
        return "".join(part for name in names for e in line.findall(name) for part in e.itertext())

    with open_binary(path) as stream:
        lines = etree.iterparse(stream, tag="line", resolve_entities=False, no_network=True)
        try:
            for _, line in lines:
                reference = line.get("refs") or text(line, "ref")
                etree.strip_elements(line, "ref", with_tail=False)
                left, kwic, right = (text(line, *names) for names in _XML_PARTS)
                left = left if kwic else "".join(line.itertext())
                yield _sentence(line.sourceline, reference, left, kwic, right if kwic else "")
                line.clear()
                while line.getprevious() is not None:
                    del line.getparent()[0]
        except etree.XMLSyntaxError as error:
            raise InputError(path, f"not well-formed XML ({error.msg})", error.lineno) from error


def _sentence(line: int, reference: str, left: str, kwic: str, right: str) -> Sentence:
    """The keyword's own sentence, as far as the export has it."""
    left, kwic, right = (
        " ".join(_STRUCTURE.sub(" ", part).split())
        for part in (_BOUNDARY.split(left)[-1], kwic, _BOUNDARY.split(right)[0])
    )
    document = Document(reference=" ".join(reference.split()), start=line)
    if not kwic:  # edited out; what is left is still text
        return Sentence(f"{left} {right}".strip(), line, document)
    if left and not hugs(left.rpartition(" ")[2], kwic):
        left += " "
    if right and not hugs(kwic, right.partition(" ")[0]):
        right = " " + right
    return Sentence(left + kwic + right, line, document, span=(len(left), len(left) + len(kwic)))
