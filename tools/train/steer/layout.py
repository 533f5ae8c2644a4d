# SPDX-License-Identifier: LGPL-2.1-or-later
"""What the shaders in shaders/steer give the network and take from it."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor

from ..graph import PLANE

PATCH, COEFFS, MEMBERS, PHASES = 8, 64, 8, 9

# Planes of features. The first SPECTRA of luma, and of chroma, hold a log energy for each band.
SPECTRA, BLOCK_FEATURES = 8, 9
LEVELS, MOTION, FEATURES = 18, 19, 20
ENERGY_FLOOR = 0.05

# Planes of orders, for luma and for chroma; and the channels of CONTROLS.
MEAN, DIFFERENCE, CONTROLS, NOISE, ORDERS = 0, 1, 2, 3, 4
WEIGHT, PULL, BALANCE, HINTS, NB_HINTS = 0, 1, 2, 3, 3

OCTAVES, USUAL_OCTAVES, LEAST_OCTAVES, MOST_OCTAVES = 4.0, 3.0, -12.0, 20.0
LOAN_REACH = 2  # as in plan.c
FAINTEST = (0.04, 0.1)


def band_shares() -> Tensor:
    """[band, coefficient]: six rings, and the two axes."""
    v, u = np.divmod(np.arange(COEFFS), PATCH)
    rings = [np.interp(np.hypot(u, v), (0, 1, 2, 3.5, 5.5, 9), row) for row in np.eye(6)]
    axes = [(along > across) / (1 + across) ** 2 for along, across in ((u, v), (v, u))]
    return torch.from_numpy(np.array([*rings, *axes], np.float32))


def by_planes(orders: Tensor) -> Tensor:
    """From [picture, channel, row, column] to [picture, row, column, kind, order, channel]."""
    return orders.permute(0, 2, 3, 1).unflatten(3, (2, ORDERS, PLANE))


def noise_octaves(orders: Tensor, side: Tensor | float) -> Tensor:
    """The log2 of the variance, from [..., order, channel]. `side` is 0, -1 and 1 in Y, U and V."""
    return USUAL_OCTAVES + OCTAVES * orders[..., NOISE, 0] + side * orders[..., CONTROLS, BALANCE]


def noisiness(octaves: Tensor) -> Tensor:
    """0 where the picture is clean, and 1 where it has noise."""
    low, high = FAINTEST
    return ((octaves.clamp(max=0).exp2() - low) / (high - low)).clamp(0, 1)
