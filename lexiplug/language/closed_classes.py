"""Tells a function word, an interjection or an idiom from a noun or verb that is spelt like it.

The language's lists name the candidates, and the word on each side settles the rest: "but" is a
conjunction and "by and large" a phrase, while "or" in "l'or" is neither.
"""

from .ambiguity import profile
from .folding import fold
from .languages import language
from .languages.base import LanguageFacts, Neighbour, Role
from .pos import CONJUNCTION, PHRASE, PREPOSITION
from .tags import language_code
from .tokens import Span, token_spans, tokenize


def closed_class(headword: str, sentence: str, span: Span, lang: str) -> str | None:
    """Which of `pos.CLOSED_CLASSES` the usage at `span` belongs to.

    None for a noun, verb, adjective or adverb, for a phrase that works as a noun or a verb, and
    for every word of a language that has no lists.
    """
    facts = language(language_code(lang))
    entry = fold(headword, facts.code)
    is_phrase = " " in entry
    if not facts.closed_classes or not (is_phrase or entry in facts.closed_classes):
        return None
    before, after = _neighbours(sentence, span, facts.code)
    if is_phrase:
        return _class_of_phrase(entry, before, facts)
    form = fold(sentence[span[0] : span[1]], facts.code)
    if form not in facts.closed_classes:  # inflected, as no function word is: "ifs", "cars"
        return None
    return facts.class_in_context(form, before, after)


def _neighbours(sentence: str, span: Span, lang: str) -> tuple[Neighbour, Neighbour]:
    def neighbour(nearest: list[Span]) -> Neighbour:
        if not nearest:
            return Neighbour()
        form = fold(sentence[slice(*nearest[0])], lang)
        return Neighbour(form, profile(form, lang).role)

    spans = token_spans(sentence, lang)
    before = [each for each in spans if each[1] <= span[0]]
    after = [each for each in spans if each[0] >= span[1]]
    return neighbour(before[-1:]), neighbour(after[:1])


def _class_of_phrase(entry: str, before: Neighbour, facts: LanguageFacts) -> str | None:
    if before.role == Role.DETERMINER:  # "a down payment", "un face à face"
        return None
    if listed := facts.closed_classes.get(entry):
        return listed
    words = tokenize(entry, facts.code)
    first, last = (facts.closed_classes.get(word) for word in (words[0], words[-1]))
    is_echo = len(words) == 3 and words[0] == words[2] and words[1] in facts.closed_classes
    if not (is_echo or first in (PREPOSITION, CONJUNCTION) or words[0] in facts.idiom_openers):
        return None
    if words[0] in facts.seldom_open_idioms and not any(word in facts.roles for word in words[1:]):
        return None
    if words[-1] in facts.subordinators:
        return CONJUNCTION
    return PREPOSITION if first == last == PREPOSITION and not is_echo else PHRASE
