"""The form that starts a retraining run, and the dialog that shows its log."""

from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar

from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from lexiplug.dictionary import EditError

from .. import keymap
from ..forms.base import Form, Values
from ..forms.fields import Field
from ..processes.training import Training
from ..widgets.dialogs import Dialog
from ..widgets.key_bar import Hint, hint, hints
from ..widgets.text import inert


class TrainingLog(Dialog[bool]):
    """What the run has printed. Closing it leaves the run going."""

    BINDINGS: ClassVar[list[BindingType]] = [*keymap.TRAINING]

    def __init__(self, training: Training) -> None:
        super().__init__("Retraining")
        self.training = training
        self._log = Static()

    def body(self) -> Iterable[Widget]:
        yield VerticalScroll(self._log)

    def hints(self) -> list[Hint]:
        return hint("dialog.cancel", "go on editing") + hints(keymap.TRAINING)

    def on_mount(self) -> None:
        self.query_one(VerticalScroll).anchor()
        self._show()
        self.set_interval(0.5, self._show)

    def _show(self) -> None:
        self.training.has_news = self.training.is_running
        self._log.update(Content(inert("\n".join(self.training.lines))))

    async def action_stop(self) -> None:
        await self.training.stop()
        self._show()


def training_form(db: Path) -> Form[list[str]]:
    """Asks how long to train. Its answer is the options for `Training.start`."""
    from lexiplug.project.models import has_unfinished_run

    fields = [Field("minutes", "Minutes", "Training time at most; 30 if empty. Judging follows.")]
    if has_unfinished_run(db):
        choices = {"--resume": "go on with it", "--afresh": "drop it and start again"}
        fields.append(Field("unfinished", "Unfinished run", choices=choices))
    return Form("Retrain on this dictionary", fields, _options, verb="start")


def _options(values: Values) -> list[str]:
    options = [values["unfinished"]] if "unfinished" in values else []
    if minutes := values["minutes"].replace(",", "."):
        if not (minutes.replace(".", "", 1).isdecimal() and float(minutes)):
            raise EditError("Give the minutes as a number above 0.")
        options.append(f"--minutes={minutes}")
    return options
