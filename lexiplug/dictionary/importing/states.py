"""What a file held when it was imported or exported: the base of its next import."""

import json
import zlib
from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import cached_property, partial

from sqlalchemy import Connection, func, select

from ..files import FileRecord, ReadOptions
from ..storage import rows, schema
from ..storage.documents import dump, load
from ..types import Entry

_table = schema.file_state
_KEPT_FOR_A_PATH = 3
_EXPORTS_KEPT = 30


@dataclass(frozen=True, slots=True)
class FiledEntry:
    """One entry of a file, with the dictionary's ids. It is parsed only when needed."""

    key: str
    """See `rows.match_key`."""
    read_document: str
    meant_document: str = ""

    def as_read(self) -> Entry:
        """The entry as the file's format reads it."""
        return load(Entry, self.read_document)

    def as_meant(self) -> Entry | None:
        """The entry that this stood for, where the format could not carry all of it."""
        return load(Entry, self.meant_document) if self.meant_document else None


@dataclass(kw_only=True)
class FileState(FileRecord):
    """A record with the entries that the file held."""

    id: int
    """Later states have greater ids."""
    load_entries: Callable[[], dict[str, FiledEntry]] | None
    """None once the state is so old that only its digest is kept."""

    @cached_property
    def entries(self) -> dict[str, FiledEntry]:
        """By entry id. The connection that found the state must still be open at the first use."""
        return self.load_entries() if self.load_entries else {}


class Packer:
    """Gathers a file's entries, compressed as they come."""

    def __init__(self) -> None:
        self._compressor = zlib.compressobj(1)
        self._chunks: list[bytes] = []

    def add(self, read: Entry, meant: Entry | None = None, *, document: str = "") -> None:
        """`document` is `read` as JSON, if the caller has it."""
        key = rows.match_key(read.headword, read.homograph, read.pos)
        # JSON holds no tab or line end of its own.
        parts = (json.dumps([read.id, key]), document or dump(read), dump(meant) if meant else "")
        if chunk := self._compressor.compress(("\t".join(parts) + "\n").encode()):
            self._chunks.append(chunk)

    def packed(self) -> bytes:
        """The entries as they are stored. Add no more after this."""
        return b"".join(self._chunks) + self._compressor.flush()


def store_state(
    connection: Connection, record: FileRecord, entries: bytes | None, revision: int
) -> None:
    """Add a state, and drop the entries of those that no file is likely to descend from."""
    same_file = (_table.c.path == record.path, _table.c.direction == record.direction)
    if record.direction == "export" and entries:
        connection.execute(_table.delete().where(*same_file, _table.c.digest == record.digest))
    connection.execute(
        _table.insert().values(
            path=record.path,
            format=record.format,
            direction=record.direction,
            revision=revision,
            at=datetime.now(UTC).isoformat(),
            digest=record.digest,
            options=json.dumps(asdict(record.options)),
            is_whole=record.is_whole,
            entries=entries,
        )
    )
    held = select(_table.c.id).where(_table.c.entries.is_not(None)).order_by(_table.c.id.desc())
    for old in (
        held.where(*same_file).offset(_KEPT_FOR_A_PATH),
        held.where(_table.c.direction == "export").offset(_EXPORTS_KEPT),
    ):
        connection.execute(_table.update().where(_table.c.id.in_(old)).values(entries=None))


def file_states(connection: Connection, formats: Collection[str] | None = None) -> list[FileState]:
    """The states of files of these formats, or of all, the latest first; not those undone."""
    columns = _table.c["id", "path", "format", "direction", "at", "digest", "options", "is_whole"]
    query = select(*columns, func.length(_table.c.entries).label("size"))
    query = query.where(_table.c.undone_by.is_(None)).order_by(_table.c.id.desc())
    return [
        FileState(
            id=row.id,
            path=row.path,
            format=row.format,
            direction=row.direction,
            at=row.at,
            digest=row.digest,
            options=ReadOptions(**json.loads(row.options)),
            is_whole=bool(row.is_whole),
            load_entries=partial(_stored_entries, connection, row.id) if row.size else None,
        )
        for row in connection.execute(query)
        if formats is None or row.format in formats
    ]


def state_from_baselines(
    connection: Connection, source_id: str, path: str, format: str
) -> FileState:
    """The state of a file that was imported before states were kept."""

    def entries() -> dict[str, FiledEntry]:
        entry = schema.entry.c
        query = select(entry.id, entry.imported_as, func.coalesce(entry.baseline, entry.document))
        found = connection.execute(query.where(entry.source_id == source_id))
        return {entry_id: FiledEntry(key, document) for entry_id, key, document in found}

    return FileState(
        id=0,
        path=path,
        format=format,
        direction="import",
        digest="",
        options=ReadOptions(),
        load_entries=entries,
    )


def _stored_entries(connection: Connection, state_id: int) -> dict[str, FiledEntry]:
    packed = connection.execute(
        select(_table.c.entries).where(_table.c.id == state_id)
    ).scalar_one()
    found = {}
    for line in zlib.decompress(packed).decode().split("\n")[:-1]:
        names, read, meant = line.split("\t")
        entry_id, key = json.loads(names)
        found[entry_id] = FiledEntry(key, read, meant)
    return found
