"""What panes and flows tell the screen above them. A message about one pane is in its class."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from textual.message import Message

from lexiplug.dictionary import Dictionary, Entry
from lexiplug.errors import LexiplugError
from lexiplug.senses.citations import Citation

Pane = Literal["entry", "lines"]


@dataclass
class DictionaryOpened(Message):
    """A dictionary is to take the place of the open one, if any."""

    dictionary: Dictionary
    entry_id: str = ""
    """The entry to start at, unless the user has been in this dictionary before."""
    first_import: Path | None = None


class DictionaryClosed(Message):
    """The user has left the dictionary for the welcome screen."""


@dataclass
class DictionaryChanged(Message):
    """Something was stored. `entry` and `sense_id` are what to show, if it was about them."""

    label: str = ""
    entry: Entry | None = None
    sense_id: str = ""
    focus: Pane | None = None


class ReferencesChanged(Message):
    """Other references guide the drafts from now on, or none."""


class CorpusChanged(Message):
    """Texts were added to the corpus, or removed."""


@dataclass
class WordChosen(Message):
    """The user wants a word, or one of its entries, in every pane."""

    word: str
    entry: Entry | None = None
    sense_id: str = ""
    focus: Pane | None = None


@dataclass
class SentenceChosen(Message):
    """The user wants drafts for a sentence that is not from the corpus."""

    heading: str
    line: Citation


@dataclass
class Announced(Message):
    """A few words for the top bar."""

    text: str
    style: str = "$success"


@dataclass
class Failed(Message):
    """A flow ended in an error that the user can act on."""

    error: LexiplugError | OSError

    @property
    def text(self) -> str:
        """The cause, with the file's name where the system gives one."""
        if isinstance(self.error, OSError) and self.error.filename:
            return f"{self.error.filename}: {self.error.strerror}"
        return str(self.error)


class DrafterUpdated(Message, bubble=False):
    """The model's state or drafts have changed. Every open screen gets this."""

    def can_replace(self, message: Message) -> bool:
        return isinstance(message, DrafterUpdated)
