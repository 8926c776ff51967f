"""The pretrained decoders, one folder for each architecture.

To add a close relative of Llama, allow its `model_type` in `llama/config.py`, and compute what
differs in `llama/transformer.py`. `tests/model/test_transformer.py` compares each type's logits
with those of transformers.

To add another kind of decoder:

1. Write a `DecodingBatch` (see `model/base.py`) that gives each `Search` its beams'
   log-probabilities. `model/paper/decoding.py` is the shortest example.
2. Subclass `Model` to make that batch and its generations. Give it a config in
   `model/config.py`, and return it from `model/factory.py`.
   Drafting, the server and the app need nothing more.
3. To train it, add an `Objective` in `trainer/training/objectives/`.
"""
