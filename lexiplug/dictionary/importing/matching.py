"""Which stored entry an entry of a file stands for."""

from collections import Counter, defaultdict
from typing import Any

from sqlalchemy import select

from ..history import Transaction
from ..storage import rows, schema
from ..types import Entry
from .merge import guid_in, outside_id


class Matcher:
    """Finds the stored entry that a read one stands for. Each is given out once."""

    def __init__(self, work: Transaction, source_id: str, same_format: set[str]) -> None:
        self._source_id, self._same_format = source_id, same_format
        self._taken: set[str] = set()
        self._owned: Counter[str] = Counter()
        self._matched: Counter[str] = Counter()
        self._by_id: dict[str, list[Any]] = defaultdict(list)
        self._by_key: dict[str, list[Any]] = defaultdict(list)
        entry = schema.entry.c
        query = select(
            *entry["id", "outside_id", "source_id", "imported_as", "headword", "homograph", "pos"],
            entry.sort_key.is_not(None).label("live"),
        )
        query = query.order_by(entry.source_id.is_distinct_from(source_id), entry.position)
        for row in work.connection.execute(query):
            for name in {row.id, row.outside_id} - {""}:
                self._by_id[name].append(row)
            self._owned[row.source_id] += row.live
            if row.live or row.source_id in same_format:
                for key in _keys(row):
                    self._by_key[key].append(row)

    def take(self, entry: Entry) -> str | None:
        if not self._by_id:
            return None
        name, key = outside_id(entry), rows.match_key(entry.headword, entry.homograph, entry.pos)
        guid = guid_in(name)
        named = self._by_id.get(name, []) + self._by_id.get(guid, [])
        spelling = key.partition("\t")[0] + "\t"
        candidates = [
            *self._by_id.get(entry.id, ()),
            *(row for row in named if any(known.startswith(spelling) for known in _keys(row))),
            # An id such as "e1" means something only in its own file.
            *(row for row in named if guid or row.source_id == self._source_id),
        ]
        found = next((row for row in candidates if row.id not in self._taken), None)
        namesakes = self._by_key.get(key, [])
        while namesakes and namesakes[0].id in self._taken:
            del namesakes[0]
        found = found or next((row for row in namesakes if self._may_be(row, name)), None)
        if found is None:
            return None
        self._taken.add(found.id)
        self._matched[found.source_id] += found.live
        return found.id

    def left_over(self) -> int:
        """Entries from an earlier import of this file that it no longer has."""
        return self._owned[self._source_id] - self._matched[self._source_id]

    def is_version_of(self, source_id: str, size: int) -> bool:
        """Whether this file, of `size` entries, and another share most of the smaller one."""
        return 2 * self._matched[source_id] > min(size, self._owned[source_id])

    def _may_be(self, row: Any, name: str) -> bool:
        has_own_id = row.outside_id and (name or row.source_id == self._source_id)
        return not has_own_id and row.id not in self._taken


def _keys(row: Any) -> set[str]:
    return {row.imported_as, rows.match_key(row.headword, row.homograph, row.pos)}
