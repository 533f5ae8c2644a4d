# SPDX-License-Identifier: LGPL-2.1-or-later
"""The orthonormal transforms. Rows are basis vectors."""

import math

import torch
from torch import Tensor


def dct() -> Tensor:
    angle = torch.outer(torch.arange(8.0), torch.arange(8.0) + 0.5) * math.pi / 8
    return torch.nn.functional.normalize(angle.cos())


def haar() -> Tensor:
    """The mean first, then differences from coarse to fine."""
    rows = torch.zeros(8, 8)
    rows[0] = 1
    spans = [(start, size) for size in (8, 4, 2) for start in range(0, 8, size)]
    for row, (start, size) in enumerate(spans, 1):
        rows[row, start : start + size // 2] = 1
        rows[row, start + size // 2 : start + size] = -1
    return torch.nn.functional.normalize(rows)


def shifted_dcts() -> Tensor:
    """For shifts of -4..4 eighths: the DCT after the rotation nearest to that shift.

    Nearest is measured on a signal of power 1 / (1 + w^2); the mean is left alone.
    """
    w = (torch.arange(2048, dtype=torch.float64) + 0.5) * math.pi / 2048
    pixel = torch.arange(8, dtype=torch.float64)
    lag = pixel[:, None] - pixel + torch.arange(-4, 5)[:, None, None] / 8
    covariance = ((lag[..., None] * w).cos() / (1 + w * w)).mean(-1)
    ac = dct()[1:].double()
    left, _, right = torch.linalg.svd(ac @ covariance @ ac.T)
    return torch.cat([dct()[:1].expand(9, 1, 8), (left @ right @ ac).float()], 1)
