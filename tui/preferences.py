"""What the app remembers between runs. Losing it costs nothing, so it never raises."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from platformdirs import user_state_path

from lexiplug.files.atomic import WriteError, write_text

_MAX_RECENT = 8


def _file() -> Path:
    return user_state_path("lexiplug") / "app.json"


@dataclass
class Preferences:
    """The theme, and where the user was in each recent dictionary."""

    dark: bool = True
    places: dict[str, str] = field(default_factory=dict)
    """Recent dictionaries, latest first, and the id of the entry that each was left at."""
    has_offered_wiktionary: bool = False

    @classmethod
    def load(cls) -> Preferences:
        """Those of the last run, or the defaults."""
        try:
            stored = json.loads(_file().read_bytes())
            offered = "has_offered_wiktionary" in stored and stored["has_offered_wiktionary"]
            return cls(bool(stored["dark"]), dict(stored["places"]), bool(offered))
        except OSError, ValueError, LookupError, TypeError:
            return cls()

    def save(self) -> None:
        """Keep them for the next run."""
        with suppress(OSError, WriteError):
            _file().parent.mkdir(parents=True, exist_ok=True)
            write_text(_file(), json.dumps(asdict(self)))

    def place(self, dictionary: Path) -> str:
        """The id of the entry that a dictionary was left at, if known."""
        return str(self.places.get(str(dictionary.resolve()), ""))

    def remember(self, dictionary: Path, entry_id: str) -> None:
        """Make this the latest dictionary, left at this entry."""
        latest = str(dictionary.resolve())
        others = [item for item in Preferences.load().places.items() if item[0] != latest]
        self.places = dict([(latest, entry_id), *others][:_MAX_RECENT])
        self.save()

    def recent(self) -> list[Path]:
        """The recent dictionaries that still exist, latest first."""
        return [path for path in map(Path, self.places) if path.is_file()]
