"""The Python API. Everything here is also an attribute of the `lexiplug` package."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from . import drafting
from .drafting import Drafter, Request, Result
from .drafting.limits import check_language, check_request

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
    from .server import finding

    name = None if model is None else os.fspath(model)
    if db:
        from .drafting.style import Styled
        from .model.shelf import Shelf

        if name or not server or server.lower() == "none":  # else the server's model is meant
            name = Shelf(Path(db)).resolve(name)
        plain = open_drafter(name, device=device, lang=lang, server=server, on_status=on_status)
        return Styled(plain, Path(db))
    load = partial(drafting.open_drafter, name, device=device, lang=lang, on_status=on_status)
    drafter: Drafter
    if server and server.lower() != "none":
        drafter = remote = finding.named_server(server, name)
    elif not server and (found := finding.own_server(name, device)):
        notice, remote = found
        drafter = finding.WithFallback(notice, remote, load)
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
    drafter: Drafter | None = None,
) -> Result:
    """Ranked drafts for `word` as `sentence` uses it. Pass a `drafter` to load a model once."""
    from .corpus.language import detect_language
    from .corpus.locate import usage_of

    lang = lang or detect_language(f"{word} {sentence}")
    request = Request(usage_of(word, sentence, lang, span), count, start)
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
    from .drafting import agenda
    from .errors import LexiplugError

    paths = [corpus] if isinstance(corpus, str | os.PathLike) else corpus
    wanted = [words] if isinstance(words, str) else words
    todo = agenda.from_files([Path(path) for path in paths], None, wanted, limit, lang)
    if on_missing:
        for word in todo.missing:
            on_missing(word)
    elif todo.missing:
        raise LexiplugError(f"Not found in the corpus: {', '.join(todo.missing)}.")
    if not todo.items:
        return iter(())
    requests = [Request(item.usage, count) for item in todo.items]
    return (drafter or open_drafter(lang=todo.lang)).draft(requests)
