"""Which earlier state a file was edited from. Only changes since that state are the file's."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from ..types import Entry
from .comparing import pair_alike, statements, wordings
from .states import FileState

_OTHER_EXPORTS_TRIED = 5
_OTHER_IMPORTS_TRIED = 3
_CLOCK_SLACK = 2.0
"""Seconds. Some drives round a file's time."""


@dataclass(frozen=True, slots=True)
class Lineage:
    """The state that a file is closest to, if any."""

    state: FileState | None = None
    is_version: bool = False
    """Whether the file is an edit of that state. If not, only entries with a GUID are."""
    missed_export: FileState | None = None
    """A later export to the file's own name, whose changes the file lacks."""


def possible_states(states: Sequence[FileState], path: str, digest: str) -> list[FileState]:
    """Those of `states` that the file may be an edit of, the likeliest first."""
    states = [state for state in states if state.load_entries]
    own = [state for state in states if state.path == path]
    last_import = next((state.id for state in own if state.direction == "import"), -1)
    own = [state for state in own if state.id >= last_import]
    others = [state for state in states if state.path != path]
    exports = [s for s in others if s.direction == "export" and s.id > last_import]
    imports = {s.path: s for s in reversed(others) if s.direction == "import" and not own}
    latest_imports = sorted(imports.values(), key=lambda state: -state.id)
    identical = [s for s in own + exports + latest_imports if digest and s.digest == digest]
    if identical:
        return identical[:1]
    return own + exports[:_OTHER_EXPORTS_TRIED] + latest_imports[:_OTHER_IMPORTS_TRIED]


def trace(
    possible: Sequence[FileState],
    matched: Mapping[str, Entry],
    *,
    path: str,
    format: str,
    digest: str,
    modified: float | None,
    last_export: FileState | None,
) -> Lineage:
    """The lineage of the file at `path`, whose entries `matched` holds by their stored ids.

    Of two states as close, one in the file's own format wins, and then the first listed.
    """
    if not possible:
        return Lineage()
    state = possible[0]
    if len(possible) > 1:
        said = {key: Counter(statements(entry)) for key, entry in matched.items()}
        state = min(possible, key=lambda each: (_distance(each, said), each.format != format))
    is_version = (
        any(each.path == path for each in possible)
        or bool(digest and state.digest == digest)
        or _is_returned_export(state, matched, modified)
    )
    if last_export and last_export.id > state.id and last_export.digest != state.digest:
        return Lineage(state, is_version, last_export)
    return Lineage(state, is_version)


def _distance(state: FileState, said: Mapping[str, Counter[Hashable]]) -> int:
    distance = len(state.entries.keys() ^ said.keys())
    for key in state.entries.keys() & said.keys():
        before = Counter(statements(state.entries[key].as_read()))
        distance += max((before - said[key]).total(), (said[key] - before).total())
    return distance


def _is_returned_export(
    state: FileState, matched: Mapping[str, Entry], modified: float | None
) -> bool:
    """Whether a file under a new name is later than an export, and has most of what it had."""
    if not state.options.is_returned:
        return False
    exported = datetime.fromisoformat(state.at).timestamp() if state.direction == "export" else 0
    if modified is not None and modified + _CLOCK_SLACK < exported:
        return False
    shared = state.entries.keys() & matched.keys()
    if 2 * len(shared) <= len(state.entries):
        return False
    sent = recognised = 0
    for key in shared:
        before, now = wordings([state.entries[key].as_read()]), wordings([matched[key]])
        sent += len(before)
        recognised += len(before & now) + len(pair_alike(list(before - now), list(now - before)))
    return 2 * recognised >= sent
