# SPDX-License-Identifier: LGPL-2.1-or-later
"""The collaborative sweep under the orders of the network, in a form that has gradients.

shaders/collab/steered.glsl does the same.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from . import layout
from .layout import COEFFS, MEMBERS, PATCH, PHASES
from .rule import Rule

MAX_PULL = 2.0
WEIGHT_ONE, MAX_WEIGHT = 511, 15  # of packed sums
KAISER_BETA = 2.6


class Groups(NamedTuple):
    """The first six are [member, group], and the others have the group first."""

    corner: Tensor  # The index of the top left sample.
    across: Tensor  # Phases.
    down: Tensor
    counts: Tensor  # Whether the member is added to the sums.
    signal_gain: Tensor  # Where the light has changed.
    noise_gain: Tensor
    stride: Tensor
    searched: Tensor  # As the rule takes it.
    side: Tensor  # 0, -1 and 1 in Y, U and V.
    level: Tensor  # That round the reference.
    orders: Tensor  # [group, order, channel]


def shifted_bases() -> NDArray[np.float64]:
    """[phase, frequency, pixel]. stages/bases.c says how they undo a fraction of a pixel."""
    i, w = np.arange(PATCH), np.pi * (np.arange(256) + 0.5) / 256
    dct = np.cos(np.pi * (2 * i + 1) * i[:, None] / (2 * PATCH)) / 2
    dct[0] /= np.sqrt(2)
    centring, bases = np.eye(PATCH) - 1 / PATCH, []
    for shift in np.linspace(-0.5, 0.5, PHASES):
        covariance = (np.cos((i[:, None] - i + shift)[..., None] * w) / (1 + w * w)).mean(2)
        left, _, right = np.linalg.svd(centring @ covariance @ centring + 1 / PATCH)
        bases.append(dct @ left @ right)
    return np.array(bases)


def haar(size: int) -> NDArray[np.float64]:
    """Its rows go from coarse to fine."""
    if size == 1:
        return np.ones((1, 1))
    sums, differences = np.kron(haar(size // 2), (1, 1)), np.kron(np.eye(size // 2), (1, -1))
    return np.concatenate([sums, differences]) / np.sqrt(2)


def turned(plain: Tensor, gains: Tensor) -> Tensor:
    """Haar's matrix for each group, [plane, member, group], as shaders/collab/haar.glsl has it."""
    sign = plain.sign()[..., None]
    first, second = ((gains.square() * (sign == side)).sum(1, keepdim=True) for side in (1, -1))
    ratio = torch.where(second > 0, second / first, 1)
    return sign * gains * (ratio**sign / (first + second)).sqrt()


def sandwich(left: Tensor, x: Tensor, right: Tensor) -> Tensor:
    """left @ x @ right.T. Matrices of 8x8 are too small for the routines of a GPU."""
    rows = (left[..., None] * x[..., None, :, :]).sum(-2)
    return (rows[..., None, :] * right[..., None, :, :]).sum(-1)


def rounded(x: Tensor) -> Tensor:
    return x + (x.round() - x).detach()


class Sweep(nn.Module):
    def __init__(self, rule: Rule) -> None:
        super().__init__()
        self.rule, taper = rule, np.kaiser(PATCH, KAISER_BETA)
        tables = {"bases": shifted_bases(), "haar": haar(MEMBERS), "taper": np.outer(taper, taper)}
        for name, table in tables.items():
            self.register_buffer(name, torch.from_numpy(table).float(), persistent=False)
        self.register_buffer("bands", layout.band_shares(), persistent=False)

    def shrink(self, c: Tensor, pilot: Tensor | None, groups: Groups) -> tuple[Tensor, Tensor]:
        """The change to the spectra of the groups, and the weight of each member."""
        orders, controls = groups.orders, groups.orders[:, layout.CONTROLS]
        level = layout.noise_octaves(orders, groups.side)
        shapes = orders[:, layout.MEAN : layout.DIFFERENCE + 1] @ (layout.OCTAVES * self.bands)
        octaves = (level[:, None, None] + shapes).clamp(layout.LEAST_OCTAVES, layout.MOST_OCTAVES)
        of_mean, of_rest = (octaves / 2).exp2().unbind(1)
        first = torch.arange(MEMBERS, device=c.device)[:, None, None] == 0
        sigma = torch.where(first, of_mean, of_rest)

        hints = controls[:, layout.HINTS : layout.HINTS + layout.NB_HINTS]
        pilot = None if pilot is None else (c + pilot) / sigma
        change, share = self.rule(c / sigma, pilot, hints, groups.searched)

        pull = (math.log(2) * (4 * controls[:, layout.PULL] - 4)).sigmoid()
        pull = pull * of_mean[:, 0] * (c[0, :, 0] / of_mean[:, 0]).clamp(-MAX_PULL, MAX_PULL)
        is_dc = first & (torch.arange(COEFFS, device=c.device) == 0)
        noisiness = layout.noisiness(level)
        change = torch.where(is_dc, -pull[:, None], change * sigma) * noisiness[:, None]

        weight = WEIGHT_ONE * share * controls[:, layout.WEIGHT].exp2()
        return change, rounded(weight.clamp(1, MAX_WEIGHT)) * groups.counts * (noisiness > 0)

    def forward(self, samples: Tensor, pilot: Tensor | None, groups: Groups) -> Tensor:
        """The residual of a flat row of samples, whose pilot is one too; 0 where no patch lies."""
        i = torch.arange(PATCH, device=samples.device)
        index = groups.corner[..., None, None] + groups.stride[:, None, None] * i[:, None] + i
        down, across = self.bases[groups.down], self.bases[groups.across]
        matrix = turned(self.haar, groups.signal_gain)[..., None]
        is_dc = torch.arange(COEFFS, device=samples.device) == 0
        noise_gain = torch.where(is_dc, 1, groups.noise_gain[..., None])

        def transform(patches: Tensor) -> Tensor:
            return (matrix * (sandwich(down, patches, across).flatten(2) / noise_gain)).sum(1)

        c = transform(samples[index] - groups.level[:, None, None])
        change, weight = self.shrink(c, None if pilot is None else transform(pilot[index]), groups)
        change = ((matrix * change[:, None]).sum(0) * noise_gain).view(index.shape)
        change = sandwich(down.mT, change, across.mT)

        tapers = weight[..., None, None] * self.taper
        sums, weights = (
            torch.zeros_like(samples).index_add(0, index.flatten(), x.flatten())
            for x in (change * tapers, tapers)
        )
        return sums / functional.threshold(weights, 0.01, 1)
