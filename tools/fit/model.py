# SPDX-License-Identifier: LGPL-2.1-or-later
"""The free parameters, in a form that is easy to descend, and the weights they stand for."""

import torch
from torch import Tensor, nn

from .rule import INPUTS, Weights, inputs


def matrix(rows: int, columns: int, spread: float) -> nn.Parameter:
    return nn.Parameter(torch.randn(rows, columns) * spread / columns**0.5)


def bias(value: float, *shape: int) -> nn.Parameter:
    return nn.Parameter(torch.full(shape, value))


class Model(nn.Module):
    def __init__(self, piloted: bool) -> None:
        super().__init__()
        wide, narrow, outputs = (16, 6, 2) if piloted else (12, 3, 1)
        self.ranges = {
            network: torch.tensor([(x.centre, x.scale) for x in inputs(network, piloted)]).T
            for network in INPUTS
        }
        frequency = torch.arange(8.0)
        self.free = nn.ParameterDict(
            [
                ("position", nn.Parameter(1 - (frequency[:, None] + frequency) / 7)),
                ("trunk", matrix(wide, len(inputs("trunk", piloted)), 0.7)),
                ("trunk_bias", bias(0.2, wide)),
                ("mean", matrix(outputs, wide, 0.05)),
                ("mean_bias", bias(0.4, outputs)),
                ("link", matrix(narrow, wide, 0.3)),
                ("branch", matrix(narrow, len(inputs("branch", piloted)), 0.5)),
                ("branch_bias", bias(0.5, 7, narrow)),
                ("rest", matrix(outputs, narrow, 0.05)),
                ("rest_bias", bias(0.25, outputs)),
                ("power", bias(0.9, 1)),
            ]
        )

    def weights(self) -> Weights:
        """Folds the centre and the scale of each input into the layer that reads it."""
        w: dict[str, Tensor] = dict(self.free.items())
        for layer, (centre, scale) in self.ranges.items():
            w[layer] = w[layer] * scale
            w[f"{layer}_bias"] = w[f"{layer}_bias"] - (w[layer] * centre).sum(1)
        return w
