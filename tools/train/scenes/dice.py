# SPDX-License-Identifier: LGPL-2.1-or-later
"""Seeded random numbers and random fields.

Single numbers are drawn on the CPU and fields on the device, so that no choice waits for the GPU.
"""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor


@cache
def blur_matrix(size: int, width: float, sharpen: float, device: torch.device) -> Tensor:
    """A Gaussian blur, then an unsharp mask, that wraps round and keeps white noise's variance."""
    frequency = 2 * np.pi * np.fft.rfftfreq(size)
    gain = np.exp(-((width * frequency) ** 2) / 2)
    gain *= 1 + sharpen * (1 - np.exp(-(frequency**2) / 2))
    taps, index = np.fft.irfft(gain, size), np.arange(size)
    matrix = taps[index[:, None] - index] / np.linalg.norm(taps)
    return torch.from_numpy(matrix.astype(np.float32)).to(device)


def on_ladder(width: float) -> float:
    """Rounds to eight values an octave, so that few matrices are needed."""
    return float(2 ** (round(8 * math.log2(width)) / 8)) if width > 0.1 else 0.0


class Dice(random.Random):
    def __init__(self, seed: int, device: torch.device) -> None:
        super().__init__(seed)
        self.device = device
        self.arrays = np.random.default_rng(seed)
        self.generator = torch.Generator(device).manual_seed(seed)

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def log_uniform(self, low: float, high: float) -> float:
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def tensor(self, values: ArrayLike) -> Tensor:
        """Puts numbers on the device."""
        return torch.from_numpy(np.array(values, np.float32)).to(self.device, non_blocking=True)

    def white(self, *shape: int) -> Tensor:
        return torch.randn(shape, generator=self.generator, device=self.device)

    def field(
        self, shape: Sequence[int], width: float, aspect: float = 1, sharpen: float = 0
    ) -> Tensor:
        """Gaussian noise of variance 1, blurred by `width` across and `width / aspect` down."""
        white = self.white(*shape)
        if not width and not sharpen:
            return white
        down = blur_matrix(shape[-2], on_ladder(width / aspect), sharpen, self.device)
        across = blur_matrix(shape[-1], on_ladder(width), sharpen, self.device)
        return down @ (white @ across)

    def carried(self, frames: Tensor, carry: float) -> Tensor:
        """Keeps `carry` of each frame's noise in the next, at the same variance."""
        index = np.arange(len(frames))
        weights = np.tril(carry ** np.abs(index[:, None] - index))
        weights[:, 1:] *= math.sqrt(1 - carry**2)
        return (self.tensor(weights) @ frames.flatten(1)).view(frames.shape)
