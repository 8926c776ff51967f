"""What a model is compared with. Each baseline gives one text a usage."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence

import torch

from lexiplug.drafting import Request
from lexiplug.drafting.limits import check_language
from lexiplug.drafting.local import LocalDrafter
from lexiplug.errors import ModelError
from lexiplug.language.wording import content_words
from lexiplug.model.base import DecodingBatch, Generation, SearchRequest
from lexiplug.model.config import Prompt
from lexiplug.model.decoders.llama.batch import LlamaBatch, LlamaGeneration
from lexiplug.model.decoders.llama.loading import load_transformer
from lexiplug.model.prompts import Prompter, window
from lexiplug.model.search import Hypothesis, Search, SearchSettings
from lexiplug.model.vcdm import PretrainedModel
from lexiplug.usage import Usage

from ..data.rows import Row

_INSTRUCTIONS = {
    "en": "You are a lexicographer. Write one concise dictionary definition of the starred word, "
    "in the sense and part of speech it has in the sentence. Do not use the word itself. "
    "Reply with the definition only.",
    "fr": "Tu es lexicographe. Rédige en français une seule définition de dictionnaire, concise, "
    "du mot entre astérisques, au sens et dans la catégorie grammaticale qu'il a dans la phrase. "
    "N'emploie pas le mot lui-même. Réponds uniquement par la définition.",
}
_QUESTIONS = {
    "en": 'Sentence: {sentence}\nDefine "{headword}".',
    "fr": 'Phrase : {sentence}\nDéfinis "{headword}".',
}
_EXAMPLES = {
    "en": [
        ("They *shelved* the plan.", "shelve", "to decide not to go ahead with something for now"),
        ("We rowed to the river's *mouth*.", "mouth", "the place where a stream enters the sea"),
    ],
    "fr": [
        ("Il a *essuyé* un refus.", "essuyer", "Subir quelque chose de pénible."),
        ("Le *lit* du torrent est à sec.", "lit", "Creux du sol où coule un cours d’eau."),
    ],
}
_SENSES = {
    "en": "\nIts senses in a dictionary: {gloss}\nIf one fits, say it in your own words.",
    "fr": "\nSes sens dans un dictionnaire : {gloss}\nSi l'un convient, dis-le avec tes mots.",
}
_MOST_SENSES, _WORDS_A_SENSE = 20, 18
_CONSTANT = {"en": "the act of being a part of something", "fr": "Action de faire quelque chose."}
CHAT_TURN = "<|im_end|>\n<|im_start|>assistant\n<think>\n\n</think>\n"
"""The empty thought turns SmolLM3's reasoning off."""
MAX_ANSWER_TOKENS = 64
_BATCH_SIZE = 24
_HEADWORD_WEIGHT = 10


class _AcceptAll:
    """Keeps the text so far, so that an answer cut off at the limit still counts for the peer."""

    tokens: tuple[int, ...] = ()

    def may_go_on(self, tokens: tuple[int, ...]) -> bool:
        self.tokens = tokens
        return True

    may_end = may_go_on

    def missing(self, answers: Sequence[tuple[int, ...]]) -> int:
        return 0


def chat_prompt(lang: str, turn: str) -> Prompt:
    """What the untuned chat model is asked, under any engine. `turn` opens its answer."""
    check_language(lang, "chat", _INSTRUCTIONS)
    prefix = f"<|im_start|>system\n{_INSTRUCTIONS[lang]}<|im_end|>\n<|im_start|>user\n"
    for sentence, headword, definition in _EXAMPLES[lang]:
        question = _QUESTIONS[lang].format(sentence=sentence, headword=headword)
        prefix += f"{question}{turn}{definition}<|im_end|>\n<|im_start|>user\n"
    return Prompt(prefix=prefix, question=_QUESTIONS[lang], turn=turn, cue="", hint=_SENSES[lang])


def chat_question(usage: Usage) -> str:
    """What follows the prompt's prefix, for engines that take text."""
    sentence = "*".join(window(usage))
    return _QUESTIONS[usage.lang].format(sentence=sentence, headword=usage.headword)


def chat(drafter: LocalDrafter, usages: Iterable[Usage]) -> Iterator[str]:
    """The system to beat: the same decoder, untuned, with an instruction and two examples."""
    return chat_with_senses(drafter, list(map(Request, usages)))


def _listed(request: Request) -> str:
    numbered = enumerate(request.senses[:_MOST_SENSES], 1)
    return " ".join(
        f"{number}. {' '.join(sense.definition.split()[:_WORDS_A_SENSE])}"
        for number, sense in numbered
    )


def chat_with_senses(drafter: LocalDrafter, requests: Sequence[Request]) -> Iterator[str]:
    """The same chat model, with the word's senses in the references listed in its prompt."""
    senses = {request.usage: _listed(request) for request in requests}
    model = drafter.model
    if not isinstance(model, PretrainedModel):
        raise ModelError(f"'{drafter.name}' has no chat model inside to compare with.").see(
            "against"
        )
    thinks = model.decoder.config.model_type == "smollm3"
    turn = CHAT_TURN if thinks else CHAT_TURN.partition("<think>")[0]
    prompts = {lang: chat_prompt(lang, turn) for lang in drafter.languages if lang in _INSTRUCTIONS}
    prompter = Prompter(model.decoder_folder, prompts)
    end = model.decoder.config.eos_token_id

    def generation(usage: Usage, judge: _AcceptAll) -> LlamaGeneration:
        check_language(usage.lang, "chat", prompts)
        return LlamaGeneration(
            prompter.tokens(usage, gloss=senses[usage]),
            Search(SearchSettings(1, MAX_ANSWER_TOKENS), end, judge),
        )

    # The peer gets its best: 8 bits, even where we draft with 4.
    is_coarse = model.device.type == "cpu" and model.config.cpu_bits < 8
    decoder = load_transformer(model.decoder_folder, model.device) if is_coarse else model.decoder
    usages = (request.usage for request in requests)
    answers = _answers(LlamaBatch(decoder), usages, generation)
    return (prompter.decode(tokens).strip().partition("\n")[0] for tokens in answers)


def unfiltered(drafter: LocalDrafter, usages: Iterable[Usage]) -> Iterator[str]:
    """The trained model with no checks and no ranking: read greedily, or by the paper's beam."""

    @torch.inference_mode()
    def generation(usage: Usage, judge: _AcceptAll) -> Generation:
        check_language(usage.lang, drafter.name, drafter.languages)
        return drafter.model.new_generation(SearchRequest([usage], judge))

    return map(drafter.model.decode, _answers(drafter.new_batch(), usages, generation))


def constant(drafter: LocalDrafter | None, usages: Iterable[Usage]) -> Iterator[str]:
    """The same empty words for every usage: the floor of each measure."""
    return (_CONSTANT.get(usage.lang, _CONSTANT["en"]) for usage in usages)


def nearest(training: Sequence[Row], usages: Iterable[Usage]) -> Iterator[str]:
    """The definition of the training row that shares the most telling words with each usage.

    Not by vectors: the encoder that scores `similarity` must not also choose the answer.
    """
    rows_with = defaultdict(list)
    for at, row in enumerate(training):
        for term in _terms(row.usage):
            rows_with[term].append(at)
    for usage in usages:
        shared: Counter[int] = Counter()
        for term, weight in _terms(usage).items():
            if rows := rows_with.get(term):
                shared.update(dict.fromkeys(rows, weight * math.log(len(training) / len(rows))))
        yield training[shared.most_common(1)[0][0]].definition if shared else ""


def _terms(usage: Usage) -> dict[str, int]:
    words = dict.fromkeys(content_words(usage.context, usage.lang), 1)
    return words | {f"*{usage.headword.lower()}*": _HEADWORD_WEIGHT}


def _answers(
    batch: DecodingBatch,
    usages: Iterable[Usage],
    make_generation: Callable[[Usage, _AcceptAll], Generation],
) -> Iterator[tuple[int, ...]]:
    waiting = iter(usages)
    started: deque[tuple[Generation, _AcceptAll]] = deque()
    while True:
        while len(batch) < _BATCH_SIZE and (usage := next(waiting, None)):
            judge = _AcceptAll()
            started.append((make_generation(usage, judge), judge))
            batch.add(started[-1][0])
        if not started:
            return
        if batch:
            batch.step()
        while started and started[0][0].search.done:
            generation, judge = started.popleft()
            best = max(generation.search.finished, key=_mean_log_probability, default=None)
            yield best.tokens[:-1] if best else judge.tokens


def _mean_log_probability(node: Hypothesis) -> float:
    return node.log_probability / len(node.tokens)


BASELINES = {"chat": chat, "unfiltered": unfiltered, "constant": constant}
