"""What keeps a GPU's memory small and safe, with stand-ins for the card."""

import weakref

import torch
from lexiplug.trainer.gpu_check import random_backbones
from tiny import write_decoder

from lexiplug.model.decoders.llama import cuda_graphs
from lexiplug.model.decoders.llama.config import LlamaConfig
from lexiplug.model.decoders.llama.loading import load_transformer


def test_a_tied_table_is_on_the_device_once(tmp_path):
    tokenizer = random_backbones.learn_tokenizer(["a b"], 300, ["<s>", "</s>"])
    sizes = random_backbones.TINY_DECODER | {"model_type": "llama", "tie_word_embeddings": True}
    random_backbones.write_decoder(tmp_path, tokenizer, sizes)
    decoder = load_transformer(tmp_path, torch.device("meta"))
    assert decoder.head.keywords["weight"] is decoder.embeddings


def test_an_untied_table_is_counted_twice(tmp_path):
    network = write_decoder(tmp_path)
    matrices = sum(weight.numel() for weight in network.parameters() if weight.dim() == 2)
    assert LlamaConfig.read(tmp_path).parameters == matrices


def test_no_graph_outlives_a_sibling(monkeypatch):
    class Captured:
        pass

    monkeypatch.setattr(torch.cuda, "Stream", lambda index: None)
    monkeypatch.setattr(torch.cuda, "synchronize", lambda index: None)
    owner = cuda_graphs._DeviceGraphs(0)
    monkeypatch.setattr(cuda_graphs, "_devices", [owner])
    kept, unwanted = (cuda_graphs.Graph(owner, Captured(), None) for _ in range(2))
    captured = [weakref.ref(graph) for graph, _ in owner.captured.values()]

    with cuda_graphs.in_use():
        del unwanted
        assert all(graph() for graph in captured)  # another thread may be replaying one
    with cuda_graphs.in_use():
        assert kept.is_dropped and not any(graph() for graph in captured)
        kept = cuda_graphs.Graph(owner, Captured(), None)
    with cuda_graphs.in_use():
        assert not kept.is_dropped
