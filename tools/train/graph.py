# SPDX-License-Identifier: LGPL-2.1-or-later
"""Networks as data: a list of layers, the executor that runs it, and the file that holds both.

The filter's executor in libavfilter/avdenoise/stages/network reads the same files. Their format is
in docs/contributing/networks.md.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, IntFlag

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

MAGIC, VERSION = b"avdn-net", 1
PLANE = 8  # channels
MAX_KEY = 6.0  # Bounded keys make a pool a mean, whose result does not grow with the picture.
ONE_POINT = 15  # the size of a tensor that stands for the whole picture


class Kind(IntEnum):
    POINT = 0  # 1x1
    HALVE = 1  # 2x2, to the next size
    SQUARE = 2  # 3x3
    ENLARGE = 3  # 1x1 for each point of a 2x2 square, to the size before
    POOL = 4  # means over the whole picture: see pool()


class Flag(IntFlag):
    NONE = 0
    RECTIFIES = 1  # Negative values of the source count as 0.
    ADDS = 2  # The result is added to the destination.
    REPEATS = 4  # Beyond its edges the source repeats them, where it would be 0.
    CONDITIONED = 8  # Its biases are planes of a tensor of one point.
    FUSED = 16  # In the filter, the owner of the network runs it within a kernel of its own.


@dataclass(frozen=True)
class Shape:
    """A tensor is [picture, channel, row, column], with sides of 1 / 2**size of the largest."""

    channels: int
    size: int


@dataclass(frozen=True)
class Layer:
    kind: Kind
    source: int
    destination: int
    flags: Flag = Flag.NONE
    condition: int = 0  # if it is conditioned, the tensor that holds its biases
    first_plane: int = 0  # of those


def pool(source: Tensor) -> Tensor:
    """Each three planes are keys, values and queries, and give one plane.

    Each of the eight keys weighs a mean of the values over the picture. A point gets a mix of
    those means, by the softmax of its queries.
    """
    keys, values, queries = source.flatten(2).unflatten(1, (-1, 3, PLANE)).unbind(2)
    means = values @ (MAX_KEY * (keys / MAX_KEY).tanh()).softmax(3).mT
    return (means @ queries.softmax(2)).flatten(1, 2).unflatten(2, source.shape[2:])


def matrices(weight: Tensor) -> Tensor:
    """A view of [out, in, y, x] as the file has it: [out plane, in plane, x, y, in, out]."""
    return weight.unflatten(1, (-1, PLANE)).unflatten(0, (-1, PLANE)).permute(0, 2, 5, 4, 3, 1)


class Convolution(nn.Module):
    """The file has its matrices, and then its biases unless it is conditioned."""

    def __init__(self, layer: Layer, inputs: int, outputs: int) -> None:
        super().__init__()
        self.layer = layer
        taps = {Kind.HALVE: 2, Kind.SQUARE: 3}.get(layer.kind, 1)
        outputs *= 4 if layer.kind == Kind.ENLARGE else 1  # as [plane, y, x, channel]
        gain = (0.3 if layer.flags & Flag.ADDS else 1) / (inputs * taps**2) ** 0.5
        self.weight = nn.Parameter(gain * torch.randn(outputs, inputs, taps, taps))
        self.bias = None if layer.flags & Flag.CONDITIONED else nn.Parameter(torch.zeros(outputs))

    def forward(self, x: Tensor, condition: Tensor | None = None) -> Tensor:
        kind, flags = self.layer.kind, self.layer.flags
        if kind == Kind.SQUARE:
            x = functional.pad(x, (1,) * 4, "replicate" if flags & Flag.REPEATS else "constant")
        x = functional.conv2d(x, self.weight, self.bias, 2 if kind == Kind.HALVE else 1)
        if condition is not None:
            x = x + condition.narrow(1, PLANE * self.layer.first_plane, x.shape[1])
        if kind == Kind.ENLARGE:
            x = x.unflatten(1, (-1, 2, 2, PLANE)).permute(0, 1, 4, 5, 2, 6, 3)
            x = x.flatten(5).flatten(3, 4).flatten(1, 2)
        return x

    def stored(self) -> Iterator[Tensor]:
        yield matrices(self.weight.data)
        if self.bias is not None:
            yield self.bias.data


class Pool(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return pool(x)

    def stored(self) -> Iterator[Tensor]:
        yield from ()


class Graph(nn.Module):
    """It is given its first nb_inputs tensors, and returns the destination of its last layer."""

    def __init__(
        self, shapes: Sequence[Shape], layers: Sequence[Layer], nb_inputs: int = 1
    ) -> None:
        super().__init__()
        self.shapes, self.layers, self.nb_inputs = tuple(shapes), tuple(layers), nb_inputs
        self.steps = nn.ModuleList(
            Pool()
            if x.kind == Kind.POOL
            else Convolution(x, shapes[x.source].channels, shapes[x.destination].channels)
            for x in layers
        )

    def forward(self, *inputs: Tensor) -> Tensor:
        tensors = dict(enumerate(inputs))
        for layer, step in zip(self.layers, self.steps):
            source = tensors[layer.source]
            condition = [tensors[layer.condition]] if layer.flags & Flag.CONDITIONED else []
            result = step(source.relu() if layer.flags & Flag.RECTIFIES else source, *condition)
            if layer.flags & Flag.ADDS:
                result = result + tensors[layer.destination]
            tensors[layer.destination] = result
        return result


def to_bytes(graph: Graph) -> bytes:
    def row(*numbers: int) -> bytes:
        return np.array(numbers, "<u2").tobytes().ljust(2 * PLANE, b"\0")

    counts = len(graph.shapes), len(graph.layers), graph.nb_inputs - 1
    head = MAGIC + row(VERSION, *counts)[: -len(MAGIC)]
    head += b"".join(row(shape.channels // PLANE, shape.size) for shape in graph.shapes)
    body = b""
    for x, step in zip(graph.layers, graph.steps):
        halves = b"".join(part.cpu().numpy().astype("<f2").tobytes() for part in step.stored())
        high, low = divmod(len(halves) // 2, 1 << 16)
        head += row(x.kind, x.source, x.destination, x.flags, low, high, x.condition, x.first_plane)
        body += halves
    return head + body


def from_bytes(data: bytes) -> Graph:
    if not data.startswith(MAGIC + VERSION.to_bytes(2, "little")):
        raise ValueError(f"this is no file of weights of version {VERSION}")
    rows = np.frombuffer(data, "<u2").reshape(-1, PLANE)
    nb_tensors, nb_layers, more_inputs = rows[0, -3:].tolist()
    shapes, layers, weights = np.split(rows[1:], [nb_tensors, nb_tensors + nb_layers])
    graph = Graph(
        [Shape(PLANE * planes, size) for planes, size, *_ in shapes.tolist()],
        [
            Layer(Kind(kind), source, destination, Flag(flags), condition, first_plane)
            for kind, source, destination, flags, _, _, condition, first_plane in layers.tolist()
        ],
        more_inputs + 1,
    )
    parts = [part for step in graph.steps for part in step.stored()]
    values = torch.from_numpy(weights.view("<f2").astype(np.float32)).flatten()
    for part, stored in zip(parts, values.split([part.numel() for part in parts])):
        part.copy_(stored.view(part.shape))
    return graph
