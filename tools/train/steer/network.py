# SPDX-License-Identifier: LGPL-2.1-or-later
"""The shape of the steering network."""

from __future__ import annotations

from ..graph import PLANE, Flag, Graph, Kind, Layer, Shape
from .layout import FEATURES, ORDERS

SHAPES = {
    "features": Shape(FEATURES * PLANE, 0),
    "fine": Shape(48, 0),
    "fine_wide": Shape(96, 0),
    "orders": Shape(2 * ORDERS * PLANE, 0),
    "middle": Shape(64, 1),
    "middle_hidden": Shape(64, 1),
    "votes": Shape(96, 1),
    "whole": Shape(32, 1),
    "coarse": Shape(64, 2),
    "coarse_hidden": Shape(64, 2),
}


def layer(kind: Kind, source: str, destination: str, flags: Flag = Flag.NONE) -> Layer:
    if kind == Kind.SQUARE:  # A network that saw zeros there would learn the size of its scenes.
        flags |= Flag.REPEATS
    return Layer(kind, [*SHAPES].index(source), [*SHAPES].index(destination), flags)


def block(first: Kind, second: Kind, tensor: str, hidden: str) -> list[Layer]:
    return [layer(first, tensor, hidden), layer(second, hidden, tensor, Flag.RECTIFIES | Flag.ADDS)]


def pooling() -> list[Layer]:
    """Tells each point of the noise in those like it, anywhere in the picture."""
    return [
        layer(Kind.POINT, "middle", "votes"),
        layer(Kind.POOL, "votes", "whole"),
        layer(Kind.POINT, "whole", "middle", Flag.ADDS),
        *block(Kind.POINT, Kind.POINT, "middle", "middle_hidden"),
    ]


def new_network() -> Graph:
    """The second pooling can choose its points by what the first has found."""
    network = Graph(
        [*SHAPES.values()],
        [
            layer(Kind.POINT, "features", "fine"),
            *block(Kind.POINT, Kind.POINT, "fine", "fine_wide"),
            layer(Kind.HALVE, "fine", "middle"),
            *block(Kind.SQUARE, Kind.POINT, "middle", "middle_hidden"),
            *pooling(),
            layer(Kind.HALVE, "middle", "coarse"),
            *block(Kind.SQUARE, Kind.SQUARE, "coarse", "coarse_hidden"),
            layer(Kind.ENLARGE, "coarse", "middle", Flag.ADDS),
            *pooling(),
            layer(Kind.ENLARGE, "middle", "fine", Flag.ADDS),
            layer(Kind.SQUARE, "fine", "orders"),
            layer(Kind.POINT, "orders", "fine", Flag.RECTIFIES | Flag.ADDS),
            *block(Kind.POINT, Kind.POINT, "fine", "fine_wide"),
            layer(Kind.POINT, "fine", "orders"),
        ],
    )
    network.steps[-1].weight.data *= 0.03
    return network
