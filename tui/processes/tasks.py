"""All that the app asks of a child process. These functions run there, on its `Project`."""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

from lexiplug.drafting import Request, Result
from lexiplug.references.wiktionary import Wiktionary
from lexiplug.senses.citations import Citation
from lexiplug.senses.groups import Grouping
from lexiplug.senses.types import LookedUp, SenseMatch, Synonym
from lexiplug.usage import Usage

from .protocol import Loading, Partial, Session

if TYPE_CHECKING:
    from lexiplug.references.download import DownloadReport
    from lexiplug.rules.findings import Finding


def load_model(session: Session, lang: str) -> str:
    """Load the drafting model, or find its server, and return its name."""
    return session.project.open_drafter(lang).name


def draft(session: Session, request: Request) -> Result:
    """Draft, sending the words as they come. If interrupted, the result has no drafts."""
    (result,) = session.project.open_drafter().draft(
        [request],
        on_partial=lambda _, texts: session.send(Partial(texts)),
        cancelled=lambda _: session.interrupted.is_set(),
    )
    return result


def match(session: Session, usages: Sequence[Usage]) -> list[SenseMatch]:
    """Which sense of the dictionary each usage fits."""
    return session.project.senses.match(usages)


def nearest(session: Session, usage: Usage) -> list[LookedUp]:
    """A few definitions near to a usage, from the dictionaries that are quick to search."""
    return session.project.senses.nearest(usage, 3, quickly=True)


def propose_groups(session: Session, lines: Sequence[Citation]) -> Grouping:
    """One word's lines, grouped by sense."""
    usages = [line.usage for line in lines]
    senses = session.project.senses
    return Grouping.proposed(lines, senses.group(usages), senses.match(usages))


def halve(session: Session, usages: Sequence[Usage]) -> list[list[int]]:
    """The places of these usages, in two groups."""
    return session.project.senses.group(usages, 2)


def synonyms(session: Session, usage: Usage) -> list[Synonym]:
    """Words that could stand for the headword in this sentence."""
    return session.project.synonyms(usage, 10)


def look_up(session: Session, meaning: str) -> list[LookedUp]:
    """The words whose definitions are nearest to a description."""
    return session.project.lookup(meaning, 20)


def fetch(session: Session, wiktionary: Wiktionary) -> DownloadReport:
    """Download and index a Wiktionary."""
    from lexiplug.references.download import download

    last = None

    def report(stage: str, done: int, total: int) -> None:
        nonlocal last
        note = Loading(stage, round(done / total, 2) if total else None)
        if note != last:
            session.send(note)
            last = note

    return download(wiktionary, report)


def check(session: Session, limit: int, by_meaning: bool) -> list[Finding]:
    """The first places where the dictionary breaks its house rules."""
    return list(islice(session.project.check(by_meaning=by_meaning), limit))
