# SPDX-License-Identifier: LGPL-2.1-or-later
"""The polish networks, and their files of weights.

The shaders in libavfilter/avdenoise/stages/polish compute the same, and polish_layout.h there says
what the evidence holds. Tensors are [picture, channel, row, column] of quads.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

PLANE = 8  # channels
CLUES, INPUT, NEAR, FAR = 6, 1, 2, 4
EVIDENCE, FEATURES, OUTPUTS = 40, 48, 24
FIGURES, FIGURE_UNITS = 24, 32
UNIT_FIGURE = 16  # This and the next are half the log2 of the units.

UNITS, MIN_UNIT = 4.0, 1 / 1024
MAX_INPUT_SHARE = 0.125
MAX_FEATURE, MIN_MAGNITUDE = 16.0, 1 / 32


@dataclass(frozen=True)
class Shape:
    """For each size, the largest first: its channels, and its blocks on the way down and up."""

    widths: tuple[int, ...]
    down: tuple[int, ...]
    up: tuple[int, ...]


# The first teaches the others.
SHAPES = {
    "large": Shape(widths=(32, 48, 64, 96), down=(1, 1, 1, 2), up=(1, 1, 1, 0)),
    "small": Shape(widths=(16, 16, 32, 48), down=(0, 1, 1, 1), up=(1, 0, 1, 0)),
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
    planes = outputs.unflatten(-1, (3, PLANE))
    correction, near, shares = planes.unbind(-2)
    units = UNITS * units[:, None, None]
    changes = []
    for i, (clues, part) in enumerate(((luma, slice(0, 4)), (chroma, slice(4, 6)))):
        share = planes[..., 6:].flatten(-2) if i else shares[..., :CLUES]
        limited = share[..., INPUT : INPUT + 1].clamp(max=MAX_INPUT_SHARE)
        share = torch.cat([share[..., :INPUT], limited, share[..., INPUT + 1 :]], -1)
        changes.append(
            units[..., i : i + 1] * correction[..., part]
            + clues[..., NEAR:FAR, :].mean(-2) * near[..., part]
            + (clues * share[..., None]).sum(-2)
        )
    return torch.cat(changes, -1)


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(width, width, 3, padding=1)
        self.second = nn.Conv2d(width, width, 3, padding=1)
        self.second.weight.data *= 0.3

    def forward(self, x: Tensor) -> Tensor:
        return x + self.second(functional.relu(self.first(x)))


def stacks(widths: tuple[int, ...], counts: tuple[int, ...]) -> nn.ModuleList:
    return nn.ModuleList(
        nn.Sequential(*(Block(width) for _ in range(count))) for width, count in zip(widths, counts)
    )


class Network(nn.Module):
    """A U-Net whose first layer at each size takes its biases from the figures of the picture."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        widths = shape.widths
        pairs = list(zip(widths, widths[1:]))
        self.shape = shape
        self.describe = nn.Sequential(
            nn.Linear(FIGURES, FIGURE_UNITS), nn.ReLU(), nn.Linear(FIGURE_UNITS, sum(widths))
        )
        self.embed = nn.Conv2d(FEATURES, widths[0], 1, bias=False)
        self.halve = nn.ModuleList(nn.Conv2d(a, b, 2, 2, bias=False) for a, b in pairs)
        self.enlarge = nn.ModuleList(nn.ConvTranspose2d(b, a, 2, 2) for a, b in pairs)
        self.down, self.up = stacks(widths, shape.down), stacks(widths, shape.up)
        self.last = nn.Conv2d(widths[0], OUTPUTS, 1)
        self.last.weight.data *= 0.05
        self.last.bias.data *= 0

    def forward(self, features: Tensor, figures: Tensor) -> Tensor:
        """The outputs to mix by. The features and the outputs have their channels last."""
        biases = self.describe(figures)[..., None, None].split(self.shape.widths, 1)
        x = self.embed(features.permute(0, 3, 1, 2))
        skips = []
        for size, blocks in enumerate(self.down):
            x = self.halve[size - 1](functional.relu(x)) if size else x
            skips.append(x := blocks(x + biases[size]))
        for size in reversed(range(len(self.enlarge))):
            x = self.up[size](skips[size] + self.enlarge[size](x))
        return self.last(x).permute(0, 2, 3, 1)

    def change(self, evidence: Tensor, figures: Tensor, units: Tensor) -> Tensor:
        features, luma, chroma = prepare(evidence, units)
        return mix(self(features, figures).float(), luma, chroma, units)

    def stored(self) -> Iterator[Tensor]:
        """The weights as the file holds them. Each is a view, so loading may write to it."""

        def matrices(weight: Tensor) -> Tensor:  # [out, in, y, x] to [plane, plane, x, y, in, out]
            split = weight.unflatten(1, (-1, PLANE)).unflatten(0, (-1, PLANE))
            return split.permute(0, 2, 5, 4, 3, 1)

        def blocks(stack: nn.Module) -> Iterator[Tensor]:
            for block in stack.children():
                for layer in (block.first, block.second):
                    yield from (matrices(layer.weight.data), layer.bias.data)

        for dense in (self.describe[0], self.describe[2]):
            yield from (dense.weight.data.T, dense.bias.data)
        yield matrices(self.embed.weight.data)
        for size, stack in enumerate(self.down):
            yield from blocks(stack)
            if size < len(self.halve):
                yield matrices(self.halve[size].weight.data)
        for size in reversed(range(len(self.enlarge))):
            layer = self.enlarge[size]  # Each of its four positions is a convolution with one tap.
            yield matrices(layer.weight.data.transpose(0, 1)).permute(0, 3, 2, 1, 4, 5)
            yield layer.bias.data.view(-1, 1, PLANE).expand(-1, 4, -1)
            yield from blocks(self.up[size])
        yield from (matrices(self.last.weight.data), self.last.bias.data)


def to_bytes(network: Network) -> bytes:
    shape = network.shape
    header = [*(width // PLANE for width in shape.widths), *shape.down, *shape.up, 0, 0, 0, 0]
    weights = torch.cat([part.flatten() for part in network.stored()]).cpu().numpy()
    return np.array(header, "<u2").tobytes() + weights.astype("<f2").tobytes()


def from_bytes(data: bytes) -> Network:
    planes, down, up, _ = np.frombuffer(data, "<u2", 16).reshape(4, 4).tolist()
    network = Network(Shape(tuple(PLANE * n for n in planes), tuple(down), tuple(up)))
    rest = torch.from_numpy(np.frombuffer(data, "<f2", offset=32).astype(np.float32))
    for part in network.stored():
        values, rest = rest[: part.numel()].view(part.shape), rest[part.numel() :]
        repeated = part.dim() == 3  # The biases of an enlarging layer stand there four times.
        (part[:, 0] if repeated else part).copy_(values[:, 0] if repeated else values)
    return network
