"""Fetches a Wiktionary in a child process of its own, while the editor works on."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from textual.app import App
from textual.message import Message
from textual.worker import Worker

from lexiplug.errors import LexiplugError
from lexiplug.references.wiktionary import Wiktionary

from . import tasks
from .child import ChildProcess
from .protocol import Loading, Note, Opener


@dataclass
class DownloadProgressed(Message):
    """`note` is None once the download is over, however it ended."""

    note: Loading | None

    def can_replace(self, message: Message) -> bool:
        return isinstance(message, DownloadProgressed)


@dataclass
class DownloadEnded(Message):
    """The download is whole and in use, or has failed. `text` says which."""

    text: str
    succeeded: bool


class WiktionaryDownload:
    """Posts its messages to the app. However it is stopped, the next start goes on from there."""

    def __init__(self, app: App[Any], opener: Opener) -> None:
        self._app = app
        self._child = ChildProcess(opener)
        self._worker: Worker[None] | None = None

    @property
    def is_running(self) -> bool:
        """Whether a download is under way."""
        return bool(self._worker and not self._worker.is_finished)

    def start(self, wiktionary: Wiktionary) -> None:
        """Fetch and index it."""
        self._hear(Loading("Downloading"))
        self._worker = self._app.run_worker(partial(self._work, wiktionary), group="download")

    async def stop(self) -> None:
        """End the download, if there is one. What has come is kept."""
        if self._worker:
            self._worker.cancel()
        await self._child.close()

    def _hear(self, note: Note) -> None:
        if isinstance(note, Loading):
            self._app.post_message(DownloadProgressed(note))

    async def _work(self, wiktionary: Wiktionary) -> None:
        try:
            report = await self._child.run(partial(tasks.fetch, wiktionary=wiktionary), self._hear)
            text = f"{wiktionary.title} is ready, with {report.senses:,} senses."
            if report.unreadable_lines:
                text += f" Unreadable lines: {report.unreadable_lines:,}."
            self._app.post_message(DownloadEnded(text, succeeded=True))
        except LexiplugError as error:
            self._app.post_message(DownloadEnded(str(error), succeeded=False))
        finally:
            self._child.stop()
            self._app.post_message(DownloadProgressed(None))
