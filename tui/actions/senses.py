"""Flows that need the sense finder: new senses, whole entries, synonyms, words by meaning."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from lexiplug.dictionary import EditError
from lexiplug.project.suggesting import LINES_TO_GROUP
from lexiplug.senses.citations import Citation
from lexiplug.senses.types import SenseMatch
from lexiplug.usage import Usage

from ..flows import ask, post
from ..forms.base import Form, Values
from ..forms.fields import Field
from ..forms.sense_groups import SenseGroupsScreen
from ..listings import Concordance, FixedLines
from ..messages import WordChosen
from ..processes import tasks
from ..processes.threads import off_thread
from ..typesetting import sense_marks
from ..user_keys import key_name
from ..widgets.dialogs import Picker
from ..widgets.jobs import in_child
from ..widgets.lists import Block
from ..widgets.text import counted, literal
from ..workspace import Workspace
from .dictionary import open_entry

_LINES_TO_MATCH = 500


async def _best_lines(listed: Concordance, limit: int) -> Sequence[Citation]:
    """The word's lines under the present filter, the best examples first."""
    lines, _ = await off_thread(replace(listed, order="good").fetch, 0, limit)
    if not lines:
        raise EditError(f"The corpus has no line with “{listed.word}”.")
    return lines


async def worst_fits(
    workspace: Workspace, listed: Concordance
) -> tuple[FixedLines, dict[Usage, SenseMatch]]:
    """The word's lines, those that fit none of its senses first, and how each fits."""
    finder = workspace.require_finder()
    lines = await _best_lines(listed, _LINES_TO_MATCH)
    usages = [line.usage for line in lines]
    found = await in_child("Matching the lines", finder, partial(tasks.match, usages=usages))
    if not found[0].match:
        advice = f"Press {key_name('corpus.group')} to group its lines by sense."
        raise EditError(f"The word has no sense yet. {advice}")
    fits = dict(zip(usages, found, strict=True))
    flagged = counted(sum(fit.new_sense for fit in found), "line")
    heading = f"Worst fit first · {listed.word} · {flagged} flagged of {len(lines):,}"
    return FixedLines(heading, sorted(lines, key=lambda line: -fits[line.usage].novelty)), fits


async def whole_entry(workspace: Workspace, listed: Concordance) -> None:
    """Group the word's lines by sense, and let the editor make an entry of the groups."""
    finder = workspace.require_finder()
    task = partial(tasks.propose_groups, lines=await _best_lines(listed, LINES_TO_GROUP))
    grouping = await in_child("Grouping the lines", finder, task)
    post(await ask(SenseGroupsScreen(workspace, grouping)))


async def synonyms(workspace: Workspace, usage: Usage) -> None:
    """List words that could stand in the sentence, and open the one chosen."""
    task = partial(tasks.synonyms, usage=usage)
    found = await in_child("Finding synonyms", workspace.require_finder(), task)
    choices = [Block(each.word, literal(each.word)) for each in found]
    post(WordChosen(await ask(Picker(f"In place of “{usage.form}”", choices, verb="open"))))


def _meaning(values: Values) -> str:
    if not values["meaning"]:
        raise EditError("Describe the meaning, or press Esc.")
    return values["meaning"]


async def find_by_meaning(workspace: Workspace) -> None:
    """Ask for a meaning, list the words defined most like it, and open the one chosen."""
    finder = workspace.require_finder()
    field = Field("meaning", "Meaning", "In your own words, such as: edge of a river")
    meaning = await ask(Form("Find a word", [field], _meaning, verb="find"))
    found = await in_child("Searching", finder, partial(tasks.look_up, meaning=meaning))
    choices = [Block(each, sense_marks.looked_up(each), literal("· ")) for each in found]
    chosen = await ask(Picker("Looked up by meaning", choices, verb="open"))
    if chosen.entry_id:
        open_entry(workspace, chosen.entry_id, chosen.sense_id)
    else:
        post(WordChosen(chosen.headword))
