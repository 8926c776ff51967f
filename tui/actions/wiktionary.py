"""Offers a full Wiktionary, and fetches it. No server is contacted until the user agrees."""

from rich.filesize import decimal

from lexiplug.dictionary import EditError
from lexiplug.language.tags import language_name
from lexiplug.references.wiktionary import Wiktionary

from ..flows import ask
from ..processes.download import WiktionaryDownload
from ..widgets.dialogs import Notice
from ..widgets.jobs import in_thread
from ..workspace import Workspace


def is_worth_offering(workspace: Workspace) -> bool:
    """Whether English drafts are guided by WordNet, for want of the Wiktionary."""
    if workspace.lang != "en":
        return False
    return any(work.name == "wordnet" for work in workspace.project.references.in_use("en"))


async def fetch(workspace: Workspace, download: WiktionaryDownload) -> None:
    """Say how large the Wiktionary of the dictionary's language is, and fetch it if told to."""
    if download.is_running:
        question = "Stop the download? The next one goes on from here."
        await ask(Notice("Wiktionary", question, "stop it"))
        return await download.stop()
    if not workspace.lang:
        raise EditError("Set the dictionary’s language first, under Settings in the palette.")
    if workspace.dictionary.settings.clean_room:
        raise EditError("This dictionary is a clean room, so no reference is consulted.")
    wiktionary = Wiktionary(workspace.lang)
    name = f"{language_name(wiktionary.lang)} Wiktionary"
    await ask(Notice(f"The {name}", _introduction(wiktionary), "ask for its size"))
    question = await in_thread("Asking for its size", lambda _: _question(wiktionary))
    await ask(Notice(f"Fetch the {name}?", question, "fetch it"))
    download.start(wiktionary)


def _introduction(wiktionary: Wiktionary) -> str:
    paragraphs = [
        "Its senses, old and technical ones included, would guide the drafts, and each such draft "
        f"would say so. Its licence is {wiktionary.licence}.",
        "The next step goes online, to ask how large the download is. You then choose whether to "
        "fetch it. Nothing of your dictionary is sent.",
    ]
    if wiktionary.edition != wiktionary.lang:
        paragraphs.insert(1, f"It defines {language_name(wiktionary.lang)} words in English.")
    return "\n\n".join(paragraphs)


def _question(wiktionary: Wiktionary) -> str:
    from lexiplug.references.download import download_size  # slow to import

    size = download_size(wiktionary)
    amount = f"The download is {decimal(size.total)}."
    if not size.total:
        amount = "Its server does not say how large the download is."
    elif size.remaining < size.total:
        amount += f" Of that, {decimal(size.remaining)} is still to come."
    if wiktionary.is_downloaded:
        amount += " It will replace the copy that you have."
    return f"{amount}\n\nYou can go on editing meanwhile. If it is stopped, it can be resumed."
