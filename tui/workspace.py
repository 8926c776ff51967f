"""What the panes and flows work on. It holds no widget."""

from lexiplug.dictionary import EditError, Entry
from lexiplug.project import Project

from .line_drafts import LineDrafts
from .processes.child import ChildProcess
from .processes.drafter import DrafterProcess


class Workspace:
    """A project's dictionary and corpus, and the two child processes that hold the models.

    `project` serves the use cases that need no model. The `finder` matches, groups, looks up and
    checks senses; unless the workspace `matches`, it gets no task that needs an encoder.
    """

    def __init__(
        self,
        project: Project,
        drafter: DrafterProcess,
        finder: ChildProcess,
        *,
        matches: bool,
        count: int,
    ) -> None:
        self.project = project
        self.dictionary = project.dictionary
        self.corpus = project.corpus
        self.drafter = drafter
        self.finder = finder
        self.matches = matches
        self.drafts = LineDrafts(self.dictionary, drafter, count)
        self._notices: list[str] = []
        project.on_notice = self._notices.append

    def take_notices(self) -> list[str]:
        """What the project has had to tell the user since the last call."""
        notices = self._notices.copy()
        self._notices.clear()
        return notices

    @property
    def lang(self) -> str:
        """The language's code, as models and word lists name it; empty while unknown."""
        return self.project.language

    def entries_of(self, word: str) -> list[Entry]:
        """The homographs that are spelt exactly so."""
        return self.dictionary.lookup(word, exact=True)

    def entry(self, entry_id: str) -> Entry:
        """An entry as it is stored now."""
        if not (entry := self.dictionary.get(entry_id)):
            raise EditError("The entry has been deleted.")
        return entry

    def require_finder(self) -> ChildProcess:
        """The finder, for a task that needs its encoder."""
        if not self.matches:
            raise EditError("Sense matching is off: the app was started without it.")
        return self.finder
