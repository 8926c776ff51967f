"""Entries, their search indexes, drafts, settings and history."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _required(kind: type[sa.types.TypeEngine], *names: str) -> list[sa.Column]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _versioned(name: str, *columns: sa.Column) -> None:
    key = sa.Column("id", sa.Text, primary_key=True)
    op.create_table(name, key, *_required(sa.Integer, "version"), *columns)


def _entry_index(name: str, key: str, *columns: sa.Column) -> None:
    owner = sa.ForeignKey("entry.number", ondelete="CASCADE")
    op.create_table(
        name,
        sa.Column(key, sa.Text, primary_key=True),
        sa.Column("entry", sa.Integer, owner, primary_key=True),
        *columns,
        sqlite_with_rowid=False,
    )
    op.create_index(f"{name}_entry", name, ["entry"])


def upgrade() -> None:
    state = op.create_table(
        "state",
        *_required(sa.Text, "identity", "collation"),
        *_required(sa.Integer, "revision"),
    )
    identity = sa.func.lower(sa.func.hex(sa.func.randomblob(16)))
    op.execute(state.insert().values(identity=identity, collation="", revision=0))

    _versioned("setting", *_required(sa.Text, "document"))
    _versioned("source", *_required(sa.Text, "name", "format", "header"))
    _versioned(
        "draft",
        *_required(sa.Integer, "position"),
        *_required(sa.Text, "usage", "headword", "sense_id", "state", "document"),
    )
    op.create_index("draft_queue", "draft", ["state", "usage", "position"])
    op.create_index("draft_headword", "draft", ["headword"])

    source = sa.ForeignKey("source.id", deferrable=True, initially="DEFERRED")
    op.create_table(
        "entry",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        *_required(sa.Text, "headword", "pos", "status", "outside_id", "imported_as"),
        *_required(sa.Integer, "homograph", "senses", "definitions", "examples"),
        sa.Column("parent_id", sa.Text),
        sa.Column("sort_key", sa.LargeBinary),
        *_required(sa.Integer, "version", "position"),
        sa.Column("source_id", sa.Text, source),
        sa.Column("document", sa.Text),
        sa.Column("baseline", sa.Text),
    )
    op.create_index("entry_order", "entry", ["sort_key", "id", "status"])
    op.create_index("entry_source", "entry", ["source_id", "position"])
    has_parent = sa.text("parent_id IS NOT NULL")
    op.create_index("entry_parent", "entry", ["parent_id"], sqlite_where=has_parent)
    _entry_index(
        "form", "folded", *_required(sa.LargeBinary, "sort_key"), *_required(sa.Text, "status")
    )
    _entry_index("anchor", "name")
    op.execute(
        "CREATE VIRTUAL TABLE wording USING fts5(words, tokenize=ascii, columnsize=0, detail=none)"
    )

    op.create_table(
        "change",
        sa.Column("id", sa.Integer, primary_key=True),
        *_required(sa.Text, "label", "author", "editor", "at", "state", "entry_id"),
    )
    op.create_index("change_state", "change", ["state"])
    change = sa.ForeignKey("change.id", deferrable=True, initially="DEFERRED")
    op.create_table(
        "change_row",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("change_id", sa.Integer, change, nullable=False, index=True),
        *_required(sa.Text, "table_name"),
        sa.Column("row_id", sa.Text, nullable=False, index=True),
        *_required(sa.Integer, "expected"),
        sa.Column("other", sa.Text),
    )
