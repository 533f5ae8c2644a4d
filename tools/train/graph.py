# SPDX-License-Identifier: LGPL-2.1-or-later
"""Networks as data: a list of layers, the executor that runs it, and the file that holds both.

The filter's executor in libavfilter/avdenoise/stages/network reads the same files.

A file is 16-bit little-endian numbers, in rows of eight:

- MAGIC as four numbers, VERSION, the number of tensors, the number of layers, and 0
- for each tensor its planes and its size, and zeros
- for each layer its kind, source, destination and flags, its number of weights (low, high), 0, 0
- the weights as halves, layer by layer, each padded to whole rows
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
    """The file has its matrices, and then its biases."""

    def __init__(self, layer: Layer, inputs: int, outputs: int) -> None:
        super().__init__()
        self.layer = layer
        taps = {Kind.HALVE: 2, Kind.SQUARE: 3}.get(layer.kind, 1)
        outputs *= 4 if layer.kind == Kind.ENLARGE else 1  # as [plane, y, x, channel]
        gain = (0.3 if layer.flags & Flag.ADDS else 1) / (inputs * taps**2) ** 0.5
        self.weight = nn.Parameter(gain * torch.randn(outputs, inputs, taps, taps))
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, x: Tensor) -> Tensor:
        kind, flags = self.layer.kind, self.layer.flags
        if kind == Kind.SQUARE:
            x = functional.pad(x, (1,) * 4, "replicate" if flags & Flag.REPEATS else "constant")
        x = functional.conv2d(x, self.weight, self.bias, 2 if kind == Kind.HALVE else 1)
        if kind == Kind.ENLARGE:
            x = x.unflatten(1, (-1, 2, 2, PLANE)).permute(0, 1, 4, 5, 2, 6, 3)
            x = x.flatten(5).flatten(3, 4).flatten(1, 2)
        return x

    def stored(self) -> Iterator[Tensor]:
        yield from (matrices(self.weight.data), self.bias.data)


class Pool(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return pool(x)

    def stored(self) -> Iterator[Tensor]:
        yield from ()


class Graph(nn.Module):
    """It is given the first tensor, and returns the destination of its last layer."""

    def __init__(self, shapes: Sequence[Shape], layers: Sequence[Layer]) -> None:
        super().__init__()
        self.shapes, self.layers = tuple(shapes), tuple(layers)
        self.steps = nn.ModuleList(
            Pool()
            if x.kind == Kind.POOL
            else Convolution(x, shapes[x.source].channels, shapes[x.destination].channels)
            for x in layers
        )

    def forward(self, first: Tensor) -> Tensor:
        tensors = {0: first}
        for layer, step in zip(self.layers, self.steps):
            source = tensors[layer.source]
            result = step(source.relu() if layer.flags & Flag.RECTIFIES else source)
            if layer.flags & Flag.ADDS:
                result = result + tensors[layer.destination]
            tensors[layer.destination] = result
        return result


def to_bytes(graph: Graph) -> bytes:
    def row(*numbers: int) -> bytes:
        return np.array(numbers, "<u2").tobytes().ljust(2 * PLANE, b"\0")

    head = MAGIC + row(VERSION, len(graph.shapes), len(graph.layers))[: len(MAGIC)]
    head += b"".join(row(shape.channels // PLANE, shape.size) for shape in graph.shapes)
    body = b""
    for x, step in zip(graph.layers, graph.steps):
        halves = b"".join(part.cpu().numpy().astype("<f2").tobytes() for part in step.stored())
        high, low = divmod(len(halves) // 2, 1 << 16)
        head += row(x.kind, x.source, x.destination, x.flags, low, high)
        body += halves
    return head + body


def from_bytes(data: bytes) -> Graph:
    rows = np.frombuffer(data, "<u2").reshape(-1, PLANE)
    version, nb_tensors, nb_layers, _ = rows[0, 4:].tolist()
    if not data.startswith(MAGIC) or version != VERSION:
        raise ValueError(f"this is no file of weights of version {VERSION}")
    shapes, layers, weights = np.split(rows[1:], [nb_tensors, nb_tensors + nb_layers])
    graph = Graph(
        [Shape(PLANE * planes, size) for planes, size, *_ in shapes.tolist()],
        [Layer(Kind(kind), a, b, Flag(flags)) for kind, a, b, flags, *_ in layers.tolist()],
    )
    parts = [part for step in graph.steps for part in step.stored()]
    values = torch.from_numpy(weights.view("<f2").astype(np.float32)).flatten()
    for part, stored in zip(parts, values.split([part.numel() for part in parts])):
        part.copy_(stored.view(part.shape))
    return graph
