"""The commands that open the app."""

import gc
import os
import sys
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from lexiplug.cli import options
from lexiplug.errors import LexiplugError

if TYPE_CHECKING:
    from .messages import DictionaryOpened
    from .screens.welcome import Start


def _app_options(command: Callable[..., None]) -> click.Command:
    @wraps(command)
    def starting(**arguments: Any) -> None:
        # Read when Textual is imported. At its usual 60, a key can wait out two frames.
        os.environ.setdefault("TEXTUAL_FPS", "240")
        gc.disable()  # Imports leave no garbage to find. The app turns it on at its first screen.
        try:
            command(**arguments)
        finally:
            gc.enable()

    decorated: Callable[..., None] = starting
    for name in ("match", "drafts", "reference", "device", "server", "model", "lang", "db"):
        decorated = getattr(options, name)(decorated)
    return click.command()(decorated)


def _run(
    start: DictionaryOpened | Start | None,
    *,
    lang: str | None,
    count: int,
    match: bool,
    **project_options: Any,
) -> None:
    if not sys.stdin.isatty():
        raise LexiplugError("The app needs a terminal. See “lexiplug --help” for other commands.")
    from lexiplug.project import Project

    from .app import LexiplugApp

    model, device = project_options["model"], project_options["device"]
    given = {"--from": model, "--device": device, "--lang": lang}
    app = LexiplugApp(
        partial(Project, lang=lang, **project_options),
        start,
        lang=lang,
        count=count,
        training_options=[f"{name}={value}" for name, value in given.items() if value],
        matches=match,
    )
    app.run()
    sys.exit(app.return_code)


@_app_options
def edit(db: Path | None, lang: str | None, **settings: Any) -> None:
    """Open the app, on a dictionary or on its welcome screen.

    Example: lexiplug edit --db birds.db
    """
    from lexiplug.dictionary import Dictionary

    from .actions.opening import new_dictionary
    from .messages import DictionaryOpened

    start: DictionaryOpened | Start | None = None
    if db and db.exists():
        start = DictionaryOpened(Dictionary.open(db, lang=lang))
    elif db:
        start = partial(new_dictionary, lang or "", db)
    _run(start, lang=lang, **settings)


@_app_options
def demo(db: Path | None, lang: str | None, **settings: Any) -> None:
    """Try the app on your own copy of a small English or French sample.

    Your work in the copy is kept. --db says where the copy goes.

    Example: lexiplug demo --lang fr
    """
    from .demo import LANGUAGES, is_demo, open_demo

    if lang and lang not in LANGUAGES:
        raise LexiplugError(f"The sample is in {' and '.join(LANGUAGES)}, not in {lang}.")
    inherited = (
        click.get_current_context().get_parameter_source("db") is ParameterSource.ENVIRONMENT
    )
    if db and inherited and db.exists() and not is_demo(db):
        db = None  # LEXIPLUG_DB names real work, which is no place for trying keys out.
    _run(partial(open_demo, lang=lang or "en", path=db), lang=None, **settings)
