"""What the chat model is asked: a fixed prefix, and a question for each usage."""

from collections.abc import Callable

from lexiplug.trainer.evaluation.baselines import CHAT_TURN, chat_prompt, chat_question

from lexiplug.model.config import PretrainedConfig
from lexiplug.model.folder import DEFAULT_MODEL, find_model, read_config
from lexiplug.model.prompts import window
from lexiplug.usage import Usage


def of_chat(lang: str) -> tuple[str, Callable[[Usage], str]]:
    return chat_prompt(lang, CHAT_TURN).prefix, lambda usage: chat_question(usage) + CHAT_TURN


def of_standard(lang: str) -> tuple[str, Callable[[Usage], str]]:
    """Its questions are shorter, so this tells the engine's lead from the prompt's."""
    config = read_config(find_model(DEFAULT_MODEL))
    assert isinstance(config, PretrainedConfig)
    prompt = config.prompts[lang]
    template = prompt.question + prompt.turn + prompt.cue
    return prompt.prefix, lambda usage: template.format(
        sentence="*".join(window(usage)), headword=usage.headword
    )


def without_part_of_speech(answer: str) -> str:
    return answer.split(":", 1)[-1].strip()
