"""Flows on what other dictionaries say of the selected word."""

from lexiplug.dictionary import EditError
from lexiplug.drafting import Request
from lexiplug.drafting.limits import check_request
from lexiplug.references import ReferenceSense
from lexiplug.senses.citations import Citation

from ..flows import ask, post
from ..forms.base import Form, Values
from ..forms.definition import verbatim_form
from ..forms.fields import Field
from ..forms.reference_senses import ReferenceSensesScreen
from ..widgets.jobs import in_thread
from ..workspace import Workspace


async def _senses_of(workspace: Workspace, line: Citation) -> list[ReferenceSense]:
    """As the model has ranked them; until it has, as the references list them."""
    senses = workspace.drafts.ranked_senses(line) or await in_thread(
        f"Looking up “{line.headword}”",
        lambda _: workspace.project.references.senses(line.headword, line.lang),
    )
    if senses:
        return senses
    if workspace.dictionary.settings.clean_room:
        raise EditError("This dictionary is a clean room, so no reference is consulted.")
    if not workspace.project.references.in_use(line.lang):
        raise EditError("No reference is in use: the app was started without any.")
    raise EditError(f"No reference has “{line.headword}”.")


async def choose_sense(
    workspace: Workspace, line: Citation, prefer_id: str
) -> ReferenceSense | None:
    """List the word's senses, and return the one to draft from. None if one was taken as it is."""
    screen = ReferenceSensesScreen(
        line,
        await _senses_of(workspace, line),
        guiding=workspace.drafts.guiding_sense(line),
        is_ranked=bool(workspace.drafts.ranked_senses(line)),
    )
    sense, verbatim = await ask(screen)
    if not verbatim:
        return sense
    if sense.house:
        raise EditError("That sense is in your dictionary already.")
    post(await ask(verbatim_form(workspace, line, sense, prefer_id)))
    return None


async def next_sense(workspace: Workspace, line: Citation) -> ReferenceSense:
    """The sense after the one that guides the line's drafts; after the last, the first."""
    senses = await _senses_of(workspace, line)
    guiding = workspace.drafts.guiding_sense(line)
    following = senses.index(guiding) + 1 if guiding in senses else 0
    return senses[following % len(senses)]


async def ask_hint(workspace: Workspace, line: Citation) -> str:
    """Ask for the period or subject that is to steer the drafts from now on."""

    def checked(values: Values) -> str:
        check_request(Request(line.usage, hint=values["hint"]))
        return values["hint"]

    advice = "Such as 1813, or nautical. It holds for every line until you clear it."
    start = {"hint": workspace.drafts.hint}
    fields = [Field("hint", "Period or subject", advice)]
    return await ask(Form("Hint at the sense", fields, checked, read=lambda: start, verb="draft"))
