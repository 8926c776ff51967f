"""Stored drafts, their review queue, and the decisions on them."""

import hashlib
import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from sqlalchemy import ColumnElement, Connection, distinct, func, select

from ..language.folding import nfc
from ..language.pos import OPEN_CLASSES, PARTS_OF_SPEECH, plain_pos, pos_name
from . import editing
from .errors import EditError
from .history import Transaction
from .reading import EntryOrder, find_owners, find_spelt, stream
from .storage import rows, schema
from .storage.documents import dump, load
from .storage.rows import StoredRow
from .types import BEST_EXAMPLES, DraftState, Entry, Example, Provenance, Sense, StoredDraft
from .writing import store

_table = schema.draft
_PENDING = _table.c.state == "pending"
_ENTRIES_SAMPLED = 2000


def save_drafts(work: Transaction, drafts: Iterable[StoredDraft]) -> int:
    """Store the drafts that are not stored yet, and count them."""
    new = _rows(drafts)
    for known in work.fetch(_table, list(new)):
        del new[known]
    work.put(_table, list(new.values()))
    work.label = "Save 1 draft" if len(new) == 1 else f"Save {len(new)} drafts"
    return len(new)


def drafts_of(connection: Connection, headword: str) -> list[StoredDraft]:
    """A word's drafts, whether decided or not."""
    return _find(connection, _table.c.headword == nfc(headword))


def count_waiting(connection: Connection) -> int:
    """How many usages have drafts waiting."""
    usages = select(func.count(distinct(_table.c.usage))).where(_PENDING)
    return connection.execute(usages).scalar_one()


def queue(
    connection: Connection, *, headword: str | None, offset: int, limit: int
) -> list[tuple[StoredDraft, ...]]:
    """One page of the waiting drafts, usage by usage."""
    usages = select(_table.c.usage).where(_PENDING)
    if headword is not None:
        usages = usages.where(_table.c.headword == nfc(headword))
    usages = usages.group_by(_table.c.usage).order_by(func.min(_table.c.position))
    page = _table.c.usage.in_(usages.offset(offset).limit(limit))
    return _by_usage(_find(connection, _PENDING & page))


def pass_over(work: Transaction, drafts: Iterable[StoredDraft]) -> None:
    """Take every waiting draft for these drafts' usages out of the queue."""
    usages = _table.c.usage.in_({_usage_key(draft) for draft in drafts})
    _decide(work, _find(work.connection, _PENDING & usages), "passed")


def reject(work: Transaction, drafts: list[StoredDraft]) -> None:
    """Mark drafts as rejected, so that saving them again does not bring them back."""
    _decide(work, drafts, "rejected")


def previews(connection: Connection, order: EntryOrder) -> Iterator[tuple[Entry, Entry | None]]:
    """Every entry and its baseline, with each usage's best waiting draft put in as unreviewed."""
    waiting: dict[str, list[StoredDraft]] = defaultdict(list)
    homeless: dict[tuple[str, str], Entry] = {}
    spellings = _pos_spellings(connection)
    for best, *_ in _by_usage(_find(connection, _PENDING)):
        if home := _home(connection, best):
            waiting[home.id].append(best)
        else:
            key = (nfc(best.headword), best.pos)
            homeless[key] = _previewed(homeless.get(key) or _new_entry(best, spellings), [best])
    for entry, baseline in stream(connection, order):
        yield _previewed(entry, waiting.get(entry.id, [])), baseline
    for entry in homeless.values():
        yield entry, None


def accept(
    work: Transaction,
    draft: StoredDraft,
    *,
    text: str | None,
    entry: Entry | None = None,
    sense_id: str | None = None,
    prefer_id: str = "",
) -> tuple[Entry, Sense]:
    """Store a draft as a definition, and take its rivals out of the queue."""
    text = (draft.text if text is None else text).strip()
    if not text:
        raise EditError("The definition is empty. Type one, or reject the draft.")
    edited = text != draft.text.strip()
    provenance = replace(
        _provenance(draft),
        outcome="edited" if edited else "accepted",
        original=draft.text if edited else "",
    )
    entry = entry or _home(work.connection, draft, sense_id, prefer_id)
    entry = entry or _new_entry(draft, _pos_spellings(work.connection))
    entry, sense_id = _placed(entry, draft, text, provenance, sense_id)
    entry = store(work, replace(entry, status="drafted") if entry.status == "new" else entry)
    rivals = _table.c.usage == _usage_key(draft)
    if sense_id == draft.sense_id:
        rivals |= _table.c.sense_id == sense_id
    _decide(work, _find(work.connection, _PENDING & rivals), "passed")
    _decide(work, [draft], "edited" if edited else "accepted")
    return entry, editing.find_sense(entry, sense_id)


def define(
    work: Transaction,
    entry: Entry,
    text: str,
    *,
    provenance: Provenance | None,
    sense_id: str,
    line: Example | None,
) -> tuple[Entry, Sense]:
    """Store a definition that no model wrote. Without `provenance`, the editor did."""
    if not text.strip():
        raise EditError("The definition is empty.")
    if not sense_id:
        sense = Sense()
        entry = editing.add_sense(entry, sense)
        sense_id = sense.id
    entry = editing.update_sense(entry, sense_id, definition=text.strip(), provenance=provenance)
    if line:
        entry = editing.add_example(entry, sense_id, line)
    entry = store(work, replace(entry, status="drafted") if entry.status == "new" else entry)
    number = next(number for number, sense in entry.numbered_senses() if sense.id == sense_id)
    work.label = f"{'Take' if provenance else 'Write'} sense {number} of “{entry.headword}”"
    return entry, editing.find_sense(entry, sense_id)


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def _usage_key(draft: StoredDraft) -> str:
    return _digest(nfc(draft.headword), draft.line.text, draft.line.span, draft.sense_id)


def _rows(drafts: Iterable[StoredDraft]) -> dict[str, StoredRow]:
    found: dict[str, StoredRow] = {}
    for position, draft in enumerate(drafts, time.time_ns()):
        usage, document = _usage_key(draft), dump(draft)
        load(StoredDraft, document)  # what cannot be read back must not be written
        key = _digest(usage, draft.text)
        row = {"id": key, "position": position, "usage": usage, "headword": nfc(draft.headword)}
        row |= {"sense_id": draft.sense_id, "state": draft.state, "document": document}
        found.setdefault(key, row)
    return found


def _decide(work: Transaction, drafts: list[StoredDraft], state: DraftState) -> None:
    work.put(_table, list(_rows(replace(draft, state=state) for draft in drafts).values()))


def _find(connection: Connection, condition: ColumnElement[bool]) -> list[StoredDraft]:
    query = select(_table.c.document).where(condition).order_by(_table.c.position)
    return [load(StoredDraft, document) for document in connection.scalars(query)]


def _by_usage(drafts: list[StoredDraft]) -> list[tuple[StoredDraft, ...]]:
    groups = defaultdict(list)
    for draft in drafts:
        groups[_usage_key(draft)].append(draft)
    return [tuple(sorted(group, key=lambda draft: -draft.score)) for group in groups.values()]


def _home(
    connection: Connection, draft: StoredDraft, sense_id: str | None = None, prefer_id: str = ""
) -> Entry | None:
    """The entry that holds the draft's sense, or else has its headword and part of speech."""
    target = draft.sense_id if sense_id is None else sense_id
    if target and (owners := find_owners(connection, target)):
        return owners[0]
    namesakes = find_spelt(connection, draft.headword, exact=True)
    same = [entry for entry in namesakes if plain_pos(entry.pos) == plain_pos(draft.pos)]
    # An open class may be a mere guess, so it does not contradict an entry of a closed one.
    contradicted = OPEN_CLASSES if plain_pos(draft.pos) in OPEN_CLASSES else PARTS_OF_SPEECH
    possible = [e for e in namesakes if not draft.pos or plain_pos(e.pos) not in contradicted]
    return min(same + possible, key=lambda entry: entry.id != prefer_id, default=None)


def _new_entry(draft: StoredDraft, pos_spellings: dict[str, str]) -> Entry:
    return Entry(nfc(draft.headword), pos_spellings.get(draft.pos, draft.pos), status="drafted")


def _pos_spellings(connection: Connection) -> dict[str, str]:
    """By part of speech, how this dictionary writes it: "n." or "nom" for a noun."""
    spellings = {}
    if rows.read_settings(connection).language == "fr":
        spellings = {pos: pos_name(pos, "fr") for pos in PARTS_OF_SPEECH}
    entry = schema.entry.c
    sample = select(entry.pos).where(entry.sort_key.is_not(None)).limit(_ENTRIES_SAMPLED)
    commonest_last = Counter(connection.scalars(sample)).most_common()[::-1]
    for label, _ in commonest_last:
        pos = plain_pos(label)
        # Not "nm" or "transitive verb", which say more than a draft knows.
        start = label.lower().rstrip(".")
        if any(pos_name(pos, lang).startswith(start) for lang in ("en", "fr")):
            spellings[pos] = label
    return spellings


def _provenance(draft: StoredDraft) -> Provenance:
    lines = (draft.line, *draft.evidence)
    return Provenance(
        "drafted",
        model=draft.model,
        lines=lines,
        outcome="unreviewed",
        guided_by=draft.guided_by,
        licence=draft.licence,
    )


def _placed(
    entry: Entry, draft: StoredDraft, text: str, provenance: Provenance, sense_id: str | None
) -> tuple[Entry, str]:
    """`entry` with `text` as a definition, and the id of the sense that has it."""
    senses = list(entry.all_senses())
    if sense_id is None:
        open_senses = (s for s in senses if _awaits(s, draft))
        sense_id = next((sense.id for sense in open_senses), "")
    if sense_id:
        entry = editing.update_sense(entry, sense_id, definition=text, provenance=provenance)
    elif not (sense_id := next((s.id for s in senses if s.definition == text), "")):
        sense = Sense(text, provenance=provenance)
        entry, sense_id = editing.add_sense(entry, sense), sense.id
    for line in (draft.line, *draft.evidence)[:BEST_EXAMPLES]:
        entry = editing.add_example(entry, sense_id, line)
    return entry, sense_id


def _awaits(sense: Sense, draft: StoredDraft) -> bool:
    """Whether `sense` is the draft's empty target, or the draft itself back from an export."""
    if sense.is_unreviewed:
        return sense.definition == draft.text
    return not sense.definition and draft.sense_id in rows.names_of(sense)


def _previewed(entry: Entry, drafts: list[StoredDraft]) -> Entry:
    """A sense takes one draft at most, and none once it has a definition."""
    for draft in drafts:
        senses = entry.all_senses()
        if not any(s.definition and draft.sense_id in rows.names_of(s) for s in senses):
            entry, _ = _placed(entry, draft, draft.text, _provenance(draft), None)
    return entry
