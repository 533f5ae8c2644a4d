# SPDX-License-Identifier: LGPL-2.1-or-later
"""The definition of the fitted shrink rules, which shrink_fitted.glsl applies.

Coefficients are [group, m, u, v], in units of the noise's sigma. Plane m = 0 is the members' mean,
and the rest are differences between members, from coarse to fine. c is the noisy group and p, in
the second sweep, the same group of the pilot: the first sweep's result.

The trunk is a network that runs once for each (u, v). It gives the gain of the mean, and through
the link it biases the branch, a much smaller network that gives the gain of each difference.

Weights are named as in shrink_weights.glsl. A matrix is [output, input].
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

Weights = dict[str, Tensor]


class Constant(NamedTuple):
    name: str
    value: float
    meaning: str


MAX_MAGNITUDE = Constant("MAX_MAGNITUDE", 4.0, "In sigmas. Larger coefficients add no more energy.")
MAX_FAINT = Constant("MAX_FAINT", 0.5, "In sigmas. The faint signal stops growing here.")
KEEP_FROM = Constant("KEEP_FROM", 5.0, "In sigmas. A coefficient 1 above this is kept whole.")
MIN_WEIGHT = Constant("MIN_WEIGHT", 1 / 255, "No member weighs less.")
CONSTANTS = (MAX_MAGNITUDE, MAX_FAINT, KEEP_FROM, MIN_WEIGHT)


def energy(x: Tensor) -> Tensor:
    return x.clamp(-MAX_MAGNITUDE.value, MAX_MAGNITUDE.value).square()


def spatial_dc() -> Tensor:
    return (torch.arange(64) == 0).float().view(8, 8)


def box(e: Tensor) -> Tensor:
    """Mean over 3x3 in (u, v). The spatial DC is first zeroed, then the edges are replicated."""
    i = torch.arange(8)
    line = torch.stack([(i + d).clamp(0, 7)[:, None] == i for d in (-1, 0, 1)]).float().mean(0)
    return ((e * (1 - spatial_dc())).flatten(-2) @ torch.kron(line, line).T).view(e.shape)


def plane(e: Tensor) -> Tensor:
    """Mean over all 64 (u, v), with the spatial DC zeroed."""
    return (e * (1 - spatial_dc())).mean((2, 3), keepdim=True)


class Pooling(NamedTuple):
    apply: Callable[[Tensor], Tensor]
    terms: int  # how many values it averages


POOLINGS = {
    "mean": Pooling(lambda x: x[:, :1], terms=1),
    "rest": Pooling(lambda x: x[:, 1:].mean(1, keepdim=True), terms=7),
    "box": Pooling(box, terms=9),
    "wide": Pooling(lambda x: box(box(x)), terms=81),
    "plane": Pooling(plane, terms=64),
}


def signals(w: Weights, c: Tensor, p: Tensor | None, searched: Tensor) -> dict[str, Tensor]:
    """What the inputs are pooled from.

    `searched` is the share of the seven other members that a search found: 0 when all lie on
    the track, 1 in a still and with grouping=best.
    """
    found = {
        "noisy": energy(c),
        "position": w["position"],
        "dc": spatial_dc(),
        "searched": searched.expand(-1, 8, 1, 1),
    }
    if p is not None:
        found["pilot"] = energy(p)
        found["removed"] = energy(c - p)
        found["faint"] = p.abs().clamp(max=MAX_FAINT.value)
    return found


class Input(NamedTuple):
    """An input of a network. Its name is its recipe: a signal, then the poolings in order."""

    name: str
    centre: float = 0  # While fitting, (input - centre) * scale lies near 0 +- 1.
    scale: float = 1

    @property
    def signal(self) -> str:
        return self.name.split("_")[0]

    @property
    def poolings(self) -> list[str]:
        return self.name.split("_")[1:]

    @property
    def needs_pilot(self) -> bool:
        return self.signal in ("pilot", "removed", "faint")

    @property
    def terms(self) -> int:
        return math.prod(POOLINGS[name].terms for name in self.poolings)

    def value(self, found: dict[str, Tensor]) -> Tensor:
        x = found[self.signal]
        for name in self.poolings:
            x = POOLINGS[name].apply(x)
        return x


# The one list of the inputs, in the order of the matrices' columns. Those that need the pilot come
# last, so that an input has the same index in both sweeps.
INPUTS = {
    "trunk": (
        Input("noisy_mean", centre=1.5, scale=0.5),
        Input("noisy_mean_box", centre=1.5, scale=0.6),
        Input("noisy_mean_wide", centre=1.5, scale=0.6),
        Input("noisy_mean_plane", centre=1.5, scale=0.6),
        Input("noisy_rest", centre=1, scale=1.2),
        Input("noisy_rest_box", centre=1, scale=2),
        Input("noisy_rest_wide", centre=1, scale=2),
        Input("noisy_rest_plane", centre=1, scale=2),
        Input("position"),
        Input("dc"),
        Input("searched_rest"),
        Input("pilot_mean", centre=0.7, scale=0.6),
        Input("pilot_mean_box", centre=0.7, scale=0.6),
        Input("pilot_rest", centre=0.1, scale=2),
        Input("pilot_rest_box", centre=0.1, scale=2),
        Input("removed_mean", centre=1, scale=0.6),
        Input("removed_mean_box", centre=1, scale=1.5),
        Input("removed_rest", centre=1, scale=1.2),
        Input("removed_rest_box", centre=1, scale=2),
        Input("faint_mean", centre=0.25, scale=4),
    ),
    "branch": (
        Input("noisy", centre=1, scale=0.6),
        Input("noisy_box", centre=1, scale=1.2),
        Input("noisy_plane", centre=1, scale=2),
        Input("pilot", centre=0.2, scale=1.2),
        Input("pilot_box", centre=0.2, scale=2),
        Input("removed", centre=1, scale=0.6),
        Input("removed_box", centre=1, scale=1.5),
        Input("faint", centre=0.12, scale=4),
    ),
}


def inputs(network: str, piloted: bool) -> list[Input]:
    return [x for x in INPUTS[network] if piloted or not x.needs_pilot]


def stack(network: str, found: dict[str, Tensor]) -> Tensor:
    """The inputs of a network, as [group, input, m, u, v]."""
    values = [x.value(found) for x in inputs(network, "pilot" in found)]
    return torch.stack([x.expand_as(values[0]) for x in values], 1)


def dense(matrix: Tensor, x: Tensor, bias: Tensor | None = None) -> Tensor:
    """Maps x [group, input, m, u, v] to [group, output, m, u, v]."""
    y = (matrix.expand(len(x), -1, -1) @ x.flatten(2)).view(len(x), -1, *x.shape[2:])
    return y if bias is None else y + bias.view(-1, 1, 1, 1)


def shrink(w: Weights, c: Tensor, p: Tensor | None, searched: Tensor) -> tuple[Tensor, Tensor]:
    """The estimate of the clean coefficients, and the gain g that it gives to c."""
    found = signals(w, c, p, searched)

    trunk = dense(w["trunk"], stack("trunk", found), w["trunk_bias"]).relu()
    of_mean = dense(w["mean"], trunk, w["mean_bias"])

    link = dense(w["link"], trunk) + w["branch_bias"].T[..., None, None]  # it is [m - 1, unit]
    branch = (dense(w["branch"], stack("branch", found)[:, :, 1:]) + link).relu()
    of_rest = dense(w["rest"], branch, w["rest_bias"])

    out = torch.cat([of_mean, of_rest], 2).clamp(0, 1)
    group_dc = (torch.arange(512) == 0).view(8, 8, 8)
    g = torch.maximum(out[:, 0], (c.abs() - KEEP_FROM.value).clamp(0, 1)).masked_fill(group_dc, 1)
    return (g * c if p is None else g * c + (1 - g) * out[:, 1] * p), g


def member_weights(w: Weights, g: Tensor) -> Tensor:
    """Aggregation weights [group, member] up to 1, from the variance that each member keeps."""
    kept, k = g.square().sum((2, 3)), torch.arange(8)
    half, pair = kept.index_select(1, 2 + k // 4), kept.index_select(1, 4 + k // 2)
    variance = kept[:, :1] + kept[:, 1:2] + 2 * half + 4 * pair
    return (-w["power"] * variance.log()).exp().clamp(min=MIN_WEIGHT.value)
