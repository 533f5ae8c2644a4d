# SPDX-License-Identifier: LGPL-2.1-or-later
"""Noise to add, and its standard deviation at each DCT frequency."""

import math
import random
from dataclasses import dataclass

import torch
from torch import Tensor

from .bases import dct
from .scenes import chance, log_uniform


def brightness_curve(code: Tensor, slope: Tensor | float) -> Tensor:
    """Sigma at a brightness, over sigma at mid-grey."""
    return (1 + slope * (code / 128 - 1)).sqrt()


@dataclass(frozen=True)
class Noise:
    sigma: float  # at mid-grey, in 8-bit codes
    blur: tuple[float, ...] = (1.0,)  # applied both ways
    white: float = 0.0  # share of the variance that is not blurred
    slope: float = 0.0  # see brightness_curve

    def taps(self) -> list[float]:
        return [tap / math.hypot(*self.blur) for tap in self.blur]

    def add(self, clean: Tensor) -> Tensor:
        noise = torch.randn_like(clean)
        for axis in (-1, -2):
            noise = torch.stack([noise.roll(i, axis) * k for i, k in enumerate(self.taps())]).sum(0)
        noise = noise * math.sqrt(1 - self.white) + torch.randn_like(clean) * math.sqrt(self.white)
        noise *= self.sigma * brightness_curve(clean, self.slope)
        return (clean + noise).round().clamp(0, 255)

    def spectrum(self) -> Tensor:
        """Sigma [u, v] at mid-grey, rounding included."""
        n = len(self.blur)
        padded = torch.nn.functional.pad(dct(), (n - 1, n - 1))
        power = (padded.unfold(1, n, 1) @ torch.tensor(self.taps())).square().sum(1)
        shape = torch.outer(power, power) * (1 - self.white) + self.white
        return (shape * self.sigma**2 + 1 / 12).sqrt()


def random_noise() -> Noise:
    slope = random.uniform(-0.4, 0.97) if chance(0.3) else 0.0
    if chance(0.62):
        return Noise(log_uniform(2, 50) if chance(0.5) else log_uniform(4, 30), slope=slope)
    width = random.uniform(0.4, 1.2)
    blur = tuple(math.exp(-0.5 * (i / width) ** 2) for i in range(-2, 3))
    if chance(0.25):
        blur = (1.0, random.uniform(2, 3), 1.0)
    white = log_uniform(0.01, 0.4) if chance(0.4) else 0.0
    return Noise(log_uniform(2, 16), blur, white, slope)


# The noises that are scored: luma, then chroma.
SCORED = {
    "white4": (Noise(4), Noise(4)),
    "white10": (Noise(10), Noise(10)),
    "white25": (Noise(25), Noise(25)),
    "grain": (Noise(6, (1, 2, 1)), Noise(6, (1, 2, 1))),
    "sensor": (Noise(math.sqrt(80.8), slope=76.8 / 80.8), Noise(5)),
}
