"""Encoders, latent and recurrent decoder, put together as a config asks."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.distributions import Normal

from ...errors import LexiplugError
from ...files.atomic import write_bytes
from ...usage import Usage
from ..backbones import OnStatus, fetch_backbone, ignore_status, weight_files
from ..base import MAX_TOKENS, Model, SearchRequest
from ..config import PaperConfig
from ..encoder import Encoder
from ..folder import VOCABULARY
from ..hardware import choose_device, memory_errors_explained
from ..latent import Gaussian
from ..search import BeamSearch, SearchSettings
from .cells import Cell, EncodedUsage, LogCadCell, VcdmCell
from .decoding import CellBatch, CellGeneration
from .readers import BertReader, LogCadReader, LstmReader
from .vocabulary import END, START, Vocabulary

_DECODER_BYTES = 300_000_000


class PaperModel(Model):
    """The published VCDM, or one of its baselines, with a recurrent decoder of its own."""

    config: PaperConfig

    def __init__(
        self,
        config: PaperConfig,
        vocabulary: Vocabulary,
        *,
        device: str | None = None,
        training: bool = False,
        on_status: OnStatus = ignore_status,
    ) -> None:
        super().__init__()
        self.config = config
        self.vocabulary = vocabulary
        self.pos_of_first_token = {START: ""}
        is_log_cad = config.decoder == "log-cad"
        needs_backbone = is_log_cad or not config.lstm_encoders
        self._folder = fetch_backbone(config.encoder, on_status) if needs_backbone else None
        size = sum(f.stat().st_size for f in weight_files(self._folder)) if self._folder else 0
        # Two encoders, each with its gradient and Adam's two moments; or one, and its file.
        self.device = choose_device(device, 0, size * (8 if training else 2) + _DECODER_BYTES)
        with memory_errors_explained():
            on_status("Loading the model", None)
            self.context_reader = (
                LogCadReader(vocabulary, config.embedding_size, self._encoder(1, exact=True))
                if is_log_cad
                else self._reader("context")
            )
            width = self.context_reader.word_width
            # Without a latent its size is the decoder's, so that the decoder fits any encoder.
            word_size = width if config.latent_size or is_log_cad else config.hidden_size
            self.to_word = nn.Identity() if is_log_cad else nn.Linear(width, word_size)
            self.decoder = self._cell(config.latent_size or word_size)
            self.to_memory = nn.Linear(self.context_reader.width, self.decoder.width)
            if config.latent_size:
                self.prior = Gaussian(width, config.latent_size)
                self.posterior = Gaussian(2 * width, config.latent_size)
                self.to_definition = nn.Linear(width, width)
            reads_definitions = training and config.latent_size and not config.tied_encoders
            self.definition_reader = self._reader("definition") if reads_definitions else None
            self.to(self.device).eval()

    def _encoder(self, layers: int, *, exact: bool) -> Encoder:
        assert self._folder
        return Encoder(self._folder, self.device, layers, exact=exact)

    def _reader(self, role: str) -> BertReader | LstmReader:
        if self.config.lstm_encoders:
            return LstmReader(self.vocabulary, self.config.embedding_size)
        frozen = role in self.config.frozen
        encoder = self._encoder(self.config.encoder_layers, exact=not frozen)
        return BertReader(encoder, frozen=frozen)

    def _cell(self, condition_size: int) -> Cell:
        config = self.config
        pieces = len(self.vocabulary)
        if config.decoder == "log-cad":
            return LogCadCell(pieces, config.embedding_size, condition_size)
        sizes = config.embedding_size, config.hidden_size, condition_size
        return VcdmCell(pieces, *sizes, plain=config.decoder == "lstm-cell")

    def remember(self, usages: Sequence[Usage]) -> EncodedUsage:
        """Encode usages for the decoder. The condition is the word's vector, not yet z."""
        reading = self.context_reader.read(usages)
        return EncodedUsage(
            self.to_memory(reading.states), reading.visible, self.to_word(reading.word)
        )

    def infer(self, words: Tensor, definitions: Sequence[str]) -> Normal:
        """The posterior over z, given the words' vectors and their definitions."""
        reader = self.definition_reader or self.context_reader
        assert not isinstance(reader, LogCadReader)
        both = torch.cat([words, self.to_definition(reader.summarise(definitions))], 1)
        posterior: Normal = self.posterior(both)
        return posterior

    def encode(self, text: str) -> list[int]:
        return self.vocabulary.encode(text)

    def decode(self, tokens: tuple[int, ...]) -> str:
        return self.vocabulary.decode(tokens)

    def new_generation(self, request: SearchRequest) -> CellGeneration:
        if request.gloss:
            raise LexiplugError(f"'{self.config.name}' cannot rewrite a gloss. Use `standard`.")
        each = self.remember(request.usages)
        condition = self.prior(each.condition).mean if self.config.latent_size else each.condition
        states = each.states[each.visible][None]
        visible = states.new_ones(states.shape[:2], dtype=torch.bool)
        memory = EncodedUsage(states, visible, condition.mean(0, keepdim=True))
        settings = SearchSettings(
            width=max(self.config.beam, request.wanted),
            max_tokens=MAX_TOKENS + len(request.opening),
            first_tokens=(START,),
            start=request.opening,
        )
        return CellGeneration(
            BeamSearch(settings, END, request.judge), memory, [*self.decoder.start(memory)]
        )

    def new_batch(self) -> CellBatch:
        return CellBatch(self.decoder)

    def load_weights(self, folder: Path) -> None:
        unused = () if self.definition_reader else ("definition_reader.",)
        self._load(folder, lambda name: not name.startswith(unused))

    def load_decoder(self, folder: Path) -> None:
        self._load(folder, lambda name: name.startswith("decoder."))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        write_bytes(folder / VOCABULARY, self.vocabulary.stored)
        super().save(folder)
