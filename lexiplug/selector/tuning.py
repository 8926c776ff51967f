"""A low-rank (LoRA) change to the upper layers of a selector's encoder."""

from functools import partial

import torch
from torch import Tensor, nn

from ..model.cpu.linear import quantise_linear_layers


class EncoderChange(nn.Module):
    """With no layers it has no weights, and the encoder stays as published."""

    def __init__(self, encoder: nn.Module, layers: int, rank: int) -> None:
        super().__init__()
        blocks = next(each for each in encoder.modules() if isinstance(each, nn.ModuleList))
        tuned = {part for block in list(blocks)[::-1][:layers] for part in block.modules()}
        linear = {
            name: part
            for name, part in encoder.named_modules()
            if part in tuned and isinstance(part, nn.Linear)
        }
        self._names = list(linear)
        self.down = nn.ParameterList(
            torch.randn(rank, each.in_features) / each.in_features**0.5 for each in linear.values()
        )
        self.up = nn.ParameterList(torch.zeros(rank, each.out_features) for each in linear.values())

    @torch.no_grad()
    def merge_into(self, encoder: nn.Module) -> None:
        """For use: the change then costs no time."""
        for name, down, up in zip(self._names, self.down, self.up, strict=True):
            weight = encoder.get_parameter(f"{name}.weight")
            weight.add_((up.T @ down).to(weight))
        _quantise_on_cpu(encoder, training=False)

    def attach_to(self, encoder: nn.Module) -> None:
        """For training: the change runs beside the frozen weights."""
        _quantise_on_cpu(encoder, training=bool(self._names))
        for name, down, up in zip(self._names, self.down, self.up, strict=True):
            encoder.get_submodule(name).register_forward_hook(partial(_add_change, down, up))


def _add_change(
    down: Tensor, up: Tensor, layer: nn.Module, inputs: tuple[Tensor], outputs: Tensor
) -> Tensor:
    return outputs + inputs[0] @ down.to(outputs).T @ up.to(outputs)


def _quantise_on_cpu(encoder: nn.Module, *, training: bool) -> None:
    if next(encoder.parameters()).is_cpu:
        quantise_linear_layers(encoder, trainable_input=training)
