"""Retraining from the app: it runs the command `lexiplug train`, and keeps what that prints."""

import asyncio
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE, STDOUT, Process
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textual.app import App
from textual.message import Message
from textual.worker import Worker

_COMMAND = (sys.executable, "-P", "-u", "-m", "lexiplug", "train")
_LOG_WIDTH = 70
_OWN_EXIT_CODES = (0, 1, 2)
"""Any other is the system's: a negative one on POSIX, a very large one on Windows."""


@dataclass
class TrainingEnded(Message):
    """The run has ended by itself."""

    succeeded: bool


class Training:
    """The app's one run. It goes on while the editor works; stopped, it can be resumed.

    `options` are given to every run.
    """

    def __init__(self, app: App[Any], options: Sequence[str]) -> None:
        self.lines: list[str] = []
        self.is_running = False
        self.has_news = False
        """Whether a run is going on, or has ended since its log was last on screen."""
        self._app = app
        self._options = options
        self._process: Process | None = None
        self._worker: Worker[None] | None = None

    def start(self, db: Path, options: Sequence[str]) -> None:
        """Begin a run on this dictionary. The app gets `TrainingEnded` after it."""
        self.lines = ["Starting"]
        self.is_running = self.has_news = True
        self._process = None
        run = self._run([f"--db={db}", *self._options, *options])
        self._worker = self._app.run_worker(run, group="training")

    async def _run(self, arguments: Sequence[str]) -> None:
        self._process = process = await asyncio.create_subprocess_exec(
            *_COMMAND,
            *arguments,
            stdin=DEVNULL,
            stdout=PIPE,
            stderr=STDOUT,
            env=os.environ | {"COLUMNS": str(_LOG_WIDTH), "PYTHONIOENCODING": "utf-8"},
            start_new_session=True,  # Ctrl-C in $EDITOR must not reach it.
        )
        while process.stdout and (line := await process.stdout.readline()):
            self._hear(line.decode(errors="replace").rstrip())
        code = await process.wait()
        self.is_running = False
        if code not in _OWN_EXIT_CODES:
            self.lines.append("The run was killed, perhaps for lack of memory. It can be resumed.")
        self._app.post_message(TrainingEnded(succeeded=code == 0))

    def _hear(self, line: str) -> None:
        # A step's progress lines share the words before their figures, and replace each other.
        if line.partition("  ")[0] == self.lines[-1].partition("  ")[0]:
            self.lines.pop()
        self.lines.append(line)

    async def stop(self) -> None:
        """End the run, if there is one."""
        if self._worker:
            self._worker.cancel()
        if self.is_running and self._process:
            with suppress(ProcessLookupError):
                self._process.kill()
            await self._process.wait()
            self.lines.append("Stopped. Retraining again goes on from the last checkpoint.")
        self.is_running = False
