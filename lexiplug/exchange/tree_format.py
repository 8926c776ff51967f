"""The reader and writer that all nested formats share. A format adds its syntax and layout."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

from ..dictionary import Entry
from .frame import Assembly, Frame, write_text
from .layout import Layout, RecordReader
from .patch import Patcher
from .tree import Node
from .types import Format, Reading, Writing
from .unread import unread_parts


class TreeFormat(Format):
    """A format whose entries are trees. Override the methods that raise `NotImplementedError`."""

    part = "element"
    """What the format calls a node, for the report of those that were not read."""

    def split(self, job: Reading, frame: Frame) -> Iterable[str | Node]:
        """Fill in the frame's encoding and settings; return the file as entries and other text."""
        raise NotImplementedError

    def layout(self, frame: Frame) -> Layout:
        """Where the file with this frame keeps each field."""
        raise NotImplementedError

    def parse(self, frame: Frame, record: str, kind: str) -> Node:
        """The tree of one entry, sense or example, which `render` turns back into the same text."""
        raise NotImplementedError

    def render(self, frame: Frame, node: Node) -> str:
        """The text of a tree."""
        raise NotImplementedError

    def blank(self, job: Writing, frame: Frame) -> str:
        """A new file, with `ROOM` where its entries go."""
        raise NotImplementedError

    def make_room(self, job: Writing, frame: Frame) -> str:
        """The text of an imported file that had no entries, with `ROOM` for some."""
        raise NotImplementedError

    def separator(self, frame: Frame) -> str:
        """What goes between two records, where the file does not show it."""
        return frame.newline

    def is_bare(self, frame: Frame) -> bool:
        """Whether the file is a single entry, with nowhere to put another."""
        return False

    def prepare(self, job: Writing) -> Iterable[Entry]:
        """The entries to write, each the same object unless the format must reshape it."""
        return job.entries

    def finish(self, frame: Frame, layout: Layout, node: Node) -> None:
        """Called on an entry's tree if patching changed it."""

    def adopt(self, frame: Frame, record: str, home: Frame) -> str:
        """Make a record from another imported file fit into `home`."""
        return record

    def name_of(self, parent: Node, node: Node | None) -> str:
        """How the report names a node that was not read; with None, its parent's loose words."""
        return f"{node.name} in {parent.name}" if node else f"the text of {parent.name}"

    def save(self, job: Writing, frame: Frame, pieces: Iterable[str]) -> None:
        """Write the file, given its text in pieces."""
        write_text(job, pieces, frame.encoding)

    def read(self, job: Reading) -> Iterator[Entry]:
        frame = Frame()
        pieces = self.split(job, frame)
        reader = RecordReader(self.name, self.layout(frame))
        for piece in pieces:
            if isinstance(piece, str):
                frame.add_gap(piece)
                continue
            entry, *subentries = reader.entries(piece)
            frame.add_slot(self._key(entry))
            for parent, node in unread_parts(piece):
                job.pass_over(self.part, self.name_of(parent, node))
            if subentries:
                frame.settings["nested"] = True
            yield entry
            yield from subentries
        job.report.skipped["examples without text"] += reader.textless_examples
        frame.store(job)

    def _key(self, entry: Entry) -> str:
        record = self.record_of(entry)
        return (entry.origin.id or record) if record and entry.origin else ""

    def write(self, job: Writing) -> None:
        frames = {source.id: Frame.loads(source.header) for source in job.sources}
        home = frames[job.sources[0].id] if frames else Frame()
        if not frames or (self.is_bare(home) and len(job.entries) != 1):
            home.open_room(self.blank(job, home))
        elif not home.slots:
            if not job.entries:
                return self.save(job, home, home.gaps)
            home.open_room(self.make_room(job, home))
        records = _Records(self, job, home, frames)
        assembly = Assembly(home)
        # The main file's entries claim their slots first; another file may use the same ids.
        for entry in sorted(records.top, key=lambda entry: frames.get(entry.source_id) is not home):
            slot = assembly.claim(self._key(entry))
            assembly.put(slot, records.text(entry))
            if slot is None and job.is_untouched(entry) and frames.get(entry.source_id) is home:
                job.report.warnings.append(
                    f"“{entry.headword}” was not in the file as last imported, and is back in it"
                )
        self.save(job, home, assembly.pieces(self.separator(home)))


class _Records:
    """The text of each entry of one export, with its subentries inside if the format nests them."""

    def __init__(
        self, format: TreeFormat, job: Writing, home: Frame, frames: dict[str, Frame]
    ) -> None:
        self.format = format
        self.job = job
        self.home = home
        self.frames = frames
        self.patchers = {
            id(frame): Patcher(format, format.layout(frame), partial(format.parse, frame), job)
            for frame in (home, *frames.values())
        }
        nests = bool(self.patchers[id(home)].layout.subentry_name)
        known = {entry.id for entry in job.entries}
        self.top: list[Entry] = []
        self.subentries: dict[str, list[Entry]] = defaultdict(list)
        for entry in format.prepare(job):
            if nests and entry.parent_id in known:
                self.subentries[entry.parent_id].append(entry)
            else:
                self.top.append(entry)
                if entry.parent_id:
                    job.leave_out("links from subentries to their entries")

    def text(self, entry: Entry, is_nested: bool = False) -> str:
        self.job.advance()
        frame = self.frames.get(entry.source_id, self.home)
        record = self.format.record_of(entry)
        is_plain = not (is_nested or entry.id in self.subentries or frame.settings.get("nested"))
        if not (record and is_plain and self.job.is_untouched(entry)):
            record = self._patched(entry, frame, record, is_nested)
        return record if frame is self.home else self.format.adopt(frame, record, self.home)

    def _patched(self, entry: Entry, frame: Frame, record: str, is_nested: bool) -> str:
        patcher = self.patchers[id(frame)]
        layout = patcher.layout
        node = patcher.entry(entry)
        if is_nested and node.name not in layout.other_subentry_names:
            node.name = layout.subentry_name
        elif not is_nested and node.name not in layout.other_entry_names:
            node.name = layout.entry_name
        if layout.subentry_name:
            self._nest(layout, node, self.subentries.get(entry.id, []))
        if record and self.format.render(frame, node) == record:
            return record
        self.format.finish(frame, layout, node)
        return self.format.render(frame, node)

    def _nest(self, layout: Layout, node: Node, subentries: list[Entry]) -> None:
        vacant = list(layout.nested(node))
        for subentry in subentries:
            record = self.format.record_of(subentry)
            if placed := next((each for each in vacant if each[1].source() == record), None):
                vacant.remove(placed)
            child = placed[1] if placed else node.add(Node(layout.subentry_name), layout.order)
            child.verbatim = self.text(subentry, is_nested=True)
        for parent, child in vacant:
            parent.remove(child)
