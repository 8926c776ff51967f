"""The corpus is indexed again: tokens, folding, lemmas and sentence ends follow the language.

No table changes. A text that was stored under a tag such as en-GB or fra, and so had no lemmas,
gets its language's bare code.
"""

from typing import Any

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    driver: Any = op.get_bind().connection.dbapi_connection
    if driver.execute("SELECT 1 FROM corpus_source").fetchone():
        from lexiplug.corpus.reindexing import reindex  # loads word lists

        reindex(driver)
