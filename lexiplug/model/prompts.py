"""Turns a usage into the decoder's tokens."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

import regex
from tokenizers import Tokenizer

from ..errors import ModelError
from ..language.pos import OPEN_CLASSES, PARTS_OF_SPEECH, pos_name
from ..usage import Usage
from .config import Prompt

POS_WORDS = {pos: " " + pos_name(pos) for pos in PARTS_OF_SPEECH}
"""An answer opens with one of these, so that the definition's form agrees with it."""

MAX_QUESTION_TOKENS = 160
_WORDS_A_SIDE, _POOLED_WORDS = 28, 12
_CHARACTERS_A_SIDE = 400


def _clean(text: str) -> str:
    return regex.sub(r"[\s\p{Cc}\p{Cs}]+", " ", unicodedata.normalize("NFC", text))


def window(usage: Usage, words: int = _WORDS_A_SIDE) -> tuple[str, str, str]:
    """The text before the word, the word and the text after it, cut to whole words nearby."""
    start, end = usage.span
    before = _clean(usage.context[max(0, start - _CHARACTERS_A_SIDE) : start]).lstrip()
    after = _clean(usage.context[end : end + _CHARACTERS_A_SIDE]).rstrip()
    return (
        " ".join(before.split(" ")[-words - 1 :]),
        _clean(usage.form),
        " ".join(after.split(" ")[: words + 1]),
    )


def _without_twins(before: str, form: str, after: str, twin: str) -> tuple[str, str, str]:
    if not twin:
        return before, form, after
    other = regex.compile(rf"(?<!\w){regex.escape(form)}(?!\w)", regex.IGNORECASE)
    return twin.join(other.split(before)), form, twin.join(other.split(after))


@dataclass(frozen=True)
class PromptTokens:
    """A prompt in three parts: the same for all usages, this usage's, and the answer's opening."""

    prefix: tuple[int, ...]
    question: list[int]
    cue: list[int]


class Prompter:
    """Writes a model's prompts with its decoder's tokenizer."""

    def __init__(self, backbone: Path, prompts: dict[str, Prompt]) -> None:
        self.prompts = prompts
        self._tokenizer = Tokenizer.from_file(str(backbone / "tokenizer.json"))
        self._markup = {
            text: tuple(self.encode(text))
            for prompt in prompts.values()
            for text in (prompt.prefix, prompt.turn)
        }
        # From here on, "<|im_end|>" in a user's sentence is only text.
        self._tokenizer.encode_special_tokens = True
        self.pos_tokens = {pos: self.encode(POS_WORDS[pos])[0] for pos in OPEN_CLASSES}
        """The first tokens of the parts of speech that the decoder chooses among by itself."""
        if len(set(self.pos_tokens.values())) < len(OPEN_CLASSES):
            raise ModelError(f"The tokenizer of {backbone} cannot tell parts of speech apart.")

    def encode(self, text: str) -> list[int]:
        tokens: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return tokens

    def decode(self, tokens: tuple[int, ...]) -> str:
        text: str = self._tokenizer.decode(tokens, skip_special_tokens=False)
        return text

    def link(self, lang: str) -> list[int]:
        return self.encode(self.prompts[lang].link)

    def opening(self, pos: str, lang: str) -> list[int]:
        """What comes before the definition in an answer."""
        return [*self.encode(POS_WORDS[pos]), *self.link(lang)]

    def tokens(
        self, usage: Usage, *more: Usage, gloss: str = "", words_a_side: int = _WORDS_A_SIDE
    ) -> PromptTokens:
        """`more` are other usages of the same sense; each sentence gets a line."""
        prompt, headword = self.prompts[usage.lang], _clean(usage.headword).strip()
        windows = [
            _without_twins(*window(each, _POOLED_WORDS if more else words_a_side), prompt.twin)
            for each in (usage, *more)
        ]
        hint = prompt.hint.format(gloss=_clean(gloss).strip()) if gloss else ""
        most = MAX_QUESTION_TOKENS * (2 if more else 1) + len(self.encode(hint))
        while True:
            sentence = "\n".join(f"{before}*{form}*{after}" for before, form, after in windows)
            question = self.encode(
                prompt.question.format(sentence=sentence + hint, headword=headword)
            )
            if len(question) <= most or not any(before or after for before, _, after in windows):
                break
            # Numbers and other scripts take several tokens a character.
            windows = [
                (before[len(before) // 4 + 1 :], form, after[: len(after) * 3 // 4])
                for before, form, after in windows
            ]
        return PromptTokens(
            self._markup[prompt.prefix],
            [*question, *self._markup[prompt.turn]],
            self.encode(prompt.cue.format(headword=headword)),
        )
