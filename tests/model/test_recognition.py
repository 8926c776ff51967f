"""Definitions scored together, as a tree, against each one scored alone by transformers."""

import pytest
import torch
from tiny import TOY, write_decoder

from lexiplug.model.config import Prompt
from lexiplug.model.decoders.llama.loading import load_transformer
from lexiplug.model.prompts import Prompter
from lexiplug.model.recognition import SCORED_TOKENS, Recogniser
from lexiplug.usage import Usage

PROMPT = Prompt(prefix="<s> a wug", question="{sentence}", turn="</s>", cue=" {headword}", link=":")
BARE = Usage("dax", "dax", (0, 3), "en")
# Some share their first words, one is another's beginning, and one comes twice.
DEFINITIONS = [
    *((pos, definition) for _, pos, _, definition in TOY),
    ("verb", "to press flat"),
    ("verb", "to press with a stone"),
    ("noun", "to press flat"),
    ("verb", "to press flat"),
]


@pytest.mark.parametrize("architecture", ["llama", "smollm3"])
def test_each_definition_scores_as_it_would_alone(tmp_path, architecture):
    network = write_decoder(tmp_path, architecture)
    prompter = Prompter(tmp_path, {"en": PROMPT})
    decoder = load_transformer(tmp_path, torch.device("cpu"), dtype=torch.float32)
    recogniser = Recogniser(decoder, prompter)

    @torch.no_grad()
    def alone(usage, pos, text):
        prompt, opening = prompter.tokens(usage), prompter.opening(pos, "en")
        answer = [*opening, *prompter.encode(" " + text)[:SCORED_TOKENS]]
        tokens = torch.tensor([[*prompt.prefix, *prompt.question, *prompt.cue, *answer]])
        scores = network(tokens).logits[0, -len(answer) - 1 : -1].log_softmax(-1)
        own = scores[range(len(answer)), answer]
        return own[0], own[len(opening) :]

    # The second line finds some of the bare word's scores remembered, and not others.
    for context, definitions in (("We dax it.", DEFINITIONS[::2]), (TOY[1][2], DEFINITIONS)):
        usage = Usage("dax", context, (3, 6), "en")
        recognitions = recogniser.recognise([usage], definitions)
        for found, definition in zip(recognitions, definitions, strict=True):
            pos, words = alone(usage, *definition)
            gain = words.sum() - alone(BARE, *definition)[1].sum()
            assert (found.gain, found.likelihood, found.pos_log_probability) == pytest.approx(
                (gain.item(), words.mean().item(), pos.item()), abs=1e-3
            )
