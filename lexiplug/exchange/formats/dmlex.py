"""What DMLex in XML and in JSON share: its uniqueness rules, and relations kept beside entries."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from lexiplug.dictionary import Entry, Example, Reference, Sense

from ..frame import Frame
from ..links import Links
from ..tree_format import TreeFormat
from ..types import Reading, Writing, absorbed

_MEMBER_REF = re.compile(r"""\bref"?\s*[=:]\s*(["'])(.*?)\1""")


class Relation(NamedTuple):
    """A link between entries or senses, which DMLex keeps outside both."""

    type: str
    members: tuple[tuple[str, str], ...]
    """The id and the role of each."""


def made_id(item: Entry | Sense) -> str:
    """The id that an entry or sense gets in a file that it did not come from."""
    return f"{'e' if isinstance(item, Entry) else 's'}-{item.id}"


def redirected(
    members: Iterable[tuple[str, str]], moved: Mapping[str, str]
) -> list[tuple[str, str] | None]:
    """A relation's members after merges and deletions; None for each that must go."""
    result: list[tuple[str, str] | None] = []
    for ref, role in members:
        member = moved.get(ref, ref), role
        result.append(member if member[0] and member not in result else None)
    return result


class Dmlex(TreeFormat):
    """DMLex in either syntax, which adds `relink` and `declare_languages`."""

    def relink(
        self, frame: Frame, text: str, moved: Mapping[str, str], added: Sequence[Relation]
    ) -> str:
        """Point relations from `moved` ids to new ones or drop them, and add those it lacks."""
        raise NotImplementedError

    def declare_languages(self, frame: Frame, text: str, languages: Sequence[str]) -> str:
        """The file's text, with these listed as the languages of its translations."""
        raise NotImplementedError

    def read(self, job: Reading) -> Iterator[Entry]:
        ids: set[str] = set()
        for entry in super().read(job):
            ids.update(self._id(item) for item in entry.with_senses())
            yield entry
        frame = Frame.loads(job.header)
        refs = {ref for gap in frame.gaps for _, ref in _MEMBER_REF.findall(gap)}
        if linked := sorted(refs & ids):
            frame.settings["linked"] = linked
            job.header = frame.dumps()

    def _id(self, item: Entry | Sense) -> str:
        return item.origin.id if item.origin and self.record_of(item) else made_id(item)

    def prepare(self, job: Writing) -> Iterator[Entry]:
        """DMLex forbids twins, and has no place in an entry for its links."""
        seen = set()
        for entry in job.entries:
            key = entry.headword, entry.homograph, entry.pos
            if not job.is_untouched(entry) or not self.record_of(entry):
                is_twin = key in seen and not self.record_of(entry)
                job.leave_out("repeated homograph numbers", is_twin and bool(entry.homograph))
                entry = replace(
                    entry,
                    homograph=0 if is_twin else entry.homograph,
                    senses=tuple(_distinct(job, entry.all_senses())),
                    references=(),
                    parent_id="",
                )
            seen.add(key)
            yield entry

    def _relations(self, job: Writing) -> Iterator[Relation]:
        links = Links(job)

        def target(reference: Reference) -> str:
            found = links.resolve(reference)
            return self._id(found[1] or found[0]) if found else ""

        for entry in job.entries:
            if entry.parent_id:
                container = target(Reference(entry.parent_id)), "container"
                yield Relation("subentrying", (container, (self._id(entry), "subentry")))
            for item in entry.with_senses():
                for reference in item.references:
                    members = (self._id(item), "from"), (target(reference), "to")
                    yield Relation(reference.kind or "see", members)
                for subsense in item.subsenses if isinstance(item, Sense) else ():
                    members = (self._id(item), "super"), (self._id(subsense), "sub")
                    yield Relation("subsensing", members)

    def completed(self, job: Writing, frame: Frame, pieces: Iterable[str]) -> str:
        """The file's text, with its relations and translation languages brought up to date."""
        text = "".join(pieces)
        items = [item for entry in job.entries for item in entry.with_senses()]
        heirs = {self._id(other): self._id(item) for item in items for other in absorbed(item)}
        present = set(map(self._id, items))
        linked = frame.settings.get("linked", ())
        moved = {name: heirs.get(name, "") for name in linked if name not in present}
        wanted = list(dict.fromkeys(self._relations(job)))
        added = [each for each in wanted if all(ref for ref, _ in each.members)]
        added = [] if self.is_bare(frame) else added
        job.leave_out("links", len(wanted) - len(added))
        if moved or added:
            text = self.relink(frame, text, moved, added)
        senses = [item for item in items if isinstance(item, Sense)]
        translated: list[Sense | Example] = [*senses, *(e for s in senses for e in s.examples)]
        languages = sorted(
            {each.lang or "und" for item in translated for each in item.translations}
        )
        if languages and not self.is_bare(frame) and "translationLanguage" not in text:
            text = self.declare_languages(frame, text, languages)
        return text


def _distinct(job: Writing, senses: Iterable[Sense]) -> Iterator[Sense]:
    glosses = set()
    for sense in senses:
        examples = {example.text: example for example in reversed(sense.examples)}
        is_repeated = bool(sense.gloss) and sense.gloss in glosses
        glosses.add(sense.gloss)
        job.leave_out("repeated glosses", is_repeated)
        job.leave_out("repeated examples", len(sense.examples) - len(examples))
        yield replace(
            sense,
            gloss="" if is_repeated else sense.gloss,
            examples=tuple(each for each in sense.examples if examples.pop(each.text, None)),
            references=(),
            subsenses=(),
        )
