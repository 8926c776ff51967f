"""Finding new senses, synonyms and words by their meaning."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from lexiplug.dictionary import EditError
from lexiplug.senses.types import LookedUp, SenseMatch, Synonym

from ..forms.base import Form
from ..forms.fields import Field
from ..grouping import Grouping
from ..panes import sense_marks
from ..panes.listings import FixedLines
from ..panes.proposals import Citation
from ..screens.sense_groups import Sorting
from ..widgets.dialogs import Dialog, Job, Picker, Report
from ..widgets.lists import Block
from ..widgets.text import counted, literal
from .dictionary import open_entry
from .lines import selected

if TYPE_CHECKING:
    from ..screens.main import Workbench

_MOST_LINES = 500


def _finder(bench: "Workbench") -> Callable[..., Any]:
    if not (process := bench.desk.matcher.process):
        raise EditError("Sense matching is off. Start the app without --no-match.")
    bench.desk.matcher.failure = ""
    return process.call


def _over_the_lines(
    bench: "Workbench",
    heading: str,
    methods: Sequence[str],
    then: Callable[..., object],
) -> Job[Any]:
    """`then` gets the word's lines, under the present filter, and each method's answer for them."""
    call, listed = _finder(bench), replace(bench.desk.concordance, order="good")
    if not listed.word:
        raise EditError("Search for a word first.")

    def work(report: Report) -> list[Any]:
        if not (lines := listed.fetch(0, _MOST_LINES)[0]):
            raise EditError(f"The corpus has no line with “{listed.word}”.")
        usages = [line.usage for line in lines]
        return [lines, *(call(method, usages, report=report) for method in methods)]

    return Job(heading, work, lambda found: then(*found), writes=False)


def new_senses(bench: "Workbench") -> Job[Any]:
    def show(lines: Sequence[Citation], found: Sequence[SenseMatch]) -> None:
        if not found[0].match:
            raise EditError("The word has no sense yet. Press A to sort its lines into senses.")
        bench.desk.matcher.fits.update(zip((line.usage for line in lines), found, strict=True))
        order = sorted(range(len(lines)), key=lambda at: -found[at].novelty)
        flagged = counted(sum(fit.new_sense for fit in found), "line")
        heading = f"Worst fit first · {lines[0].headword} · {flagged} flagged of {len(lines):,}"
        bench.desk.show(FixedLines(heading, [lines[at] for at in order]))
        bench.focus_on(bench.desk.lines)

    return _over_the_lines(bench, "Matching the lines", ["match"], show)


def whole_entry(bench: "Workbench") -> Job[Any]:
    def show(*found: Any) -> Sorting:
        return Sorting(bench, Grouping.proposed(*found))

    return _over_the_lines(bench, "Sorting the lines", ["group", "match"], show)


def synonyms(bench: "Workbench") -> Job[list[Synonym]]:
    call, usage = _finder(bench), selected(bench).usage

    def show(found: list[Synonym]) -> Dialog:
        choices = [Block(each.word, literal(each.word)) for each in found]
        return Picker(f"In place of “{usage.form}”", choices, bench.open, verb="open")

    return Job(
        "Finding synonyms",
        lambda report: call("synonyms", usage, report=report),
        show,
        writes=False,
    )


def by_meaning(bench: "Workbench") -> Form:
    call = _finder(bench)

    def choose(each: LookedUp) -> None:
        if each.entry_id:
            return open_entry(bench, each.entry_id, each.sense_id)
        bench.open(each.headword)

    def show(found: list[LookedUp]) -> Dialog:
        choices = [Block(each, sense_marks.looked_up(each), literal("· ")) for each in found]
        return Picker("Looked up by meaning", choices, choose, verb="open")

    def search(meaning: str) -> Job[list[LookedUp]]:
        if not meaning:
            raise EditError("Describe the meaning, or press Esc.")
        work = lambda report: call("find", meaning, 20, bench.lang, report=report)  # noqa: E731
        return Job("Searching", work, show, writes=False)

    field = Field("meaning", "Meaning", "In your own words, such as: edge of a river")
    return Form("Find a word", [field], lambda values: search(values["meaning"]), verb="find")
