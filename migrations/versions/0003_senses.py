"""Settings gain reference dictionaries and house rules, and drafts their pooled evidence.

No table changes. The revision keeps an older lexiplug from saving over fields that it would drop.
"""

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    pass
