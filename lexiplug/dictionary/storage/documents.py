"""Entries, drafts and settings as the JSON that is stored."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError

from ..errors import EditError, StorageError

_adapter: Any = cache(TypeAdapter)


def dump(item: object) -> str:
    """`item` less its default values. A value of the wrong type could not be read back."""
    try:
        return (
            _adapter(type(item)).dump_json(item, exclude_defaults=True, warnings="error").decode()
        )
    except PydanticSerializationError as error:
        name = ascii(getattr(item, "headword", "the settings"))
        raise EditError(f"Cannot store {name}: {error}") from error


def load[T](kind: type[T], document: str) -> T:
    """The item that a stored document holds. Raises `StorageError` if it is damaged."""
    try:
        return _adapter(kind).validate_json(document)
    except ValidationError as error:
        raise StorageError(
            f"A record is damaged ({document[:60]}). Restore the dictionary from a backup."
        ) from error
