"""A model folder's `config.json`."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PlainValidator, SerializeAsAny, model_validator

SELECTOR_ENCODER = "selector"
"""As a model's `encoder`: its latent lives in the sense selector's space."""
PAPER_DECODERS = ("vcdm-cell", "lstm-cell", "log-cad")


class StrictConfig(BaseModel):
    """The base of configs and recipes: immutable, and an unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class Prompt(StrictConfig):
    """What the decoder reads in one language, in order; fields: `{sentence}` and `{headword}`."""

    prefix: str
    """The same for every usage, so it is computed once."""
    question: str
    turn: str
    """Chat markup between question and answer."""
    cue: str
    """Opens the answer. The adapter and the latent act from here on."""
    link: str = Field(default="", pattern=r"^\S*$")
    """Joins the part of speech to the definition, before the space."""
    hint: str = "\nRough meaning: {gloss}"
    """Follows the sentence when there is a gloss to rewrite."""
    twin: str = ""
    """Stands for the word's other occurrences, for a decoder that would overlook the stars."""
    rare_words: tuple[str, ...] = ()
    """Those of the prefix's examples. A draft may have one only if its own evidence does."""


class _Shared(StrictConfig):
    format: Literal[1] = 1
    name: str
    encoder: str
    """A model hub name, a folder, or `SELECTOR_ENCODER`."""
    encoder_layers: int = Field(default=8, gt=0)
    """How many of the encoder's lower layers are run."""
    selector_ranks: tuple[str, ...] = ()
    """The languages in which the sense selector ranks the candidates, whatever the encoder."""

    def ranks_by_selector(self, lang: str) -> bool:
        """Whether the sense selector, and not a latent of the model's own, orders the drafts."""
        return self.encoder == SELECTOR_ENCODER or lang in self.selector_ranks


class PretrainedConfig(_Shared):
    """A VCDM whose decoder is a pretrained language model with an adapter."""

    decoder: str
    latent_size: int = Field(default=83, ge=0)
    """0 is the ablation without z."""
    adapter_rank: int = Field(gt=0)
    adapter_layers: int = Field(gt=0)
    """How many of the decoder's upper layers are adapted."""
    unguided_strength: float = Field(default=1.0, ge=0, le=1)
    """Scales the adapter and z where there is no gloss, and the decoder needs all that it knows."""
    cpu_bits: Literal[4, 8] = 8
    """Of the decoder's weights on a CPU."""
    full_sentences: bool = False
    """Whether it has learned definitions that name their headword: "If you sway, you…"."""
    prompts: dict[str, Prompt] = Field(min_length=1)
    """By language code."""

    @property
    def languages(self) -> tuple[str, ...]:
        return tuple(self.prompts)


class PaperConfig(_Shared):
    """The published VCDM; other values give its baselines and ablations."""

    decoder: Literal["vcdm-cell", "lstm-cell", "log-cad"]
    """`lstm-cell` gets z only as its first state. `log-cad` brings its own context encoder."""
    languages: tuple[str, ...] = Field(min_length=1)
    latent_size: int = Field(default=83, ge=0)
    """With 0 there is no latent, and the word vector conditions the decoder."""
    lstm_encoders: bool = False
    frozen: tuple[Literal["context", "definition"], ...] = ()
    tied_encoders: bool = False
    vocabulary_size: int = Field(default=10_000, ge=400)
    """At most: a small dictionary yields fewer pieces."""
    embedding_size: int = Field(default=300, gt=0)
    """Also the size of each direction of an LSTM encoder, and of LoG-CAD's decoder."""
    hidden_size: int = Field(default=512, gt=0)
    beam: int = Field(default=5, gt=0)

    @model_validator(mode="after")
    def _is_possible(self) -> PaperConfig:
        if self.decoder == "log-cad" and self.latent_size:
            raise ValueError("log-cad has no latent; set latent_size = 0")
        if self.frozen and (self.tied_encoders or self.lstm_encoders):
            raise ValueError("only separate, pretrained encoders can be frozen")
        return self


def _by_decoder(value: Any) -> PretrainedConfig | PaperConfig:
    """Chosen by hand, since a union would put its own tag in the place that an error names."""
    if isinstance(value, PretrainedConfig | PaperConfig):
        return value
    is_paper = isinstance(value, dict) and value.get("decoder") in PAPER_DECODERS
    return (PaperConfig if is_paper else PretrainedConfig).model_validate(value)


ModelConfig = Annotated[SerializeAsAny[PretrainedConfig | PaperConfig], PlainValidator(_by_decoder)]
