"""What a request must satisfy. Light to import, so a bad one is refused before a model loads."""

from collections.abc import Collection

from ..errors import LexiplugError, ModelError
from ..usage import Usage
from .types import MAX_DRAFTS, MAX_EVIDENCE, Request

MAX_HEADWORD = 100
MAX_FORM = 200
MAX_START = 300
MAX_GLOSS = 300
MAX_HINT = 300
MAX_SENSES = 200
"""Of one word, that a draft's sense is chosen among."""
MAX_VOCABULARY = 10_000
"""A longer defining vocabulary rules out too little to be worth sending with each request."""


def check_language(lang: str, model: str, languages: Collection[str]) -> None:
    """Raise `ModelError` unless `lang` is one of the named model's `languages`."""
    if lang not in languages:
        advice = (
            "The model 'standard' drafts in French."
            if lang == "fr"
            else "If that is not its language, name the right one; otherwise train a model for it "
            "from the recipe 'paper'."
        )
        options = ("model",) if lang == "fr" else ("lang", "recipe")
        raise ModelError(
            f"The text is in '{lang}', and the model '{model}' drafts only in "
            f"{' and '.join(map(repr, languages))}. {advice}"
        ).see(*options)


def check_request(request: Request) -> None:
    """Raise `LexiplugError` if a request, or one of its usages, is past a limit."""
    check_count(request.count)
    if len(request.evidence) > MAX_EVIDENCE:
        raise LexiplugError(f"One draft can pool {MAX_EVIDENCE + 1} sentences at most.")
    _check_length("start of the definition", request.start, MAX_START)
    _check_length("rough gloss", request.gloss, MAX_GLOSS)
    check_hint(request.hint)
    for usage in (request.usage, *request.evidence):
        check_usage(usage)


def check_count(count: int) -> None:
    """Raise `LexiplugError` unless so many drafts of one usage can be asked for."""
    if not 1 <= count <= MAX_DRAFTS:
        raise LexiplugError(f"Ask for 1 to {MAX_DRAFTS} drafts, not {count}.")


def check_hint(hint: str) -> None:
    """Raise `LexiplugError` if a hint is too long."""
    _check_length("hint", hint, MAX_HINT)


def check_usage(usage: Usage) -> None:
    """Raise `LexiplugError` if the headword is empty or too long, or the span is impossible."""
    if not usage.headword.strip():
        raise LexiplugError("The headword is empty.")
    if not 0 <= usage.span[0] < usage.span[1] <= len(usage.context):
        raise LexiplugError(
            f"The span {list(usage.span)} of '{usage.headword}' is outside its sentence."
        )
    _check_length("headword", usage.headword, MAX_HEADWORD)
    _check_length("selection", usage.form, MAX_FORM)


def _check_length(what: str, text: str, limit: int) -> None:
    if len(text) > limit:
        raise LexiplugError(
            f"The {what} '{text[:30]}…' has {len(text)} characters; the limit is {limit}."
        )
