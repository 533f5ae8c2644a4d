# SPDX-License-Identifier: LGPL-2.1-or-later
"""The free parameters, in a form that is easy to descend, and the weights they stand for."""

import torch
from torch import Tensor, nn

from .rule import Weights

# (centre, scale) of each of rule.features(), to bring it near 0 +- 1. Folded into the weights.
CONTEXT = [(1.5, 0.5), (1.5, 0.6), (1.5, 0.6), (1.5, 0.6), (1, 1.2), (1, 2), (1, 2), (1, 2)]
CONTEXT += [(0, 1), (0, 1), (0, 1)]
LOCAL = [(1.0, 0.6), (1, 1.2), (1, 2)]
PILOT_CONTEXT = [(0.7, 0.6), (0.7, 0.6), (0.1, 2), (0.1, 2), (1, 0.6), (1, 1.5), (1, 1.2), (1, 2)]
PILOT_CONTEXT += [(0.25, 4)]
PILOT_LOCAL = [(0.2, 1.2), (0.2, 2), (1, 0.6), (1, 1.5), (0.12, 4)]


def matrix(outputs: int, inputs: int, spread: float) -> nn.Parameter:
    return nn.Parameter(torch.randn(outputs, inputs) * spread / inputs**0.5)


def bias(value: float, *shape: int) -> nn.Parameter:
    return nn.Parameter(torch.full(shape, value))


class Model(nn.Module):
    def __init__(self, piloted: bool) -> None:
        super().__init__()
        wide, narrow, outputs = (16, 6, 2) if piloted else (12, 3, 1)
        context, local = CONTEXT + PILOT_CONTEXT * piloted, LOCAL + PILOT_LOCAL * piloted
        self.ranges = {"context": torch.tensor(context).T, "local": torch.tensor(local).T}
        frequency = torch.arange(8.0)
        self.free = nn.ParameterDict(
            [
                ("position", nn.Parameter(1 - (frequency[:, None] + frequency) / 7)),
                ("context", matrix(wide, len(context), 0.7)),
                ("context_bias", bias(0.2, wide)),
                ("first", matrix(outputs, wide, 0.05)),
                ("first_bias", bias(0.4, outputs)),
                ("link", matrix(narrow, wide, 0.3)),
                ("local", matrix(narrow, len(local), 0.5)),
                ("local_bias", bias(0.5, 7, narrow)),
                ("rest", matrix(outputs, narrow, 0.05)),
                ("rest_bias", bias(0.25, outputs)),
                ("power", bias(0.9, 1)),
            ]
        )

    def weights(self) -> Weights:
        w: dict[str, Tensor] = dict(self.free.items())
        for layer, (centre, scale) in self.ranges.items():
            w[layer] = w[layer] * scale
            w[f"{layer}_bias"] = w[f"{layer}_bias"] - (w[layer] * centre).sum(1)
        return w
