"""The corpus: its sentences and their positional index. `corpus.index` explains the layout."""

from alembic import op

revision = "0002"
down_revision = "0001"

# AUTOINCREMENT: a number that was handed out never comes to mean another file or sentence.
_SCHEMA = """
CREATE TABLE corpus_source (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL, path TEXT NOT NULL, lang TEXT NOT NULL, format TEXT NOT NULL,
    title TEXT NOT NULL, author TEXT NOT NULL, date TEXT NOT NULL,
    sentences INTEGER NOT NULL, tokens INTEGER NOT NULL,
    digest TEXT NOT NULL UNIQUE
);
CREATE INDEX corpus_source_path ON corpus_source (path);
CREATE TABLE corpus_document (
    id INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL REFERENCES corpus_source ON DELETE CASCADE,
    title TEXT NOT NULL, author TEXT NOT NULL, date TEXT NOT NULL, reference TEXT NOT NULL
);
CREATE INDEX corpus_document_source ON corpus_document (source_id);
CREATE TABLE corpus_segment (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source_id INTEGER NOT NULL REFERENCES corpus_source ON DELETE CASCADE,
    terms BLOB NOT NULL
);
CREATE INDEX corpus_segment_source ON corpus_segment (source_id);
CREATE TABLE corpus_sentence (
    id INTEGER PRIMARY KEY,
    document_id INTEGER NOT NULL, line INTEGER NOT NULL, text TEXT NOT NULL
);
CREATE TABLE corpus_term (
    id INTEGER PRIMARY KEY,
    lang TEXT NOT NULL, form TEXT NOT NULL, given_lemma TEXT NOT NULL, given_pos TEXT NOT NULL,
    lemma TEXT NOT NULL, role INTEGER NOT NULL, burden INTEGER NOT NULL,
    UNIQUE (form, lang, given_lemma, given_pos)
);
CREATE TABLE corpus_reading (
    word TEXT NOT NULL, lang TEXT NOT NULL, term_id INTEGER NOT NULL,
    likelihood BLOB NOT NULL, pos BLOB NOT NULL,
    PRIMARY KEY (word, lang, term_id)
) WITHOUT ROWID;
CREATE TABLE corpus_posting (
    term_id INTEGER NOT NULL, segment_id INTEGER NOT NULL, postings BLOB NOT NULL
);
CREATE UNIQUE INDEX corpus_posting_term ON corpus_posting (term_id, segment_id)
"""


def upgrade() -> None:
    for statement in _SCHEMA.split(";"):
        op.execute(statement)
