"""The keys as the user has them: those of `keymap`, with the changes made in keys.toml."""

import json
import tomllib
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from platformdirs import user_config_path
from textual.binding import Binding
from textual.keys import Keys, format_key

from lexiplug.errors import InputError
from lexiplug.files.text import read_text

from .keymap import ACTIVE_TOGETHER, NO_KEY, SECTIONS

BINDINGS = {str(binding.id): binding for table in SECTIONS.values() for binding in table}
_MODIFIERS = {"alt", "ctrl", "shift", "super"}
_NAMED_KEYS = {key.value for key in Keys}
_INTRODUCTION = """\
# The keys of the lexiplug app. To change one, remove the # before it, edit it, and restart the app.
# Write keys as "a", "A", "ctrl+b", "f5" or "enter"; ["a", "f5"] gives a command two, and [] none.
"""

_changed: dict[str, str] = {}


def keys_file() -> Path:
    """Where the user's changes are, whether or not the file exists."""
    return user_config_path("lexiplug") / "keys.toml"


def load_keymap() -> Mapping[str, str]:
    """Read keys.toml and return Textual's keymap. A file with a fault changes no key."""
    _changed.clear()
    if keys_file().exists():
        _changed.update(_read(keys_file()))
    return _changed


def keys_of(binding: Binding, keymap: Mapping[str, str] = _changed) -> tuple[str, ...]:
    """The keys that run a binding, as Textual names them."""
    return _named(keymap.get(str(binding.id), binding.key))


@cache
def _named(keys: str) -> tuple[str, ...]:
    bindings = Binding.make_bindings([(keys, "")])
    return tuple(each.key for each in bindings if not each.key.startswith(NO_KEY))


def is_character(key: str) -> bool:
    """Whether a text field would take this key as typing."""
    return key == "space" or ("+" not in key and key not in _NAMED_KEYS)


def key_name(binding_id: str) -> str:
    """The key to name in a message such as "Press w to write your own"."""
    binding = BINDINGS[binding_id]
    if not (keys := keys_of(binding)):
        return f"“{binding.tooltip}” in the palette"
    name = shown(keys[0])
    return name.title() if len(name) > 1 else name


@cache
def shown(key: str) -> str:
    """A key as it is printed: "←", "esc", "ctrl+r"."""
    *modifiers, base = key.split("+")
    spelt_out = base in ("enter", "delete", "space")
    return "+".join([*modifiers, base if spelt_out else format_key(base)])


def template() -> str:
    """A keys.toml that lists every command and changes nothing."""
    lines = [_INTRODUCTION]
    for heading, table in SECTIONS.items():
        lines.append(f"## {heading}")
        for binding in table:
            keys = [shown(key) if is_character(key) else key for key in keys_of(binding, {})]
            setting = f"{binding.id} = {json.dumps(keys[0] if len(keys) == 1 else keys)}"
            lines.append(f"# {setting:<50} # {binding.tooltip}")
        lines.append("")
    return "\n".join(lines)


def _read(file: Path) -> dict[str, str]:
    try:
        document = tomllib.loads(read_text(file))
    except tomllib.TOMLDecodeError as error:
        raise InputError(file, f'{error}. Write each line like corpus.accept = "y"') from error
    keymap = {}
    for binding_id, keys in _settings(document):
        if binding_id not in BINDINGS:
            guess = "".join(
                f" Did you mean {each}?" for each in get_close_matches(binding_id, BINDINGS, 1)
            )
            raise InputError(file, f"there is no command {binding_id}.{guess}")
        listed = keys if isinstance(keys, list) else [keys]
        named = [_key(file, binding_id, str(key)) for key in listed if key != ""]
        keymap[binding_id] = ",".join(named) or NO_KEY + binding_id
    _refuse_clashes(file, keymap)
    return keymap


def _settings(table: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _settings(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _key(file: Path, binding_id: str, typed: str) -> str:
    if len(typed) == 1:
        return {",": "comma", " ": "space"}.get(typed, typed)
    *modifiers, base = (part.strip() for part in typed.lower().split("+"))
    base = "escape" if base == "esc" else base
    if modifiers == ["shift"] and len(base) == 1 and base.isalpha():
        return base.upper()
    if _MODIFIERS.issuperset(modifiers) and (base in _NAMED_KEYS or len(format_key(base)) == 1):
        return "+".join([*sorted(modifiers), base])
    raise InputError(file, f'“{typed}”, for {binding_id}, is no key. Write "a", "ctrl+b" or "f5".')


def _refuse_clashes(file: Path, keymap: Mapping[str, str]) -> None:
    for bindings in ACTIVE_TOGETHER:
        owners: dict[str, Binding] = {}
        for binding in bindings:
            for key in keys_of(binding, keymap):
                if (other := owners.setdefault(key, binding)) is not binding:
                    cause = f"{shown(key)} would be both {other.id} and {binding.id}."
                    raise InputError(file, f"{cause} Give one of them another key.")
