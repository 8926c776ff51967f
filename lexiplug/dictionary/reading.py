"""The queries that find and fetch entries."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Select, distinct, func, select, tuple_

from ..language.folding import clean, nfc, search_key
from ..language.pos import plain_pos
from ..language.tokens import search_words
from .storage import rows, schema
from .storage.schema import anchor, entry, form, source, wording
from .types import Entry, Heading, Reference, Sense, Source, Stats, Status

EntryOrder = Literal["alphabet", "file"]

_LIVE = entry.c.sort_key.is_not(None)
_ALPHABET = (entry.c.sort_key, entry.c.id)
_HEADING = entry.c["id", "headword", "homograph", "pos", "status", "senses"]
_STORED = entry.c["document", "baseline", "version", "source_id"]


def stats(connection: Connection) -> Stats:
    """The totals of entries, senses, sentences and waiting drafts."""
    sums = [func.coalesce(func.sum(c), 0) for c in entry.c["senses", "definitions", "examples"]]
    pending = select(func.count()).where(schema.draft.c.state == "pending")
    sentences = select(func.count()).select_from(schema.corpus_sentence)
    query = select(
        func.count(entry.c.sort_key),
        *sums,
        sentences.scalar_subquery(),
        pending.scalar_subquery(),
    )
    return Stats(*list(connection.execute(query).one()))


def search(
    connection: Connection,
    query: str = "",
    *,
    status: Status | None = None,
    offset: int = 0,
    limit: int = 100,
) -> list[Heading]:
    """One page of the headword list, narrowed to a prefix and a status."""
    if prefix := search_key(query):
        whole = func.max(form.c.folded == prefix).label("whole")
        key = func.min(form.c.sort_key).label("key")
        matches = select(form.c.entry, whole, key).where(*_starting(prefix, status))
        matches = matches.group_by(form.c.entry).order_by(whole.desc(), key, form.c.entry)
        page = matches.offset(offset).limit(limit).subquery()
        found = select(*_HEADING).join(page, page.c.entry == entry.c.number)
        found = found.order_by(page.c.whole.desc(), page.c.key, page.c.entry)
    else:
        found = select(*_HEADING).where(*_listed(status)).order_by(*_ALPHABET)
        found = found.offset(offset).limit(limit)
    return [Heading(*row) for row in connection.execute(found)]


def count(connection: Connection, query: str = "", *, status: Status | None = None) -> int:
    """The length of the list that `search` pages through."""
    if prefix := search_key(query):
        total = select(func.count(distinct(form.c.entry))).where(*_starting(prefix, status))
    else:
        total = select(func.count()).where(*_listed(status))
    return connection.execute(total).scalar_one()


def position(connection: Connection, entry_id: str) -> int:
    """How many entries sort before this one."""
    key = connection.scalar(select(entry.c.sort_key).where(entry.c.id == entry_id))
    earlier = select(func.count()).where(_LIVE, tuple_(*_ALPHABET) < (key, entry_id))
    return connection.execute(earlier).scalar_one()


def search_definitions(
    connection: Connection, query: str, *, limit: int = 100
) -> list[tuple[Heading, Sense]]:
    """Senses that the full-text index finds for every word of `query`."""
    if not (terms := search_words(query)):
        return []
    # One letter begins too many words to be worth expanding.
    phrase = " ".join(f'"{term}"' for term in terms) + ("*" if len(terms[-1]) > 1 else "")
    matches = select(wording.c.rowid).where(schema.full_text.op("MATCH")(phrase))
    hits = matches.limit(limit).subquery()
    found = select(hits.c.rowid, *_HEADING, *_STORED)
    found = found.join(entry, entry.c.number == hits.c.rowid.op(">>")(schema.SENSE_BITS))
    results = []
    for row in connection.execute(found.order_by(*_ALPHABET, hits.c.rowid)):
        senses = list(rows.entry_of(row._mapping).all_senses())
        heading = Heading(*row[1 : 1 + len(_HEADING)])
        results.append((heading, senses[row.rowid % (1 << schema.SENSE_BITS)]))
    return results


def get_all(connection: Connection, entry_ids: Iterable[str]) -> Iterator[Entry]:
    """The entries with these ids, fetched in batches."""
    for some in rows.batches(entry_ids):
        yield from find_entries(connection, entry.c.id.in_(some))


def versions(connection: Connection) -> dict[str, int]:
    """Each entry's version, by its id."""
    found = connection.execute(select(entry.c.id, entry.c.version).where(_LIVE))
    return {row.id: row.version for row in found}


def headwords(connection: Connection) -> set[str]:
    """Every headword, composed."""
    return set(map(nfc, connection.scalars(select(entry.c.headword).where(_LIVE))))


def resolve(connection: Connection, reference: Reference) -> tuple[Entry, str] | None:
    """The entry that holds a reference's target, and the number of its sense."""
    owners = find_owners(connection, reference.target)
    if not owners:
        return None
    # Two imported files may use one id; the reference's own text then tells them apart.
    owner = next((each for each in owners if each.headword == reference.text), owners[0])
    for number, sense in owner.numbered_senses():
        if reference.target in rows.names_of(sense):
            return owner, number
    return owner, ""


def undefined_senses(connection: Connection) -> Iterator[tuple[Entry, Sense]]:
    """Each sense with examples and no definition, with its entry."""
    lacking = (entry.c.definitions < entry.c.senses) & (entry.c.examples > 0)
    for row in connection.execute(_stored(lacking)).mappings():
        found = rows.entry_of(row)
        for sense in found.all_senses():
            if sense.examples and not sense.definition:
                yield found, sense


def sample_definitions(connection: Connection, entries: int = 300) -> list[tuple[str, str]]:
    """The house's own definitions from about this many evenly spaced entries."""
    last = connection.scalar(select(func.max(entry.c.number))) or 0
    spread = entry.c.number.in_(range(last, 0, -max(last // entries, 1)))
    found = find_entries(connection, spread & (entry.c.definitions > 0))
    return [
        (plain_pos(sense.pos or each.pos), sense.definition)
        for each in found
        for sense in each.all_senses()
        if sense.definition and _is_house_wording(sense)
    ]


def sources(connection: Connection) -> list[Source]:
    """The imported files that an export may draw on, oldest first."""
    owned_by = (entry.c.source_id == source.c.id) & entry.c.document.is_not(None)
    has_entries = select(entry.c.id).where(owned_by).exists()
    query = select(*source.c["name", "format", "header", "id"]).order_by(source.c.id)
    found = connection.execute(query.add_columns(has_entries)).all()
    owned = {row.format for row in found if row[-1]}
    return [Source(*row[:-1]) for row in found if row[-1] or row.format not in owned]


def baseline(connection: Connection, entry_id: str) -> Entry | None:
    """An entry as its original record reads, if it has one."""
    row = rows.fetch(connection, entry, [entry_id]).get(entry_id)
    return rows.baseline_of(row) if row else None


def find_entries(connection: Connection, condition: ColumnElement[bool]) -> list[Entry]:
    """The entries whose rows meet `condition`, in alphabetical order."""
    return [rows.entry_of(row) for row in connection.execute(_stored(condition)).mappings()]


def find_spelt(connection: Connection, word: str, *, exact: bool) -> list[Entry]:
    """Entries with this headword; failing those, unless `exact`, with a form like it."""
    spelt = select(form.c.entry).where(form.c.folded == search_key(word))
    near = find_entries(connection, entry.c.number.in_(spelt))
    same = [found for found in near if clean(found.headword) == clean(word)]
    return same if same or exact else near


def find_owners(connection: Connection, name: str) -> list[Entry]:
    """Entries that have, or have a sense with, this id or outside id."""
    owning = select(anchor.c.entry).where(anchor.c.name == name)
    itself = select(entry.c.number).where(entry.c.id == name).correlate(None)
    return find_entries(connection, entry.c.number.in_(owning.union(itself)))


def stream(connection: Connection, order: EntryOrder) -> Iterator[tuple[Entry, Entry | None]]:
    """Every entry with its baseline."""
    live = select(*_STORED).where(entry.c.document.is_not(None))
    queries = [live.order_by(*_ALPHABET)]
    if order == "file":
        imported = live.where(entry.c.source_id.is_not(None))
        queries = [
            imported.order_by(entry.c.source_id, entry.c.position),
            live.where(entry.c.source_id.is_(None)).order_by(entry.c.id),
        ]
    for query in queries:
        for row in connection.execute(query).mappings():
            found = rows.entry_of(row)
            untouched = row["source_id"] and not row["baseline"]
            yield found, found if untouched else rows.baseline_of(row)


def _is_house_wording(sense: Sense) -> bool:
    provenance = sense.provenance
    if provenance is None or provenance.outcome == "edited":
        return True
    return provenance.kind in ("typed", "imported")


def _stored(condition: ColumnElement[bool]) -> Select[Any]:
    return select(*_STORED).where(condition, entry.c.document.is_not(None)).order_by(*_ALPHABET)


def _listed(status: Status | None) -> list[ColumnElement[bool]]:
    return [_LIVE, *([entry.c.status == status] if status else [])]


def _starting(prefix: str, status: Status | None) -> list[ColumnElement[bool]]:
    starts = form.c.folded.between(prefix, prefix + "\U0010ffff")
    return [starts, *([form.c.status == status] if status else [])]
