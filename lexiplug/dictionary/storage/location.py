"""What a quick reader needs to find and recognise a dictionary, without importing SQLAlchemy."""

import os
from importlib import resources
from pathlib import Path, PurePath
from urllib.parse import quote


def sqlite_uri(file: PurePath) -> str:
    """The URI of an absolute path. SQLite takes no host in one, so a share's goes in the path."""
    path = quote(os.fsencode(file.as_posix()), safe="/:")
    return f"file://{path}" if path.startswith("/") else f"file:///{path}"


def models_folder(file: Path) -> Path:
    """Where the models that were trained on a dictionary are kept."""
    file = file.resolve()
    return file.with_name(file.name + ".models")


def migrations_folder() -> Path:
    """Alembic's script folder."""
    return Path(str(resources.files("lexiplug.migrations")))


def revisions() -> list[str]:
    """Schema revisions, oldest first, read from file names to spare the import of Alembic."""
    names = (file.name for file in (migrations_folder() / "versions").iterdir())
    return sorted(name[:4] for name in names if name[:4].isdigit() and name.endswith(".py"))
