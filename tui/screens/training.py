"""Retraining from the app: `lexiplug train` runs as a child process, and a dialog shows its log."""

import asyncio
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE, STDOUT, Process
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from lexiplug.dictionary import EditError

from ..forms.base import Form, Values
from ..forms.fields import Field
from ..widgets.dialogs import Dialog
from ..widgets.text import inert

if TYPE_CHECKING:
    from .main import Workbench

_COMMAND = (sys.executable, "-P", "-u", "-m", "lexiplug", "train")
_LOG_WIDTH = 70


class Training:
    """One run. It goes on while the editor works; stopped, it can be resumed."""

    def __init__(self, arguments: Sequence[str], on_end: Callable[[bool], object]) -> None:
        self.lines: list[str] = ["Starting"]
        self.is_running = True
        self.is_read = False
        """Whether the log has been on screen since the run ended."""
        self._process: Process | None = None
        self._task = asyncio.create_task(self._run(arguments, on_end))

    async def _run(self, arguments: Sequence[str], on_end: Callable[[bool], object]) -> None:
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
        code, self.is_running = await process.wait(), False
        if code < 0:
            self.lines.append("The run was killed, perhaps for lack of memory. It can be resumed.")
        on_end(code == 0)

    def _hear(self, line: str) -> None:
        # A step's progress lines share the words before their figures, and replace each other.
        if line.partition("  ")[0] == self.lines[-1].partition("  ")[0]:
            self.lines.pop()
        self.lines.append(line)

    async def stop(self) -> None:
        self._task.cancel()
        if self.is_running and self._process:
            with suppress(ProcessLookupError):
                self._process.kill()
            await self._process.wait()
            self.lines.append("Stopped. Retraining again goes on from the last checkpoint.")
        self.is_running = False


class TrainingLog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("s", "stop", priority=True)]

    def __init__(self, training: Training) -> None:
        super().__init__("Retraining")
        self.training, self._log = training, Static()

    def body(self) -> Iterable[Widget]:
        yield VerticalScroll(self._log)

    def hints(self) -> list[tuple[str, str, str]]:
        return [("esc", "go on editing", "screen.cancel"), ("s", "stop the run", "screen.stop")]

    def on_mount(self) -> None:
        self.query_one(VerticalScroll).anchor()
        self._show()
        self.set_interval(0.5, self._show)

    def _show(self) -> None:
        self.training.is_read = not self.training.is_running
        self._log.update(Content(inert("\n".join(self.training.lines))))

    async def action_stop(self) -> None:
        await self.training.stop()
        self._show()


def retrain(bench: "Workbench") -> Dialog:
    from lexiplug.drafting.models import UNFINISHED, DictionaryModels

    if (training := bench.app.training) and not training.is_read:
        return TrainingLog(training)
    fields = [Field("minutes", "Minutes", "Training time at most; 30 if empty. Judging follows.")]
    if (DictionaryModels(bench.dictionary.path).next_folder() / UNFINISHED).exists():
        choices = {"--resume": "go on with it", "--afresh": "drop it and start again"}
        fields.append(Field("unfinished", "Unfinished run", choices=choices))
    return Form("Retrain on this dictionary", fields, partial(_start, bench), verb="start")


def _start(bench: "Workbench", values: Values) -> TrainingLog:
    app, minutes = bench.app, values["minutes"].replace(",", ".")
    if minutes and not (minutes.replace(".", "", 1).isdecimal() and float(minutes)):
        raise EditError("Give the minutes as a number above 0.")

    def ended(succeeded: bool) -> None:
        app.assistant.use(app.assistant.db, reload=True)
        if app.bench:
            app.bench.desk.resume()
            outcome = "finished" if succeeded else "failed"
            app.bench.say(f"Retraining has {outcome}. T shows its log.", "$accent")

    bench.desk.stop_model()  # Training needs its memory.
    arguments = [f"--db={bench.dictionary.path}", *app.training_options]
    arguments += filter(None, [minutes and f"--minutes={minutes}", values.get("unfinished")])
    app.training = Training(arguments, ended)
    return TrainingLog(app.training)
