# SPDX-License-Identifier: LGPL-2.1-or-later
"""Draws small things. Results are [frame, 1, row, column], and positions are (x, y) in pixels."""

from __future__ import annotations

from functools import cache

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

from .dice import Dice
from .picture import SIDE


@cache
def axis(device: torch.device) -> Tensor:
    return torch.arange(SIDE, dtype=torch.float32, device=device)


def ellipses(
    dice: Dice,
    centres: NDArray[np.float64],
    length: ArrayLike,
    width: ArrayLike,
    angle: ArrayLike,
    opacity: ArrayLike = 1,
    bend: ArrayLike = 0,
    softness: float = 1,
    roughness: float = 0,
) -> Tensor:
    """The opacity of ellipses at centres [frame, index, 2], with half axes `length` and `width`.

    `bend` curves the long axis, and `roughness` frays the edge by that share of the size.
    """
    table = np.broadcast_arrays(
        centres[..., 0], centres[..., 1], np.cos(angle), np.sin(angle), length, width, opacity, bend
    )
    x, y, cos, sin, long, short, peak, curve = dice.tensor(table)[..., None, None]
    dx, dy = axis(dice.device) - x, axis(dice.device)[:, None] - y
    along = dx * cos + dy * sin
    across = dy * cos - dx * sin + curve * along * along
    inside = 1 - torch.hypot(along / long, across / short)
    if roughness:
        inside += roughness * dice.field((len(centres), 1, SIDE, SIDE), 1.2)
    return ((inside * (short / softness) + 0.5).clamp_(0, 1) * peak).amax(1, keepdim=True)


def points(dice: Dice, centres: NDArray[np.float64], width: ArrayLike, peak: ArrayLike) -> Tensor:
    """The sum of Gaussian spots at centres [frame, index, 2]."""
    table = dice.tensor(np.broadcast_arrays(centres[..., 0], centres[..., 1], width, peak))
    table = table[..., None]
    away = ((axis(dice.device) - table[:2]) / table[2]).square_()
    across, down = (away.clamp_(max=40) * -0.5).exp_()  # It is slow where it underflows.
    return ((down * table[3]).mT @ across)[:, None]


def box(dice: Dice, left: int, top: int, right: int, bottom: int) -> Tensor:
    cover = torch.zeros(1, 1, SIDE, SIDE, device=dice.device)
    cover[..., top:bottom, left:right] = 1
    return cover
