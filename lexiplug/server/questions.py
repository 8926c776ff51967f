"""Finds the usages that a question is about. The model defines words; it does not converse."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest

from ..drafting import Draft, Result
from ..drafting.limits import MAX_HEADWORD
from ..errors import LexiplugError
from ..language.folding import fold
from ..project import Project
from ..usage import Usage

MAX_QUESTION = 8000
_LINES = 4
_MOST_WORDS = 8

_HEADWORD_LABELS = ("headword", "word", "term", "lemma", "mot", "vedette", "terme", "lemme")
_SENTENCE_LABELS = ("context", "sentence", "example", "usage", "contexte", "exemple", "phrase")
_LABEL = re.compile(
    rf"(?:^|(?<=[.,;] ))[-* ]*({'|'.join(_HEADWORD_LABELS + _SENTENCE_LABELS)})[* ]{{0,3}}[:=]\**",
    re.IGNORECASE | re.MULTILINE,
)
_MARKED = re.compile(r"(\*\*?)([^*\n]+)\1|<(b|h|em|strong)>([^<\n]+)</\3>")
_QUOTED = re.compile(r"""["“«]([^"“”«»\n]+)["”»]|(?<!\w)['‘`]([^\n]{1,500}?)['’`](?!\w)""")
_ASKS = re.compile(
    r"(?:please )?(?:define|d[ée]fini(?:s|r|ssez)|what (?:does|is(?: the meaning of)?)"
    r"|que (?:signifie|veut dire)"
    r"|(?:(?:write|draft|give)(?: me)? an? (?:\w+ )?)?definition (?:of|for))"
    r"\s+(?:the (?:head)?word |le mot )?",
    re.IGNORECASE,
)
_LEADS_IN = re.compile(r" (?:mean )?(?:as (?:it is )?used )?(?:in|dans) ", re.IGNORECASE)
_FORMS = "Ask like this: “run: She ran the shop.”"


def usages_asked(
    question: str, project: Project, sources: Sequence[Project], languages: Collection[str]
) -> tuple[Project, list[Usage]]:
    """The usages that a question is about, and the project that should draft them.

    A sentence that it quotes goes to `project`. A word alone is looked for in `sources`, where
    usages in one of `languages` are preferred.
    """
    if len(question) > MAX_QUESTION:
        raise LexiplugError(f"A question may have at most {MAX_QUESTION:,} characters.")
    question = question.strip()
    marked = None if _fields(question) else _marked(question)
    if marked:
        return project, [project.usage_at(*marked)]
    readings = [(_unquoted(word), _unquoted(sentence)) for word, sentence in _readings(question)]
    readings = [
        (word, sentence)
        for word, sentence in dict.fromkeys(readings)
        if 0 < len(word) <= MAX_HEADWORD and len(word.split()) <= _MOST_WORDS
    ]
    faults: list[str] = []
    for word, sentence in readings:
        try:
            # A word alone is looked up only if the question offers no sentence to go by.
            if sentence:
                return project, [project.usage_of(word, sentence)]
            if not faults:
                return _first_with_usages(word, sources, languages)
        except LexiplugError as fault:
            faults.append(f"{fault} ")
    raise LexiplugError(f"{faults[0] if faults else 'The question names no word. '}{_FORMS}")


def _first_with_usages(
    word: str, sources: Sequence[Project], languages: Collection[str]
) -> tuple[Project, list[Usage]]:
    found = [(project, project.best_usages(word, _LINES)) for project in sources]
    for project, usages in found:
        usable = [usage for usage in usages if usage.lang in languages]
        if usable:
            return project, usable
    for _, usages in found:
        if usages:
            raise LexiplugError(
                f"The server's sentences with “{word}” are in '{usages[0].lang}', and its model "
                f"drafts only in {' and '.join(map(repr, languages))}."
            )
    raise LexiplugError(f"The server has no sentence with “{word}”.")


def best_drafts(results: Sequence[Result]) -> list[Draft]:
    """Each usage's first draft before any second one, so that the senses come first; no repeats."""
    distinct: dict[str, Draft] = {}
    for same_rank in zip_longest(*(result.drafts for result in results)):
        for draft in filter(None, same_rank):
            distinct.setdefault(fold(draft.text), draft)
    return list(distinct.values())


def _readings(question: str) -> Iterator[tuple[str, str]]:
    """Each way to take the question as a word and a sentence, surest first."""
    fields = _fields(question)
    word, sentence = _first(fields, _HEADWORD_LABELS), _first(fields, _SENTENCE_LABELS)
    if word:
        yield word, sentence
        return
    asked = _ASKS.match(question)
    rest = question[asked.end() :] if asked else question
    head, after_break = [*re.split(r"[:\n]", rest, maxsplit=1), ""][:2]
    sentence = sentence or after_break.strip()
    quotes = list(_QUOTED.finditer(rest))
    if quotes and quotes[0].start() < len(head):
        word, others = quotes[0][0], [quote[0] for quote in quotes[1:4]]
        lead_in = _LEADS_IN.match(rest, quotes[0].end())
        sentences = [each for each in [sentence, *others] if each]
        if _QUOTED.match(sentence):  # an instruction may follow the quotation
            sentences.reverse()
        if not sentences and lead_in:
            sentences = [rest[lead_in.end() :]]
        yield from ((word, each) for each in sentences or [""])
        if len(others) == 1:
            yield others[0], word
        return
    # "give in" and "in vain" have the same word as the lead-in, so try each, the longest first.
    lead_ins = [_LEADS_IN.match(head, space.start()) for space in re.finditer(" ", head[:200])]
    if sentence:
        yield head, sentence
    for lead_in in reversed(list(filter(None, lead_ins))[:6]):
        if sentence or asked:
            yield head[: lead_in.start()], sentence or head[lead_in.end() :]
    if not sentence:
        yield head.rstrip("?.! ").removesuffix(" mean"), ""


def _marked(question: str) -> tuple[str, tuple[int, int]] | None:
    """A sentence with one word in bold or italics: the plain sentence, and the word's span."""
    marks = list(_MARKED.finditer(question))
    if len(marks) != 1 or re.search(r"[:\n]", question) or _ASKS.match(question):
        return None
    [mark] = marks
    form = mark[2] or mark[4]
    sentence = question[: mark.start()] + form + question[mark.end() :]
    return sentence, (mark.start(), mark.start() + len(form))


def _fields(question: str) -> dict[str, str]:
    """From a JSON object, or from labels such as `Word:`."""
    with suppress(ValueError, AttributeError, RecursionError):
        pairs = json.loads(question).items()
        return {key.lower(): value for key, value in pairs if isinstance(value, str)}
    _, *parts = _LABEL.split(question)
    values = [value.strip().partition("\n")[0] for value in parts[1::2]]
    labels = [label.lower() for label in parts[::2]]
    return {
        label: value.rstrip(".,;") if label in _HEADWORD_LABELS else value
        for label, value in zip(labels, values, strict=True)
    }


def _first(fields: dict[str, str], labels: Collection[str]) -> str:
    return next((fields[label] for label in labels if fields.get(label)), "")


def _unquoted(text: str) -> str:
    text = text.strip()
    if quoted := _QUOTED.fullmatch(text.rstrip("?.")):
        text = quoted[1] or quoted[2]
    return _MARKED.sub(lambda mark: mark[2] or mark[4], text).strip()
