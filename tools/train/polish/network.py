# SPDX-License-Identifier: LGPL-2.1-or-later
"""The polish networks: their lists of layers, what they are given, and how they are mixed.

The shaders in shaders/polish compute the same, and polish_layout.h there says what the evidence
holds. Tensors are [picture, channel, row, column] of quads.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from ..graph import ONE_POINT, PLANE, Flag, Graph, Kind, Layer, Shape

CLUES, INPUT, NEAR, FAR = 6, 1, 2, 4
EVIDENCE, FEATURES, OUTPUTS = 40, 48, 24
FIGURES, FIGURE_UNITS = 24, 32
UNIT_FIGURE = 16  # This and the next are half the log2 of the units.

UNITS, MIN_UNIT = 4.0, 1 / 1024
MAX_FEATURE, MIN_MAGNITUDE = 16.0, 1 / 32


class Outputs(NamedTuple):
    """Six channels each. The samples of a quad are four of luma, and then U and V."""

    corrections: Tensor  # for each sample, in units of the picture
    near_shares: Tensor  # for each sample, of the mean of the near clues
    luma_shares: Tensor  # of each clue
    chroma_shares: Tensor


@dataclass(frozen=True)
class Design:
    """For each size, the largest first: its channels, and its blocks on the way down and up."""

    widths: tuple[int, ...]
    down: tuple[int, ...]
    up: tuple[int, ...]


# The first teaches the others.
DESIGNS = {
    "large": Design(widths=(32, 48, 64, 96), down=(1, 1, 1, 2), up=(1, 1, 1, 0)),
    "small": Design(widths=(16, 16, 32, 48), down=(0, 1, 1, 1), up=(1, 0, 1, 0)),
}


def compress(x: Tensor) -> Tensor:
    return (x * torch.rsqrt(1 + 0.5 * x.abs())).clamp(-MAX_FEATURE, MAX_FEATURE)


def prepare(evidence: Tensor, units: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The features, and the clues of luma and chroma as they are mixed.

    Here channels come last, and the clues are [picture, row, column, clue, sample].
    """
    scales = (UNITS * (units + MIN_UNIT))[:, None, None, None, None]
    luma = evidence[..., :24].unflatten(-1, (CLUES, 4)) / scales[..., 0]
    chroma = evidence[..., 24:36].unflatten(-1, (CLUES, 2)) / scales[..., 1]

    sizes = chroma.abs().mean(-1)
    pairs = sizes[..., NEAR:].unflatten(-1, (2, 2)).mean(-1)
    sizes = torch.cat([luma.abs().mean(-1), pairs, sizes[..., 1:2]], -1)
    sizes = 0.375 * (sizes.clamp(max=256) + MIN_MAGNITUDE).log2() + 0.5
    level = torch.cat([(evidence[..., 36:37] - 128) / 64, (evidence[..., 37:39] - 128) / 32], -1)

    soft = [compress(luma), compress(chroma)]
    features = torch.cat([*(s.flatten(-2) for s in soft), sizes, level.clamp(-2, 2)], -1)
    luma, chroma = (
        torch.cat([raw[..., :FAR, :], soft[i][..., FAR:, :]], -2) * scales[..., i]
        for i, raw in enumerate((luma, chroma))
    )
    return features, luma, chroma


def mix(outputs: Tensor, luma: Tensor, chroma: Tensor, units: Tensor) -> Tensor:
    """The change to the four luma samples of each quad and to U and V, with channels last."""
    out = Outputs(*outputs.chunk(len(Outputs._fields), -1))
    units = UNITS * units[:, None, None]
    changes = []
    for i, (clues, part) in enumerate(((luma, slice(0, 4)), (chroma, slice(4, 6)))):
        share = out.chroma_shares if i else out.luma_shares
        changes.append(
            units[..., i : i + 1] * out.corrections[..., part]
            + clues[..., NEAR:FAR, :].mean(-2) * out.near_shares[..., part]
            + (clues * share[..., None]).sum(-2)
        )
    return torch.cat(changes, -1)


def blocks(count: int, tensor: int, scratch: int) -> Sequence[Layer]:
    return count * [
        Layer(Kind.SQUARE, tensor, scratch),
        Layer(Kind.SQUARE, scratch, tensor, Flag.RECTIFIES | Flag.ADDS),
    ]


def new_network(design: Design) -> Graph:
    """A U-Net whose first layer at each size takes its biases from the figures of the picture."""
    shapes: list[Shape] = []

    def tensor(channels: int, size: int) -> int:
        shapes.append(Shape(channels, size))
        return len(shapes) - 1

    features, figures = tensor(FEATURES, 0), tensor(FIGURES, ONE_POINT)
    hidden, biases = tensor(FIGURE_UNITS, ONE_POINT), tensor(sum(design.widths), ONE_POINT)
    main = [tensor(width, size) for size, width in enumerate(design.widths)]
    scratch = [tensor(width, size) for size, width in enumerate(design.widths)]

    layers = [
        Layer(Kind.POINT, figures, hidden, Flag.FUSED),
        Layer(Kind.POINT, hidden, biases, Flag.FUSED | Flag.RECTIFIES),
        Layer(Kind.POINT, features, main[0], Flag.FUSED | Flag.CONDITIONED, biases),
        *blocks(design.down[0], main[0], scratch[0]),
    ]
    for size in range(1, len(main)):
        flags, first_plane = Flag.RECTIFIES | Flag.CONDITIONED, sum(design.widths[:size]) // PLANE
        layers.append(Layer(Kind.HALVE, main[size - 1], main[size], flags, biases, first_plane))
        layers += blocks(design.down[size], main[size], scratch[size])
    for size in reversed(range(len(main) - 1)):
        layers.append(Layer(Kind.ENLARGE, main[size + 1], main[size], Flag.ADDS))
        layers += blocks(design.up[size], main[size], scratch[size])
    layers.append(Layer(Kind.POINT, main[0], tensor(OUTPUTS, 0), Flag.FUSED))

    # The learning rates were found with weights of a third of the variance that keeps a signal.
    network = Graph(shapes, layers, nb_inputs=2)
    for step in network.steps:
        step.get_parameter("weight").data *= 3**-0.5 * (0.05 if step is network.steps[-1] else 1)
    return network


def outputs_of(network: Graph, features: Tensor, figures: Tensor) -> Tensor:
    """The outputs to mix by. The features and the outputs have their channels last."""
    return network(features.permute(0, 3, 1, 2), figures[..., None, None]).permute(0, 2, 3, 1)
