"""Where the definition of a line can go: a new sense, a stored one, or a new entry."""

from lexiplug.dictionary import EditError, Entry, Sense, editing
from lexiplug.dictionary.display import titled
from lexiplug.language.pos import plain_pos
from lexiplug.senses.citations import Citation

from ..typesetting.entries import with_pos
from ..workspace import Workspace
from .base import ON_CLASH, clash

AUTOMATIC = "automatic"
_NEW_ENTRY = "new"


class Targets:
    """The choices of a "Save as" field. A target is an entry's id, and perhaps a sense's.

    With `automatic`, the first choice leaves the entry to the dictionary.
    """

    def __init__(self, workspace: Workspace, citation: Citation, *, automatic: bool) -> None:
        self._workspace = workspace
        self._citation = citation
        self._seen = {entry.id: entry for entry in workspace.entries_of(citation.headword)}
        self.captions: dict[str, str] = {}
        if automatic and self._seen:
            self.captions[AUTOMATIC] = "a new sense, in the entry with its part of speech"
        for entry in self._seen.values():
            name = with_pos(titled(entry), entry)
            self.captions[entry.id] = f"a new sense of {name}"
            for number, sense in entry.numbered_senses():
                old = f"in place of “{sense.definition}”" if sense.definition else "not yet defined"
                self.captions[f"{entry.id} {sense.id}"] = f"sense {number} of {name}, {old}"
        self.captions[_NEW_ENTRY] = "a new entry"

    def likeliest(self, entry_id: str, pos: str = "") -> str:
        """The undefined sense that the line is an example of, or else this entry if it can be.

        Given a `pos`, an entry of another part of speech will not do.
        """
        for entry in self._seen.values():
            for sense in entry.all_senses():
                if sense.id == self._citation.sense_id and not sense.definition:
                    return f"{entry.id} {sense.id}"
        if pos:
            alike = [each.id for each in self._seen.values() if plain_pos(each.pos) in (pos, "")]
            return entry_id if entry_id in alike else next(iter(alike), _NEW_ENTRY)
        return entry_id if entry_id in self.captions else next(iter(self.captions))

    def as_seen(self, target: str) -> tuple[Entry | None, Sense | None]:
        """The target's entry and sense as the user last saw them, where they exist."""
        entry_id, _, sense_id = target.partition(" ")
        entry = self._seen.get(entry_id)
        senses = entry.all_senses() if entry else ()
        return entry, next((sense for sense in senses if sense.id == sense_id), None)

    def as_stored(self, target: str, pos: str) -> tuple[Entry, str]:
        """The entry to save into, and the id of its sense if one is to be redefined.

        The first time that this would hide another editor's definition, it raises instead.
        """
        if target == _NEW_ENTRY:
            return Entry(self._citation.headword, pos), ""
        entry_id, _, sense_id = target.partition(" ")
        if not (entry := self._workspace.dictionary.get(entry_id)):
            raise EditError("That entry has been deleted. Save this as a new entry.")
        seen = self._seen[entry_id]
        self._seen[entry_id] = entry
        if sense_id:
            theirs = editing.find_sense(entry, sense_id).definition
            if theirs != editing.find_sense(seen, sense_id).definition:
                raise EditError(f"{clash('definition', theirs)}\n{ON_CLASH}")
        return entry, sense_id
