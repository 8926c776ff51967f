"""The low-rank (LoRA) adapter of the pretrained decoder.

It acts on the answer's tokens only. The prompt is read by the unchanged backbone, so training needs
no gradient through the prompt, and one cached prefix serves every adapter.
"""

import torch
from torch import Tensor, nn

from .config import LlamaConfig
from .operations import operations_for


class Adapter(nn.Module):
    """A pair of low-rank matrices for each projection of the decoder's upper `layers`."""

    def __init__(self, config: LlamaConfig, rank: int, layers: int) -> None:
        super().__init__()
        self.down = nn.ParameterDict()
        self.up = nn.ParameterDict()
        for layer in range(config.num_hidden_layers)[-layers:]:
            for name, (inputs, outputs) in config.projections.items():
                self.down[f"{name}_{layer}"] = torch.randn(rank, inputs) / inputs**0.5
                self.up[f"{name}_{layer}"] = torch.zeros(rank, outputs)

    @torch.no_grad()
    def scale(self, strength: float) -> None:
        """Multiply the adapter's effect by `strength`, in place."""
        for weight in self.up.values():
            weight.mul_(strength)

    def adapt(
        self,
        layer: int,
        name: str,
        inputs: Tensor,
        outputs: Tensor,
        plain: int,
        strengths: Tensor | None = None,
    ) -> Tensor:
        """Add the adapter's share to `outputs`, in place, after the first `plain` tokens."""
        key = f"{name}_{layer}"
        # A ParameterDict's own look-up would take longer than the kernel.
        if (down := self.down._parameters.get(key)) is not None:
            up = self.up._parameters[key]
            assert up is not None
            if strengths is not None:
                inputs = inputs * strengths.to(inputs)
            operations_for(inputs).add_low_rank(outputs, inputs, down, up, plain)
        return outputs
