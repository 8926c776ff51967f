"""Progress on standard error: a bar in a terminal, occasional lines in a log."""

import time
from types import TracebackType

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    SpinnerColumn,
    TaskProgressColumn,
    TextColumn,
)

from ..files.terminal import printable
from ..processes import is_main_process

_LOG_SECONDS = 15


class StatusLine:
    """Call it with what is under way and the share done; a new message starts a new clock."""

    def __init__(self) -> None:
        self._console = Console(
            stderr=True, quiet=not is_main_process(), markup=False, highlight=False, emoji=False
        )
        self._bar = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=20),
            TaskProgressColumn(),
            TextColumn("{task.fields[detail]}", markup=False),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )
        self._message = ""
        self._started = self._logged = self._first_share = 0.0

    def __enter__(self) -> StatusLine:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.hide()

    def __call__(self, message: str, share: float | None = None, detail: str = "") -> None:
        now, is_new = time.monotonic(), message != self._message
        if is_new:
            self._message, self._started, self._first_share = message, now, share or 0.0
        if share and share > self._first_share:
            left = (now - self._started) * (1 - share) / (share - self._first_share)
            detail = ", ".join(filter(None, [detail, f"{_duration(left)} left"]))
        if self._console.is_terminal:
            self._draw(printable(message), share, detail)
        elif is_new or now - self._logged >= _LOG_SECONDS:
            self._logged = now
            parts = [printable(message), f"{share:.0%}" if share else "", detail]
            self._console.print("  ".join(filter(None, parts)), soft_wrap=True)

    def hide(self) -> None:
        """Clear the bar, so that results can be printed. The next call draws it again."""
        if self._bar.live.is_started:
            self._bar.stop()

    def say(self, text: str) -> None:
        self._console.print(printable(text), soft_wrap=True)

    def _draw(self, message: str, share: float | None, detail: str) -> None:
        total = None if share is None else 1
        if not self._bar.tasks or self._bar.tasks[0].total != total:
            for task in self._bar.task_ids:
                self._bar.remove_task(task)
            self._bar.add_task(message, total=total, detail=detail)
        # Never quite finished: Rich would stop the spinner for good.
        done = min(share or 0, 0.999)
        self._bar.update(self._bar.task_ids[0], description=message, completed=done, detail=detail)
        self._bar.start()


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
