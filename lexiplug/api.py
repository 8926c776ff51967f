"""The Python API. Everything here is also an attribute of the `lexiplug` package."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from . import drafting
from .drafting import Drafter, Request, Result
from .drafting.limits import check_language, check_request

if TYPE_CHECKING:
    from .dictionary import Rules
    from .rules.checker import Finding
    from .senses.finder import SenseFinder
    from .senses.proposals import Proposal
    from .usage import Usage

StrPath = str | os.PathLike[str]


def open_drafter(
    model: StrPath | None = None,
    *,
    db: StrPath | None = None,
    device: str | None = None,
    lang: str | None = None,
    server: str | None = None,
    on_status: Callable[[str, float | None], None] | None = None,
) -> Drafter:
    """A drafter for a starter's name or a model folder; `standard` by default.

    It uses a running server of the user's that has this very model, or else loads the model here.
    `server` names one by its URL, and "none" rules them all out. A model that lacks `lang` is
    refused at once. `on_status` hears what is being loaded, and the share done if that is known.
    With `db`, drafts follow that dictionary's conventions, and its own model is the default.
    """
    from .client import discovery

    name = None if model is None else os.fspath(model)
    if db:
        from .drafting.conventions import Styled
        from .drafting.models import DictionaryModels

        if name or not server or server.lower() == "none":  # else the server's model is meant
            name = DictionaryModels(Path(db)).resolve(name)
        plain = open_drafter(name, device=device, lang=lang, server=server, on_status=on_status)
        return Styled(plain, Path(db))
    load = partial(drafting.open_drafter, name, device=device, lang=lang, on_status=on_status)
    drafter: Drafter
    if server and server.lower() != "none":
        drafter = remote = discovery.named_server(server, name)
    elif not server and (found := discovery.own_server(name, device)):
        notice, remote = found
        drafter = discovery.WithFallback(notice, remote, load)
    else:
        return load()
    if lang:
        check_language(lang, drafter.name, drafter.languages)
    if on_status:
        on_status(f"Using the server at {remote.url}", None)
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
    drafter: Drafter | None = None,
) -> Result:
    """Ranked drafts for `word` as `sentence` uses it. Pass a `drafter` to load a model once.

    The drafts complete `start`, and rewrite a rough `gloss` as a definition.
    """
    from .corpus.locate import usage_of
    from .language.detection import detect_language

    lang = lang or detect_language(f"{word} {sentence}")
    request = Request(usage_of(word, sentence, lang, span), count, start, gloss=gloss)
    check_request(request)
    (result,) = (drafter or open_drafter(lang=lang)).draft([request])
    return result


def suggest(
    corpus: StrPath | Sequence[StrPath],
    words: str | Sequence[str] = (),
    *,
    limit: int = 3,
    lang: str | None = None,
    count: int = 3,
    drafter: Drafter | None = None,
    on_missing: Callable[[str], object] | None = None,
) -> Iterator[Result]:
    """Drafts for up to `limit` usages of each word, or of the corpus's most characteristic words.

    A word that is not in the corpus goes to `on_missing`, or else is an error before any drafting.
    """
    from .drafting import plan
    from .errors import LexiplugError

    paths = [corpus] if isinstance(corpus, str | os.PathLike) else corpus
    wanted = [words] if isinstance(words, str) else words
    todo = plan.from_files([Path(path) for path in paths], None, wanted, limit, lang)
    if on_missing:
        for word in todo.missing:
            on_missing(word)
    elif todo.missing:
        raise LexiplugError(f"Not found in the corpus: {', '.join(todo.missing)}.")
    if not todo.items:
        return iter(())
    requests = [Request(item.usage, count) for item in todo.items]
    return (drafter or open_drafter(lang=todo.lang)).draft(requests)


@contextmanager
def open_senses(
    db: StrPath | None = None,
    *,
    model: StrPath | None = None,
    device: str | None = None,
    server: str | None = None,
    on_status: Callable[[str, float | None], None] | None = None,
) -> Iterator["SenseFinder"]:
    """Matching, grouping, look-up and synonyms, against the dictionary `db` and its references.

    It has the selector of `model` or of the dictionary's own model. If one of the user's running
    servers has that too, texts are encoded there, unless `server` is "none". No other is asked.
    """
    from .client.discovery import borrowed_vectors
    from .dictionary import Dictionary
    from .drafting.models import DictionaryModels
    from .model.backbones import ignore_status
    from .senses.finder import SenseFinder

    is_alone = (server or os.environ.get("LEXIPLUG_SERVER", "")).lower() == "none"
    lender = None if is_alone else borrowed_vectors
    name = None if model is None else os.fspath(model)
    name = DictionaryModels(Path(db)).resolve(name) if db else name
    with ExitStack() as stack:
        dictionary = stack.enter_context(Dictionary.open(db)) if db else None
        # Not `find_model`: the name may be that of a server's model.
        folder = Path(name).expanduser() if name else None
        finder = SenseFinder(
            dictionary, folder, device=device, on_status=on_status or ignore_status, lender=lender
        )
        yield stack.enter_context(closing(finder))


def draft_entry(
    usages: Sequence["Usage"],
    *,
    count: int = 3,
    drafter: Drafter | None = None,
    senses: "SenseFinder | None" = None,
) -> list[tuple["Proposal", Result]]:
    """Group a word's usages by sense, the commonest first, and draft from each group's lines."""
    from .drafting.plan import PlannedUsage
    from .senses.finder import SenseFinder
    from .senses.proposals import by_sense

    finder = senses or SenseFinder()
    if not (
        groups := by_sense(list(map(PlannedUsage, usages)), finder, match=finder.has_dictionary)
    ):
        return []
    drafter = drafter or open_drafter(lang=usages[0].lang)
    return list(zip(groups, drafter.draft(each.request(count) for each in groups), strict=True))


def check(
    db: StrPath,
    words: str | Sequence[str] = (),
    *,
    rules: "Rules | None" = None,
    lang: str | None = None,
    device: str | None = None,
    on_status: Callable[[str, float | None], None] | None = None,
) -> Iterator["Finding"]:
    """Where a dictionary, or the entries of `words`, break its house rules or else `rules`."""
    from .dictionary import Dictionary
    from .rules.checker import Checker

    with (
        Dictionary.open(db) as dictionary,
        open_senses(device=device, on_status=on_status) as finder,
        Checker(dictionary, rules=rules, lang=lang, mean_the_same=finder.mean_the_same) as checker,
    ):
        for word in [words] if isinstance(words, str) else words:
            yield from checker.word(word)
        if not words:
            yield from checker.everything(partial(on_status, "Checking") if on_status else float)
