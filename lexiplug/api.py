"""The Python API. Everything here is also an attribute of the `lexiplug` package.

The functions take the options of the commands with the same names; `Project` describes those that
they share.
"""

import os
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Literal

from .errors import LexiplugError
from .project import OnStatus, Project, ReferenceNames, StrPath, Suggestion, SuggestRun

if TYPE_CHECKING:
    from .dictionary import Rules
    from .drafting import Drafter
    from .rules.findings import Finding
    from .senses.finder import SenseFinder
    from .senses.proposals import Proposal
    from .usage import Usage


def open_drafter(
    model: StrPath | None = None,
    *,
    db: StrPath | None = None,
    device: str | None = None,
    lang: str | None = None,
    server: str | None = None,
    reference: ReferenceNames = None,
    on_status: OnStatus | None = None,
) -> Drafter:
    """A drafter for a starter's name or a model folder; `standard` by default.

    It uses a running server of the user's that has this very model, or else loads the model here.
    `server` names one by its URL, and "none" rules them all out. A model that lacks `lang` is
    refused at once. `on_status` hears what is being loaded, and the share done if that is known.
    With `db`, drafts follow that dictionary's conventions, and its own model is the default.
    """
    project = Project(
        db,
        model=model,
        device=device,
        server=server,
        lang=lang,
        reference=reference,
        on_status=on_status,
    )
    with ExitStack() as on_failure:
        drafter = on_failure.enter_context(project).open_drafter()
        weakref.finalize(drafter, on_failure.pop_all().close)
    return drafter


def define(
    word: str,
    sentence: str,
    *,
    span: tuple[int, int] | None = None,
    lang: str | None = None,
    count: int = 3,
    start: str = "",
    gloss: str = "",
    hint: str = "",
    match: bool = True,
    db: StrPath | None = None,
    model: StrPath | None = None,
    device: str | None = None,
    server: str | None = None,
    reference: ReferenceNames = None,
    drafter: Drafter | None = None,
    on_status: OnStatus | None = None,
) -> Suggestion:
    """Ranked drafts for `word` as `sentence` uses it. Pass a `drafter` to load a model once.

    The drafts complete `start`, and rewrite a rough `gloss` as a definition.
    """
    with Project(
        db,
        model=model,
        device=device,
        server=server,
        lang=lang,
        reference=reference,
        drafter=drafter,
        on_status=on_status,
    ) as project:
        usage = project.usage_of(word, sentence, span)
        return project.define(usage, count=count, start=start, gloss=gloss, hint=hint, match=match)


def suggest(
    corpus: StrPath | Sequence[StrPath] | None = None,
    words: str | Sequence[str] | None = (),
    *,
    word_list: StrPath | None = None,
    limit: int | None = None,
    by: Literal["usage", "sense"] = "usage",
    new: bool = False,
    match: bool = True,
    save: bool = False,
    count: int = 3,
    hint: str = "",
    encoding: str | None = None,
    db: StrPath | None = None,
    lang: str | None = None,
    model: StrPath | None = None,
    device: str | None = None,
    server: str | None = None,
    reference: ReferenceNames = None,
    drafter: Drafter | None = None,
    on_status: OnStatus | None = None,
    on_missing: Callable[[str], object] | None = None,
    on_skipped: Callable[[str], object] | None = None,
) -> Iterator[Suggestion]:
    """Drafts for up to `limit` usages of each word, or of the corpus's most characteristic words.

    Each is drafted, and with `save` stored in `db`, as the iterator reaches it. A word that is not
    in the corpus goes to `on_missing`, or else is an error before any drafting. A row that cannot
    be drafted goes to `on_skipped`, or else is an error once all the others have been.
    """
    project = Project(
        db,
        model=model,
        device=device,
        server=server,
        lang=lang,
        reference=reference,
        drafter=drafter,
        on_status=on_status,
    )
    with ExitStack() as opened:
        run = opened.enter_context(project).suggest(
            [corpus] if isinstance(corpus, str | os.PathLike) else corpus or (),
            [words] if isinstance(words, str) else list(words or ()),
            word_list=word_list,
            limit=limit,
            by=by,
            new=new,
            match=match,
            save=save,
            count=count,
            hint=hint,
            encoding=encoding,
        )
        if on_missing:
            for word in run.missing:
                on_missing(word)
        elif run.missing:
            raise LexiplugError(f"Not found in the corpus: {', '.join(run.missing)}.")
        return _drafted(run, on_skipped, opened.pop_all())


def _drafted(
    run: SuggestRun, on_skipped: Callable[[str], object] | None, opened: ExitStack
) -> Iterator[Suggestion]:
    with opened:
        if on_skipped:
            for row in run.skipped:
                on_skipped(row)
        yield from run
    if run.skipped and not on_skipped:
        raise LexiplugError("\n".join(["These rows were not drafted:", *run.skipped]))


@contextmanager
def open_senses(
    db: StrPath | None = None,
    *,
    model: StrPath | None = None,
    device: str | None = None,
    server: str | None = None,
    on_status: OnStatus | None = None,
) -> Iterator[SenseFinder]:
    """Matching, grouping, look-up and synonyms, against the dictionary `db` and its references.

    It has the selector of `model` or of the dictionary's own model. If one of the user's running
    servers has that too, texts are encoded there, unless `server` is "none". No other is asked.
    """
    with Project(db, model=model, device=device, server=server, on_status=on_status) as project:
        yield project.senses


def draft_entry(
    usages: Sequence[Usage],
    *,
    count: int = 3,
    hint: str = "",
    db: StrPath | None = None,
    model: StrPath | None = None,
    device: str | None = None,
    server: str | None = None,
    reference: ReferenceNames = None,
    drafter: Drafter | None = None,
    senses: SenseFinder | None = None,
) -> list[tuple[Proposal, Suggestion]]:
    """Group a word's usages by sense, the commonest first, and draft from each group's lines."""
    with Project(
        db,
        model=model,
        device=device,
        server=server,
        reference=reference,
        drafter=drafter,
        senses=senses,
    ) as project:
        drafted = project.draft_entry(project.planned(usages), count=count, hint=hint)
    return [(suggestion.proposal, suggestion) for suggestion in drafted]


def check(
    db: StrPath,
    words: str | Sequence[str] = (),
    *,
    rules: Rules | None = None,
    lang: str | None = None,
    device: str | None = None,
    server: str | None = None,
    on_status: OnStatus | None = None,
) -> Iterator[Finding]:
    """Where a dictionary, or the entries of `words`, break its house rules or else `rules`."""
    with Project(db, device=device, server=server, lang=lang, on_status=on_status) as project:
        yield from project.check([words] if isinstance(words, str) else words, rules=rules)
