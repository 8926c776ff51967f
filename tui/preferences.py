"""What the app remembers between runs. Losing it costs nothing, so it never raises."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from platformdirs import user_state_path

_MAX_RECENT = 8


def _file() -> Path:
    return user_state_path("lexiplug") / "app.json"


@dataclass
class Preferences:
    dark: bool = True
    places: dict[str, str] = field(default_factory=dict)
    """Recent dictionaries, latest first, and the id of the entry that each was left at."""

    @classmethod
    def load(cls) -> "Preferences":
        try:
            stored = json.loads(_file().read_bytes())
            return cls(bool(stored["dark"]), dict(stored["places"]))
        except (OSError, ValueError, LookupError, TypeError):
            return cls()

    def save(self) -> None:
        with suppress(OSError):
            _file().parent.mkdir(parents=True, exist_ok=True)
            _file().write_text(json.dumps(asdict(self)))

    def place(self, dictionary: Path) -> str:
        return str(self.places.get(str(dictionary.resolve()), ""))

    def remember(self, dictionary: Path, entry_id: str) -> None:
        latest = str(dictionary.resolve())
        others = [item for item in Preferences.load().places.items() if item[0] != latest]
        self.places = dict([(latest, entry_id), *others][:_MAX_RECENT])
        self.save()

    def recent(self) -> list[Path]:
        return [path for path in map(Path, self.places) if path.is_file()]
