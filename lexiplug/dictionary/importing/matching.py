"""Which stored entry an entry of a file stands for. The headword outranks an id."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from sqlalchemy import Connection, select

from ..storage import rows, schema
from ..storage.documents import load
from ..types import Entry
from .comparing import are_alike, guid_in, outside_id, wordings


@dataclass(eq=False)
class Identity:
    """What an entry on either side can be recognised by."""

    id: str
    outside_id: str
    keys: set[str]
    """Its `rows.match_key` now, and as files have had it."""
    versions: Callable[[], Iterable[Entry]]

    @classmethod
    def of(cls, entry: Entry) -> Identity:
        """The identity of an entry that is in memory."""
        key = rows.match_key(entry.headword, entry.homograph, entry.pos)
        return cls(entry.id, outside_id(entry), {key}, lambda: [entry])

    @cached_property
    def wordings(self) -> frozenset[str]:
        """The wordings of its senses, which are loaded only if they are needed."""
        return wordings(self.versions())

    @property
    def guids(self) -> set[str]:
        """The ids that mean this entry in any file."""
        return {self.id, guid_in(self.outside_id)} - {""}

    @property
    def spellings(self) -> set[str]:
        """The headwords in its keys."""
        return {key.partition("\t")[0] for key in self.keys}


def stored_identities(connection: Connection, source_id: str) -> list[Identity]:
    """Every entry, even if deleted: this source's first, and deleted ones after the others."""
    entry = schema.entry.c
    query = select(*entry["id", "outside_id", "imported_as", "headword", "homograph", "pos"])
    query = query.order_by(
        entry.source_id.is_distinct_from(source_id), entry.sort_key.is_(None), entry.position
    )

    def versions(entry_id: str) -> list[Entry]:
        row = rows.fetch(connection, schema.entry, [entry_id])[entry_id]
        return [load(Entry, row[name]) for name in ("document", "baseline") if row[name]]

    return [
        Identity(
            row.id,
            row.outside_id,
            {row.imported_as, rows.match_key(row.headword, row.homograph, row.pos)},
            partial(versions, row.id),
        )
        for row in connection.execute(query)
    ]


_Keys = Callable[[Identity], Iterable[Hashable]]
_Test = Callable[[Identity, Identity], bool]


class EntryMatcher:
    """Pairs a file's entries with stored ones, on the strongest evidence first."""

    def __init__(self, entries: Sequence[Entry], stored: Sequence[Identity]) -> None:
        self.ids: list[str | None] = [None] * len(entries)
        """For each of `entries`, the id of the stored entry that it stands for."""
        self._open = dict(enumerate(map(Identity.of, entries)))
        self._stored = stored
        names = {name for each in self._open.values() for name in each.guids | each.spellings}
        self._free = {e: None for e in stored if not names.isdisjoint(e.guids | e.spellings)}
        self._spelt_by_id = {each.outside_id: each.spellings for each in self._open.values()}

        self._pair(lambda e: [(guid, word) for guid in e.guids for word in e.spellings])
        self._pair_only_namesakes()
        self._pair_sharing(lambda e: [(key, e.outside_id, e.wordings) for key in e.keys])
        self._pair_sharing(lambda e: [(k, e.outside_id, w) for k in e.keys for w in e.wordings])
        self._pair_sharing(lambda e: [(key, e.wordings) for key in e.keys if e.wordings])
        self._pair_sharing(lambda e: [(key, text) for key in e.keys for text in e.wordings])
        self._pair(lambda e: e.guids)
        self._pair(lambda e: [(key, e.outside_id) for key in e.keys])
        self._pair(lambda e: e.keys, self._ids_agree)
        # The part of speech or homograph number was changed, or the file has none.
        self._pair(lambda e: [(word, e.outside_id) for word in e.spellings if e.outside_id])
        self._pair(lambda e: e.spellings, self._shares_wording)
        self._pair_only_namesakes(lambda e: e.spellings, _is_vaguer)

    def match_renamed(self, earlier: Collection[str]) -> None:
        """Pair what is left with entries, among these of an earlier version, that it respells."""
        taken = set(self.ids)
        self._free = {e: None for e in self._stored if e.id in earlier and e.id not in taken}
        self._pair(lambda e: [e.outside_id] if e.outside_id else [], _is_same_row)
        self._pair(lambda e: e.wordings, _is_respelt)

    def _pair(
        self, keys: _Keys, test: _Test | None = None, among: Iterable[Identity] | None = None
    ) -> None:
        if not self._open:
            return
        candidates: dict[Hashable, deque[Identity]] = defaultdict(deque)
        for old in self._free if among is None else among:
            for key in keys(old):
                candidates[key].append(old)
        for index, new in list(self._open.items()) if candidates else ():
            for key in keys(new):
                queue = candidates.get(key, deque())
                while queue and queue[0] not in self._free:
                    queue.popleft()
                fitting = (e for e in queue if e in self._free and (not test or test(new, e)))
                if old_one := next(fitting, None):
                    self.ids[index] = old_one.id
                    del self._open[index], self._free[old_one]
                    break

    def _pair_sharing(self, keys: _Keys) -> None:
        """Like `_pair`, but loads the wordings only of entries that have a namesake left."""
        wanted = {key for new in self._open.values() for key in new.keys}
        self._pair(keys, among=[old for old in self._free if not wanted.isdisjoint(old.keys)])

    def _pair_only_namesakes(
        self, keys: _Keys = lambda e: e.keys, test: _Test | None = None
    ) -> None:
        """Pair entries whose key no other has, unless an id points elsewhere."""
        if not self._open:
            return
        sides = (self._open.values(), self._free)
        new_keys, old_keys = (Counter(key for each in side for key in keys(each)) for side in sides)
        guids = {guid for old in self._free for guid in old.guids}
        self._pair(
            lambda e: [key for key in keys(e) if new_keys[key] == old_keys[key] == 1],
            lambda new, old: (
                guids.isdisjoint(new.guids)
                and self._ids_agree(new, old)
                and (not test or test(new, old))
            ),
        )

    def _ids_agree(self, new: Identity, old: Identity) -> bool:
        """Two ids mean two entries, unless the file has been renumbered."""
        if not new.outside_id or not old.outside_id or new.outside_id == old.outside_id:
            return True
        holder = self._spelt_by_id.get(old.outside_id)
        is_reused = holder is not None and holder.isdisjoint(old.spellings)
        return is_reused and not guid_in(old.outside_id)

    def _shares_wording(self, new: Identity, old: Identity) -> bool:
        return self._ids_agree(new, old) and not new.wordings.isdisjoint(old.wordings)


def _is_vaguer(new: Identity, old: Identity) -> bool:
    """Whether the two differ only where one gives no homograph number or part of speech."""
    (key,) = new.keys
    details = key.split("\t")[1:]
    return any(
        all(
            a == b or {a, b} & {"", "0"}
            for a, b in zip(details, other.split("\t")[1:], strict=False)
        )
        for other in old.keys
    )


def _is_same_row(new: Identity, old: Identity) -> bool:
    """A short id may be a row number that another word now has, so it needs support."""
    if new.wordings and old.wordings:
        return not new.wordings.isdisjoint(old.wordings)
    return _is_respelt(new, old)


def _is_respelt(new: Identity, old: Identity) -> bool:
    return any(are_alike(a, b) for a in new.spellings for b in old.spellings)
